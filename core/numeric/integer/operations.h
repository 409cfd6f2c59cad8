#pragma once

#include "vm/objects/number.h"

// Arithmetic on values that are known to be Integers. None of it runs Ruby code.
namespace carmine {

// No result may have more bits, since GMP ends the process when it cannot allocate.
inline constexpr uint64_t most_integer_bits = uint64_t{1} << 32;

inline constexpr Value zero = Value::fixnum(0);
inline constexpr Value one = Value::fixnum(1);

[[noreturn]] void raise_zero_division(Context& cx);

inline int integer_sign(Value integer) {
  const int64_t number = integer.is_fixnum() ? integer.as_fixnum() : integer.as<BigInteger>().signed_size;
  return (number > 0 ? 1 : 0) - (number < 0 ? 1 : 0);
}
inline bool integer_is_odd(Value integer) {
  return ((integer.is_fixnum() ? integer.as_fixnum() : integer.as<BigInteger>().limbs()[0]) & 1) != 0;
}
// Of its magnitude.
uint64_t integer_bit_count(Value integer);
int integer_compare(Value left, Value right);
// Exactly. `right` is not NaN.
int integer_compare(Value left, double right);

Value integer_negate(Context& cx, Value integer);
Value integer_abs(Context& cx, Value integer);
Value integer_add(Context& cx, Value left, Value right);
Value integer_subtract(Context& cx, Value left, Value right);
Value integer_multiply(Context& cx, Value left, Value right);
// These round towards negative infinity, and raise ZeroDivisionError.
Value integer_divide(Context& cx, Value dividend, Value divisor);
Value integer_modulo(Context& cx, Value dividend, Value divisor);
struct QuotientAndRemainder {
  Value quotient;
  Value remainder;
};
QuotientAndRemainder integer_divmod(Context& cx, Value dividend, Value divisor);
// The Float nearest to the quotient.
double integer_ratio(Value dividend, Value divisor);
// `exponent` is not negative.
Value integer_power(Context& cx, Value base, Value exponent);
inline Value power_of_ten(Context& cx, int64_t exponent) {
  return integer_power(cx, Value::fixnum(10), make_integer(cx, exponent));
}
// To the right if `count` is negative.
Value integer_shift_left(Context& cx, Value integer, int64_t count);
Value integer_gcd(Context& cx, Value left, Value right);
Value integer_lcm(Context& cx, Value left, Value right);

}  // namespace carmine
