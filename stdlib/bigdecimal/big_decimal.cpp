#include "stdlib/bigdecimal/big_decimal.h"

#include <algorithm>

#include "core/io/file/file.h"
#include "stdlib/bigdecimal/extension.h"
#include "stdlib/definitions.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"

namespace carmine::decimal {
namespace {

struct DecimalClass {
  Module* klass;
};

std::string_view complaint_about(const Decimal& number) {
  if (number.is_nan()) return "Computation results in 'NaN' (Not a Number)";
  return number.is_negative ? "Computation results in '-Infinity'" : "Computation results in 'Infinity'";
}

}  // namespace

const Decimal& require_finite(Context& cx, const Decimal& number) {
  if (!number.is_finite()) raise(cx, Builtin::FloatDomainError, complaint_about(number));
  return number;
}

BigDecimal& make_big_decimal(Context& cx, const Decimal& number) {
  if (number.magnitude() != static_cast<int64_t>(number.magnitude())) [[unlikely]] {
    if (number.magnitude() < 0) return make_big_decimal(cx, Decimal::signed_zero(number.is_negative));
    signal(cx, OnInfinity, "exponent overflow");
    return make_big_decimal(cx, Decimal::infinity(number.is_negative));
  }
  if (!number.is_finite()) signal(cx, number.is_nan() ? OnNaN : OnInfinity, complaint_about(number));
  auto& result = create_object<BigDecimal>(cx, *cx.state<DecimalClass>().klass);
  result.number = number;
  result.freeze();
  return result;
}

Decimal quotient(Context& cx, const Decimal& dividend, const Decimal& divisor, int64_t digits) {
  const Settings current = settings(cx);
  if (divisor.is_zero() && dividend.is_finite()) {
    if (dividend.is_zero())
      signal(cx, OnNaN, "Computation results to 'NaN'");
    else
      signal(cx, OnZeroDivision, "Divide by zero");
  }
  if (digits == 0) {
    const Exponent usual = std::max({dividend.precision(), -dividend.exponent, divisor.precision(), -divisor.exponent,
                                     Exponent{float_digits}}) +
                           float_digits;
    digits = static_cast<int64_t>(std::min<Exponent>(usual, current.limit != 0 ? current.limit : INT64_MAX));
  }
  return divide(cx, dividend, divisor, {digits, current.rounding});
}

namespace {

// Nothing if it has to be coerced.
std::optional<Decimal> operand(Context& cx, const BigDecimal& self, Value other, int64_t digits = 0) {
  if (other.is<BigDecimal>()) return other.as<BigDecimal>().number;
  if (other.is_integer()) return Decimal::of(cx, other);
  if (other.is_float()) return from_double(cx, other.as_float(), 0);
  if (!other.is<Rational>()) return std::nullopt;
  return from_rational(cx, other.as<Rational>(),
                       std::max(digits != 0 ? digits : stored_digits(self.number), 2 * float_digits));
}

[[noreturn]] void raise_not_coercible(Context& cx, Value other) {
  raise(cx, Builtin::TypeError, type_name(cx, other), " can't be coerced into BigDecimal");
}

Precision precision_for(Context& cx, int64_t digits) {
  const Settings current = settings(cx);
  return {digits != 0 ? digits : current.limit, current.rounding};
}

// `Sign` is the operator's name.
template <char Sign>
Value calculate(Context& cx, BigDecimal& self, Value other, int64_t digits) {
  static constexpr char name[] = {Sign, '\0'};
  const std::optional<Decimal> right = operand(cx, self, other, digits);
  if (!right && digits != 0) raise_not_coercible(cx, other);
  if (!right) return coerce_and_call(cx, self, Symbol::built_in(name), other);
  if constexpr (Sign == '/') return make_big_decimal(cx, quotient(cx, self.number, *right, digits));
  if constexpr (Sign == '*') return make_big_decimal(cx, multiply(cx, self.number, *right, precision_for(cx, digits)));
  return make_big_decimal(cx,
                          add(cx, self.number, Sign == '+' ? *right : right->negated(cx), precision_for(cx, digits)));
}

template <char Sign>
Value apply(Context& cx, BigDecimal& self, Value other) {
  return calculate<Sign>(cx, self, other, 0);
}

template <char Sign>
Value apply_with_digits(Context& cx, BigDecimal& self, Value other, Value digits) {
  return calculate<Sign>(cx, self, other, to_digit_count(cx, digits));
}

Value quo(Context& cx, BigDecimal& self, Value other, std::optional<Value> digits) {
  if (!digits && !operand(cx, self, other)) return coerce_and_call(cx, self, "quo"_sym, other);
  return apply_with_digits<'/'>(cx, self, other, digits.value_or(zero));
}

Decimal modulo_of(Context& cx, const Decimal& dividend, const Decimal& divisor) {
  if (dividend.is_nan() || divisor.is_nan()) return Decimal::not_a_number();
  if (divisor.is_zero()) raise_zero_division(cx);
  if (dividend.is_infinite()) return Decimal::not_a_number();
  if (divisor.is_infinite())
    return dividend.is_zero() || dividend.is_negative == divisor.is_negative ? dividend : divisor;
  return divide_whole(cx, dividend, divisor).remainder;
}

Division division_of(Context& cx, const Decimal& dividend, const Decimal& divisor) {
  if (dividend.is_finite() && divisor.is_finite() && !divisor.is_zero()) return divide_whole(cx, dividend, divisor);
  const Decimal remainder = modulo_of(cx, dividend, divisor);
  require_finite(cx, divide(cx, dividend, divisor, {1, Rounding::Down}));
  return {Value::fixnum(remainder.is_infinite() ? -1 : 0), remainder};
}

Value modulo(Context& cx, BigDecimal& self, Value other) {
  const std::optional<Decimal> divisor = operand(cx, self, other);
  return divisor ? make_big_decimal(cx, modulo_of(cx, self.number, *divisor))
                 : coerce_and_call(cx, self, "%"_sym, other);
}

Value remainder(Context& cx, BigDecimal& self, Value other) {
  const std::optional<Decimal> divisor = operand(cx, self, other);
  if (!divisor) return coerce_and_call(cx, self, "remainder"_sym, other);
  return make_big_decimal(
      cx,
      modulo_of(cx, self.number, divisor->is_negative == self.number.is_negative ? *divisor : divisor->negated(cx)));
}

Value divmod(Context& cx, BigDecimal& self, Value other) {
  const std::optional<Decimal> divisor = operand(cx, self, other);
  if (!divisor) return coerce_and_call(cx, self, "divmod"_sym, other);
  const Division division = division_of(cx, self.number, *divisor);
  return Array::of(cx, {division.quotient, make_big_decimal(cx, division.remainder)});
}

Value div(Context& cx, BigDecimal& self, Value other, std::optional<Value> digits) {
  if (!digits.value_or(nil).is_nil()) return apply_with_digits<'/'>(cx, self, other, *digits);
  const std::optional<Decimal> divisor = operand(cx, self, other);
  return divisor ? division_of(cx, self.number, *divisor).quotient : coerce_and_call(cx, self, "div"_sym, other);
}

Array& coerce(Context& cx, BigDecimal& self, Value other) {
  const std::optional<Decimal> number = operand(cx, self, other);
  if (!number) raise_not_coercible(cx, other);
  return Array::of(cx, {other.is<BigDecimal>() ? other : make_big_decimal(cx, *number), self});
}

// Nil if either is NaN, and undefined if the other has to be coerced.
Value order_of(Context& cx, BigDecimal& self, Value other) {
  if (other.is<Rational>() && self.number.is_finite()) {
    const Decimal left = multiply(cx, self.number, Decimal::of(cx, denominator_of(other)), {0, Rounding::Down});
    return Value::fixnum(*compare(cx, left, Decimal::of(cx, numerator_of(other))));
  }
  const std::optional<Decimal> right = operand(cx, self, other);
  return right ? binding::to_value(cx, compare(cx, self.number, *right)) : undefined;
}

Value compare_with(Context& cx, BigDecimal& self, Value other) {
  const Value order = order_of(cx, self, other);
  return order.is_undefined() ? try_coerce_and_call(cx, self, "<=>"_sym, other) : order;
}

bool equals(Context& cx, BigDecimal& self, Value other) {
  const Value order = order_of(cx, self, other);
  return order.is_undefined() ? try_coerce_and_call(cx, self, "=="_sym, other).is_truthy() : order == zero;
}

template <uint64_t Name, int Order, bool OrEqual>
Value relates(Context& cx, BigDecimal& self, Value other) {
  const Value order = order_of(cx, self, other);
  if (!order.is_undefined()) return Value::boolean(order == Value::fixnum(Order) || (OrEqual && order == zero));
  const Value result = try_coerce_and_call(cx, self, Symbol(Value::from_bits(Name)), other);
  if (result.is_nil()) raise_comparison_failed(cx, self, other);
  return result;
}

uint64_t hash(Context& cx, BigDecimal& self) {
  const Decimal& number = self.number;
  return to_hash_code(mix(built_in_hash_code(cx, number.coefficient) + static_cast<uint64_t>(number.exponent) * 4 +
                          static_cast<int>(number.kind)));
}

Value round(Context& cx, BigDecimal& self, std::optional<Value> places, std::optional<Value> mode) {
  if (places && !mode && places->is<Hash>()) mode = std::exchange(places, zero);
  const Exponent exponent = -Exponent{to_int64(cx, places.value_or(zero))};
  if (!mode && exponent >= 0) return rounded_integer(cx, self.number, settings(cx).rounding, exponent);
  return make_big_decimal(cx,
                          round_at(cx, self.number, exponent, mode ? to_rounding(cx, *mode) : settings(cx).rounding));
}

template <Rounding Direction>
Value round_towards(Context& cx, BigDecimal& self, std::optional<int64_t> places) {
  return places ? make_big_decimal(cx, round_at(cx, self.number, -Exponent{*places}, Direction))
                : rounded_integer(cx, self.number, Direction);
}

Value whole_part(Context& cx, BigDecimal& self) { return round_towards<Rounding::Down>(cx, self, 0); }

BigDecimal& fractional_part(Context& cx, BigDecimal& self) {
  const Decimal& number = self.number;
  if (!number.is_finite()) return make_big_decimal(cx, number);
  if (number.exponent >= 0) return make_big_decimal(cx, Decimal::signed_zero(number.is_negative));
  return make_big_decimal(cx,
                          add(cx, number, round_at(cx, number, 0, Rounding::Down).negated(cx), {0, Rounding::Down}));
}

BigDecimal& shifted(Context& cx, BigDecimal& self, int64_t places) {
  Decimal number = self.number;
  if (number.digits > 0) number.exponent += places;
  return make_big_decimal(cx, number);
}

BigDecimal& negate(Context& cx, BigDecimal& self) { return make_big_decimal(cx, self.number.negated(cx)); }
BigDecimal& absolute(Context& cx, BigDecimal& self) {
  return self.number.is_negative ? negate(cx, self) : make_big_decimal(cx, self.number);
}
Value itself(Context& /*cx*/, Value self) { return self; }
bool is_nan(Context& /*cx*/, BigDecimal& self) { return self.number.is_nan(); }
bool is_finite(Context& /*cx*/, BigDecimal& self) { return self.number.is_finite(); }
bool is_zero(Context& /*cx*/, BigDecimal& self) { return self.number.is_zero(); }
Value unless_zero(Context& /*cx*/, BigDecimal& self) { return self.number.is_zero() ? nil : self; }
Value infinite_sign(Context& /*cx*/, BigDecimal& self) {
  return self.number.is_infinite() ? Value::fixnum(self.number.is_negative ? -1 : 1) : nil;
}

int sign(Context& /*cx*/, BigDecimal& self) {
  const Decimal& number = self.number;
  return (number.is_nan() ? 0 : number.is_zero() ? 1 : number.is_finite() ? 2 : 3) * (number.is_negative ? -1 : 1);
}

int64_t significant_digits(Context& /*cx*/, BigDecimal& self) { return self.number.digits; }
int64_t exponent(Context& /*cx*/, BigDecimal& self) { return static_cast<int64_t>(self.number.magnitude()); }
Value precision(Context& cx, BigDecimal& self) { return make_wide_integer(cx, self.number.precision()); }
Value scale(Context& cx, BigDecimal& self) {
  return make_wide_integer(cx, std::max<Exponent>(0, -self.number.exponent));
}
Array& precision_and_scale(Context& cx, BigDecimal& self) {
  return Array::of(cx, {precision(cx, self), scale(cx, self)});
}

constexpr MethodDefinition methods[] = {
    method<apply<'+'>>("+"),
    method<apply<'-'>>("-"),
    method<apply<'*'>>("*"),
    method<apply<'/'>>("/"),
    method<apply_with_digits<'+'>>("add"),
    method<apply_with_digits<'-'>>("sub"),
    method<apply_with_digits<'*'>>("mult"),
    method<quo>("quo"),
    method<div>("div"),
    method<divmod>("divmod"),
    method<modulo>("%", "modulo"),
    method<remainder>("remainder"),
    method<negate>("-@"),
    method<itself>("+@"),
    method<itself>("clone", "dup"),
    method<absolute>("abs"),
    method<coerce>("coerce"),
    method<compare_with>("<=>"),
    method<equals>("==", "===", "eql?"),
    method<relates<"<"_sym.bits(), -1, false>>("<"),
    method<relates<"<="_sym.bits(), -1, true>>("<="),
    method<relates<">"_sym.bits(), 1, false>>(">"),
    method<relates<">="_sym.bits(), 1, true>>(">="),
    method<hash>("hash"),
    method<round>("round"),
    method<round_towards<Rounding::Down>>("truncate"),
    method<round_towards<Rounding::Floor>>("floor"),
    method<round_towards<Rounding::Ceiling>>("ceil"),
    method<whole_part>("fix"),
    method<fractional_part>("frac"),
    method<shifted>("_decimal_shift"),
    method<is_nan>("nan?"),
    method<is_finite>("finite?"),
    method<infinite_sign>("infinite?"),
    method<is_zero>("zero?"),
    method<unless_zero>("nonzero?"),
    method<sign>("sign"),
    method<significant_digits>("n_significant_digits"),
    method<exponent>("exponent"),
    method<precision>("precision"),
    method<scale>("scale"),
    method<precision_and_scale>("precision_scale"),
};

constexpr NamedNumber constants[] = {
    {"BASE"_sym, 1'000'000'000},       {"SIGN_NaN"_sym, 0},
    {"SIGN_POSITIVE_ZERO"_sym, 1},     {"SIGN_NEGATIVE_ZERO"_sym, -1},
    {"SIGN_POSITIVE_FINITE"_sym, 2},   {"SIGN_NEGATIVE_FINITE"_sym, -2},
    {"SIGN_POSITIVE_INFINITE"_sym, 3}, {"SIGN_NEGATIVE_INFINITE"_sym, -3},
};

}  // namespace
}  // namespace carmine::decimal

void carmine::define_big_decimal(Context& cx) {
  using namespace decimal;
  Module& klass = define_class(cx, cx.builtin(Builtin::Object), "BigDecimal"_sym, cx.builtin(Builtin::Numeric));
  cx.state<DecimalClass>().klass = &klass;
  undefine_new(cx, klass);
  define_methods(cx, klass, methods);
  define_numbers(cx, klass, constants);
  define_text_constant(cx, klass, "VERSION"_sym, "4.0.1");
  set_constant(cx, klass, "INFINITY"_sym, make_big_decimal(cx, Decimal::infinity(false)));
  set_constant(cx, klass, "NAN"_sym, make_big_decimal(cx, Decimal::not_a_number()));
  define_settings(cx, klass);
  define_conversions(cx, klass);
}
