#pragma once

#include <optional>
#include <string_view>

#include "vm/context.h"

namespace carmine {

struct String;

// An Integer that no fixnum can hold. GMP's limbs follow it.
struct BigInteger : ObjectOfType<Type::BigInteger> {
  bool is_negative() const { return signed_size < 0; }
  size_t size() const { return is_negative() ? -signed_size : signed_size; }
  uint64_t* limbs() { return reinterpret_cast<uint64_t*>(this + 1); }

  int64_t signed_size;
};

Value make_wide_integer(Context& cx, __int128_t number);
Value box_float(Context& cx, double number);

inline Value make_integer(Context& cx, int64_t number) {
  return Value::fits_fixnum(number) ? Value::fixnum(number) : make_wide_integer(cx, number);
}

inline Value make_float(Context& cx, double number) {
  Value flonum;
  return Value::to_flonum(number, flonum) ? flonum : box_float(cx, number);
}

// `digits` is an optional minus and digits that are valid in `base`.
Value integer_from_digits(Context& cx, std::string_view digits, int base);
// Drops the fraction. Raises FloatDomainError unless `number` is finite.
Value integer_from_double(Context& cx, double number);
String& integer_to_string(Context& cx, Value integer, int base = 10);
// Rounds to nearest.
double integer_to_double(Value integer);
std::optional<int64_t> integer_to_int64(Value integer);

// Nothing if it has more than 126 bits, so that two of them can be added. Code that hashes in 64 bits stays within
// that.
inline std::optional<__int128_t> integer_to_int128(Value integer) {
  if (integer.is_fixnum()) return integer.as_fixnum();
  auto& big = integer.as<BigInteger>();
  const uint64_t high = big.size() > 1 ? big.limbs()[1] : 0;
  if (big.size() > 2 || high >> 62 != 0) return std::nullopt;
  const __int128_t magnitude = __int128_t{high} << 64 | big.limbs()[0];
  return big.is_negative() ? -magnitude : magnitude;
}

// Ruby rounds towards negative infinity. The divisor is not 0, and both are in a fixnum's range.
constexpr int64_t floored_quotient(int64_t dividend, int64_t divisor) {
  return dividend / divisor - (dividend % divisor != 0 && (dividend ^ divisor) < 0 ? 1 : 0);
}
constexpr int64_t floored_remainder(int64_t dividend, int64_t divisor) {
  const int64_t remainder = dividend % divisor;
  return remainder != 0 && (remainder ^ divisor) < 0 ? remainder + divisor : remainder;
}

}  // namespace carmine
