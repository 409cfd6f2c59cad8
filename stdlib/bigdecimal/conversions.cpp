#include <charconv>
#include <cmath>

#include "core/io/file/file.h"
#include "core/string/encodings.h"
#include "stdlib/bigdecimal/big_decimal.h"
#include "support/ascii.h"
#include "vm/calls/call.h"

namespace carmine::decimal {
namespace {

Parsed parse_text(Context& cx, String& text) {
  require_ascii_compatible(cx, text);
  return parse(cx, c_string(cx, text));
}

Value convert_to_big_decimal(Context& cx, Value self, Value value, std::optional<Value> precision, Keywords options) {
  options.allow_only(cx, {"exception"_sym});
  const Value raises = options.get(cx, "exception"_sym, true_value);
  if (raises != true_value && raises != false_value)
    raise(cx, Builtin::ArgumentError, "expected true or false as exception: ", inspect(cx, raises));
  auto refuse = [&](Builtin error, const auto&... message) {
    if (raises.is_truthy()) raise(cx, error, message...);
    return nil;
  };
  const int64_t digits = precision ? to_digit_count(cx, to_integer(cx, *precision)) : 0;
  if (value.is<BigDecimal>())
    return value.as<BigDecimal>().number.is_finite() ? value : make_big_decimal(cx, value.as<BigDecimal>().number);
  if (value.is_integer()) return make_big_decimal(cx, Decimal::of(cx, value));
  if (value.is_float()) {
    const bool is_ordinary = std::isfinite(value.as_float()) && value.as_float() != 0;
    if (digits > float_digits && is_ordinary) return refuse(Builtin::ArgumentError, "precision too large.");
    return make_big_decimal(cx, from_double(cx, value.as_float(), is_ordinary ? digits : 0));
  }
  if (value.is<Rational>()) {
    if (!precision) return refuse(Builtin::ArgumentError, "can't omit precision for a Rational.");
    return make_big_decimal(cx, from_rational(cx, value.as<Rational>(), digits));
  }
  if (!value.is<String>() && is_kind_of(cx, value, Builtin::Complex)) {
    if (!is_zero(cx, call(cx, value, "imaginary"_sym)))
      return refuse(Builtin::ArgumentError, "Unable to make a BigDecimal from non-zero imaginary number");
    return convert_to_big_decimal(cx, self, call(cx, value, "real"_sym), precision, options);
  }
  String* text = try_to_str(cx, value);
  if (text == nullptr) return refuse(Builtin::TypeError, "can't convert ", type_name(cx, value), " into BigDecimal");
  const Parsed parsed = raises.is_truthy() ? parse_text(cx, *text) : parse(cx, text->view());
  if (!parsed.is_whole_text) return refuse(Builtin::ArgumentError, "invalid value for BigDecimal(): \"", *text, "\"");
  return make_big_decimal(cx, parsed.number);
}

BigDecimal& interpret_loosely(Context& cx, Value /*self*/, String& text) {
  return make_big_decimal(cx, parse_text(cx, text).number);
}

BigDecimal& load(Context& cx, Value /*self*/, String& dumped) {
  const size_t colon = dumped.view().find_first_not_of("0123456789");
  const bool has_colon = colon != std::string_view::npos && dumped.view()[colon] == ':';
  const Parsed parsed = parse(cx, has_colon ? dumped.view().substr(colon + 1) : "");
  if (!parsed.is_whole_text) raise(cx, Builtin::TypeError, "load failed: invalid character in the marshaled string");
  return make_big_decimal(cx, parsed.number);
}

String& dump(Context& cx, BigDecimal& self, std::optional<Value> /*depth*/) {
  return String::ascii(cx, join_text(cx, stored_digits(self.number), ":", format(cx, self.number)).view());
}

// An optional "+" or " ", the size of the groups of digits, and "F" or "E".
Style parse_style(std::string_view text) {
  Style style;
  if (text.starts_with('+') || text.starts_with(' ')) style.plus_sign = text.starts_with('+') ? "+" : " ";
  for (const char c : text.substr(style.plus_sign.size())) {
    if (ascii::is_space(c)) continue;
    if (!ascii::is_digit(c)) return {style.plus_sign, style.group_size, ascii::to_upper(c) == 'F'};
    style.group_size = style.group_size * 10 + c - '0';
  }
  return style;
}

String& to_text(Context& cx, BigDecimal& self, std::optional<Value> style) {
  if (!style) return format(cx, self.number);
  if (style->is<String>()) return format(cx, self.number, parse_style(style->as<String>().view()));
  const int64_t group_size = to_int64(cx, *style);
  if (group_size <= 0) raise(cx, Builtin::ArgumentError, "argument must be positive");
  return format(cx, self.number, {.group_size = static_cast<size_t>(group_size)});
}

String& describe(Context& cx, BigDecimal& self) { return format(cx, self.number); }

Array& split(Context& cx, BigDecimal& self) {
  const Decimal& number = self.number;
  String& digits = number.is_finite() ? digits_of(cx, number) : String::ascii(cx, number.is_nan() ? "NaN" : "Infinity");
  return Array::of(cx, {Value::fixnum(number.is_nan()      ? 0
                                      : number.is_negative ? -1
                                                           : 1),
                        digits, Value::fixnum(10), make_wide_integer(cx, number.magnitude())});
}

double to_float(Context& cx, BigDecimal& self) {
  const Decimal& number = self.number;
  if (!number.is_finite()) return number.is_nan() ? NAN : number.is_negative ? -INFINITY : INFINITY;
  const double result = to_double(cx, number);
  if (std::isinf(result)) signal(cx, OnInfinity, "BigDecimal to Float conversion");
  if (result == 0 && !number.is_zero()) signal(cx, OnUnderflow, "BigDecimal to Float conversion");
  return result;
}

Value to_whole(Context& cx, BigDecimal& self) { return rounded_integer(cx, self.number, Rounding::Down); }

Rational& to_ratio(Context& cx, BigDecimal& self) {
  const Decimal& number = self.number;
  if (require_finite(cx, number).exponent >= 0)
    return Rational::create(cx, scaled(cx, number.coefficient, number.exponent));
  return Rational::create(cx, number.coefficient, scaled(cx, one, -number.exponent));
}

constexpr MethodDefinition methods[] = {
    method<to_text>("to_s"),  method<describe>("inspect"),        method<dump>("_dump"),    method<split>("split"),
    method<to_float>("to_f"), method<to_whole>("to_i", "to_int"), method<to_ratio>("to_r"),
};
constexpr MethodDefinition functions[] = {method<load>("_load"), method<interpret_loosely>("interpret_loosely")};
constexpr MethodDefinition kernel_functions[] = {method<convert_to_big_decimal>("BigDecimal")};

}  // namespace

int64_t stored_digits(const Decimal& number) {
  if (number.digits == 0) return 9;
  const auto below = static_cast<int64_t>((number.exponent % 9 + 9) % 9);
  return (below + number.digits + 8) / 9 * 9;
}

Value rounded_integer(Context& cx, const Decimal& number, Rounding rounding, Exponent exponent) {
  const Decimal whole = round_at(cx, require_finite(cx, number), exponent, rounding);
  return scaled(cx, whole.coefficient, whole.exponent);
}

Decimal from_rational(Context& cx, const Rational& number, int64_t digits) {
  return quotient(cx, Decimal::of(cx, number.numerator), Decimal::of(cx, number.denominator), digits);
}

void define_conversions(Context& cx, Module& klass) {
  define_methods(cx, klass, methods);
  define_singleton_methods(cx, klass, functions);
  define_module_functions(cx, Builtin::Kernel, kernel_functions);
}

}  // namespace carmine::decimal
