#include "core/numeric/rational.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "core/numeric/complex.h"
#include "core/numeric/numeric.h"
#include "vm/calls/call.h"
#include "vm/objects/big_integer.h"

namespace carmine {
namespace {

// Common factors are taken out before multiplying, which keeps every gcd small (Knuth, TAOCP 4.5.1).
template <auto Combine>
Value sum(Context& cx, Value left, Value right) {
  const Value common = integer_gcd(cx, denominator_of(left), denominator_of(right));
  const Value left_rest = integer_divide(cx, denominator_of(left), common);
  const Value right_rest = integer_divide(cx, denominator_of(right), common);
  const Value numerator = Combine(cx, integer_multiply(cx, numerator_of(left), right_rest),
                                  integer_multiply(cx, numerator_of(right), left_rest));
  const Value excess = integer_gcd(cx, numerator, common);
  return Rational::of_lowest_terms(cx, integer_divide(cx, numerator, excess),
                                   integer_multiply(cx, left_rest, integer_divide(cx, denominator_of(right), excess)));
}

Rational& with_positive_denominator(Context& cx, Value numerator, Value denominator) {
  if (integer_sign(denominator) > 0) return Rational::of_lowest_terms(cx, numerator, denominator);
  if (denominator == zero) raise_zero_division(cx);
  return Rational::of_lowest_terms(cx, integer_negate(cx, numerator), integer_negate(cx, denominator));
}

Value product(Context& cx, Value left, Value top, Value bottom) {
  if (bottom == zero) raise_zero_division(cx);
  const Value downward = integer_gcd(cx, numerator_of(left), bottom);
  const Value upward = integer_gcd(cx, denominator_of(left), top);
  return with_positive_denominator(
      cx, integer_multiply(cx, integer_divide(cx, numerator_of(left), downward), integer_divide(cx, top, upward)),
      integer_multiply(cx, integer_divide(cx, denominator_of(left), upward), integer_divide(cx, bottom, downward)));
}

// The fraction with the least denominator from `low` up to but not including `high`, by continued fractions.
// They are both Rationals or both Floats, whose rounding errors then decide about a fraction at the very edge.
Value simplest_between(Context& cx, Value low, Value high) {
  Value numerators[2] = {zero, one};
  Value denominators[2] = {one, zero};
  while (true) {
    const Value ceiling = call(cx, low, "ceil"_sym);
    const bool is_last = compare(cx, ceiling, high) < 0 || (low.is_float() && low.as_float() >= high.as_float());
    const Value term = is_last ? ceiling : integer_subtract(cx, ceiling, one);
    for (Value* pair : {numerators, denominators})
      pair[0] = std::exchange(pair[1], integer_add(cx, integer_multiply(cx, term, pair[1]), pair[0]));
    if (is_last) return Rational::create(cx, numerators[1], denominators[1]);
    const Value next_low = number_divide(cx, one, number_subtract(cx, high, term));
    high = number_divide(cx, one, number_subtract(cx, low, term));
    low = next_low;
  }
}

Value simplest_within(Context& cx, Value number, Value tolerance) {
  if (is_negative(cx, number)) return number_negate(cx, simplest_within(cx, number_negate(cx, number), tolerance));
  const Value margin = call(cx, tolerance, "abs"_sym);
  const Value low = number_subtract(cx, number, margin);
  const Value high = number_add(cx, number, margin);
  Rational& exact_low = to_rational(cx, low);
  Rational& exact_high = to_rational(cx, high);
  if (rational_compare(exact_low, exact_high) == 0) return to_rational(cx, number);
  return low.is_float() && high.is_float() ? simplest_between(cx, low, high)
                                           : simplest_between(cx, exact_low, exact_high);
}

Value rationalize(Context& cx, Value self, std::optional<Value> tolerance) {
  return tolerance ? simplest_within(cx, self, *tolerance) : self;
}

// By default the tolerance is half of the last binary place.
Value rationalize_float(Context& cx, Value self, std::optional<Value> tolerance) {
  if (std::isinf(self.as_float())) raise(cx, Builtin::FloatDomainError, "Infinity");
  Rational& exact = Rational::of_double(cx, self.as_float());
  if (tolerance) return simplest_within(cx, self, *tolerance);
  if (exact.denominator == one) return exact;
  const int places = DBL_MANT_DIG - std::ilogb(self.as_float());
  return simplest_within(cx, exact, Rational::of_lowest_terms(cx, one, integer_shift_left(cx, one, places)));
}

Value itself(Context& /*cx*/, Value self) { return self; }
Value numerator(Context& /*cx*/, Rational& self) { return self.numerator; }
Value denominator(Context& /*cx*/, Rational& self) { return self.denominator; }
double to_f(Context& /*cx*/, Rational& self) { return self.to_double(); }
Value abs(Context& cx, Value self) { return is_negative(cx, self) ? number_negate(cx, self) : self; }

Value to_i(Context& cx, Rational& self) {
  return compute_integer(cx, mpz_tdiv_q, IntegerView(self.numerator), IntegerView(self.denominator));
}

Array& coerce(Context& cx, Rational& self, Value other) {
  if (other.is_float()) return Array::of(cx, {other, make_float(cx, self.to_double())});
  if (kind_of_number(other) != NumberKind::Other) return Array::of(cx, {to_rational(cx, other), self});
  auto* complex = other.try_as<Complex>();
  if (complex == nullptr) raise(cx, Builtin::TypeError, real_class_of(cx, other), " can't be coerced into Rational");
  if (is_exact_zero(cx, complex->imaginary)) return Array::of(cx, {to_rational(cx, complex->real), self});
  return Array::of(cx, {other, Complex::create(cx, self)});
}

uint64_t hash(Context& cx, Rational& self) {
  return to_hash_code(combine_hashes(built_in_hash_code(cx, self.numerator), built_in_hash_code(cx, self.denominator)));
}

String& to_s(Context& cx, Rational& self) {
  String& text = integer_to_string(cx, self.numerator);
  text.append_bytes(cx, "/");
  text.append(cx, integer_to_string(cx, self.denominator));
  return text;
}

String& inspect_rational(Context& cx, Rational& self) {
  return String::ascii(cx, join_text(cx, "(", to_s(cx, self), ")").view());
}

Array& marshal_dump(Context& cx, Rational& self) { return Array::of(cx, {self.numerator, self.denominator}); }

Rational& literal(Context& cx, Value /*self*/, Value top, Value bottom) { return Rational::create(cx, top, bottom); }

constexpr MethodDefinition methods[] = {
    method<numerator>("numerator"),
    method<denominator>("denominator"),
    method<to_i>("to_i"),
    method<to_f>("to_f"),
    method<itself>("to_r"),
    method<rationalize>("rationalize"),
    method<is_positive>("positive?"),
    method<is_negative>("negative?"),
    method<abs>("abs", "magnitude"),
    method<coerce>("coerce"),
    method<hash>("hash"),
    method<to_s>("to_s"),
    method<inspect_rational>("inspect"),
    private_method<marshal_dump>("marshal_dump"),
};

constexpr MethodDefinition float_methods[] = {method<rationalize_float>("rationalize")};
constexpr MethodDefinition primitives[] = {method<literal>("rational_literal")};

}  // namespace

Rational& Rational::of_lowest_terms(Context& cx, Value numerator, Value denominator) {
  auto& rational = create_object<Rational>(cx, cx.builtin(Builtin::Rational));
  rational.numerator = numerator;
  rational.denominator = denominator;
  rational.freeze();
  return rational;
}

Rational& Rational::create(Context& cx, Value numerator, Value denominator) {
  const Value common = integer_gcd(cx, numerator, denominator);
  return with_positive_denominator(cx, integer_divide(cx, numerator, common), integer_divide(cx, denominator, common));
}

Rational& Rational::of_double(Context& cx, double number) {
  if (!std::isfinite(number) || number == std::trunc(number))
    return of_lowest_terms(cx, integer_from_double(cx, number));
  const int places = DBL_MANT_DIG - 1 - std::ilogb(number);
  return create(cx, integer_from_double(cx, std::ldexp(number, places)), integer_shift_left(cx, one, places));
}

Value rational_add(Context& cx, Value left, Value right) { return sum<integer_add>(cx, left, right); }
Value rational_subtract(Context& cx, Value left, Value right) { return sum<integer_subtract>(cx, left, right); }
Value rational_multiply(Context& cx, Value left, Value right) {
  return product(cx, left, numerator_of(right), denominator_of(right));
}
Value rational_divide(Context& cx, Value dividend, Value divisor) {
  return product(cx, dividend, denominator_of(divisor), numerator_of(divisor));
}

Value rational_power(Context& cx, Value base, Value exponent) {
  const Value count = integer_abs(cx, exponent);
  const Value top = integer_power(cx, numerator_of(base), count);
  const Value bottom = integer_power(cx, denominator_of(base), count);
  return integer_sign(exponent) < 0 ? with_positive_denominator(cx, bottom, top)
                                    : Rational::of_lowest_terms(cx, top, bottom);
}

int rational_compare(Value left, Value right) {
  const Value terms[] = {numerator_of(left), denominator_of(right), numerator_of(right), denominator_of(left)};
  __int128_t difference = 0;
  if (std::ranges::all_of(terms, &Value::is_fixnum)) {
    difference = __int128_t{terms[0].as_fixnum()} * terms[1].as_fixnum() -
                 __int128_t{terms[2].as_fixnum()} * terms[3].as_fixnum();
  } else {
    IntegerResult cross;
    mpz_mul(cross, IntegerView(terms[0]), IntegerView(terms[1]));
    mpz_submul(cross, IntegerView(terms[2]), IntegerView(terms[3]));
    difference = mpz_sgn(cross);
  }
  return difference < 0 ? -1 : difference > 0 ? 1 : 0;
}

Rational& to_rational(Context& cx, Value value) {
  if (value.is_integer()) return Rational::of_lowest_terms(cx, value);
  return convert(cx, value, {"to_r"_sym, "Rational", [](Value result) { return result.is<Rational>(); }})
      .as<Rational>();
}

void define_rational(Context& cx) {
  define_methods(cx, Builtin::Rational, methods);
  define_methods(cx, Builtin::Float, float_methods);
  define_primitives(cx, primitives);
}

}  // namespace carmine
