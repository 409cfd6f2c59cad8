#include <cmath>

#include "core/time/time.h"
#include "vm/calls/call.h"

namespace carmine {
namespace {

// Some 2.6e18 years, so that every year fits in 64 bits.
constexpr Wide most_nanoseconds = Wide{1} << 116;

[[noreturn]] void raise_out_of_range(Context& cx) { raise(cx, Builtin::RangeError, "time out of range"); }

Duration checked(Context& cx, Duration duration) {
  if (duration.nanoseconds > most_nanoseconds || duration.nanoseconds < -most_nanoseconds) raise_out_of_range(cx);
  return duration;
}

Wide to_wide(Context& cx, Value integer) {
  if (integer.is_fixnum()) return integer.as_fixnum();
  auto* big = integer.try_as<BigInteger>();
  if (big == nullptr || big->size() > 2 || (big->size() == 2 && big->limbs()[1] >> 60 != 0)) raise_out_of_range(cx);
  const Wide magnitude = (big->size() == 2 ? Wide{big->limbs()[1]} << 64 : 0) | big->limbs()[0];
  return big->is_negative() ? -magnitude : magnitude;
}

Value simplified(Context& cx, Value number) {
  if (number.is_integer() || call(cx, number, "denominator"_sym) != Value::fixnum(1)) return number;
  return call(cx, number, "numerator"_sym);
}

Duration of_nanoseconds(Context& cx, Value exact) {
  const Value whole = call(cx, exact, "floor"_sym);
  return checked(cx, {to_wide(cx, whole), simplified(cx, call(cx, exact, "-"_sym, {whole}))});
}

}  // namespace

Value to_exact_number(Context& cx, Value number) {
  if (number.is_integer()) return number;
  if (!number.is_nil() && !number.is<String>()) {
    const Value exact = try_call(cx, number, "to_r"_sym);
    if (exact.is_undefined()) {
      if (const Value integer = try_to_integer(cx, number); !integer.is_nil()) return integer;
    } else if (responds_to(cx, number, "to_int"_sym) &&
               (exact.is_integer() || is_kind_of(cx, exact, Builtin::Rational))) {
      return simplified(cx, exact);
    }
  }
  raise(cx, Builtin::TypeError, "can't convert ", type_name(cx, number), " into an exact number");
}

Duration Duration::of(Context& cx, Value number, int64_t unit) {
  if (number.is_fixnum()) return {Wide{number.as_fixnum()} * unit};
  if (number.is_float()) {
    const double product = number.as_float() * static_cast<double>(unit);
    const bool is_exact = std::fma(number.as_float(), static_cast<double>(unit), -product) == 0;
    if (is_exact && product == std::floor(product) && std::abs(product) < 1e30) return {static_cast<Wide>(product)};
  }
  return of_nanoseconds(cx, call(cx, to_exact_number(cx, number), "*"_sym, {Value::fixnum(unit)}));
}

Duration Duration::of_seconds(Context& cx, Wide seconds) { return checked(cx, {seconds * nanoseconds_per_second}); }

Duration Duration::plus(Context& cx, Duration other) const {
  const Duration rest =
      other.is_whole() ? Duration{0, finer} : of_nanoseconds(cx, call(cx, finer, "+"_sym, {other.finer}));
  return checked(cx, {nanoseconds + other.nanoseconds + rest.nanoseconds, rest.finer});
}

Duration Duration::minus(Context& cx, Duration other) const {
  return plus(cx, {-other.nanoseconds, other.is_whole() ? other.finer : call(cx, other.finer, "-@"_sym)});
}

Value Duration::to_rational(Context& cx) const {
  const Value whole = make_wide_integer(cx, nanoseconds);
  return call(cx, cx.builtin(Builtin::Kernel), "Rational"_sym,
              {is_whole() ? whole : call(cx, finer, "+"_sym, {whole}), Value::fixnum(nanoseconds_per_second)});
}

double Duration::to_double(Context& cx) const {
  if (!is_whole()) return carmine::to_double(cx, to_rational(cx));
  return static_cast<double>(static_cast<long double>(nanoseconds) / nanoseconds_per_second);
}

}  // namespace carmine
