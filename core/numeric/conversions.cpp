// `Integer()`, `Float()`, `Rational()` and `Complex()`.
#include "core/numeric/complex.h"
#include "core/numeric/numeric.h"
#include "core/numeric/parsing.h"
#include "core/string/encodings.h"
#include "vm/calls/call.h"
#include "vm/interpreter/unwinding.h"

namespace carmine {
namespace {

constexpr Conversion by_to_i{"to_i"_sym, "Integer", [](Value value) { return value.is_integer(); }};
constexpr Conversion by_to_f{"to_f"_sym, "Float", [](Value value) { return value.is_float(); }};
constexpr Conversion by_to_c{"to_c"_sym, "Complex", [](Value value) { return value.is<Complex>(); }};

// With `exception: false`, a conversion gives undefined for text that is no number, which is much quicker than raising.
enum class Failure : uint8_t { Raises, IsUndefined };

Value checked(Context& cx, Value number, String& text, std::string_view function, Failure failure) {
  if (!number.is_undefined() || failure == Failure::IsUndefined) return number;
  if (function != "Integer" && text.view().contains('\0'))
    raise(cx, Builtin::ArgumentError, function == "Float" ? "string for Float" : "string", " contains null byte");
  raise(cx, Builtin::ArgumentError, "invalid value for ", function, "(): ", inspect(cx, text));
}

// Runs `conversion(failure)` as the keyword `exception:` says. That does not excuse the encoding of `value`.
template <typename Convert>
Value attempt(Context& cx, Value value, Keywords keywords, Convert conversion) {
  keywords.allow_only(cx, {"exception"_sym});
  const Value raises = keywords.get(cx, "exception"_sym, true_value);
  if (raises == true_value) return conversion(Failure::Raises);
  if (raises != false_value)
    raise(cx, Builtin::ArgumentError, "expected true or false as exception: ", inspect(cx, raises));
  if (auto* text = value.try_as<String>()) require_ascii_compatible(cx, *text);
  Value result;
  rescue(cx, [&] { result = conversion(Failure::IsUndefined); });
  return result.is_undefined() ? nil : result;
}

// Nil if `to_int` is missing, raises or gives something else.
Value quietly_to_int(Context& cx, Value value) {
  Value result;
  rescue(cx, [&] { result = try_call(cx, value, "to_int"_sym); });
  return result.is_integer() ? result : nil;
}

Value integer_of_text(Context& cx, String& text, int64_t base, Failure failure) {
  return checked(cx, parse_integer_strictly(cx, text, base), text, "Integer", failure);
}

Value integer_of(Context& cx, Value value, Failure failure) {
  if (value.is_integer()) return value;
  if (value.is_float()) return integer_from_double(cx, value.as_float());
  if (auto* text = value.try_as<String>()) return integer_of_text(cx, *text, 0, failure);
  if (value.is_nil()) raise(cx, Builtin::TypeError, "can't convert nil into Integer");
  if (const Value integer = quietly_to_int(cx, value); !integer.is_nil()) return integer;
  if (String* text = try_to_str(cx, value)) return integer_of_text(cx, *text, 0, failure);
  return convert(cx, value, by_to_i);
}

Value kernel_integer(Context& cx, Value /*self*/, Value value, std::optional<Value> radix, Keywords keywords) {
  const int base = radix ? to_int32(cx, *radix) : 0;
  return attempt(cx, value, keywords, [&](Failure failure) {
    if (base == 0) return integer_of(cx, value, failure);
    String* text = try_to_str(cx, value);
    if (text == nullptr) raise(cx, Builtin::ArgumentError, "base specified for non string value");
    return integer_of_text(cx, *text, base, failure);
  });
}

Value float_of(Context& cx, Value value, Failure failure) {
  if (kind_of_number(value) != NumberKind::Other)
    return value.is_float() ? value : make_float(cx, real_to_double(value));
  if (value.is_nil()) raise(cx, Builtin::TypeError, "can't convert nil into Float");
  String* text = is_numeric(cx, value) ? nullptr : try_to_str(cx, value);
  if (text == nullptr) return convert(cx, value, by_to_f);
  const std::optional<double> number = parse_float_strictly(cx, *text);
  return checked(cx, number ? make_float(cx, *number) : undefined, *text, "Float", failure);
}

Value kernel_float(Context& cx, Value /*self*/, Value value, Keywords keywords) {
  return attempt(cx, value, keywords, [&](Failure failure) { return float_of(cx, value, failure); });
}

Value without_zero_imaginary(Context& cx, Value value) {
  auto* complex = value.try_as<Complex>();
  return complex != nullptr && is_exact_zero(cx, complex->imaginary) ? complex->real : value;
}

// As exact as it can be made without `to_r`.
Value rational_operand(Context& cx, Value argument, Failure failure) {
  const Value value = without_zero_imaginary(cx, argument);
  if (value.is_float()) return Rational::of_double(cx, value.as_float());
  if (is_numeric(cx, value)) return value;
  if (const Value integer = value.is<String>() ? nil : quietly_to_int(cx, value); !integer.is_nil()) return integer;
  String* text = try_to_str(cx, value);
  return text != nullptr ? checked(cx, parse_rational_strictly(cx, *text), *text, "convert", failure) : value;
}

Value rational_of(Context& cx, Value first, std::optional<Value> second, Failure failure) {
  if (first.is_nil() || second == nil) raise(cx, Builtin::TypeError, "can't convert nil into Rational");
  Value numerator = rational_operand(cx, first, failure);
  Value denominator = second ? rational_operand(cx, *second, failure) : one;
  if (numerator.is_undefined() || denominator.is_undefined()) return undefined;
  if (!second) return to_rational(cx, numerator);
  if (!is_numeric(cx, numerator)) numerator = to_rational(cx, numerator);
  if (!is_numeric(cx, denominator)) denominator = to_rational(cx, denominator);
  if (common_kind(numerator, denominator) <= NumberKind::Rational) return rational_divide(cx, numerator, denominator);
  rescue(cx, [&] { numerator = to_rational(cx, numerator); });
  return number_divide(cx, numerator, denominator);
}

Value kernel_rational(Context& cx, Value /*self*/, Value first, std::optional<Value> second, Keywords keywords) {
  return attempt(cx, first, keywords, [&](Failure failure) { return rational_of(cx, first, second, failure); });
}

Value complex_operand(Context& cx, Value value, Failure failure) {
  if (value.is_nil()) raise(cx, Builtin::TypeError, "can't convert nil into Complex");
  auto* text = value.try_as<String>();
  return text != nullptr ? checked(cx, parse_complex_strictly(cx, *text), *text, "convert", failure) : value;
}

Value complex_of(Context& cx, Value first, std::optional<Value> second, Failure failure) {
  Value real = complex_operand(cx, first, failure);
  Value imaginary = second ? complex_operand(cx, *second, failure) : zero;
  if (real.is_undefined() || imaginary.is_undefined()) return undefined;
  real = without_zero_imaginary(cx, real);
  imaginary = without_zero_imaginary(cx, imaginary);
  if (real.is<Complex>() && is_exact_zero(cx, imaginary)) return real;
  if (!second && !is_numeric(cx, real)) return convert(cx, real, by_to_c);
  if (is_numeric(cx, real) && is_numeric(cx, imaginary) && !(is_real(cx, real) && is_real(cx, imaginary)))
    return second ? number_add(cx, real, number_multiply(cx, imaginary, Complex::create(cx, zero, one))) : real;
  return Complex::create(cx, checked_real(cx, real), checked_real(cx, imaginary));
}

Value kernel_complex(Context& cx, Value /*self*/, Value first, std::optional<Value> second, Keywords keywords) {
  if (!second && first.is<Complex>()) return first;
  // `exception: false` does not excuse a first argument that cannot be a part.
  if (second && is_numeric(cx, *second) && !first.is<String>() && !first.is_nil() && !is_numeric(cx, first))
    checked_real(cx, first);
  return attempt(cx, first, keywords, [&](Failure failure) { return complex_of(cx, first, second, failure); });
}

constexpr MethodDefinition functions[] = {
    method<kernel_integer>("Integer"),
    method<kernel_float>("Float"),
    method<kernel_rational>("Rational"),
    method<kernel_complex>("Complex"),
};

constexpr MethodDefinition rational_class_methods[] = {private_method<kernel_rational>("convert")};
constexpr MethodDefinition complex_class_methods[] = {private_method<kernel_complex>("convert")};

constexpr MethodDefinition string_methods[] = {
    method<parse_rational_leniently>("to_r"),
    method<parse_complex_leniently>("to_c"),
};

}  // namespace

Value convert_as_integer(Context& cx, Value value) { return integer_of(cx, value, Failure::Raises); }
double convert_as_float(Context& cx, Value value) { return float_of(cx, value, Failure::Raises).as_float(); }

void define_number_conversions(Context& cx) {
  define_module_functions(cx, Builtin::Kernel, functions);
  define_methods(cx, Builtin::String, string_methods);
  define_singleton_methods(cx, Builtin::Rational, rational_class_methods);
  define_singleton_methods(cx, Builtin::Complex, complex_class_methods);
  for (Builtin klass : {Builtin::Rational, Builtin::Complex})
    add_method(cx, singleton_class_of(cx, cx.builtin(klass)), "allocate"_sym, {});
}

}  // namespace carmine
