// `Date._strptime`, and the primitives of the other parsers.
#include <algorithm>

#include "core/numeric/numeric.h"
#include "stdlib/date/date.h"
#include "support/ascii.h"

namespace carmine::date {
namespace {

struct NumberDirective {
  char letter;
  Symbol part;
  size_t digits;
  int least;
  int most;
  bool may_start_with_space = false;
};

constexpr NumberDirective number_directives[] = {
    {'d', "mday"_sym, 2, 1, 31, true}, {'e', "mday"_sym, 2, 1, 31, true},  {'m', "mon"_sym, 2, 1, 12},
    {'H', "hour"_sym, 2, 0, 24, true}, {'k', "hour"_sym, 2, 0, 24, true},  {'I', "hour"_sym, 2, 1, 12, true},
    {'l', "hour"_sym, 2, 1, 12, true}, {'M', "min"_sym, 2, 0, 59},         {'S', "sec"_sym, 2, 0, 60},
    {'j', "yday"_sym, 3, 1, 366},      {'U', "wnum0"_sym, 2, 0, 53, true}, {'W', "wnum1"_sym, 2, 0, 53, true},
    {'u', "cwday"_sym, 1, 1, 7},       {'V', "cweek"_sym, 2, 1, 53},       {'w', "wday"_sym, 1, 0, 6},
    {'y', "year"_sym, 2, 0, 99},       {'g', "cwyear"_sym, 2, 0, 99},
};

class Scanner {
 public:
  Scanner(Context& cx, String& text)
      : cx_(cx), encoding_(text.encoding()), rest_(text.view()), parts_(Hash::create(cx, 4)) {}

  Hash* scan_all(std::string_view format) {
    if (!scan(format)) return nullptr;
    if (!rest_.empty()) set("leftover"_sym, String::create(cx_, rest_, encoding_));
    for (const Symbol name : {"cwyear"_sym, "year"_sym})
      if (const Value year = century_.is_nil() ? undefined : parts_.find(cx_, name); !year.is_undefined())
        set(name, integer_add(cx_, year, integer_multiply(cx_, century_, Value::fixnum(100))));
    if (const Value hour = noon_offset_ ? parts_.find(cx_, "hour"_sym) : undefined; hour.is_fixnum())
      set("hour"_sym, Value::fixnum(hour.as_fixnum() % 12 + *noon_offset_));
    return &parts_;
  }

 private:
  bool scan(std::string_view format) {
    while (!format.empty()) {
      const size_t size = directive_size(format);
      const std::string_view item = std::exchange(format, format.substr(size)).substr(0, size);
      if (size > 1) {
        if (!scan_directive(item, format)) return false;
      } else if (ascii::is_space(item[0])) {
        skip_spaces();
      } else if (!accept(item)) {
        return false;
      }
    }
    return true;
  }

  // 1 unless it starts with a directive.
  static size_t directive_size(std::string_view format) {
    if (format[0] != '%') return 1;
    auto is_among = [&](size_t index, std::string_view wanted) {
      return index < format.size() && std::ranges::contains(wanted, format[index]);
    };
    size_t size = 1;
    size_t colons = 0;
    while (colons < 3 && is_among(size + colons, ":")) ++colons;
    if (is_among(size + colons, "z")) size += colons;
    if ((is_among(size, "E") && is_among(size + 1, "cCxXyY")) ||
        (is_among(size, "O") && is_among(size + 1, "deHImMSuUVwWy")))
      ++size;
    return size < format.size() ? size + 1 : 1;
  }

  // A number that another follows directly has its usual width. Otherwise it takes every digit.
  static size_t width_before(std::string_view format, size_t usual) {
    if (format.empty()) return SIZE_MAX;
    const size_t size = directive_size(format);
    const bool is_number = size == 1 ? ascii::is_digit(format[0])
                                     : std::string_view("CDdeFGgHIjkLlMmNQRrSsTUuVvWwXxYy").find(format[size - 1]) !=
                                           std::string_view::npos;
    return is_number ? usual : SIZE_MAX;
  }

  bool scan_directive(std::string_view directive, std::string_view following) {
    const char letter = directive.back();
    switch (letter) {
      case 'Y':
      case 'G':
        century_ = nil;
        return set(letter == 'Y' ? "year"_sym : "cwyear"_sym, read_signed(width_before(following, 4)));
      case 'C': return !(century_ = read_signed(width_before(following, 2))).is_nil();
      case 'A':
      case 'a': return set("wday"_sym, read_name(day_names, 0));
      case 'B':
      case 'b':
      case 'h': return set("mon"_sym, read_name(month_names, 1));
      case 'L': return set("sec_fraction"_sym, read_fraction(width_before(following, 3)));
      case 'N': return set("sec_fraction"_sym, read_fraction(width_before(following, 9)));
      case 's': return !rest_.starts_with('+') && set("seconds"_sym, read_signed(SIZE_MAX));
      case 'Q': return !rest_.starts_with('+') && set("seconds"_sym, divided(read_signed(SIZE_MAX), 3));
      case 'P':
      case 'p': return read_meridian();
      case 'Z':
      case 'z': return read_zone();
      case 'n':
      case 't': return scan(" ");
      case '%': return accept("%");
      case 'c': return scan("%a %b %e %H:%M:%S %Y");
      case '+': return scan("%a %b %e %H:%M:%S %Z %Y");
      case 'D':
      case 'x': return scan("%m/%d/%y");
      case 'F': return scan("%Y-%m-%d");
      case 'v': return scan("%e-%b-%Y");
      case 'R': return scan("%H:%M");
      case 'r': return scan("%I:%M:%S %p");
      case 'T':
      case 'X': return scan("%H:%M:%S");
      default:
        const auto* found = std::ranges::find(number_directives, letter, &NumberDirective::letter);
        return found != std::end(number_directives) ? read_bounded(*found) : accept(directive);
    }
  }

  bool read_bounded(const NumberDirective& directive) {
    const Value value = read_number(directive.may_start_with_space && accept(" ") ? 1 : directive.digits);
    if (value.is_nil() || value.as_fixnum() < directive.least || value.as_fixnum() > directive.most) return false;
    if (directive.most == 99 && century_.is_nil()) century_ = Value::fixnum(value.as_fixnum() >= 69 ? 19 : 20);
    return set(directive.part, value);
  }

  // The functions that read give nil for what is not there.

  Value read_number(size_t most_digits) {
    const std::string_view start = rest_;
    uint64_t number = 0;
    size_t count = 0;
    for (; count < most_digits && count < start.size() && ascii::is_digit(start[count]); ++count)
      number = number * 10 + start[count] - '0';
    rest_.remove_prefix(count);
    if (count == 0) return nil;
    return count <= 18 ? Value::fixnum(static_cast<int64_t>(number))
                       : integer_from_digits(cx_, start.substr(0, count), 10);
  }

  Value read_signed(size_t most_digits) {
    const bool is_negative = !accept("+") && accept("-");
    const Value magnitude = read_number(most_digits);
    return is_negative && !magnitude.is_nil() ? integer_negate(cx_, magnitude) : magnitude;
  }

  Value divided(Value number, size_t decimals) {
    return number.is_nil() ? nil : Rational::create(cx_, number, power_of_ten(cx_, static_cast<int64_t>(decimals)));
  }

  Value read_fraction(size_t most_digits) {
    const size_t size = rest_.size() - (rest_.starts_with('+') || rest_.starts_with('-') ? 1 : 0);
    const Value digits = read_signed(most_digits);
    return divided(digits, size - rest_.size());
  }

  Value read_name(std::span<const std::string_view> names, int64_t first_number) {
    for (const std::string_view& name : names)
      if (accept_any_case(name) || accept_any_case(name.substr(0, 3)))
        return Value::fixnum(&name - names.data() + first_number);
    return nil;
  }

  bool read_meridian() {
    if (accept_any_case("am") || accept_any_case("a.m."))
      noon_offset_ = 0;
    else if (accept_any_case("pm") || accept_any_case("p.m."))
      noon_offset_ = 12;
    else
      return false;
    return true;
  }

  bool read_zone() {
    const std::string_view start = rest_;
    if (!skip_numeric_zone()) {
      rest_ = start;
      if (!skip_named_zone()) return false;
    }
    const std::string_view zone = start.substr(0, start.size() - rest_.size());
    set("zone"_sym, String::create(cx_, zone, encoding_));
    parts_.set(cx_, "offset"_sym, zone_offset(cx_, zone));
    return true;
  }

  // "+9", "GMT-3.5" or "+09:30:15"
  bool skip_numeric_zone() {
    accept_any_case("gmt") || accept_any_case("utc") || accept_any_case("ut");
    if ((!accept("+") && !accept("-")) || skip_while(ascii::is_digit) == 0) return false;
    auto skip_part = [&](std::string_view separators) {
      if (rest_.size() < 2 || !separators.contains(rest_[0]) || !ascii::is_digit(rest_[1])) return false;
      rest_.remove_prefix(1);
      return skip_while(ascii::is_digit) > 0;
    };
    if (skip_part(",.:")) skip_part(":");
    return true;
  }

  // "Central Europe Standard Time", "CET" or "CET DST"
  bool skip_named_zone() {
    const std::string_view start = rest_;
    auto accept_word = [&](std::string_view word) {
      const std::string_view before = rest_;
      if (skip_spaces() > 0 && accept_any_case(word) && (rest_.empty() || !ascii::continues_name(rest_[0])))
        return true;
      rest_ = before;
      return false;
    };
    while (skip_while([](int c) { return ascii::is_alpha(c) || c == '.'; }) > 0) {
      if ((accept_word("standard") || accept_word("daylight")) && accept_word("time")) return true;
      skip_spaces();
    }
    rest_ = start;
    if (skip_while(ascii::is_alpha) == 0 || (!rest_.empty() && ascii::continues_name(rest_[0]))) return false;
    accept_word("dst");
    return true;
  }

  size_t skip_while(bool (*belongs)(int)) {
    const size_t count = std::ranges::find_if_not(rest_, belongs) - rest_.begin();
    rest_.remove_prefix(count);
    return count;
  }
  size_t skip_spaces() { return skip_while(ascii::is_space); }

  bool accept(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }
  bool accept_any_case(std::string_view text) {
    const std::string_view start = rest_.substr(0, text.size());
    return ascii::equal_ignoring_case(start, text) && accept(start);
  }

  bool set(Symbol part, Value value) {
    if (!value.is_nil()) parts_.set(cx_, part, value);
    return !value.is_nil();
  }

  Context& cx_;
  Encoding encoding_;
  std::string_view rest_;
  Hash& parts_;
  Value century_;
  std::optional<int> noon_offset_;
};

Hash* scan(Context& cx, Value /*self*/, String& text, String& format) {
  if (!is_ascii_compatible(text.encoding())) raise(cx, Builtin::ArgumentError, "invalid string (not ASCII compatible)");
  if (!is_ascii_compatible(format.encoding()))
    raise(cx, Builtin::ArgumentError, "invalid format (not ASCII compatible)");
  return Scanner(cx, text).scan_all(format.view());
}

Value offset_of(Context& cx, Value /*self*/, String& zone) { return zone_offset(cx, zone.view()); }

int year_zero_of_era(Context& /*cx*/, Value /*self*/, String& letter) {
  const auto* era = std::ranges::find(eras, ascii::to_upper(letter.data()[0]), &Era::letter);
  return era != std::end(eras) ? era->year_zero : 0;
}

constexpr MethodDefinition primitives[] = {method<scan>("date_scan"), method<offset_of>("date_zone_offset"),
                                           method<year_zero_of_era>("date_era_year_zero")};

}  // namespace

void define_scanning(Context& cx) { define_primitives(cx, primitives); }

}  // namespace carmine::date
