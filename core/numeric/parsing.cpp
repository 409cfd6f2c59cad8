#include "core/numeric/parsing.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

#include "core/numeric/complex.h"
#include "core/numeric/numeric.h"
#include "core/string/encodings.h"
#include "support/ascii.h"

namespace carmine {
namespace {

// Digits with a point and an exponent, as written but for underscores.
struct Decimal {
  bool is_whole() const { return fraction_digits == 0 && exponent.empty(); }

  std::string digits;
  int64_t fraction_digits = 0;
  std::string exponent;
};

// Each `read_` function moves past what it gives, and stays where it is if it gives nothing.
class NumberReader {
 public:
  NumberReader(Context& cx, String& text) : cx_(cx), rest_(text.view()) {
    require_ascii_compatible(cx, text);
    skip_spaces();
  }

  bool is_finished() {
    skip_spaces();
    return rest_.empty();
  }

  // integer := sign? prefix? digits
  Value read_integer(int64_t base) {
    std::string digits = read_minus() ? "-" : "";
    const int radix = read_radix(base);
    return read_digits(digits, radix) > 0 ? integer_from_digits(cx_, digits, radix) : undefined;
  }

  // float := sign? (decimal | "0x" hexadecimal)
  std::optional<double> read_float(bool is_strict) {
    // Ruby's lenient reading sees a hexadecimal number only after a sign.
    const bool may_be_hexadecimal = is_strict || peek() == '-' || peek() == '+';
    const bool negative = read_minus();
    const bool hexadecimal = may_be_hexadecimal && read_prefix('x');
    const std::optional<Decimal> decimal = read_decimal(hexadecimal ? 16 : 10, true);
    if (!decimal && !hexadecimal) return std::nullopt;
    if (!decimal || (hexadecimal && decimal->exponent.empty() && accept("pP")))
      return is_strict ? std::nullopt : std::optional(0.0);
    const double magnitude = to_double(*decimal, hexadecimal);
    return negative ? -magnitude : magnitude;
  }

  // rational := sign? decimal ("/" decimal)?
  Value read_rational() {
    const bool negative = read_minus();
    const std::optional<Decimal> numerator = read_decimal(10);
    if (!numerator) return undefined;
    Value number = to_exact(*numerator);
    if (peek() == '/' && ascii::is_digit(peek(1))) {
      rest_.remove_prefix(1);
      number = rational_divide(cx_, number, to_exact(*read_decimal(10)));
    }
    return negative ? number_negate(cx_, number) : number;
  }

  // complex := imaginary | real ("@" real | imaginary)?
  Value read_complex() {
    if (const Value imaginary = read_imaginary(); !imaginary.is_undefined())
      return Complex::create(cx_, zero, imaginary);
    const Value real = read_real();
    if (real.is_undefined()) return undefined;
    const std::string_view after_real = rest_;
    if (accept("@")) {
      if (const Value angle = read_real(); !angle.is_undefined()) return Complex::polar(cx_, real, angle);
      rest_ = after_real;
    }
    const Value imaginary = peek() == '+' || peek() == '-' ? read_imaginary() : undefined;
    return Complex::create(cx_, real, imaginary.is_undefined() ? zero : imaginary);
  }

 private:
  char peek(size_t ahead = 0) const { return ahead < rest_.size() ? rest_[ahead] : '\0'; }

  bool accept(std::string_view choices) {
    if (choices.find(peek()) == choices.npos) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void skip_spaces() {
    while (ascii::is_space(peek())) rest_.remove_prefix(1);
  }

  bool read_minus() { return !accept("+") && accept("-"); }

  bool read_prefix(char letter) {
    if (peek() != '0' || ascii::to_lower(peek(1)) != letter) return false;
    rest_.remove_prefix(2);
    return true;
  }

  int read_radix(int64_t base) {
    if (base == 1 || base > 36 || base < -36) raise(cx_, Builtin::ArgumentError, "invalid radix ", std::abs(base));
    for (auto [letter, radix] : {std::pair{'x', 16}, {'b', 2}, {'o', 8}, {'d', 10}})
      if ((base <= 0 || base == radix) && read_prefix(letter)) return radix;
    if (base > 0) return static_cast<int>(base);
    return peek() == '0' ? 8 : base < -1 ? static_cast<int>(-base) : 10;
  }

  // digits := digit ("_"? digit)*
  size_t read_digits(std::string& digits, int radix) {
    const size_t before = digits.size();
    while (ascii::digit_value(peek()) < radix) {
      digits += peek();
      rest_.remove_prefix(peek(1) == '_' && ascii::digit_value(peek(2)) < radix ? 2 : 1);
    }
    return digits.size() - before;
  }

  // decimal := (digits ("." digits?)? | "." digits) ("e" sign? digits)?
  // Only in a Float may an exponent follow the point directly. A hexadecimal one needs no digit beside its point.
  std::optional<Decimal> read_decimal(int radix, bool is_float = false) {
    Decimal decimal;
    if (radix == 16 && peek() == '.') decimal.digits = "0";
    if (read_digits(decimal.digits, radix) == 0 && (peek() != '.' || (radix != 16 && !ascii::is_digit(peek(1)))))
      return std::nullopt;
    if (accept(".")) {
      decimal.fraction_digits = static_cast<int64_t>(read_digits(decimal.digits, radix));
      if (decimal.fraction_digits == 0 && !is_float) return decimal;
    }
    const bool has_sign = peek(1) == '+' || peek(1) == '-';
    if (ascii::is_digit(peek(has_sign ? 2 : 1)) && accept(radix == 16 ? "pP" : "eE")) {
      if (read_minus()) decimal.exponent = "-";
      read_digits(decimal.exponent, 10);
    }
    return decimal;
  }

  // real := sign? (digits "/" digits | decimal)
  Value read_real() {
    const std::string_view start = rest_;
    const bool negative = read_minus();
    const std::optional<Decimal> decimal = read_decimal(10);
    if (!decimal) {
      rest_ = start;
      return undefined;
    }
    if (rest_.data()[-1] == '.') rest_ = {rest_.data() - 1, rest_.size() + 1};
    Value number = decimal->is_whole() ? integer_from_digits(cx_, decimal->digits, 10)
                                       : make_float(cx_, to_double(*decimal, false));
    if (ascii::is_digit(peek(1)) && accept("/")) {
      std::string digits;
      read_digits(digits, 10);
      number = rational_divide(cx_, to_exact(*decimal), integer_from_digits(cx_, digits, 10));
    }
    return negative ? number_negate(cx_, number) : number;
  }

  // imaginary := (real | sign?) ("i" | "j")
  Value read_imaginary() {
    const std::string_view start = rest_;
    Value number = read_real();
    if (number.is_undefined()) number = Value::fixnum(read_minus() ? -1 : 1);
    if (accept("ijIJ")) return number;
    rest_ = start;
    return undefined;
  }

  // Of the last digit. One that is too long to matter is clipped.
  static int64_t exponent_of(const Decimal& decimal, int steps_per_digit) {
    constexpr int64_t limit = int64_t{1} << 56;
    const std::string& text = decimal.exponent;
    int64_t exponent = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), exponent).ec == std::errc::result_out_of_range)
      exponent = text[0] == '-' ? -limit : limit;
    return std::clamp(exponent, -limit, limit) - decimal.fraction_digits * steps_per_digit;
  }

  double to_double(const Decimal& decimal, bool hexadecimal) {
    const int steps_per_digit = hexadecimal ? 4 : 1;
    const int64_t exponent = exponent_of(decimal, steps_per_digit);
    const std::string text = decimal.digits + (hexadecimal ? 'p' : 'e') + std::to_string(exponent);
    const auto format = hexadecimal ? std::chars_format::hex : std::chars_format::general;
    double number = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), number, format).ec == std::errc{}) return number;
    const auto significant = static_cast<int64_t>(decimal.digits.size() - decimal.digits.find_first_not_of('0'));
    return exponent + significant * steps_per_digit > 0 ? HUGE_VAL : 0;
  }

  Value to_exact(const Decimal& decimal) {
    const Value digits = integer_from_digits(cx_, decimal.digits, 10);
    const int64_t exponent = digits == zero ? 0 : exponent_of(decimal, 1);
    const Value scale = power_of_ten(cx_, std::abs(exponent));
    return exponent < 0 ? Rational::create(cx_, digits, scale)
                        : Rational::of_lowest_terms(cx_, integer_multiply(cx_, digits, scale));
  }

  Context& cx_;
  std::string_view rest_;
};

// Most text is nothing but a short decimal number, which needs no copy.
template <typename Number>
std::optional<Number> parse_plain(String& text) {
  const std::string_view bytes = text.view();
  if (bytes.empty() || !ascii::is_digit(bytes.back()) || !text.is_ascii()) return std::nullopt;
  Number number = 0;
  const auto [end, error] = std::from_chars(bytes.data(), bytes.data() + bytes.size(), number);
  return error == std::errc{} && end == bytes.data() + bytes.size() ? std::optional(number) : std::nullopt;
}

Value parse_integer(Context& cx, String& text, int64_t base, bool is_strict) {
  if (base == 10 || (base == 0 && text.data()[0] > '0'))
    if (const std::optional<int64_t> number = parse_plain<int64_t>(text)) return make_integer(cx, *number);
  NumberReader reader(cx, text);
  const Value number = reader.read_integer(base);
  if (is_strict) return reader.is_finished() ? number : undefined;
  return number.is_undefined() ? zero : number;
}

std::optional<double> parse_float(Context& cx, String& text, bool is_strict) {
  if (const std::optional<double> number = parse_plain<double>(text)) return number;
  NumberReader reader(cx, text);
  const std::optional<double> number = reader.read_float(is_strict);
  return !is_strict || reader.is_finished() ? number : std::nullopt;
}

}  // namespace

Value parse_integer_leniently(Context& cx, String& text, int64_t base) { return parse_integer(cx, text, base, false); }
Value parse_integer_strictly(Context& cx, String& text, int64_t base) { return parse_integer(cx, text, base, true); }
double parse_float_leniently(Context& cx, String& text) { return parse_float(cx, text, false).value_or(0); }
std::optional<double> parse_float_strictly(Context& cx, String& text) { return parse_float(cx, text, true); }

Value parse_rational_leniently(Context& cx, String& text) {
  const Value number = NumberReader(cx, text).read_rational();
  return number.is_undefined() ? Rational::of_lowest_terms(cx, zero) : number;
}

Value parse_rational_strictly(Context& cx, String& text) {
  NumberReader reader(cx, text);
  const Value number = reader.read_rational();
  return reader.is_finished() ? number : undefined;
}

Value parse_complex_leniently(Context& cx, String& text) {
  const Value number = NumberReader(cx, text).read_complex();
  return number.is_undefined() ? Complex::create(cx, zero) : number;
}

Value parse_complex_strictly(Context& cx, String& text) {
  NumberReader reader(cx, text);
  const Value number = reader.read_complex();
  return reader.is_finished() ? number : undefined;
}

}  // namespace carmine
