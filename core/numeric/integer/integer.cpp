#include <cmath>

#include "core/numeric/numeric.h"
#include "core/numeric/parsing.h"
#include "core/string/characters.h"
#include "core/string/encodings.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"
#include "vm/objects/big_integer.h"

namespace carmine {
namespace {

Value itself(Context& /*cx*/, Value self) { return self; }
bool is_integer(Context& /*cx*/, Value /*self*/) { return true; }
bool equals_zero(Context& /*cx*/, Value self) { return self == zero; }
bool is_odd(Context& /*cx*/, Value self) { return integer_is_odd(self); }
bool is_even(Context& /*cx*/, Value self) { return !integer_is_odd(self); }
Value successor(Context& cx, Value self) { return integer_add(cx, self, one); }
Value predecessor(Context& cx, Value self) { return integer_subtract(cx, self, one); }
double to_f(Context& /*cx*/, Value self) { return integer_to_double(self); }
Rational& to_r(Context& cx, Value self) { return Rational::of_lowest_terms(cx, self); }
Rational& rationalize(Context& cx, Value self, std::optional<Value> /*tolerance*/) { return to_r(cx, self); }
Value denominator(Context& /*cx*/, Value /*self*/) { return one; }

String& to_s(Context& cx, Value self, std::optional<int64_t> radix) {
  const int64_t base = radix.value_or(10);
  if (base < 2 || base > 36) raise(cx, Builtin::ArgumentError, "invalid radix ", base);
  return integer_to_string(cx, self, static_cast<int>(base));
}

// Codes up to it may still be unassigned or malformed.
int64_t highest_code(Encoding encoding) {
  switch (scheme_of(encoding)) {
    case Scheme::Utf8: return 0x10ffff;
    case Scheme::ShiftJis: return 0xffff;
    case Scheme::EucJp: return 0xffffff;
    default: return is_single_byte(encoding) ? UINT8_MAX : UINT32_MAX;
  }
}

String& chr(Context& cx, Value self, std::optional<Value> wanted_encoding) {
  if (!self.is_fixnum()) raise(cx, Builtin::RangeError, "bignum out of char range");
  const int64_t code = self.as_fixnum();
  if (!wanted_encoding && code >= 0 && code <= UINT8_MAX) {
    const auto byte = static_cast<char>(code);
    return code < 0x80 ? String::ascii(cx, {&byte, 1}) : String::create(cx, {&byte, 1}, Encoding::Binary);
  }
  const std::optional<Encoding> encoding = wanted_encoding ? to_encoding(cx, *wanted_encoding) : default_internal(cx);
  if (!encoding || code < 0 || code > highest_code(*encoding))
    raise(cx, Builtin::RangeError, code, " out of char range");
  String& character = String::create(cx, "", *encoding);
  append_code_point(cx, character, code);
  return character;
}

Array& coerce(Context& cx, Value self, Value other) {
  if (other.is_integer()) return Array::of(cx, {other, self});
  return Array::of(cx, {make_float(cx, convert_as_float(cx, other)), make_float(cx, integer_to_double(self))});
}

Value ceildiv(Context& cx, Value self, Value other) {
  return number_negate(cx, call(cx, self, "div"_sym, {number_subtract(cx, zero, other)}));
}

Value checked_integer(Context& cx, Value value) {
  if (!value.is_integer()) raise(cx, Builtin::TypeError, "not an integer");
  return value;
}

Value gcd(Context& cx, Value self, Value other) { return integer_gcd(cx, self, checked_integer(cx, other)); }
Value lcm(Context& cx, Value self, Value other) { return integer_lcm(cx, self, checked_integer(cx, other)); }
Array& gcdlcm(Context& cx, Value self, Value other) {
  return Array::of(cx, {gcd(cx, self, other), lcm(cx, self, other)});
}

// Splits a long number in halves, since taking off one digit at a time would take quadratic time.
void append_digits(Context& cx, Array& digits, Value number, Value base) {
  const uint64_t half = integer_bit_count(number) / integer_bit_count(base) / 2;
  if (half < 16) {
    while (number != zero) {
      const auto [rest, digit] = integer_divmod(cx, number, base);
      digits.push(cx, digit);
      number = rest;
    }
    return;
  }
  const auto [high, low] = integer_divmod(cx, number, integer_power(cx, base, make_integer(cx, half)));
  const size_t end_of_low = digits.size() + half;
  append_digits(cx, digits, low, base);
  while (digits.size() < end_of_low) digits.push(cx, zero);
  append_digits(cx, digits, high, base);
}

Array& digits(Context& cx, Value self, std::optional<Value> radix) {
  const Value base = radix ? to_integer(cx, *radix) : Value::fixnum(10);
  if (integer_sign(base) < 0) raise(cx, Builtin::ArgumentError, "negative radix");
  if (base == zero || base == one) raise(cx, Builtin::ArgumentError, "invalid radix ", base.as_fixnum());
  if (integer_sign(self) < 0) raise(cx, math_domain_error(cx), "out of domain");
  if (self == zero) return Array::of(cx, {zero});
  Array& result = Array::create(cx);
  append_digits(cx, result, self, base);
  return result;
}

Value sqrt(Context& cx, Value /*self*/, Value argument) {
  const Value number = to_integer(cx, argument);
  if (integer_sign(number) < 0) raise(cx, math_domain_error(cx), "Numerical argument is out of domain - \"isqrt\"");
  if (integer_bit_count(number) <= 52) return integer_from_double(cx, std::sqrt(integer_to_double(number)));
  return compute_integer(cx, mpz_sqrt, IntegerView(number));
}

Value try_convert(Context& cx, Value /*self*/, Value value) { return try_to_integer(cx, value); }

constexpr MethodDefinition methods[] = {
    method<to_s>("to_s", "inspect"),
    method<itself>("to_i", "to_int"),
    method<chr>("chr"),
    method<itself>("ord"),
    method<itself>("numerator"),
    method<denominator>("denominator"),
    method<to_f>("to_f"),
    method<to_r>("to_r"),
    method<rationalize>("rationalize"),
    method<coerce>("coerce"),
    method<is_integer>("integer?"),
    method<equals_zero>("zero?"),
    method<is_odd>("odd?"),
    method<is_even>("even?"),
    method<successor>("succ", "next"),
    method<predecessor>("pred"),
    method<integer_abs>("abs", "magnitude"),
    method<ceildiv>("ceildiv"),
    method<gcd>("gcd"),
    method<lcm>("lcm"),
    method<gcdlcm>("gcdlcm"),
    method<digits>("digits"),
};

constexpr MethodDefinition singleton_methods[] = {method<sqrt>("sqrt"), method<try_convert>("try_convert")};

}  // namespace

void define_integer(Context& cx) {
  define_methods(cx, Builtin::Integer, methods);
  define_singleton_methods(cx, Builtin::Integer, singleton_methods);
  set_constant(cx, cx.builtin(Builtin::Integer), "GMP_VERSION"_sym, join_text(cx, "GMP ", gmp_version).frozen_copy(cx));
}

}  // namespace carmine
