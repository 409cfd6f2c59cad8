#pragma once

#include "core/numeric/integer/operations.h"

namespace carmine {

// Frozen and in lowest terms, with a positive denominator.
struct Rational : NativeObject<Rational> {
  // Of two Integers. Raises ZeroDivisionError.
  static Rational& create(Context& cx, Value numerator, Value denominator = one);
  // Of two that are as they should be already.
  static Rational& of_lowest_terms(Context& cx, Value numerator, Value denominator = one);
  // Exactly. Raises FloatDomainError unless `number` is finite.
  static Rational& of_double(Context& cx, double number);

  double to_double() const { return integer_ratio(numerator, denominator); }

  Value numerator;
  Value denominator;
};

// These take Integers and Rationals.
inline Value numerator_of(Value exact) { return exact.is<Rational>() ? exact.as<Rational>().numerator : exact; }
inline Value denominator_of(Value exact) { return exact.is<Rational>() ? exact.as<Rational>().denominator : one; }
Value rational_add(Context& cx, Value left, Value right);
Value rational_subtract(Context& cx, Value left, Value right);
Value rational_multiply(Context& cx, Value left, Value right);
Value rational_divide(Context& cx, Value dividend, Value divisor);
// `exponent` is an Integer.
Value rational_power(Context& cx, Value base, Value exponent);
int rational_compare(Value left, Value right);

// By `to_r`.
Rational& to_rational(Context& cx, Value value);

}  // namespace carmine
