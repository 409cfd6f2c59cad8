// Numeric's methods, which subclasses get in terms of their own few.
#include "core/numeric/numeric.h"

#include <cmath>
#include <numbers>

#include "core/core.h"
#include "core/numeric/complex.h"
#include "core/numeric/parsing.h"
#include "vm/calls/call.h"

namespace carmine {
namespace {

Value itself(Context& /*cx*/, Value self) { return self; }
template <bool Answer>
bool always(Context& /*cx*/, Value /*self*/) {
  return Answer;
}
void no_infinity(Context& /*cx*/, Value /*self*/) {}

Value clone(Context& cx, Value self, Keywords keywords) {
  keywords.allow_only(cx, {"freeze"_sym});
  const Value freezes = keywords.get(cx, "freeze"_sym, nil);
  if (freezes == false_value) raise(cx, Builtin::ArgumentError, "can't unfreeze ", real_class_of(cx, self));
  if (freezes != true_value && !freezes.is_nil())
    raise(cx, Builtin::ArgumentError, "unexpected value for freeze: ", real_class_of(cx, freezes));
  return self;
}

void singleton_method_added(Context& cx, Value self, Symbol name) {
  remove_method(cx, singleton_class_of(cx, self), name);
  raise(cx, Builtin::TypeError, "can't define singleton method \"", name, "\" for ", real_class_of(cx, self));
}

Array& coerce(Context& cx, Value self, Value other) {
  if (&cx.class_of(self) == &cx.class_of(other)) return Array::of(cx, {other, self});
  const Value own = make_float(cx, convert_as_float(cx, self));
  return Array::of(cx, {make_float(cx, convert_as_float(cx, other)), own});
}

Value negate(Context& cx, Value self) { return coerce_and_call(cx, zero, "-"_sym, self); }
Value order(Context& cx, Value self, Value other) { return equal(cx, self, other) ? zero : nil; }
bool is_eql(Context& cx, Value self, Value other) {
  return &real_class_of(cx, self) == &real_class_of(cx, other) && equal(cx, self, other);
}

Value abs(Context& cx, Value self) { return is_negative(cx, self) ? number_negate(cx, self) : self; }
Value nonzero(Context& cx, Value self) { return call(cx, self, "zero?"_sym).is_truthy() ? nil : self; }
Value to_int(Context& cx, Value self) { return call(cx, self, "to_i"_sym); }

Value div(Context& cx, Value self, Value other) {
  if (equal(cx, zero, other)) raise_zero_division(cx);
  return call(cx, number_divide(cx, self, other), "floor"_sym);
}

Value modulo(Context& cx, Value self, Value other) {
  return number_subtract(cx, self, number_multiply(cx, other, call(cx, self, "div"_sym, {other})));
}

Array& divmod(Context& cx, Value self, Value other) {
  return Array::of(cx, {div(cx, self, other), modulo(cx, self, other)});
}

Value remainder(Context& cx, Value self, Value other) {
  if (self.is_fixnum() && other.is_fixnum() && other != zero)
    return Value::fixnum(self.as_fixnum() % other.as_fixnum());
  if (!is_numeric(cx, other) || (self.is<BigInteger>() && other.is_float()))
    std::tie(self, other) = coerce_pair(cx, self, other);
  const Value result = call(cx, self, "%"_sym, {other});
  const bool signs_differ = !equal(cx, result, zero) && ((is_negative(cx, self) && is_positive(cx, other)) ||
                                                         (is_positive(cx, self) && is_negative(cx, other)));
  if (!signs_differ) return result;
  return other.is_float() && std::isinf(other.as_float()) ? self : number_subtract(cx, result, other);
}

Value fdiv(Context& cx, Value self, Value other) {
  return number_divide(cx, make_float(cx, convert_as_float(cx, self)), other);
}

Value quo(Context& cx, Value self, Value other) {
  if (other.is_float()) return call(cx, self, "fdiv"_sym, {other});
  return number_divide(cx, to_rational(cx, self), other);
}

Value numerator(Context& cx, Value self) { return call(cx, call(cx, self, "to_r"_sym), "numerator"_sym); }
Value denominator(Context& cx, Value self) { return call(cx, call(cx, self, "to_r"_sym), "denominator"_sym); }

Complex& to_c(Context& cx, Value self) { return Complex::create(cx, self); }
Complex& times_i(Context& cx, Value self) { return Complex::create(cx, zero, self); }
Value imaginary(Context& /*cx*/, Value /*self*/) { return zero; }
Value abs2(Context& cx, Value self) { return number_multiply(cx, self, self); }
Value angle(Context& cx, Value self) { return is_negative(cx, self) ? make_float(cx, std::numbers::pi) : zero; }
Array& rectangular(Context& cx, Value self) { return Array::of(cx, {self, zero}); }
Array& polar(Context& cx, Value self) { return Array::of(cx, {call(cx, self, "abs"_sym), call(cx, self, "arg"_sym)}); }

constexpr MethodDefinition methods[] = {
    method<itself>("+@"),
    method<itself>("dup"),
    method<clone>("clone"),
    method<singleton_method_added>("singleton_method_added"),
    method<coerce>("coerce"),
    method<negate>("-@"),
    method<order>("<=>"),
    method<is_eql>("eql?"),
    method<always<false>>("integer?"),
    method<always<true>>("real?"),
    method<always<true>>("finite?"),
    method<no_infinity>("infinite?"),
    method<is_zero>("zero?"),
    method<nonzero>("nonzero?"),
    method<is_positive>("positive?"),
    method<is_negative>("negative?"),
    method<abs>("abs", "magnitude"),
    method<to_int>("to_int"),
    method<div>("div"),
    method<modulo>("%", "modulo"),
    method<divmod>("divmod"),
    method<remainder>("remainder"),
    method<fdiv>("fdiv"),
    method<quo>("quo"),
    method<numerator>("numerator"),
    method<denominator>("denominator"),
    method<to_c>("to_c"),
    method<times_i>("i"),
    method<itself>("real"),
    method<imaginary>("imaginary", "imag"),
    method<itself>("conjugate", "conj"),
    method<abs2>("abs2"),
    method<angle>("arg", "angle", "phase"),
    method<rectangular>("rectangular", "rect"),
    method<polar>("polar"),
};

constexpr MethodDefinition integer_methods[] = {method<remainder>("remainder")};

}  // namespace

void define_numeric(Context& cx) {
  include_module(cx, cx.builtin(Builtin::Numeric), cx.builtin(Builtin::Comparable));
  define_methods(cx, Builtin::Numeric, methods);
  define_methods(cx, Builtin::Integer, integer_methods);
  for (Builtin klass : {Builtin::Integer, Builtin::Float, Builtin::Rational, Builtin::Complex}) undefine_new(cx, klass);
  for (auto define :
       {define_arithmetic, define_rounding, define_stepping, define_integer, define_integer_bits, define_float,
        define_rational, define_complex, define_number_conversions, define_math, define_random})
    define(cx);
}

}  // namespace carmine
