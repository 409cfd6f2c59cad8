#include "stdlib/rbconfig/sizes.h"

#include <sys/types.h>

#include <cfloat>
#include <climits>
#include <complex>
#include <csignal>
#include <cwctype>

#include "stdlib/definitions.h"
#include "vm/classes/constants.h"

namespace carmine {
namespace {

template <typename Number>
struct Row {
  std::string_view name;
  Number value;
};

// clang-format off
#define SIZE(type) {#type, sizeof(type)}
#define LIMIT(name) {#name, name}
#define RANGE(type) {#type "_MAX", type##_MAX}, {#type "_MIN", type##_MIN}, {"U" #type "_MAX", U##type##_MAX}
#define RANGES_OF_WIDTH(bits) RANGE(INT##bits), RANGE(INT_LEAST##bits), RANGE(INT_FAST##bits)
#define FLOAT_LIMITS(name) {"FLT_" #name, FLT_##name}, {"DBL_" #name, DBL_##name}
#define FLOAT_PROPERTIES(name) {"FLT_" #name, FLT_##name}, {"DBL_" #name, DBL_##name}, {"LDBL_" #name, LDBL_##name}

constexpr Row<__int128_t> sizes[] = {
    SIZE(int), SIZE(short), SIZE(long), SIZE(long long), SIZE(__int128), SIZE(off_t), SIZE(void*), SIZE(float),
    SIZE(double), SIZE(time_t), SIZE(clock_t), SIZE(size_t), SIZE(ptrdiff_t), SIZE(dev_t), SIZE(int8_t), SIZE(uint8_t),
    SIZE(int16_t), SIZE(uint16_t), SIZE(int32_t), SIZE(uint32_t), SIZE(int64_t), SIZE(uint64_t),
    {"int128_t", sizeof(__int128_t)}, {"uint128_t", sizeof(__uint128_t)}, SIZE(intptr_t), SIZE(uintptr_t), SIZE(ssize_t),
    SIZE(int_least8_t), SIZE(int_least16_t), SIZE(int_least32_t), SIZE(int_least64_t), SIZE(int_fast8_t),
    SIZE(int_fast16_t), SIZE(int_fast32_t), SIZE(int_fast64_t), SIZE(intmax_t), SIZE(sig_atomic_t), SIZE(wchar_t),
    SIZE(wint_t), SIZE(wctrans_t), SIZE(wctype_t), {"_Bool", sizeof(bool)}, SIZE(long double),
    {"float _Complex", sizeof(std::complex<float>)}, {"double _Complex", sizeof(std::complex<double>)},
    {"long double _Complex", sizeof(std::complex<long double>)},
#ifdef __SIZEOF_FLOAT128__
    SIZE(__float128),
#endif
};

constexpr Row<__int128_t> integer_limits[] = {
    {"FIXNUM_MAX", Value::fixnum_max}, {"FIXNUM_MIN", Value::fixnum_min}, RANGE(CHAR), LIMIT(SCHAR_MAX), LIMIT(SCHAR_MIN),
    LIMIT(WCHAR_MAX), LIMIT(WCHAR_MIN), RANGE(SHRT), RANGE(INT), RANGE(LONG), RANGE(LLONG), RANGES_OF_WIDTH(8),
    RANGES_OF_WIDTH(16), RANGES_OF_WIDTH(32), RANGES_OF_WIDTH(64), RANGE(INTMAX), RANGE(INTPTR), LIMIT(SIZE_MAX),
    LIMIT(PTRDIFF_MAX), LIMIT(PTRDIFF_MIN), LIMIT(FLT_RADIX), LIMIT(FLT_EVAL_METHOD), LIMIT(DECIMAL_DIG),
    {"FLT_ROUNDS", std::numeric_limits<float>::round_style}, FLOAT_PROPERTIES(MANT_DIG), FLOAT_PROPERTIES(DIG),
    FLOAT_PROPERTIES(MIN_EXP), FLOAT_PROPERTIES(MIN_10_EXP), FLOAT_PROPERTIES(MAX_EXP), FLOAT_PROPERTIES(MAX_10_EXP),
    FLOAT_PROPERTIES(DECIMAL_DIG), FLOAT_PROPERTIES(HAS_SUBNORM),
};

constexpr Row<double> float_limits[] = {FLOAT_LIMITS(MAX), FLOAT_LIMITS(EPSILON), FLOAT_LIMITS(MIN), FLOAT_LIMITS(TRUE_MIN)};
// clang-format on

Hash& table_of(Context& cx, std::span<const Row<__int128_t>> integers, std::span<const Row<double>> floats) {
  Hash& table = Hash::create(cx);
  for (const auto& [name, value] : integers) table.set(cx, String::ascii(cx, name), make_wide_integer(cx, value));
  for (const auto& [name, value] : floats) table.set(cx, String::ascii(cx, name), make_float(cx, value));
  table.freeze();
  return table;
}

}  // namespace

void define_c_sizes(Context& cx) {
  require_library(cx, "rbconfig");
  Module& module = module_at(cx, {"RbConfig"_sym});
  set_constant(cx, module, "SIZEOF"_sym, table_of(cx, sizes, {}));
  set_constant(cx, module, "LIMITS"_sym, table_of(cx, integer_limits, float_limits));
}

}  // namespace carmine
