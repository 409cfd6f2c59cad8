#include <algorithm>
#include <array>
#include <cmath>

#include "stdlib/bigdecimal/decimal.h"
#include "vm/objects/big_integer.h"

namespace carmine::decimal {
namespace {

constexpr auto small_powers = [] {
  std::array<int64_t, 19> powers = {1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

struct PowerCache {
  static constexpr int size = 128;
  Value powers[size];
};

Value ten_to(Context& cx, Exponent places) {
  if (places < static_cast<int>(small_powers.size())) return Value::fixnum(small_powers[static_cast<size_t>(places)]);
  if (places > static_cast<int64_t>(most_integer_bits / 4)) raise(cx, Builtin::ArgumentError, "exponent is too large");
  if (places >= PowerCache::size) return power_of_ten(cx, static_cast<int64_t>(places));
  Value& power = cx.state<PowerCache>().powers[places];
  return power.is_nil() ? power = power_of_ten(cx, static_cast<int64_t>(places)) : power;
}

int64_t count_digits(Context& cx, Value integer) {
  if (integer.is_fixnum())
    return std::ranges::upper_bound(small_powers, std::abs(integer.as_fixnum())) - small_powers.begin();
  long bits = 0;
  const double fraction = std::abs(mpz_get_d_2exp(&bits, IntegerView(integer)));
  const double logarithm = std::log10(fraction) + static_cast<double>(bits) * std::log10(2.0);
  const int64_t nearest = std::llround(logarithm);
  if (std::abs(logarithm - static_cast<double>(nearest)) > 1e-5) return static_cast<int64_t>(logarithm) + 1;
  return nearest + (mpz_cmpabs(IntegerView(integer), IntegerView(ten_to(cx, nearest))) >= 0 ? 1 : 0);
}

// Returns how many it removed. `integer` is not 0.
int64_t remove_trailing_zeros(Context& cx, Value& integer) {
  int64_t count = 0;
  if (integer.is_fixnum()) {
    int64_t number = integer.as_fixnum();
    for (; number % 10 == 0; number /= 10) ++count;
    integer = Value::fixnum(number);
  } else if (!integer_is_odd(integer) && mpz_divisible_ui_p(IntegerView(integer), 5) != 0) {
    IntegerResult rest;
    count = static_cast<int64_t>(mpz_remove(rest, IntegerView(integer), IntegerView(Value::fixnum(10))));
    integer = rest.to_value(cx);
  }
  return count;
}

// Of something inexact. `against_half` compares what is dropped with half a unit.
bool rounds_away_from_zero(Rounding rounding, bool is_negative, int against_half, bool is_odd) {
  switch (rounding) {
    case Rounding::Up: return true;
    case Rounding::Down: return false;
    case Rounding::HalfUp: return against_half >= 0;
    case Rounding::HalfDown: return against_half > 0;
    case Rounding::Ceiling: return !is_negative;
    case Rounding::Floor: return is_negative;
    default: return against_half > 0 || (against_half == 0 && is_odd);
  }
}

Value signed_as(Context& cx, Value integer, bool is_negative) {
  return is_negative ? integer_negate(cx, integer) : integer;
}

// A number that lies wholly below both the other's digits and the rounded sum's counts only by its sign, so it need not
// be that far below them.
void bring_closer(Decimal& small, const Decimal& large, int64_t digits) {
  const Exponent floor = std::min(large.exponent, large.magnitude() - digits - 2);
  if (small.magnitude() < floor)
    small = {floor - 2, Value::fixnum(small.is_negative ? -1 : 1), 1, small.kind, small.is_negative};
}

struct Aligned {
  Value left;
  Value right;
  Exponent exponent;
};

Aligned align(Context& cx, const Decimal& left, const Decimal& right) {
  const Exponent exponent = std::min(left.exponent, right.exponent);
  return {scaled(cx, left.coefficient, left.exponent - exponent),
          scaled(cx, right.coefficient, right.exponent - exponent), exponent};
}

}  // namespace

Value scaled(Context& cx, Value integer, Exponent places) {
  return places == 0 || integer == zero ? integer : integer_multiply(cx, integer, ten_to(cx, places));
}

Decimal Decimal::of(Context& cx, Value coefficient, Exponent exponent, bool is_negative) {
  if (coefficient == zero) return signed_zero(is_negative);
  exponent += remove_trailing_zeros(cx, coefficient);
  return {exponent, coefficient, count_digits(cx, coefficient), Kind::Finite, integer_sign(coefficient) < 0};
}

Decimal round_at(Context& cx, const Decimal& number, Exponent exponent, Rounding rounding) {
  if (number.digits == 0 || number.exponent >= exponent) return number;
  const Value unit = ten_to(cx, std::min<Exponent>(exponent - number.exponent, number.digits + 1));
  auto [kept, dropped] = integer_divmod(cx, integer_abs(cx, number.coefficient), unit);
  if (rounds_away_from_zero(rounding, number.is_negative, integer_compare(integer_add(cx, dropped, dropped), unit),
                            integer_is_odd(kept)))
    kept = integer_add(cx, kept, one);
  return Decimal::of(cx, signed_as(cx, kept, number.is_negative), exponent, number.is_negative);
}

Decimal round_to(Context& cx, const Decimal& number, Precision precision) {
  return precision.digits == 0 ? number
                               : round_at(cx, number, number.magnitude() - precision.digits, precision.rounding);
}

Decimal add(Context& cx, Decimal left, Decimal right, Precision precision) {
  if (!left.is_finite() || !right.is_finite()) {
    const bool cancels = left.is_infinite() && right.is_infinite() && left.is_negative != right.is_negative;
    return left.is_nan() || right.is_nan() || cancels ? Decimal::not_a_number() : left.is_finite() ? right : left;
  }
  if (left.is_zero() && right.is_zero()) return Decimal::signed_zero(left.is_negative && right.is_negative);
  if (left.is_zero() || right.is_zero()) return round_to(cx, left.is_zero() ? right : left, precision);
  if (precision.digits != 0) {
    bring_closer(left, right, precision.digits);
    bring_closer(right, left, precision.digits);
  }
  const Aligned aligned = align(cx, left, right);
  return round_to(cx, Decimal::of(cx, integer_add(cx, aligned.left, aligned.right), aligned.exponent), precision);
}

Decimal multiply(Context& cx, const Decimal& left, const Decimal& right, Precision precision) {
  const bool is_negative = left.is_negative != right.is_negative;
  if (!left.is_finite() || !right.is_finite())
    return left.is_nan() || right.is_nan() || left.is_zero() || right.is_zero() ? Decimal::not_a_number()
                                                                                : Decimal::infinity(is_negative);
  const Value product = integer_multiply(cx, left.coefficient, right.coefficient);
  return round_to(cx, Decimal::of(cx, product, left.exponent + right.exponent, is_negative), precision);
}

Decimal divide(Context& cx, const Decimal& dividend, const Decimal& divisor, Precision precision) {
  const bool is_negative = dividend.is_negative != divisor.is_negative;
  if (dividend.is_nan() || divisor.is_nan() || (dividend.is_infinite() && divisor.is_infinite()) ||
      (dividend.is_zero() && divisor.is_zero()))
    return Decimal::not_a_number();
  if (dividend.is_infinite() || divisor.is_zero()) return Decimal::infinity(is_negative);
  if (dividend.is_zero() || divisor.is_infinite()) return Decimal::signed_zero(is_negative);
  // One digit more than is wanted, and then one that tells whether any remain.
  const Exponent places = std::max<Exponent>(0, Exponent{precision.digits} + 1 + divisor.digits - dividend.digits);
  const auto [quotient, remainder] = integer_divmod(cx, scaled(cx, integer_abs(cx, dividend.coefficient), places),
                                                    integer_abs(cx, divisor.coefficient));
  const Exponent exponent = dividend.exponent - divisor.exponent - places;
  const bool is_exact = remainder == zero;
  const Value digits = is_exact ? quotient : integer_add(cx, scaled(cx, quotient, 1), one);
  return round_to(cx, Decimal::of(cx, signed_as(cx, digits, is_negative), exponent - (is_exact ? 0 : 1)), precision);
}

Division divide_whole(Context& cx, const Decimal& dividend, const Decimal& divisor) {
  if (dividend.is_zero() || (dividend.magnitude() < divisor.magnitude() && dividend.is_negative == divisor.is_negative))
    return {zero, dividend};
  const Aligned aligned = align(cx, dividend, divisor);
  const auto [quotient, remainder] = integer_divmod(cx, aligned.left, aligned.right);
  return {quotient, Decimal::of(cx, remainder, aligned.exponent)};
}

std::optional<int> compare(Context& cx, const Decimal& left, const Decimal& right) {
  if (left.is_nan() || right.is_nan()) return std::nullopt;
  auto rank = [](const Decimal& number) {
    return number.is_zero() ? 0 : (number.is_negative ? -1 : 1) * (number.is_finite() ? 1 : 2);
  };
  if (rank(left) != rank(right)) return rank(left) < rank(right) ? -1 : 1;
  if (left.magnitude() != right.magnitude()) return left.magnitude() < right.magnitude() ? -rank(left) : rank(left);
  const Aligned aligned = align(cx, left, right);
  return integer_compare(aligned.left, aligned.right);
}

}  // namespace carmine::decimal
