#include "core/numeric/complex.h"

#include <cmath>
#include <numbers>

#include "core/numeric/numeric.h"
#include "support/ascii.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"
#include "vm/concurrency/thread.h"

namespace carmine {
namespace {

bool is_real_number(Context& cx, Value value) { return is_numeric(cx, value) && is_real(cx, value); }
bool is_float_that(Value value, bool (*test)(double)) { return value.is_float() && test(value.as_float()); }
bool is_nan(Value value) {
  return is_float_that(value, [](double number) { return std::isnan(number); });
}
bool is_infinity(Value value) {
  return is_float_that(value, [](double number) { return std::isinf(number); });
}

Value simplified(Value number) {
  return number.is<Rational>() && denominator_of(number) == one ? numerator_of(number) : number;
}

// The angle is in half turns, so that a right angle is exact.
Complex& rotated(Context& cx, double magnitude, double half_turns) {
  const double radians = half_turns * std::numbers::pi;
  const double part = std::remainder(half_turns, 2);
  if (std::abs(part) == 0.5)
    return Complex::create(cx, make_float(cx, 0), make_float(cx, part < 0 ? -magnitude : magnitude));
  return Complex::create(cx, make_float(cx, magnitude * std::cos(radians)),
                         make_float(cx, magnitude * std::sin(radians)));
}

Value real(Context& /*cx*/, Complex& self) { return self.real; }
Value imaginary(Context& /*cx*/, Complex& self) { return self.imaginary; }
Array& rectangular(Context& cx, Complex& self) { return Array::of(cx, {self.real, self.imaginary}); }
bool never_real(Context& /*cx*/, Value /*self*/) { return false; }
Value itself(Context& /*cx*/, Value self) { return self; }

Value abs(Context& cx, Complex& self) {
  if (is_exact_zero(cx, self.real)) return call(cx, self.imaginary, "abs"_sym);
  if (is_exact_zero(cx, self.imaginary)) return call(cx, self.real, "abs"_sym);
  return make_float(cx, std::hypot(to_double(cx, self.real), to_double(cx, self.imaginary)));
}

double angle(Context& cx, Complex& self) { return std::atan2(to_double(cx, self.imaginary), to_double(cx, self.real)); }
Array& polar(Context& cx, Complex& self) { return Array::of(cx, {abs(cx, self), make_float(cx, angle(cx, self))}); }

Value abs2(Context& cx, Complex& self) {
  return number_add(cx, number_multiply(cx, self.real, self.real), number_multiply(cx, self.imaginary, self.imaginary));
}

Complex& conjugate(Context& cx, Complex& self) {
  return Complex::create(cx, self.real, number_negate(cx, self.imaginary));
}

Complex& negate(Context& cx, Complex& self) {
  const Value real = number_negate(cx, self.real);
  return Complex::create(cx, real, number_negate(cx, self.imaginary));
}

template <Operator Which, auto Combine>
Value sum(Context& cx, Complex& self, Value other) {
  if (auto* complex = other.try_as<Complex>()) {
    const Value real = Combine(cx, self.real, complex->real);
    return Complex::create(cx, real, Combine(cx, self.imaginary, complex->imaginary));
  }
  if (is_real_number(cx, other)) return Complex::create(cx, Combine(cx, self.real, other), self.imaginary);
  return coerce_and_call(cx, self, operator_methods[static_cast<size_t>(Which)].name, other);
}

// Zero times infinity is zero here, so that an infinite part does not spoil the other one.
Value multiply_parts(Context& cx, Value left, Value right) {
  const auto tamed = [&](Value factor, Value other) {
    return is_infinity(factor) && is_zero(cx, other) ? make_float(cx, std::copysign(1, factor.as_float())) : factor;
  };
  return number_multiply(cx, tamed(left, right), tamed(right, left));
}

Complex& product(Context& cx, const Complex& left, const Complex& right) {
  const Value real = number_subtract(cx, multiply_parts(cx, left.real, right.real),
                                     multiply_parts(cx, left.imaginary, right.imaginary));
  return Complex::create(
      cx, real,
      number_add(cx, multiply_parts(cx, left.real, right.imaginary), multiply_parts(cx, left.imaginary, right.real)));
}

Value multiply(Context& cx, Complex& self, Value other) {
  if (auto* complex = other.try_as<Complex>()) return product(cx, self, *complex);
  if (!is_real_number(cx, other)) return coerce_and_call(cx, self, "*"_sym, other);
  const Value real = number_multiply(cx, self.real, other);
  return Complex::create(cx, real, number_multiply(cx, self.imaginary, other));
}

// Parts are divided by the method `name`. Smith's method scales by the divisor's larger part, against overflow.
Value quotient(Context& cx, Complex& self, Value other, Symbol name) {
  const auto divided = [&](Value real, Value imaginary, Value divisor) -> Value {
    const Value first = simplified(call(cx, real, name, {divisor}));
    return Complex::create(cx, first, simplified(call(cx, imaginary, name, {divisor})));
  };
  auto* divisor = other.try_as<Complex>();
  if (divisor == nullptr)
    return is_real_number(cx, other) ? divided(self.real, self.imaginary, other)
                                     : coerce_and_call(cx, self, name, other);
  const bool real_is_larger =
      call(cx, call(cx, divisor->real, "abs"_sym), ">"_sym, {call(cx, divisor->imaginary, "abs"_sym)}).is_truthy();
  const Value larger = real_is_larger ? divisor->real : divisor->imaginary;
  const Value ratio = call(cx, real_is_larger ? divisor->imaginary : divisor->real, name, {larger});
  const Value scale = number_multiply(cx, larger, number_add(cx, one, number_multiply(cx, ratio, ratio)));
  const Value real_part = number_multiply(cx, self.real, ratio);
  const Value imaginary_part = number_multiply(cx, self.imaginary, ratio);
  if (real_is_larger)
    return divided(number_add(cx, self.real, imaginary_part), number_subtract(cx, self.imaginary, real_part), scale);
  return divided(number_add(cx, real_part, self.imaginary), number_subtract(cx, imaginary_part, self.real), scale);
}

Value divide(Context& cx, Complex& self, Value other) { return quotient(cx, self, other, "quo"_sym); }
Value fdiv(Context& cx, Complex& self, Value other) { return quotient(cx, self, other, "fdiv"_sym); }

// `exponent` is a positive Integer.
Complex& repeated_product(Context& cx, Complex& base, Value exponent) {
  Complex* result = nullptr;
  for (Complex* square = &base;; square = &product(cx, *square, *square)) {
    if (integer_is_odd(exponent)) result = result != nullptr ? &product(cx, *result, *square) : square;
    exponent = integer_shift_left(cx, exponent, -1);
    if (exponent == zero) return *result;
    check_interrupts(cx);
  }
}

// On an axis the power is one of the part's, which Integer bounds or computes exactly however large the exponent.
Complex& power_on_axis(Context& cx, Complex& base, Value exponent) {
  const bool is_imaginary = is_zero(cx, base.real);
  const Value magnitude = number_power(cx, is_imaginary ? base.imaginary : base.real, exponent);
  const int64_t quarter_turns = is_imaginary ? integer_modulo(cx, exponent, Value::fixnum(4)).as_fixnum() : 0;
  const Value part = quarter_turns < 2 ? magnitude : number_negate(cx, magnitude);
  const Value nothing =
      integer_sign(exponent) < 0 && magnitude.is<Rational>() ? Rational::of_lowest_terms(cx, zero) : zero;
  return quarter_turns % 2 == 0 ? Complex::create(cx, part, nothing) : Complex::create(cx, nothing, part);
}

Value power(Context& cx, Complex& self, Value other) {
  if (is_numeric(cx, other) && is_exact_zero(cx, other)) return Complex::create(cx, one);
  Value exponent = simplified(other);
  if (auto* complex = other.try_as<Complex>(); complex != nullptr && is_exact_zero(cx, complex->imaginary))
    exponent = complex->real;
  if (exponent == one) return Complex::create(cx, self.real, self.imaginary);
  if (!is_numeric(cx, exponent)) return coerce_and_call(cx, self, "**"_sym, other);
  if (is_zero(cx, self.real) && is_zero(cx, self.imaginary)) {
    if (exponent.is_integer() && integer_sign(exponent) < 0) raise_zero_division(cx);
    return Complex::create(cx, zero);
  }
  if (exponent.is_integer() &&
      (integer_sign(exponent) > 0 || !exponent.is_fixnum() ||
       (self.real.is_integer() && self.imaginary.is_integer())) &&
      (is_zero(cx, self.real) || is_zero(cx, self.imaginary)))
    return power_on_axis(cx, self, exponent);
  if (exponent.is_fixnum()) {
    if (exponent.as_fixnum() > 0) return repeated_product(cx, self, exponent);
    return number_power(cx, number_divide(cx, Rational::of_lowest_terms(cx, one), self), integer_negate(cx, exponent));
  }
  const double magnitude = to_double(cx, abs(cx, self));
  const double turn = angle(cx, self);
  if (auto* complex = exponent.try_as<Complex>()) {
    const double real = to_double(cx, complex->real);
    const double imaginary = to_double(cx, complex->imaginary);
    return Complex::polar(cx, make_float(cx, std::exp(real * std::log(magnitude) - imaginary * turn)),
                          make_float(cx, turn * real + imaginary * std::log(magnitude)));
  }
  if (!is_real(cx, exponent)) return coerce_and_call(cx, self, "**"_sym, other);
  return Complex::polar(cx, number_power(cx, make_float(cx, magnitude), exponent),
                        number_multiply(cx, make_float(cx, turn), exponent));
}

bool are_equal(Context& cx, Value left, Value right) {
  if (common_kind(left, right) != NumberKind::Other) return real_compare(left, right) == 0;
  return equal(cx, left, right);
}

bool is_equal(Context& cx, Complex& self, Value other) {
  if (auto* complex = other.try_as<Complex>())
    return are_equal(cx, self.real, complex->real) && are_equal(cx, self.imaginary, complex->imaginary);
  if (is_real_number(cx, other)) return are_equal(cx, self.real, other) && is_zero(cx, self.imaginary);
  return equal(cx, other, self);
}

bool is_eql(Context& cx, Complex& self, Value other) {
  auto* complex = other.try_as<Complex>();
  return complex != nullptr && &real_class_of(cx, self.real) == &real_class_of(cx, complex->real) &&
         &real_class_of(cx, self.imaginary) == &real_class_of(cx, complex->imaginary) && is_equal(cx, self, other);
}

Value order(Context& cx, Complex& self, Value other) {
  if (!is_numeric(cx, other)) return try_coerce_and_call(cx, self, "<=>"_sym, other);
  if (!is_zero(cx, self.imaginary)) return nil;
  if (auto* complex = other.try_as<Complex>())
    return is_zero(cx, complex->imaginary) ? call(cx, self.real, "<=>"_sym, {complex->real}) : nil;
  return is_real(cx, other) ? call(cx, self.real, "<=>"_sym, {other}) : nil;
}

uint64_t hash(Context& cx, Complex& self) {
  return to_hash_code(combine_hashes(hash_code(cx, self.real), hash_code(cx, self.imaginary)));
}

Array& coerce(Context& cx, Complex& self, Value other) {
  if (other.is<Complex>()) return Array::of(cx, {other, self});
  if (!is_real_number(cx, other))
    raise(cx, Builtin::TypeError, real_class_of(cx, other), " can't be coerced into ", real_class_of(cx, self));
  return Array::of(cx, {Complex::create(cx, other), self});
}

bool is_finite(Context& cx, Complex& self) {
  return call(cx, self.real, "finite?"_sym).is_truthy() && call(cx, self.imaginary, "finite?"_sym).is_truthy();
}

Value infinite(Context& cx, Complex& self) {
  return call(cx, self.real, "infinite?"_sym).is_truthy() || call(cx, self.imaginary, "infinite?"_sym).is_truthy()
             ? one
             : nil;
}

Value denominator(Context& cx, Complex& self) {
  return call(cx, call(cx, self.real, "denominator"_sym), "lcm"_sym, {call(cx, self.imaginary, "denominator"_sym)});
}

Complex& numerator(Context& cx, Complex& self) {
  const Value common = denominator(cx, self);
  const auto scaled = [&](Value part) {
    return number_multiply(cx, call(cx, part, "numerator"_sym),
                           number_divide(cx, common, call(cx, part, "denominator"_sym)));
  };
  return Complex::create(cx, scaled(self.real), scaled(self.imaginary));
}

template <auto Show>
String& format(Context& cx, Complex& self) {
  const Value part = self.imaginary;
  const bool has_minus = part.is_float() ? !is_nan(part) && std::signbit(part.as_float()) : is_negative(cx, part);
  String& text = String::ascii(cx, "");
  text.append(cx, Show(cx, self.real));
  text.append_bytes(cx, has_minus ? "-" : "+");
  text.append(cx, Show(cx, call(cx, part, "abs"_sym)));
  text.append_bytes(cx, ascii::is_digit(text.view().back()) ? "i" : "*i");
  return text;
}

String& inspect_complex(Context& cx, Complex& self) {
  String& text = format<inspect>(cx, self);
  text.replace_bytes(cx, 0, 0, "(");
  text.append_bytes(cx, ")");
  return text;
}

Value only_real_part(Context& cx, Complex& self, std::string_view target) {
  if (!is_exact_zero(cx, self.imaginary))
    raise(cx, Builtin::RangeError, "can't convert ", format<stringify>(cx, self), " into ", target);
  return self.real;
}

Value to_i(Context& cx, Complex& self) { return call(cx, only_real_part(cx, self, "Integer"), "to_i"_sym); }
Value to_f(Context& cx, Complex& self) { return call(cx, only_real_part(cx, self, "Float"), "to_f"_sym); }
Value to_r(Context& cx, Complex& self) {
  const bool has_float_zero = self.imaginary.is_float() && self.imaginary.as_float() == 0;
  return call(cx, has_float_zero ? self.real : only_real_part(cx, self, "Rational"), "to_r"_sym);
}

Value rationalize(Context& cx, Complex& self, Arguments arguments) {
  if (arguments.size() > 1) raise_arity_error(cx, arguments.size(), 0, 1);
  return call(cx, only_real_part(cx, self, "Rational"), "rationalize"_sym, arguments);
}

Complex& with_class(Complex& complex, Module& klass) {
  complex.klass = &klass;
  return complex;
}

Complex& of_rectangular(Context& cx, Module& klass, Value real, std::optional<Value> imaginary) {
  return with_class(Complex::create(cx, checked_real(cx, real), checked_real(cx, imaginary.value_or(zero))), klass);
}

Complex& of_polar(Context& cx, Module& klass, Value magnitude, std::optional<Value> angle) {
  return with_class(Complex::polar(cx, checked_real(cx, magnitude), checked_real(cx, angle.value_or(zero))), klass);
}

Complex& literal(Context& cx, Value /*self*/, Value value) { return Complex::create(cx, zero, value); }

constexpr MethodDefinition methods[] = {
    method<real>("real"),
    method<imaginary>("imaginary", "imag"),
    method<rectangular>("rectangular", "rect"),
    method<polar>("polar"),
    method<abs>("abs", "magnitude"),
    method<abs2>("abs2"),
    method<angle>("arg", "angle", "phase"),
    method<conjugate>("conjugate", "conj"),
    method<negate>("-@"),
    method<sum<Operator::Add, number_add>>("+"),
    method<sum<Operator::Subtract, number_subtract>>("-"),
    method<multiply>("*"),
    method<divide>("/", "quo"),
    method<fdiv>("fdiv"),
    method<power>("**"),
    method<is_equal>("=="),
    method<is_eql>("eql?"),
    method<order>("<=>"),
    method<hash>("hash"),
    method<coerce>("coerce"),
    method<never_real>("real?"),
    method<is_finite>("finite?"),
    method<infinite>("infinite?"),
    method<numerator>("numerator"),
    method<denominator>("denominator"),
    method<format<stringify>>("to_s"),
    method<inspect_complex>("inspect"),
    method<to_i>("to_i"),
    method<to_f>("to_f"),
    method<to_r>("to_r"),
    method<itself>("to_c"),
    method<rationalize>("rationalize"),
    private_method<rectangular>("marshal_dump"),
};

constexpr MethodDefinition singleton_methods[] = {
    method<of_rectangular>("rectangular", "rect"),
    method<of_polar>("polar"),
};

constexpr MethodDefinition primitives[] = {method<literal>("imaginary_literal")};

constexpr Symbol methods_of_reals[] = {
    "%"_sym,     "div"_sym,  "divmod"_sym,   "floor"_sym,    "ceil"_sym,      "modulo"_sym,    "remainder"_sym,
    "round"_sym, "step"_sym, "truncate"_sym, "i"_sym,        "positive?"_sym, "negative?"_sym, "<"_sym,
    "<="_sym,    ">"_sym,    ">="_sym,       "between?"_sym, "clamp"_sym,
};

}  // namespace

Complex& Complex::create(Context& cx, Value real, Value imaginary) {
  auto& complex = create_object<Complex>(cx, cx.builtin(Builtin::Complex));
  complex.real = real;
  complex.imaginary = imaginary;
  complex.freeze();
  return complex;
}

Complex& Complex::polar(Context& cx, Value magnitude, Value angle) {
  if (magnitude == make_float(cx, 0) || is_exact_zero(cx, magnitude) || is_zero(cx, angle))
    return create(cx, magnitude, make_float(cx, 0));
  const double radians = to_double(cx, angle);
  if (radians == std::numbers::pi) return create(cx, number_negate(cx, magnitude), make_float(cx, 0));
  if (radians == std::numbers::pi / 2) return create(cx, make_float(cx, 0), magnitude);
  return create(cx, number_multiply(cx, magnitude, make_float(cx, std::cos(radians))),
                number_multiply(cx, magnitude, make_float(cx, std::sin(radians))));
}

bool is_real(Context& cx, Value number) {
  return kind_of_number(number) != NumberKind::Other || call(cx, number, "real?"_sym).is_truthy();
}

Value checked_real(Context& cx, Value value) {
  if (auto* complex = value.try_as<Complex>(); complex != nullptr && is_zero(cx, complex->imaginary))
    return complex->real;
  if (!is_real_number(cx, value)) raise(cx, Builtin::TypeError, "not a real");
  return value;
}

Value power_of_negative(Context& cx, double base, double exponent) {
  return rotated(cx, std::pow(-base, exponent), exponent);
}

void define_complex(Context& cx) {
  Module& klass = cx.builtin(Builtin::Complex);
  define_methods(cx, klass, methods);
  define_singleton_methods(cx, klass, singleton_methods);
  define_primitives(cx, primitives);
  for (Symbol name : methods_of_reals) add_method(cx, klass, name, {});
  set_constant(cx, klass, "I"_sym, Complex::create(cx, zero, one));
}

}  // namespace carmine
