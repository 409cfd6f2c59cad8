#include "core/numeric/integer/operations.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>
#include <span>

#include "vm/errors.h"
#include "vm/objects/big_integer.h"

namespace carmine {
namespace {

bool both_fixnums(Value left, Value right) { return left.is_fixnum() && right.is_fixnum(); }

// Sums and products are written straight into their object, which spares GMP's allocation and a copy.
Value add_wide(Context& cx, Value left, Value right, bool negates_right) {
  if (auto [x, y] = std::pair(integer_to_int128(left), integer_to_int128(right)); x && y)
    return make_wide_integer(cx, negates_right ? *x - *y : *x + *y);
  const IntegerView left_view(left);
  const IntegerView right_view(right);
  const bool left_negative = mpz_sgn(left_view) < 0;
  const bool right_negative = (mpz_sgn(right_view) < 0) != negates_right;
  const bool left_is_larger = mpz_cmpabs(left_view, right_view) >= 0;
  const mpz_srcptr larger = left_is_larger ? left_view : right_view;
  const mpz_srcptr smaller = left_is_larger ? right_view : left_view;
  const size_t size = mpz_size(larger);
  BigInteger& sum = allocate_big_integer(cx, size + 1);
  const auto combine = left_negative == right_negative ? mpn_add : mpn_sub;
  sum.limbs()[size] = combine(sum.limbs(), mpz_limbs_read(larger), size, mpz_limbs_read(smaller), mpz_size(smaller));
  return normalize(sum, left_is_larger ? left_negative : right_negative);
}

Value multiply_wide(Context& cx, Value left, Value right) {
  if (left == zero || right == zero) return zero;
  const IntegerView left_view(left);
  const IntegerView right_view(right);
  mpz_srcptr longer = left_view;
  mpz_srcptr shorter = right_view;
  if (mpz_size(longer) < mpz_size(shorter)) std::swap(longer, shorter);
  const size_t size = mpz_size(longer) + mpz_size(shorter);
  if (size * GMP_NUMB_BITS > most_integer_bits) raise(cx, Builtin::RangeError, "product is too large");
  BigInteger& product = allocate_big_integer(cx, size);
  if (left == right)
    mpn_sqr(product.limbs(), mpz_limbs_read(longer), mpz_size(longer));
  else
    mpn_mul(product.limbs(), mpz_limbs_read(longer), mpz_size(longer), mpz_limbs_read(shorter), mpz_size(shorter));
  return normalize(product, mpz_sgn(longer) != mpz_sgn(shorter));
}

// `integer` is positive, and has more than `distance` bits.
Value shift_wide_right(Context& cx, BigInteger& integer, uint64_t distance) {
  const std::span<const uint64_t> kept = std::span(integer.limbs(), integer.size()).subspan(distance / GMP_NUMB_BITS);
  BigInteger& result = allocate_big_integer(cx, kept.size());
  if (distance % GMP_NUMB_BITS == 0)
    std::ranges::copy(kept, result.limbs());
  else
    mpn_rshift(result.limbs(), kept.data(), std::ssize(kept), distance % GMP_NUMB_BITS);
  return normalize(result, false);
}

Value shift_wide_left(Context& cx, const IntegerView& integer, uint64_t distance) {
  const size_t size = mpz_size(integer);
  BigInteger& result = allocate_big_integer(cx, distance / GMP_NUMB_BITS + size + 1);
  uint64_t* const shifted = std::fill_n(result.limbs(), distance / GMP_NUMB_BITS, 0);
  if (distance % GMP_NUMB_BITS == 0)
    *std::copy_n(mpz_limbs_read(integer), size, shifted) = 0;
  else
    shifted[size] =
        mpn_lshift(shifted, mpz_limbs_read(integer), static_cast<mp_size_t>(size), distance % GMP_NUMB_BITS);
  return normalize(result, mpz_sgn(integer) < 0);
}

// The caller has checked that the result fits.
int64_t small_power(int64_t base, uint64_t exponent) {
  uint64_t result = 1;
  for (auto square = static_cast<uint64_t>(base); exponent != 0; exponent >>= 1, square *= square)
    if ((exponent & 1) != 0) result *= square;
  return static_cast<int64_t>(result);
}

bool is_power_too_large(Value base, uint64_t base_bits, uint64_t exponent) {
  if (exponent <= most_integer_bits / base_bits) return false;
  long scale = 0;
  const double fraction = std::abs(mpz_get_d_2exp(&scale, IntegerView(base)));
  return static_cast<double>(exponent) * (static_cast<double>(scale) + std::log2(fraction)) >= most_integer_bits;
}

}  // namespace

void raise_zero_division(Context& cx) { raise(cx, Builtin::ZeroDivisionError, "divided by 0"); }

uint64_t integer_bit_count(Value integer) {
  if (integer.is_fixnum()) return std::bit_width(static_cast<uint64_t>(std::abs(integer.as_fixnum())));
  auto& big = integer.as<BigInteger>();
  return big.size() * GMP_NUMB_BITS - std::countl_zero(big.limbs()[big.size() - 1]);
}

int integer_compare(Value left, Value right) {
  const int64_t difference =
      both_fixnums(left, right) ? left.as_fixnum() - right.as_fixnum() : mpz_cmp(IntegerView(left), IntegerView(right));
  return difference < 0 ? -1 : difference > 0 ? 1 : 0;
}

int integer_compare(Value left, double right) {
  const double difference = left.is_fixnum() && std::abs(left.as_fixnum()) < int64_t{1} << DBL_MANT_DIG
                                ? static_cast<double>(left.as_fixnum()) - right
                                : mpz_cmp_d(IntegerView(left), right);
  return difference < 0 ? -1 : difference > 0 ? 1 : 0;
}

Value integer_negate(Context& cx, Value integer) { return integer_subtract(cx, zero, integer); }
Value integer_abs(Context& cx, Value integer) {
  return integer_sign(integer) < 0 ? integer_negate(cx, integer) : integer;
}

Value integer_add(Context& cx, Value left, Value right) {
  if (both_fixnums(left, right)) return make_integer(cx, left.as_fixnum() + right.as_fixnum());
  return add_wide(cx, left, right, false);
}

Value integer_subtract(Context& cx, Value left, Value right) {
  if (both_fixnums(left, right)) return make_integer(cx, left.as_fixnum() - right.as_fixnum());
  return add_wide(cx, left, right, true);
}

Value integer_multiply(Context& cx, Value left, Value right) {
  if (both_fixnums(left, right)) return make_wide_integer(cx, __int128_t{left.as_fixnum()} * right.as_fixnum());
  return multiply_wide(cx, left, right);
}

Value integer_divide(Context& cx, Value dividend, Value divisor) {
  if (divisor == zero) raise_zero_division(cx);
  if (both_fixnums(dividend, divisor))
    return make_integer(cx, floored_quotient(dividend.as_fixnum(), divisor.as_fixnum()));
  // Truncating is quicker, since it needs no remainder.
  const auto divide = integer_sign(dividend) == integer_sign(divisor) ? mpz_tdiv_q : mpz_fdiv_q;
  return compute_integer(cx, divide, IntegerView(dividend), IntegerView(divisor));
}

Value integer_modulo(Context& cx, Value dividend, Value divisor) {
  if (divisor == zero) raise_zero_division(cx);
  if (both_fixnums(dividend, divisor))
    return Value::fixnum(floored_remainder(dividend.as_fixnum(), divisor.as_fixnum()));
  if (divisor.is_fixnum() && divisor.as_fixnum() > 0)
    return Value::fixnum(static_cast<int64_t>(mpz_fdiv_ui(IntegerView(dividend), divisor.as_fixnum())));
  return compute_integer(cx, mpz_fdiv_r, IntegerView(dividend), IntegerView(divisor));
}

QuotientAndRemainder integer_divmod(Context& cx, Value dividend, Value divisor) {
  if (both_fixnums(dividend, divisor) || divisor == zero)
    return {integer_divide(cx, dividend, divisor), integer_modulo(cx, dividend, divisor)};
  IntegerResult quotient;
  IntegerResult remainder;
  mpz_fdiv_qr(quotient, remainder, IntegerView(dividend), IntegerView(divisor));
  return {quotient.to_value(cx), remainder.to_value(cx)};
}

// Divides to two bits more than the Float keeps, and lets the lowest stand for whatever remains.
double integer_ratio(Value dividend, Value divisor) {
  const auto dividend_bits = static_cast<int64_t>(integer_bit_count(dividend));
  const auto divisor_bits = static_cast<int64_t>(integer_bit_count(divisor));
  if (divisor == zero || std::max(dividend_bits, divisor_bits) <= DBL_MANT_DIG)
    return integer_to_double(dividend) / integer_to_double(divisor);
  const int64_t exponent = std::max<int64_t>(dividend_bits - divisor_bits, DBL_MIN_EXP) - DBL_MANT_DIG - 2;
  IntegerResult top;
  IntegerResult bottom;
  mpz_mul_2exp(top, IntegerView(dividend), std::max<int64_t>(-exponent, 0));
  mpz_mul_2exp(bottom, IntegerView(divisor), std::max<int64_t>(exponent, 0));
  mpz_tdiv_qr(top, bottom, top, bottom);
  const uint64_t bits = mpz_get_ui(top) | (mpz_sgn(bottom) != 0 ? 1 : 0);
  const auto magnitude = static_cast<double>(
      std::ldexp(static_cast<long double>(bits), static_cast<int>(std::min<int64_t>(exponent, DBL_MAX_EXP))));
  return (integer_sign(dividend) < 0) != (integer_sign(divisor) < 0) ? -magnitude : magnitude;
}

Value integer_power(Context& cx, Value base, Value exponent) {
  const uint64_t base_bits = integer_bit_count(base);
  if (exponent == zero) return one;
  if (base_bits <= 1) return base == zero || integer_is_odd(exponent) ? base : one;
  if (!exponent.is_fixnum() || is_power_too_large(base, base_bits, exponent.as_fixnum()))
    raise(cx, Builtin::ArgumentError, "exponent is too large");
  const uint64_t count = exponent.as_fixnum();
  if (base_bits * count < 63) return Value::fixnum(small_power(base.as_fixnum(), count));
  return compute_integer(cx, mpz_pow_ui, IntegerView(base), count);
}

Value integer_shift_left(Context& cx, Value integer, int64_t count) {
  if (integer == zero) return zero;
  if (count <= 0) {
    const uint64_t distance = -static_cast<uint64_t>(count);
    if (const auto number = integer_to_int128(integer))
      return make_wide_integer(cx, *number >> std::min<uint64_t>(distance, 127));
    if (integer_sign(integer) > 0 && distance < integer_bit_count(integer))
      return shift_wide_right(cx, integer.as<BigInteger>(), distance);
    return compute_integer(cx, mpz_fdiv_q_2exp, IntegerView(integer), distance);
  }
  if (const auto number = integer_to_int128(integer); number && integer_bit_count(integer) + count < 127)
    return make_wide_integer(cx, *number << count);
  if (integer_bit_count(integer) + count > most_integer_bits) raise(cx, Builtin::RangeError, "shift width too big");
  return shift_wide_left(cx, IntegerView(integer), count);
}

Value integer_gcd(Context& cx, Value left, Value right) {
  if (both_fixnums(left, right)) return make_integer(cx, std::gcd(left.as_fixnum(), right.as_fixnum()));
  return compute_integer(cx, mpz_gcd, IntegerView(left), IntegerView(right));
}

Value integer_lcm(Context& cx, Value left, Value right) {
  if (left == zero) return zero;
  return integer_abs(cx, integer_multiply(cx, integer_divide(cx, left, integer_gcd(cx, left, right)), right));
}

}  // namespace carmine
