#include <cfloat>
#include <charconv>
#include <cmath>
#include <numbers>

#include "core/numeric/numeric.h"
#include "core/numeric/parsing.h"
#include "vm/classes/constants.h"

namespace carmine {
namespace {

Value itself(Context& /*cx*/, Value self) { return self; }
Value to_i(Context& cx, double self) { return integer_from_double(cx, self); }
Rational& to_r(Context& cx, double self) { return Rational::of_double(cx, self); }
double abs(Context& /*cx*/, double self) { return std::abs(self); }
bool is_nan(Context& /*cx*/, double self) { return std::isnan(self); }
bool is_finite(Context& /*cx*/, double self) { return std::isfinite(self); }
Value infinity_sign(Context& /*cx*/, double self) { return std::isinf(self) ? Value::fixnum(self < 0 ? -1 : 1) : nil; }
bool equals_zero(Context& /*cx*/, double self) { return self == 0; }
bool is_above_zero(Context& /*cx*/, double self) { return self > 0; }
bool is_below_zero(Context& /*cx*/, double self) { return self < 0; }
double next_float(Context& /*cx*/, double self) { return std::nextafter(self, HUGE_VAL); }
double prev_float(Context& /*cx*/, double self) { return std::nextafter(self, -HUGE_VAL); }
bool is_eql(Context& /*cx*/, double self, Value other) { return other.is_float() && self == other.as_float(); }

Array& coerce(Context& cx, Value self, Value other) {
  return Array::of(cx, {make_float(cx, convert_as_float(cx, other)), self});
}

Value numerator(Context& cx, Value self) {
  return std::isfinite(self.as_float()) ? to_r(cx, self.as_float()).numerator : self;
}
Value denominator(Context& cx, double self) { return std::isfinite(self) ? to_r(cx, self).denominator : one; }

Value angle(Context& cx, Value self) {
  if (std::isnan(self.as_float())) return self;
  return std::signbit(self.as_float()) ? make_float(cx, std::numbers::pi) : zero;
}

constexpr MethodDefinition methods[] = {
    method<float_to_string>("to_s", "inspect"),
    method<itself>("to_f"),
    method<to_i>("to_i", "to_int"),
    method<to_r>("to_r"),
    method<coerce>("coerce"),
    method<is_eql>("eql?"),
    method<built_in_hash_code>("hash"),
    method<abs>("abs", "magnitude"),
    method<is_nan>("nan?"),
    method<is_finite>("finite?"),
    method<infinity_sign>("infinite?"),
    method<equals_zero>("zero?"),
    method<is_above_zero>("positive?"),
    method<is_below_zero>("negative?"),
    method<next_float>("next_float"),
    method<prev_float>("prev_float"),
    method<numerator>("numerator"),
    method<denominator>("denominator"),
    method<angle>("arg", "angle", "phase"),
};

constexpr std::pair<Symbol, double> float_constants[] = {
    {"INFINITY"_sym, HUGE_VAL}, {"NAN"_sym, NAN},     {"EPSILON"_sym, DBL_EPSILON},
    {"MIN"_sym, DBL_MIN},       {"MAX"_sym, DBL_MAX},
};

constexpr std::pair<Symbol, int> integer_constants[] = {
    {"RADIX"_sym, FLT_RADIX},           {"MANT_DIG"_sym, DBL_MANT_DIG}, {"DIG"_sym, DBL_DIG},
    {"MIN_EXP"_sym, DBL_MIN_EXP},       {"MAX_EXP"_sym, DBL_MAX_EXP},   {"MIN_10_EXP"_sym, DBL_MIN_10_EXP},
    {"MAX_10_EXP"_sym, DBL_MAX_10_EXP},
};

}  // namespace

// The shortest digits that read back as the same number, with a point and at least one digit after it.
String& float_to_string(Context& cx, double number) {
  if (std::isnan(number)) return String::ascii(cx, "NaN");
  if (std::isinf(number)) return String::ascii(cx, number < 0 ? "-Infinity" : "Infinity");
  const double magnitude = std::abs(number);
  const bool is_plain = number == 0 || (magnitude >= 1e-4 && (magnitude < 1e15 || number != std::trunc(number)));
  const auto format = is_plain ? std::chars_format::fixed : std::chars_format::scientific;
  char buffer[32];
  const std::string_view text(buffer, std::to_chars(buffer, std::end(buffer), number, format).ptr);
  String& result = String::ascii(cx, text);
  if (text.find('.') == text.npos) result.replace_bytes(cx, std::min(text.find('e'), text.size()), 0, ".0");
  return result;
}

void define_float(Context& cx) {
  Module& klass = cx.builtin(Builtin::Float);
  define_methods(cx, klass, methods);
  for (auto [name, value] : float_constants) set_constant(cx, klass, name, make_float(cx, value));
  for (auto [name, value] : integer_constants) set_constant(cx, klass, name, Value::fixnum(value));
}

}  // namespace carmine
