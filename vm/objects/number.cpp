#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

#include "vm/errors.h"
#include "vm/objects/big_integer.h"
#include "vm/objects/string.h"

namespace carmine {

// Nothing in it needs scanning: its class is a root, and it can have no instance variables.
// A short one is scanned all the same, because those cells are the quickest to get.
BigInteger& allocate_big_integer(Context& cx, size_t limbs) {
  const size_t size = sizeof(BigInteger) + limbs * sizeof(uint64_t);
  auto& integer =
      *new (limbs <= 4 ? cx.free_lists.take(heap::FreeLists::Storage, size) : heap::allocate_bytes(size)) BigInteger{};
  integer.klass = &cx.builtin(Builtin::Integer);
  integer.type = Type::BigInteger;
  integer.freeze();
  integer.signed_size = static_cast<int64_t>(limbs);
  return integer;
}

Value normalize(BigInteger& integer, bool negative) {
  auto size = static_cast<int64_t>(integer.size());
  while (size > 0 && integer.limbs()[size - 1] == 0) --size;
  const uint64_t lowest = size > 0 ? integer.limbs()[0] : 0;
  if (size <= 1 && lowest <= uint64_t{Value::fixnum_max} + (negative ? 1 : 0))
    return Value::fixnum(static_cast<int64_t>(negative ? -lowest : lowest));
  integer.signed_size = negative ? -size : size;
  return integer;
}

Value IntegerResult::to_value(Context& cx) const {
  if (mpz_fits_slong_p(number_) != 0) return make_integer(cx, mpz_get_si(number_));
  BigInteger& integer = allocate_big_integer(cx, mpz_size(number_));
  std::copy_n(mpz_limbs_read(number_), integer.size(), integer.limbs());
  return normalize(integer, mpz_sgn(number_) < 0);
}

Value make_wide_integer(Context& cx, __int128_t number) {
  if (number >= Value::fixnum_min && number <= Value::fixnum_max) return Value::fixnum(static_cast<int64_t>(number));
  const __uint128_t magnitude = number < 0 ? -static_cast<__uint128_t>(number) : number;
  BigInteger& integer = allocate_big_integer(cx, 2);
  integer.limbs()[0] = static_cast<uint64_t>(magnitude);
  integer.limbs()[1] = static_cast<uint64_t>(magnitude >> 64);
  return normalize(integer, number < 0);
}

Value box_float(Context& cx, double number) {
  auto& box = create_object<BoxedFloat>(cx, cx.builtin(Builtin::Float));
  box.value = number;
  box.freeze();
  return box;
}

Value integer_from_digits(Context& cx, std::string_view digits, int base) {
  int64_t small = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), small, base).ec == std::errc{})
    return make_integer(cx, small);
  IntegerResult result;
  mpz_set_str(result, std::string(digits).c_str(), base);
  return result.to_value(cx);
}

Value integer_from_double(Context& cx, double number) {
  if (std::abs(number) < 0x1p62) [[likely]]
    return Value::fixnum(static_cast<int64_t>(number));
  if (std::isnan(number)) raise(cx, Builtin::FloatDomainError, "NaN");
  if (std::isinf(number)) raise(cx, Builtin::FloatDomainError, number < 0 ? "-Infinity" : "Infinity");
  IntegerResult result;
  mpz_set_d(result, number);
  return result.to_value(cx);
}

String& integer_to_string(Context& cx, Value integer, int base) {
  if (integer.is_fixnum()) {
    char digits[66];
    return String::ascii(cx, {digits, std::to_chars(digits, std::end(digits), integer.as_fixnum(), base).ptr});
  }
  const IntegerView number(integer);
  String& text = String::ascii(cx, "");
  text.resize(cx, mpz_sizeinbase(number, base) + 1);
  text.resize(cx, std::strlen(mpz_get_str(text.mutable_data(cx), base, number)));
  return text;
}

// The top 64 bits, with the lowest set if any bit below them is, round as the whole number does.
double integer_to_double(Value integer) {
  if (integer.is_fixnum()) return static_cast<double>(integer.as_fixnum());
  auto& big = integer.as<BigInteger>();
  const size_t size = big.size();
  const int shift = std::countl_zero(big.limbs()[size - 1]);
  const __uint128_t top = (__uint128_t{big.limbs()[size - 1]} << 64 | (size > 1 ? big.limbs()[size - 2] : 0)) << shift;
  const bool inexact =
      static_cast<uint64_t>(top) != 0 || (size > 2 && mpn_zero_p(big.limbs(), static_cast<mp_size_t>(size) - 2) == 0);
  const auto leading = static_cast<double>(static_cast<uint64_t>(top >> 64) | (inexact ? 1 : 0));
  return std::ldexp(big.is_negative() ? -leading : leading,
                    static_cast<int>(std::min<size_t>(size - 1, 32) * 64) - shift);
}

std::optional<int64_t> integer_to_int64(Value integer) {
  if (integer.is_fixnum()) return integer.as_fixnum();
  const IntegerView number(integer);
  if (mpz_fits_slong_p(number) == 0) return std::nullopt;
  return mpz_get_si(number);
}

}  // namespace carmine
