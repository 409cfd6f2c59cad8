#include <cfloat>
#include <cmath>
#include <numbers>

#include "core/numeric/numeric.h"
#include "vm/classes/constants.h"

namespace carmine {
namespace {

constexpr double infinity = HUGE_VAL;

double convert_operand(Context& cx, Value value) {
  if (!is_numeric(cx, value)) raise(cx, Builtin::TypeError, "can't convert ", type_name(cx, value), " into Float");
  return to_double(cx, value);
}

double operand(Context& cx, Value value) {
  if (value.is_flonum()) [[likely]]
    return value.as_flonum();
  return value.is_fixnum() ? static_cast<double>(value.as_fixnum()) : convert_operand(cx, value);
}

[[noreturn]] void raise_out_of_domain(Context& cx, std::string_view name) {
  raise(cx, math_domain_error(cx), "Numerical argument is out of domain - ", name);
}

double operand_within(Context& cx, Value value, std::string_view name, double least, double most = infinity) {
  const double number = operand(cx, value);
  if (number < least || number > most) raise_out_of_domain(cx, name);
  return number;
}

template <double (*Function)(double)>
double apply(Context& cx, Value /*self*/, Value x) {
  return Function(operand(cx, x));
}

double acos(Context& cx, Value /*self*/, Value x) { return std::acos(operand_within(cx, x, "acos", -1, 1)); }
double asin(Context& cx, Value /*self*/, Value x) { return std::asin(operand_within(cx, x, "asin", -1, 1)); }
double acosh(Context& cx, Value /*self*/, Value x) { return std::acosh(operand_within(cx, x, "acosh", 1)); }
double atanh(Context& cx, Value /*self*/, Value x) { return std::atanh(operand_within(cx, x, "atanh", -1, 1)); }
double log1p(Context& cx, Value /*self*/, Value x) { return std::log1p(operand_within(cx, x, "log1p", -1)); }
// Adding zero takes the sign off -0.0.
double sqrt(Context& cx, Value /*self*/, Value x) { return std::sqrt(operand_within(cx, x, "sqrt", 0)) + 0.0; }

// The C library's is not exact for perfect cubes, which one step of Newton's method mends.
double cbrt(Context& cx, Value /*self*/, Value x) {
  const double cube = operand(cx, x);
  const double root = std::cbrt(cube);
  return std::isnormal(root) ? (2 * root + cube / root / root) / 3 : root;
}

double atan2(Context& cx, Value /*self*/, Value y, Value x) {
  const double rise = operand(cx, y);
  return std::atan2(rise, operand(cx, x));
}

double hypot(Context& cx, Value /*self*/, Value x, Value y) {
  const double run = operand(cx, x);
  return std::hypot(run, operand(cx, y));
}

// An Integer may be too large for a Float, though its logarithm is not.
template <double (*Logarithm)(double)>
double logarithm(Context& cx, Value x, std::string_view name) {
  if (!x.is<BigInteger>() || integer_sign(x) < 0 || integer_bit_count(x) < DBL_MAX_EXP)
    return Logarithm(operand_within(cx, x, name, 0));
  const auto dropped = static_cast<int64_t>(integer_bit_count(x)) - DBL_MANT_DIG;
  return Logarithm(integer_to_double(integer_shift_left(cx, x, -dropped))) +
         static_cast<double>(dropped) * Logarithm(2);
}

double log(Context& cx, Value /*self*/, Value x, std::optional<Value> base) {
  if (!base) return logarithm<std::log>(cx, x, "log");
  const double dividend = logarithm<std::log2>(cx, x, "log");
  const double divisor = logarithm<std::log2>(cx, *base, "log");
  return divisor == 0 && std::isfinite(dividend) ? NAN : dividend / divisor;
}
double log2(Context& cx, Value /*self*/, Value x) { return logarithm<std::log2>(cx, x, "log2"); }
double log10(Context& cx, Value /*self*/, Value x) { return logarithm<std::log10>(cx, x, "log10"); }

Array& frexp(Context& cx, Value /*self*/, Value x) {
  int exponent = 0;
  const double fraction = std::frexp(operand(cx, x), &exponent);
  return Array::of(cx, {make_float(cx, fraction), Value::fixnum(exponent)});
}

double ldexp(Context& cx, Value /*self*/, Value fraction, Value exponent) {
  const double number = operand(cx, fraction);
  return std::ldexp(number, to_int32(cx, exponent));
}

double gamma(Context& cx, Value /*self*/, Value x) {
  constexpr double last_exact_factorial = 22;
  const double number = operand(cx, x);
  if (number != std::floor(number) || number == 0 || number > last_exact_factorial + 1) return std::tgamma(number);
  if (number < 0) raise_out_of_domain(cx, "gamma");
  double factorial = 1;
  for (int factor = 2; factor < number; ++factor) factorial *= factor;
  return factorial;
}

Array& lgamma(Context& cx, Value /*self*/, Value x) {
  int sign = 0;
  const double result = lgamma_r(operand_within(cx, x, "lgamma", -DBL_MAX), &sign);
  return Array::of(cx, {make_float(cx, result), Value::fixnum(sign)});
}

constexpr MethodDefinition functions[] = {
    method<apply<std::cos>>("cos"),
    method<apply<std::sin>>("sin"),
    method<apply<std::tan>>("tan"),
    method<acos>("acos"),
    method<asin>("asin"),
    method<apply<std::atan>>("atan"),
    method<atan2>("atan2"),
    method<apply<std::cosh>>("cosh"),
    method<apply<std::sinh>>("sinh"),
    method<apply<std::tanh>>("tanh"),
    method<acosh>("acosh"),
    method<apply<std::asinh>>("asinh"),
    method<atanh>("atanh"),
    method<apply<std::exp>>("exp"),
    method<apply<std::expm1>>("expm1"),
    method<log>("log"),
    method<log2>("log2"),
    method<log10>("log10"),
    method<log1p>("log1p"),
    method<sqrt>("sqrt"),
    method<cbrt>("cbrt"),
    method<hypot>("hypot"),
    method<frexp>("frexp"),
    method<ldexp>("ldexp"),
    method<apply<std::erf>>("erf"),
    method<apply<std::erfc>>("erfc"),
    method<gamma>("gamma"),
    method<lgamma>("lgamma"),
};

struct MathClasses {
  Module* domain_error;
};

}  // namespace

Module& math_domain_error(Context& cx) { return *cx.state<MathClasses>().domain_error; }

void define_math(Context& cx) {
  Module& math = define_module(cx, cx.builtin(Builtin::Object), "Math"_sym);
  cx.state<MathClasses>().domain_error = &define_class(cx, math, "DomainError"_sym, cx.builtin(Builtin::StandardError));
  set_constant(cx, math, "PI"_sym, make_float(cx, std::numbers::pi));
  set_constant(cx, math, "E"_sym, make_float(cx, std::numbers::e));
  define_module_functions(cx, math, functions);
}

}  // namespace carmine
