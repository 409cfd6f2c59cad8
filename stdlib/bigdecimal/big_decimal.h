#pragma once

#include "stdlib/bigdecimal/decimal.h"

// The Ruby class, and the settings that each fiber has for it.
namespace carmine::decimal {

struct BigDecimal : NativeObject<BigDecimal> {
  Decimal number;
};

enum Trap : uint8_t { OnInfinity = 1, OnNaN = 2, OnUnderflow = 4, OnZeroDivision = 16, OnAll = 255 };

struct Settings {
  int64_t limit = 0;
  Rounding rounding = Rounding::HalfUp;
  uint8_t traps = 0;
};

Settings settings(Context& cx);
// Raises FloatDomainError if that trap is set.
void signal(Context& cx, Trap trap, std::string_view message);
// Raises FloatDomainError unless it is finite.
const Decimal& require_finite(Context& cx, const Decimal& number);
// An exponent past 64 bits overflows or underflows. Raises if a trap is set for the result.
BigDecimal& make_big_decimal(Context& cx, const Decimal& number);

// A constant, a Symbol, or a Hash with `half:`.
Rounding to_rounding(Context& cx, Value mode);
// Raises ArgumentError if it is negative.
int64_t to_digit_count(Context& cx, Value count);

// With `digits` 0, these two choose a precision as `/` does.
Decimal quotient(Context& cx, const Decimal& dividend, const Decimal& divisor, int64_t digits);
Decimal from_rational(Context& cx, const Rational& number, int64_t digits);
// These two raise unless it is finite. `exponent` is not negative.
Value rounded_integer(Context& cx, const Decimal& number, Rounding rounding, Exponent exponent = 0);
// Its digits in whole groups of nine either side of the point, as CRuby holds them. Some precisions depend on that.
int64_t stored_digits(const Decimal& number);

void define_settings(Context& cx, Module& klass);
void define_conversions(Context& cx, Module& klass);

}  // namespace carmine::decimal
