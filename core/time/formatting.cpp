// `Time#strftime`.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "core/time/time.h"
#include "support/ascii.h"
#include "vm/calls/call.h"

namespace carmine {
namespace {

// "%", flags, a width, colons, and a letter.
struct Directive {
  bool is_bare() const { return padding == 0 && !omits_padding && width == 0; }

  char padding = 0;
  bool omits_padding = false;
  bool is_upper_case = false;
  bool swaps_case = false;
  size_t width = 0;
  size_t colons = 0;
  char letter = 0;
};

struct WeekDate {
  int64_t year;
  int week;
};

// A week belongs to the year of its Thursday.
WeekDate week_date_of(CivilTime civil) {
  civil.day += 3 - (civil.day_of_week + 6) % 7;
  const CivilTime thursday = CivilTime::from_seconds(civil.to_seconds());
  return {thursday.year, (thursday.day_of_year - 1) / 7 + 1};
}

std::string_view expansion_of(char letter) {
  switch (letter) {
    case 'c': return "%a %b %e %H:%M:%S %Y";
    case 'D':
    case 'x': return "%m/%d/%y";
    case 'F': return "%Y-%m-%d";
    case 'R': return "%H:%M";
    case 'r': return "%I:%M:%S %p";
    case 'T':
    case 'X': return "%H:%M:%S";
    case 'v': return "%e-%^b-%4Y";
    default: return {};
  }
}

char digit(int64_t value) { return static_cast<char>('0' + value); }

// Gathers the many small pieces on the stack.
class Output {
 public:
  explicit Output(Context& cx) : cx_(cx) {}

  void append(std::string_view text) {
    if (text.size() > sizeof pending_ - size_) [[unlikely]]
      return flush().append_bytes(cx_, text);
    copy_bytes(pending_ + size_, text);
    size_ += text.size();
  }
  void append(size_t count, char filler) {
    for (; count > 0; --count) *this += filler;
  }
  void operator+=(char letter) { append({&letter, 1}); }

  String& flush() {
    const std::string_view text(pending_, std::exchange(size_, 0));
    if (string_ == nullptr) return *(string_ = &String::create(cx_, text));
    string_->append_bytes(cx_, text);
    return *string_;
  }

 private:
  Context& cx_;
  String* string_ = nullptr;
  size_t size_ = 0;
  char pending_[128];
};

class Formatter {
 public:
  Formatter(Context& cx, Time& time) : cx_(cx), time_(time), civil_(time.civil(cx)), text_(cx) {}

  String& format(std::string_view pattern) {
    whole_ = pattern;
    write(pattern);
    return text_.flush();
  }

 private:
  void write(std::string_view pattern) {
    while (!pattern.empty()) {
      if (pattern[0] != '%') {
        text_ += pattern[0];
        pattern.remove_prefix(1);
        continue;
      }
      const size_t size = parse_directive(pattern);
      const bool is_known = (now_.colons == 0 || now_.letter == 'z') && (write_number() || write_text());
      if (!is_known) text_.append(pattern.substr(0, size));
      pattern.remove_prefix(size);
    }
  }

  size_t parse_directive(std::string_view pattern) {
    constexpr size_t widest = size_t{1} << 24;
    now_ = {};
    if (pattern.size() > 1 && ascii::is_alpha(pattern[1]) && pattern[1] != 'E' && pattern[1] != 'O') {
      now_.letter = pattern[1];
      return 2;
    }
    size_t i = 1;
    auto next = [&] { return i < pattern.size() ? pattern[i] : '\0'; };
    for (; next() == '-' || next() == '^' || next() == '#' || next() == '_' || next() == '0'; ++i) {
      now_.omits_padding |= next() == '-';
      if (next() == '-') now_.padding = 0;
      now_.is_upper_case |= next() == '^';
      now_.swaps_case |= next() == '#';
      if (next() == '_' || next() == '0') now_.padding = next() == '_' ? ' ' : '0';
    }
    for (; ascii::is_digit(next()); ++i)
      if ((now_.width = now_.width * 10 + next() - '0') > widest) raise_system_error(cx_, ERANGE, pattern);
    for (; next() == ':'; ++i) ++now_.colons;
    if (next() == 'E' || next() == 'O') {
      const std::string_view modifiable = next() == 'E' ? "cCxXyY" : "deHkIlmMSuUVwWy";
      if (i + 1 < pattern.size() && modifiable.contains(pattern[i + 1])) ++i;
    }
    if (i == pattern.size() && now_.colons == 0) raise(cx_, Builtin::ArgumentError, "invalid format: ", whole_);
    now_.letter = next();
    return std::min(i + 1, pattern.size());
  }

  bool pad_number(bool is_negative, std::string_view digits, size_t width, char padding) {
    const size_t size = digits.size() + (is_negative ? 1 : 0);
    const size_t missing = now_.omits_padding ? 0 : std::max(now_.width > 0 ? now_.width : width, size) - size;
    if (now_.padding != 0) padding = now_.padding;
    if (padding == ' ') text_.append(missing, ' ');
    if (is_negative) text_ += '-';
    if (padding == '0') text_.append(missing, '0');
    text_.append(digits);
    return true;
  }

  bool two_digits(int64_t value) {
    const char digits[] = {digit(value / 10), digit(value % 10)};
    text_.append({digits, sizeof digits});
    return true;
  }

  bool two_parts(char separator, int first, int second) {
    const char parts[] = {separator, digit(first / 10),  digit(first % 10),
                          separator, digit(second / 10), digit(second % 10)};
    text_.append({parts, sizeof parts});
    return true;
  }

  bool number(int64_t value, size_t width, char padding = '0') {
    if (width == 2 && padding == '0' && value >= 0 && value < 100 && now_.is_bare()) return two_digits(value);
    return pad_number(value < 0, std::to_string(std::abs(value)), width, padding);
  }
  bool year(int64_t value) {
    if (value >= 0 && value < 10'000 && now_.is_bare()) return two_digits(value / 100) && two_digits(value % 100);
    return number(value, value < 0 ? 5 : 4);
  }

  bool write_number() {
    const int twelve_hour = (civil_.hour + 11) % 12 + 1;
    switch (now_.letter) {
      case 'Y': return year(civil_.year);
      case 'C': return number(floored_quotient(civil_.year, 100), 2);
      case 'y': return number(floored_remainder(civil_.year, 100), 2);
      case 'm': return number(civil_.month, 2);
      case 'd': return number(civil_.day, 2);
      case 'e': return number(civil_.day, 2, ' ');
      case 'j': return number(civil_.day_of_year, 3);
      case 'H': return number(civil_.hour, 2);
      case 'k': return number(civil_.hour, 2, ' ');
      case 'I': return number(twelve_hour, 2);
      case 'l': return number(twelve_hour, 2, ' ');
      case 'M': return number(civil_.minute, 2);
      case 'S': return number(civil_.second, 2);
      case 'u': return number((civil_.day_of_week + 6) % 7 + 1, 1);
      case 'w': return number(civil_.day_of_week, 1);
      case 'G': return year(week_date_of(civil_).year);
      case 'g': return number(floored_remainder(week_date_of(civil_).year, 100), 2);
      case 'V': return number(week_date_of(civil_).week, 2);
      case 'U': return number((civil_.day_of_year + 6 - civil_.day_of_week) / 7, 2);
      case 'W': return number((civil_.day_of_year + 6 - (civil_.day_of_week + 6) % 7) / 7, 2);
      case 'L': return fraction(3);
      case 'N': return fraction(9);
      case 'z': return now_.colons <= 3 && offset();
      case 's': {
        const Wide seconds = time_.moment.seconds();
        return pad_number(seconds < 0, make_digits(seconds < 0 ? -seconds : seconds).view(), 1, '0');
      }
      default: return false;
    }
  }

  String& make_digits(Wide value) const { return integer_to_string(cx_, make_wide_integer(cx_, value)); }

  bool fraction(size_t usual_digits) {
    size_t missing = now_.width > 0 ? now_.width : usual_digits;
    for (Duration part = time_.moment;; part = Duration::of(cx_, part.finer, nanoseconds_per_second)) {
      char digits[10];
      std::to_chars(digits, std::end(digits), nanoseconds_per_second + part.nanosecond());
      const size_t taken = std::min(missing, sizeof digits - 1);
      text_.append({digits + 1, taken});
      if ((missing -= taken) == 0 || part.finer == Value::fixnum(0)) break;
    }
    text_.append(missing, '0');
    return true;
  }

  bool offset() {
    const int64_t signed_seconds =
        time_.offset.is_fixnum() ? time_.offset.as_fixnum() : std::llround(to_double(cx_, time_.offset));
    const int64_t seconds = std::abs(signed_seconds);
    const bool is_unknown = time_.kind == Time::Kind::Utc && now_.omits_padding;  // RFC 3339's "-00:00".
    const size_t parts = now_.colons < 3       ? std::max<size_t>(now_.colons, 1)
                         : seconds % 60 != 0   ? 2
                         : seconds % 3600 != 0 ? 1
                                               : 0;
    if (now_.is_bare() && parts == 1) {
      text_ += signed_seconds < 0 ? '-' : '+';
      two_digits(seconds / 3600);
      if (now_.colons > 0) text_ += ':';
      return two_digits(seconds / 60 % 60);
    }
    std::string rest;
    for (size_t part = 0; part < parts; ++part)
      rest += (now_.colons > 0 ? ":" : "") + std::to_string(100 + (part == 0 ? seconds / 60 : seconds) % 60).substr(1);
    const std::string hours = std::to_string(seconds / 3600);
    const size_t size = 1 + hours.size() + rest.size();
    const bool pads_with_spaces = now_.padding == ' ';
    const size_t missing = std::max({now_.width, 3 + rest.size(), size}) - size;
    if (pads_with_spaces) text_.append(missing, ' ');
    text_ += signed_seconds < 0 || is_unknown ? '-' : '+';
    if (!pads_with_spaces) text_.append(missing, '0');
    text_.append(hours + rest);
    return true;
  }

  // `#` makes a word lower case if it is usually upper case, and otherwise upper case.
  bool word(std::string_view letters, bool is_usually_upper_case = false) {
    if (!now_.omits_padding && now_.width > letters.size() && !letters.empty())
      text_.append(now_.width - letters.size(), now_.padding == '0' ? '0' : ' ');
    const bool lowers = now_.swaps_case && is_usually_upper_case;
    for (const char letter : letters)
      text_ += lowers                                  ? ascii::to_lower(letter)
               : now_.swaps_case || now_.is_upper_case ? ascii::to_upper(letter)
                                                       : letter;
    return true;
  }

  std::string_view zone_name() const {
    if (time_.kind == Time::Kind::Utc) return "UTC";
    if (time_.zone.is_nil() || time_.zone.is<String>())
      return time_.zone.is_nil() ? "" : time_.zone.as<String>().view();
    return stringify(cx_, call(cx_, zone_protocol(cx_), "abbreviation"_sym, {time_})).view();
  }

  bool write_text() {
    switch (now_.letter) {
      case 'A': return word(day_names[civil_.day_of_week]);
      case 'a': return word(day_names[civil_.day_of_week].substr(0, 3));
      case 'B': return word(month_names[civil_.month - 1]);
      case 'b':
      case 'h': return word(month_names[civil_.month - 1].substr(0, 3));
      case 'p': return word(civil_.hour < 12 ? "AM" : "PM", true);
      case 'P': return word(civil_.hour < 12 ? "am" : "pm");
      case 'Z': return word(zone_name(), true);
      case 'n': return word("\n");
      case 't': return word("\t");
      case '%': return word("%");
      default: return write_expansion(expansion_of(now_.letter));
    }
  }

  bool write_expansion(std::string_view pattern) {
    now_.swaps_case = now_.omits_padding = false;
    if (pattern.empty()) return false;
    if (!now_.is_bare() || now_.is_upper_case) return word(Formatter(cx_, time_).format(pattern).view());
    if (now_.letter == 'F') return year(civil_.year) && two_parts('-', civil_.month, civil_.day);
    if (now_.letter == 'T') return two_digits(civil_.hour) && two_parts(':', civil_.minute, civil_.second);
    write(pattern);
    return true;
  }

  Context& cx_;
  Time& time_;
  CivilTime civil_;
  std::string_view whole_;
  Directive now_;
  Output text_;
};

}  // namespace

String& format_time(Context& cx, Time& time, std::string_view format, Encoding encoding) {
  String& text = Formatter(cx, time).format(format);
  text.set_encoding(cx, encoding);
  return text;
}

}  // namespace carmine
