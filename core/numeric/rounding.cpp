// `floor`, `ceil`, `truncate` and `round`, for every real number.
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdlib>

#include "core/numeric/numeric.h"
#include "core/numeric/parsing.h"
#include "support/ascii.h"
#include "vm/calls/call.h"

namespace carmine {
namespace {

enum class Rounding : uint8_t { Floor, Ceiling, Truncate, HalfUp, HalfEven, HalfDown };

// Whether a number that lies strictly between two candidates goes to the one further from zero.
// `against_half` compares its distance from the nearer-to-zero one with half their distance.
bool rounds_away(Rounding mode, bool negative, int against_half, bool inner_is_odd) {
  switch (mode) {
    case Rounding::Floor: return negative;
    case Rounding::Ceiling: return !negative;
    case Rounding::Truncate: return false;
    case Rounding::HalfUp: return against_half >= 0;
    case Rounding::HalfEven: return against_half > 0 || (against_half == 0 && inner_is_odd);
    default: return against_half > 0;
  }
}

// `divisor` is positive.
Value rounded_quotient(Context& cx, Value dividend, Value divisor, Rounding mode) {
  const bool negative = integer_sign(dividend) < 0;
  if (dividend.is_fixnum() && divisor.is_fixnum()) {
    const auto [quotient, remainder] = std::div(std::abs(dividend.as_fixnum()), divisor.as_fixnum());
    const auto against_half = static_cast<int>(std::clamp<int64_t>(2 * remainder - divisor.as_fixnum(), -1, 1));
    const int64_t magnitude =
        quotient + (remainder != 0 && rounds_away(mode, negative, against_half, quotient % 2 != 0) ? 1 : 0);
    return make_integer(cx, negative ? -magnitude : magnitude);
  }
  auto [quotient, remainder] = integer_divmod(cx, integer_abs(cx, dividend), divisor);
  const int against_half = integer_compare(integer_shift_left(cx, remainder, 1), divisor);
  if (remainder != zero && rounds_away(mode, negative, against_half, integer_is_odd(quotient)))
    quotient = integer_add(cx, quotient, one);
  return negative ? integer_negate(cx, quotient) : quotient;
}

// An Integer unless `digits` is positive.
Value round_exact(Context& cx, Value number, int64_t digits, Rounding mode) {
  const Value numerator = numerator_of(number);
  const Value denominator = denominator_of(number);
  if (digits >= 0 && number.is_integer()) return number;
  // Spares a huge power of ten when even half of it is beyond the number.
  const bool is_negligible = -digits > static_cast<int64_t>(integer_bit_count(numerator));
  if (is_negligible && (numerator == zero || !rounds_away(mode, integer_sign(numerator) < 0, -1, false))) return zero;
  const Value scale = power_of_ten(cx, std::abs(digits));
  if (digits > 0)
    return Rational::create(cx, rounded_quotient(cx, integer_multiply(cx, numerator, scale), denominator, mode), scale);
  return integer_multiply(cx, rounded_quotient(cx, numerator, integer_multiply(cx, denominator, scale), mode), scale);
}

double round_to_whole(double number, Rounding mode) {
  if (mode == Rounding::Floor) return std::floor(number);
  if (mode == Rounding::Ceiling) return std::ceil(number);
  const double inner = std::trunc(number);
  const double excess = std::abs(number - inner) - 0.5;
  const bool is_tied = excess == 0;
  const bool away = rounds_away(mode, number < 0,
                                excess > 0 ? 1
                                : is_tied  ? 0
                                           : -1,
                                is_tied && std::fmod(inner, 2) != 0);
  return away ? inner + std::copysign(1, number) : inner;
}

// A Float stands for the decimal that it prints as: 0.29 is not below 29/100, and 2.675 is a tie.
// So candidates and ties are compared with it as Floats.
double round_to_decimals(double number, double scale, Rounding mode) {
  const double magnitude = std::abs(number);
  double inner = std::floor(magnitude * scale);
  if ((inner + 1) / scale <= magnitude) ++inner;
  if (inner / scale > magnitude) --inner;
  const double half = (inner + 0.5) / scale;
  int against_half = magnitude < half ? -1 : magnitude > half ? 1 : 0;
  // Ruby rounds to even only if the fraction, scaled by itself, does not show that the Float lies above the tie.
  if (mode == Rounding::HalfEven && against_half == 0 && std::fmod(std::fmod(magnitude, 1) * scale, 1) > 0.5)
    against_half = 1;
  const bool inner_is_odd = against_half == 0 && std::fmod(inner, 2) != 0;
  if (inner / scale != magnitude && rounds_away(mode, number < 0, against_half, inner_is_odd)) ++inner;
  return std::copysign(inner / scale, number);
}

Value round_float(Context& cx, double number, int digits, Rounding mode) {
  if (digits <= 0) {
    const bool is_directed = mode == Rounding::Floor || mode == Rounding::Ceiling;
    const double whole = round_to_whole(number, digits == 0 || is_directed ? mode : Rounding::Truncate);
    return round_exact(cx, integer_from_double(cx, whole), digits, mode);
  }
  if (number == 0 || !std::isfinite(number)) return make_float(cx, number);
  // A lower bound on the digits before the point tells when those that are asked for hold all that a Float has.
  const int exponent = std::ilogb(number) + 1;
  if (digits >= DBL_DECIMAL_DIG - (exponent > 0 ? exponent / 4 : exponent / 3 - 1)) return make_float(cx, number);
  // What is far too small to show loses its sign too.
  const bool is_negligible = digits < -(exponent > 0 ? exponent / 3 + 1 : exponent / 4);
  if (is_negligible && !rounds_away(mode, number < 0, -1, false)) return make_float(cx, 0);
  constexpr double scales[DBL_DIG] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
  // From 2⁵² on, no Float lies halfway between two candidates.
  if (digits < DBL_DIG && (mode < Rounding::HalfUp || std::abs(number) * scales[digits] < 0x1p52))
    return make_float(cx, round_to_decimals(number, scales[digits], mode));
  return make_float(cx, real_to_double(round_exact(cx, Rational::of_double(cx, number), digits, mode)));
}

Value round_real(Context& cx, Value self, std::optional<Value> precision, Rounding mode) {
  if (self.is<Rational>() && precision && !precision->is_integer()) raise(cx, Builtin::TypeError, "not an integer");
  const int digits = precision ? to_int32(cx, *precision) : 0;
  return self.is_float() ? round_float(cx, self.as_float(), digits, mode) : round_exact(cx, self, digits, mode);
}

template <Rounding Mode>
Value round_directed(Context& cx, Value self, std::optional<Value> precision) {
  if (!precision && self.is_float()) return integer_from_double(cx, round_to_whole(self.as_float(), Mode));
  return round_real(cx, self, precision, Mode);
}

Rounding rounding_of_halves(Context& cx, Keywords keywords) {
  keywords.allow_only(cx, {"half"_sym});
  const Value half = keywords.get(cx, "half"_sym, nil);
  if (half.is_nil()) return Rounding::HalfUp;
  const String* name = half.is_symbol() ? &to_string(cx, Symbol(half)) : try_to_str(cx, half);
  if (name != nullptr && ascii::equal_ignoring_case(name->view(), "up")) return Rounding::HalfUp;
  if (name != nullptr && ascii::equal_ignoring_case(name->view(), "even")) return Rounding::HalfEven;
  if (name != nullptr && ascii::equal_ignoring_case(name->view(), "down")) return Rounding::HalfDown;
  raise(cx, Builtin::ArgumentError, "invalid rounding mode: ", stringify(cx, half));
}

Value round(Context& cx, Value self, std::optional<Value> precision, Keywords keywords) {
  if (!precision && self.is_integer()) return self;
  if (keywords.hash() == nullptr) return round_directed<Rounding::HalfUp>(cx, self, precision);
  return round_real(cx, self, precision, rounding_of_halves(cx, keywords));
}

template <Rounding Mode>
Value round_as_float(Context& cx, Value self, std::optional<Value> precision) {
  return round_directed<Mode>(cx, make_float(cx, convert_as_float(cx, self)), precision);
}

Value round_numeric(Context& cx, Value self, std::optional<Value> precision, Keywords keywords) {
  return round(cx, make_float(cx, convert_as_float(cx, self)), precision, keywords);
}

constexpr MethodDefinition real_methods[] = {
    method<round_directed<Rounding::Floor>>("floor"),
    method<round_directed<Rounding::Ceiling>>("ceil"),
    method<round_directed<Rounding::Truncate>>("truncate"),
    method<round>("round"),
};

constexpr MethodDefinition numeric_methods[] = {
    method<round_as_float<Rounding::Floor>>("floor"),
    method<round_as_float<Rounding::Ceiling>>("ceil"),
    method<round_as_float<Rounding::Truncate>>("truncate"),
    method<round_numeric>("round"),
};

}  // namespace

void define_rounding(Context& cx) {
  for (Builtin klass : {Builtin::Integer, Builtin::Float, Builtin::Rational}) define_methods(cx, klass, real_methods);
  define_methods(cx, Builtin::Numeric, numeric_methods);
}

}  // namespace carmine
