#include "core/string/formatting/field.h"

#include <algorithm>
#include <cfloat>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <string>
#include <utility>

#include "core/numeric/parsing.h"
#include "core/string/characters.h"
#include "support/ascii.h"
#include "vm/calls/call.h"
#include "vm/classes/module.h"
#include "vm/errors.h"
#include "vm/objects/big_integer.h"
#include "vm/protocols.h"

namespace carmine {
namespace {

struct Numeral {
  std::string_view sign;
  std::string_view prefix;
  std::string_view digits;
  size_t least_digits = 0;
  char filler = '0';
  bool fills_width = false;  // With `filler` rather than spaces.
  size_t trailing_zeros = 0;
  std::string_view exponent;
};

std::string_view sign_for(const FieldStyle& style, bool is_negative) {
  return is_negative ? "-" : style.plus ? "+" : style.space ? " " : "";
}

void append_numeral(Context& cx, String& out, const FieldStyle& style, const Numeral& numeral) {
  const size_t lead = numeral.sign.size() + numeral.prefix.size();
  const size_t tail = numeral.trailing_zeros + numeral.exponent.size();
  size_t length = lead + std::max(numeral.digits.size(), numeral.least_digits) + tail;
  if (numeral.fills_width && !style.left) length = std::max(length, style.width);
  const size_t spaces = style.width - std::min(style.width, length);
  if (!style.left) append_repeated(cx, out, ' ', spaces);
  out.append_bytes(cx, numeral.sign, CodeRange::Ascii);
  out.append_bytes(cx, numeral.prefix, CodeRange::Ascii);
  append_repeated(cx, out, numeral.filler, length - lead - numeral.digits.size() - tail);
  out.append_bytes(cx, numeral.digits, CodeRange::Ascii);
  append_repeated(cx, out, '0', numeral.trailing_zeros);
  if (!numeral.exponent.empty()) out.append_bytes(cx, numeral.exponent, CodeRange::Ascii);
  if (style.left) append_repeated(cx, out, ' ', spaces);
}

void match_case(const FieldStyle& style, std::string& text) {
  if (ascii::is_upper(style.type)) std::ranges::transform(text, text.begin(), ascii::to_upper);
}

std::string digits_of(mpz_srcptr number, int base) {
  std::string digits(mpz_sizeinbase(number, base) + 2, '\0');
  digits.resize(std::strlen(mpz_get_str(digits.data(), base, number)));
  return digits.erase(0, digits[0] == '-' ? 1 : 0);
}

std::string magnitude_digits(Value integer, int base) {
  if (!integer.is_fixnum()) return digits_of(IntegerView(integer), base);
  char digits[64];
  return {digits, std::to_chars(digits, std::end(digits), std::abs(integer.as_fixnum()), base).ptr};
}

// In two's complement, with one of the endless leading `ones`.
std::string complement_digits(Value integer, int base, char ones) {
  const IntegerView number(integer);
  IntegerResult low_bits;
  mpz_fdiv_r_2exp(low_bits, number, (mpz_sizeinbase(number, base) + 1) * std::countr_zero<unsigned>(base));
  std::string digits = digits_of(low_bits, base);
  return digits.erase(0, std::min(digits.find_first_not_of(ones), digits.size()) - 1);
}

std::string_view prefix_for(char type) {
  switch (type) {
    case 'o': return "0";
    case 'x': return "0x";
    case 'X': return "0X";
    case 'b': return "0b";
    case 'B': return "0B";
    default: return "";
  }
}

// `%f` of an Integer or a Rational loses no digits. It rounds half up.
void append_exact(Context& cx, String& out, const FieldStyle& style, Value numerator, Value denominator) {
  const size_t wanted = style.precision.value_or(6);
  const size_t precision = denominator == Value::fixnum(1) ? std::min<size_t>(wanted, 1) : wanted;
  out.reserve(cx, out.size() + wanted);  // If there is no room, that is known before the long division.
  const IntegerView divisor(denominator);
  IntegerResult scaled;
  IntegerResult half;
  mpz_ui_pow_ui(scaled, 10, precision);
  mpz_mul(scaled, scaled, IntegerView(numerator));
  const bool is_negative = mpz_sgn(scaled) < 0;
  mpz_abs(scaled, scaled);
  mpz_tdiv_q_2exp(half, divisor, 1);
  mpz_add(scaled, scaled, half);
  mpz_tdiv_q(scaled, scaled, divisor);
  std::string digits = digits_of(scaled, 10);
  if (digits.size() <= precision) digits.insert(0, precision + 1 - digits.size(), '0');
  if (precision > 0) digits.insert(digits.size() - precision, ".");
  append_numeral(cx, out, style,
                 {.sign = sign_for(style, is_negative),
                  .digits = digits,
                  .fills_width = style.zeros,
                  .trailing_zeros = wanted - precision});
}

long double power_of_ten(int64_t exponent) {
  long double power = 1;
  long double square = 10;
  for (int64_t rest = std::abs(exponent); rest > 0; rest /= 2, square *= square)
    if (rest % 2 != 0) power *= square;
  return exponent < 0 ? 1 / power : power;
}

// CRuby takes a number within a few bits of halfway for a tie, and rounds it to even: 2.675 gives 2.68, though the
// Float is a little less. This gives the rounded number then, and otherwise `magnitude`.
double settle_tie(double magnitude, char type, size_t precision) {
  constexpr int64_t most_digits = 14;
  if (type == 'a' || magnitude < 1e-290) return magnitude;
  const auto exponent = static_cast<int64_t>(std::floor(std::log10(magnitude)));
  const auto wanted = static_cast<int64_t>(precision);
  const int64_t digits = type == 'f' ? exponent + 1 + wanted : type == 'e' ? wanted + 1 : std::max<int64_t>(wanted, 1);
  if (digits < 1 || digits > most_digits) return magnitude;
  const long double scale = power_of_ten(digits - 1 - exponent);
  const long double scaled = magnitude * scale;
  const auto whole = static_cast<int64_t>(static_cast<double>(scaled));
  const long double tolerance = (2 * scaled + 7 * power_of_ten(digits - 1)) * 0x1p-52;
  return std::abs(scaled - whole - 0.5) <= tolerance ? static_cast<double>((whole + whole % 2) / scale) : magnitude;
}

// Past so many digits, a Float has only zeros.
constexpr size_t most_precision = 1074;

// `to_chars` ignores the locale and is several times faster than `printf`, but knows nothing of `#`.
std::string float_digits(double magnitude, char type, std::optional<size_t> precision) {
  const std::chars_format format = type == 'f'   ? std::chars_format::fixed
                                   : type == 'e' ? std::chars_format::scientific
                                   : type == 'g' ? std::chars_format::general
                                                 : std::chars_format::hex;
  char text[DBL_MAX_10_EXP + most_precision + 8];
  if (type == 'a' && !precision) return {text, std::to_chars(text, std::end(text), magnitude, format).ptr};
  return {text, std::to_chars(text, std::end(text), magnitude, format, static_cast<int>(precision.value_or(6))).ptr};
}

// Unlike C, Ruby starts a subnormal number with a 1 too.
std::string hexadecimal_digits(double magnitude, std::optional<size_t> precision) {
  int exponent = magnitude == 0 ? 0 : std::ilogb(magnitude);
  std::string digits = float_digits(std::scalbn(magnitude, -exponent), 'a', precision);
  if (digits[0] == '2') {  // It was rounded up to the next power of two.
    digits[0] = '1';
    ++exponent;
  }
  return digits.erase(digits.find('p') + 1) + (exponent < 0 ? "" : "+") + std::to_string(exponent);
}

// `%#g` keeps its trailing zeros.
std::string padded_general_digits(double magnitude, size_t precision) {
  std::string scientific = float_digits(magnitude, 'e', precision - 1);
  const int64_t exponent = std::stoi(scientific.substr(scientific.find('e') + 1));
  if (exponent < -4 || exponent >= static_cast<int64_t>(precision)) return scientific;
  return float_digits(magnitude, 'f', precision - 1 - exponent);
}

}  // namespace

void append_integer_field(Context& cx, String& out, const FieldStyle& style, Value value) {
  const Value integer = value.is_integer() ? value
                        : value.is_float() ? integer_from_double(cx, std::trunc(value.as_float()))
                                           : convert_as_integer(cx, value);
  const char type = ascii::to_lower(style.type);
  const int base = type == 'x' ? 16 : type == 'o' ? 8 : type == 'b' ? 2 : 10;
  const bool is_negative = integer.is_fixnum() ? integer.as_fixnum() < 0 : integer.as<BigInteger>().is_negative();
  const bool complements = is_negative && base != 10 && !style.plus && !style.space;
  std::string digits = complements
                           ? complement_digits(integer, base, base == 16 ? 'f' : static_cast<char>('0' + base - 1))
                           : magnitude_digits(integer, base);
  match_case(style, digits);
  Numeral numeral{
      .digits = digits, .least_digits = style.precision.value_or(0), .fills_width = style.zeros && !style.precision};
  const bool is_zero = integer == Value::fixnum(0);
  const bool starts_with_zero = base == 8 && (complements || numeral.least_digits > digits.size());
  if (style.alternative && !is_zero && !starts_with_zero) numeral.prefix = prefix_for(style.type);
  if (is_zero && style.precision == 0 && !(style.alternative && base == 8)) numeral.digits = "";
  if (complements) {
    numeral.sign = std::exchange(numeral.prefix, "..");
    numeral.filler = digits[0];
    numeral.least_digits -= std::min<size_t>(numeral.least_digits, 2);
  } else {
    numeral.sign = sign_for(style, is_negative);
  }
  append_numeral(cx, out, style, numeral);
}

void append_float_field(Context& cx, String& out, const FieldStyle& style, Value value) {
  if (style.type == 'f' && value.is_integer()) return append_exact(cx, out, style, value, Value::fixnum(1));
  if (style.type == 'f' && !value.is_float() && is_kind_of(cx, value, Builtin::Rational))
    return append_exact(cx, out, style, to_integer(cx, call(cx, value, "numerator"_sym)),
                        to_integer(cx, call(cx, value, "denominator"_sym)));
  const double number = value.is_float() ? value.as_float() : convert_as_float(cx, value);
  const std::string_view sign = sign_for(style, std::signbit(number) && !std::isnan(number));
  if (!std::isfinite(number))
    return append_numeral(cx, out, style, {.sign = sign, .digits = std::isnan(number) ? "NaN" : "Inf"});
  const char type = ascii::to_lower(style.type);
  const size_t excess = std::max(style.precision.value_or(0), most_precision) - most_precision;
  const std::optional<size_t> precision = excess > 0 ? most_precision : style.precision;
  const double magnitude = settle_tie(std::abs(number), type, precision.value_or(6));
  std::string digits = style.alternative && type == 'g'
                           ? padded_general_digits(magnitude, std::max<size_t>(precision.value_or(6), 1))
                       : type == 'a' ? hexadecimal_digits(magnitude, precision)
                                     : float_digits(magnitude, type, precision);
  size_t end = std::min(digits.find(type == 'a' ? 'p' : 'e'), digits.size());
  if (style.alternative && !digits.contains('.')) digits.insert(end++, ".");
  match_case(style, digits);
  append_numeral(cx, out, style,
                 {.sign = sign,
                  .prefix = type != 'a'         ? ""
                            : style.type == 'a' ? "0x"
                                                : "0X",
                  .digits = std::string_view(digits).substr(0, end),
                  .fills_width = style.zeros,
                  .trailing_zeros = type == 'g' && !style.alternative ? 0 : excess,
                  .exponent = std::string_view(digits).substr(end)});
}

}  // namespace carmine
