#pragma once

#include "core/numeric/rational.h"
#include "vm/binding.h"

// What the numeric classes share, and what other classes need of numbers.
namespace carmine {

// Arithmetic on two built-in reals is done in the later one's kind.
enum class NumberKind : uint8_t { Integer, Rational, Float, Other };

inline NumberKind kind_of_number(Value value) {
  if (value.is_integer()) return NumberKind::Integer;
  if (value.is_float()) return NumberKind::Float;
  return value.is<Rational>() ? NumberKind::Rational : NumberKind::Other;
}
inline NumberKind common_kind(Value left, Value right) { return std::max(kind_of_number(left), kind_of_number(right)); }
inline bool is_numeric(Context& cx, Value value) {
  return kind_of_number(value) != NumberKind::Other || is_kind_of(cx, value, Builtin::Numeric);
}
// Of an Integer, a Rational or a Float.
inline double real_to_double(Value real) {
  if (real.is_float()) return real.as_float();
  return real.is_integer() ? integer_to_double(real) : real.as<Rational>().to_double();
}

// What `right.coerce(left)` gives. Raises TypeError if `right` cannot do that.
std::pair<Value, Value> coerce_pair(Context& cx, Value left, Value right);
// `left.name(right)`, on that pair. The second gives nil instead of raising.
Value coerce_and_call(Context& cx, Value left, Symbol name, Value right);
Value try_coerce_and_call(Context& cx, Value left, Symbol name, Value right);

// Ruby's operators on any two values, without a call if both are built-in reals.
Value number_add(Context& cx, Value left, Value right);
Value number_subtract(Context& cx, Value left, Value right);
Value number_multiply(Context& cx, Value left, Value right);
Value number_divide(Context& cx, Value left, Value right);
Value number_power(Context& cx, Value base, Value exponent);
Value number_negate(Context& cx, Value number);
// Of two built-in reals. Nothing if either is NaN.
std::optional<int> real_compare(Value left, Value right);
// By `== 0`, `< 0` and `> 0`.
bool is_zero(Context& cx, Value number);
bool is_negative(Context& cx, Value number);
bool is_positive(Context& cx, Value number);
inline bool is_exact_zero(Context& cx, Value number) { return !number.is_float() && is_zero(cx, number); }

// As `Float#to_s`.
String& float_to_string(Context& cx, double number);

Module& math_domain_error(Context& cx);

void define_arithmetic(Context& cx);
void define_complex(Context& cx);
void define_float(Context& cx);
void define_integer(Context& cx);
void define_integer_bits(Context& cx);
void define_math(Context& cx);
void define_number_conversions(Context& cx);
void define_random(Context& cx);
void define_rational(Context& cx);
void define_rounding(Context& cx);
void define_stepping(Context& cx);

}  // namespace carmine
