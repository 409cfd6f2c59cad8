// An Integer as an endless row of bits, in two's complement.
#include <cmath>
#include <functional>

#include "core/numeric/numeric.h"
#include "vm/objects/big_integer.h"
#include "vm/objects/range.h"

namespace carmine {
namespace {

template <Operator Which, typename OfWords, auto OfWideIntegers>
Value combine(Context& cx, Value self, Value other) {
  if (self.is_fixnum() && other.is_fixnum()) return Value::fixnum(OfWords()(self.as_fixnum(), other.as_fixnum()));
  if (other.is_integer()) {
    const auto [left, right] = std::pair(integer_to_int128(self), integer_to_int128(other));
    if (left && right) return make_wide_integer(cx, OfWords()(*left, *right));
    return compute_integer(cx, OfWideIntegers, IntegerView(self), IntegerView(other));
  }
  if (other.is_float()) raise(cx, Builtin::TypeError, inspect(cx, other), " can't be coerced into Integer");
  return coerce_and_call(cx, self, operator_methods[static_cast<size_t>(Which)].name, other);
}

Value bitwise_and(Context& cx, Value self, Value other) {
  // A small mask needs only the lowest limb, however long the number is.
  if (self.is<BigInteger>() && other.is_fixnum() && other.as_fixnum() >= 0) {
    const uint64_t lowest = self.as<BigInteger>().limbs()[0];
    return Value::fixnum(static_cast<int64_t>(integer_sign(self) < 0 ? -lowest : lowest) & other.as_fixnum());
  }
  return combine<Operator::And, std::bit_and<>, mpz_and>(cx, self, other);
}

Value complement(Context& cx, Value self) { return integer_subtract(cx, Value::fixnum(-1), self); }

Value shift_left(Context& cx, Value self, Value distance) {
  const Value count = to_integer(cx, distance);
  return integer_shift_left(cx, self, count.is_fixnum() ? count.as_fixnum() : integer_sign(count) * Value::fixnum_max);
}

Value shift_right(Context& cx, Value self, Value distance) {
  return shift_left(cx, self, integer_negate(cx, to_integer(cx, distance)));
}

// All of them if `count` is negative.
Value lowest_bits(Context& cx, Value number, Value count) {
  if (integer_sign(count) < 0) return number;
  if (integer_sign(number) >= 0 && integer_compare(count, make_integer(cx, integer_bit_count(number))) >= 0)
    return number;
  return bitwise_and(cx, number, integer_subtract(cx, shift_left(cx, one, count), one));
}

Value bits_in(Context& cx, Value self, const Range& range) {
  const auto is_endless = range.end.is_nil();
  const Value end = is_endless ? nil : integer_add(cx, to_integer(cx, range.end), range.excludes_end ? zero : one);
  if (range.begin.is_nil()) {
    if (is_endless || (integer_sign(end) > 0 && lowest_bits(cx, self, end) != zero))
      raise(cx, Builtin::ArgumentError, "The beginless range for Integer#[] results in infinity");
    return zero;
  }
  const Value shifted = shift_right(cx, self, range.begin);
  if (is_endless || compare(cx, range.begin, range.end) > 0) return shifted;
  return lowest_bits(cx, shifted, integer_subtract(cx, end, to_integer(cx, range.begin)));
}

Value bit_at(Context& cx, Value self, Value position, std::optional<Value> length) {
  if (!length && self.is_fixnum() && position.is_fixnum() && position.as_fixnum() >= 0)
    return Value::fixnum(self.as_fixnum() >> std::min<int64_t>(position.as_fixnum(), 63) & 1);
  if (length) return lowest_bits(cx, shift_right(cx, self, position), to_integer(cx, *length));
  if (auto* range = position.try_as<Range>()) return bits_in(cx, self, *range);
  const Value index = to_integer(cx, position);
  if (integer_sign(index) < 0) return zero;
  return Value::fixnum(mpz_tstbit(IntegerView(self), index.is_fixnum() ? index.as_fixnum() : Value::fixnum_max));
}

bool has_all_bits(Context& cx, Value self, Value argument) {
  const Value mask = to_integer(cx, argument);
  return integer_compare(bitwise_and(cx, self, mask), mask) == 0;
}
bool has_no_bits(Context& cx, Value self, Value mask) { return bitwise_and(cx, self, to_integer(cx, mask)) == zero; }
bool has_any_bits(Context& cx, Value self, Value mask) { return !has_no_bits(cx, self, mask); }

uint64_t bit_length(Context& cx, Value self) {
  return integer_bit_count(integer_sign(self) < 0 ? complement(cx, self) : self);
}
uint64_t size(Context& /*cx*/, Value self) { return std::max<uint64_t>((integer_bit_count(self) + 7) / 8, 8); }

constexpr MethodDefinition methods[] = {
    method<bitwise_and>("&"),
    method<combine<Operator::Or, std::bit_or<>, mpz_ior>>("|"),
    method<combine<Operator::Xor, std::bit_xor<>, mpz_xor>>("^"),
    method<complement>("~"),
    method<shift_left>("<<"),
    method<shift_right>(">>"),
    method<bit_at>("[]"),
    method<has_all_bits>("allbits?"),
    method<has_any_bits>("anybits?"),
    method<has_no_bits>("nobits?"),
    method<bit_length>("bit_length"),
    method<size>("size"),
};

}  // namespace

void define_integer_bits(Context& cx) { define_methods(cx, Builtin::Integer, methods); }

}  // namespace carmine
