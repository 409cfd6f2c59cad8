#pragma once

#include "core/numeric/integer/operations.h"

namespace carmine {

// Frozen. Its parts are real numbers.
struct Complex : NativeObject<Complex> {
  static Complex& create(Context& cx, Value real, Value imaginary = zero);
  static Complex& polar(Context& cx, Value magnitude, Value angle);

  Value real;
  Value imaginary;
};

// By `real?`.
bool is_real(Context& cx, Value number);
// The value as a part of a Complex. Raises TypeError if it cannot be one.
Value checked_real(Context& cx, Value value);
// A negative number to a fractional power.
Value power_of_negative(Context& cx, double base, double exponent);

}  // namespace carmine
