#pragma once

#include "core/numeric/numeric.h"

// Decimal floating-point arithmetic of any precision, on Ruby's Integers.
namespace carmine::decimal {

using Exponent = __int128_t;

enum class Rounding : uint8_t { Up = 1, Down, HalfUp, HalfDown, Ceiling, Floor, HalfEven };

// The digits that a Float may have.
inline constexpr int64_t float_digits = 16;

// A finite one is `coefficient` × 10^`exponent`, and equal numbers have equal members.
struct Decimal {
  enum class Kind : uint8_t { Finite, Infinite, NotANumber };

  // `coefficient` is any Integer. `is_negative` gives a zero its sign.
  static Decimal of(Context& cx, Value coefficient, Exponent exponent = 0, bool is_negative = false);
  static Decimal signed_zero(bool is_negative) { return {.is_negative = is_negative}; }
  static Decimal infinity(bool is_negative) { return {.kind = Kind::Infinite, .is_negative = is_negative}; }
  static Decimal not_a_number() { return {.kind = Kind::NotANumber}; }

  bool is_finite() const { return kind == Kind::Finite; }
  bool is_infinite() const { return kind == Kind::Infinite; }
  bool is_nan() const { return kind == Kind::NotANumber; }
  bool is_zero() const { return is_finite() && digits == 0; }
  // The power of ten just above it.
  Exponent magnitude() const { return exponent + digits; }
  // Its digits, with the zeros before the decimal point.
  Exponent precision() const { return exponent > 0 ? magnitude() : digits; }
  Decimal negated(Context& cx) const {
    return {exponent, integer_negate(cx, coefficient), digits, kind, !is_negative && !is_nan()};
  }

  Exponent exponent = 0;
  Value coefficient = zero;  // It has the number's sign, and does not end in 0.
  int64_t digits = 0;
  Kind kind = Kind::Finite;
  bool is_negative = false;
};

// So many significant digits, or 0 for all.
struct Precision {
  int64_t digits;
  Rounding rounding;
};

// To a multiple of 10^`exponent`.
Decimal round_at(Context& cx, const Decimal& number, Exponent exponent, Rounding rounding);
Decimal round_to(Context& cx, const Decimal& number, Precision precision);
Decimal add(Context& cx, Decimal left, Decimal right, Precision precision);
Decimal multiply(Context& cx, const Decimal& left, const Decimal& right, Precision precision);
// The precision is not 0.
Decimal divide(Context& cx, const Decimal& dividend, const Decimal& divisor, Precision precision);

struct Division {
  Value quotient;  // Rounded down.
  Decimal remainder;
};
// Of finite numbers. The divisor is not zero.
Division divide_whole(Context& cx, const Decimal& dividend, const Decimal& divisor);
// Nothing if either is NaN.
std::optional<int> compare(Context& cx, const Decimal& left, const Decimal& right);
// `integer` × 10^`places`, which is not negative.
Value scaled(Context& cx, Value integer, Exponent places);

struct Parsed {
  Decimal number;
  bool is_whole_text;
};
// As much as is a number, which is zero if nothing is.
Parsed parse(Context& cx, std::string_view text);
// With `digits` 0, the shortest that gives the same Float, but cut off after `float_digits`.
Decimal from_double(Context& cx, double number, int64_t digits);
// Of a finite one.
double to_double(Context& cx, const Decimal& number);
// The coefficient's, or "0".
String& digits_of(Context& cx, const Decimal& number);

struct Style {
  std::string_view plus_sign;
  size_t group_size = 0;
  bool is_plain = false;  // It has no exponent.
};
String& format(Context& cx, const Decimal& number, const Style& style = {});

}  // namespace carmine::decimal
