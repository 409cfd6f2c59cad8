#include <algorithm>
#include <charconv>
#include <cmath>

#include "stdlib/bigdecimal/decimal.h"
#include "support/ascii.h"

namespace carmine::decimal {
namespace {

// Returns whether there was a minus.
bool take_sign(std::string_view& text) {
  const bool is_negative = text.starts_with('-');
  if (is_negative || text.starts_with('+')) text.remove_prefix(1);
  return is_negative;
}

// Single underscores may lie between them. Returns how many it added to `digits`.
size_t take_digits(std::string_view& text, std::string& digits) {
  const size_t old_size = digits.size();
  while (!text.empty() && ascii::is_digit(text[0])) {
    digits += text[0];
    text.remove_prefix(text.size() > 2 && text[1] == '_' && ascii::is_digit(text[2]) ? 2 : 1);
  }
  return digits.size() - old_size;
}

Exponent take_exponent(std::string_view& text) {
  if (text.empty() || (ascii::to_lower(text[0]) != 'e' && ascii::to_lower(text[0]) != 'd')) return 0;
  std::string_view rest = text.substr(1);
  const bool is_negative = take_sign(rest);
  std::string digits;
  if (take_digits(rest, digits) > 0) text = rest;
  Exponent exponent = 0;
  for (const char digit : digits) exponent = std::min(exponent * 10 + digit - '0', Exponent{1} << 100);
  return is_negative ? -exponent : exponent;
}

// The first group may be shorter.
void append_grouped(std::string& out, std::string_view digits, size_t first_size, size_t group_size) {
  for (size_t size = group_size == 0 ? digits.size() : first_size; !digits.empty(); size = group_size) {
    out += digits.substr(0, size);
    digits.remove_prefix(std::min(size, digits.size()));
    if (!digits.empty()) out += ' ';
  }
}

void append_plain(Context& cx, std::string& out, const Decimal& number, std::string digits, size_t group_size) {
  if (number.magnitude() > INT32_MAX || number.magnitude() < INT32_MIN)
    raise(cx, Builtin::ArgumentError, "exponent is too large");
  const auto magnitude = static_cast<int64_t>(number.magnitude());
  if (magnitude <= 0) digits.insert(0, 1 - magnitude, '0');
  const size_t point = std::max<int64_t>(magnitude, 1);
  if (digits.size() <= point) digits.resize(point + 1, '0');
  append_grouped(out, std::string_view(digits).substr(0, point), group_size == 0 ? 0 : (point - 1) % group_size + 1,
                 group_size);
  append_grouped(out += '.', std::string_view(digits).substr(point), group_size, group_size);
}

}  // namespace

Parsed parse(Context& cx, std::string_view text) {
  while (!text.empty() && ascii::is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && ascii::is_space(text.back())) text.remove_suffix(1);
  if (text == "NaN") return {Decimal::not_a_number(), true};
  const bool is_negative = take_sign(text);
  if (text == "Infinity") return {Decimal::infinity(is_negative), true};
  std::string digits = is_negative ? "-" : "";
  size_t decimals = 0;
  const size_t whole_digits = take_digits(text, digits);
  if (text == "_" && whole_digits > 0) text = {};
  if (text.starts_with('.')) decimals = take_digits(text = text.substr(1), digits);
  if (whole_digits + decimals == 0) return {Decimal::signed_zero(is_negative), false};
  const Exponent exponent = take_exponent(text) - decimals;
  return {Decimal::of(cx, integer_from_digits(cx, digits, 10), exponent, is_negative), text.empty()};
}

Decimal from_double(Context& cx, double number, int64_t digits) {
  if (!std::isfinite(number)) return std::isnan(number) ? Decimal::not_a_number() : Decimal::infinity(number < 0);
  char buffer[32];
  const auto format = std::chars_format::scientific;
  const std::to_chars_result end =
      digits == 0 ? std::to_chars(buffer, std::end(buffer), number, format)
                  : std::to_chars(buffer, std::end(buffer), number, format, static_cast<int>(digits) - 1);
  return round_to(cx, parse(cx, {buffer, end.ptr}).number, {float_digits, Rounding::Down});
}

double to_double(Context& cx, const Decimal& number) {
  const std::string_view text = format(cx, number).view();
  double result = 0;
  if (std::from_chars(text.begin(), text.end(), result).ec == std::errc()) return result;
  return std::copysign(number.magnitude() > 0 ? INFINITY : 0.0, number.is_negative ? -1.0 : 1.0);
}

String& digits_of(Context& cx, const Decimal& number) {
  return integer_to_string(cx, integer_abs(cx, number.coefficient));
}

String& format(Context& cx, const Decimal& number, const Style& style) {
  if (number.is_nan()) return String::ascii(cx, "NaN");
  std::string text(number.is_negative ? "-" : style.plus_sign);
  if (number.digits == 0) return String::ascii(cx, text += number.is_finite() ? "0.0" : "Infinity");
  const std::string_view digits = digits_of(cx, number).view();
  if (style.is_plain) {
    append_plain(cx, text, number, std::string(digits), style.group_size);
  } else {
    append_grouped(text += "0.", digits, style.group_size, style.group_size);
    (text += 'e') += std::to_string(static_cast<int64_t>(number.magnitude()));
  }
  return String::ascii(cx, text);
}

}  // namespace carmine::decimal
