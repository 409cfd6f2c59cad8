// `Date#strftime`. Time's does the work: this only fills in, beforehand, the directives that Time lacks or would get
// wrong outside the Gregorian calendar.
#include <algorithm>
#include <charconv>

#include "core/string/encodings.h"
#include "stdlib/date/date.h"
#include "support/ascii.h"

namespace carmine::date {
namespace {

char* put_two_digits(char* out, char before, int number) {
  *out++ = before;
  *out++ = static_cast<char>('0' + number / 10);
  *out++ = static_cast<char>('0' + number % 10);
  return out;
}

class Formatter {
 public:
  Formatter(Context& cx, const Date& date) : cx_(cx), date_(date) {}

  String& format(std::string_view pattern, Encoding encoding = Encoding::UsAscii) {
    auto is_ours = [](char c) { return c == 'Z' || c == 'Q' || c == '+'; };
    const bool may_be_unfinished = pattern.empty() || pattern.back() == '%' || is_modifier(pattern.back());
    if (is_gregorian() && !may_be_unfinished && std::ranges::none_of(pattern, is_ours))
      return format_time(cx_, date_.to_time(cx_), pattern, encoding);
    std::string filled;
    for (size_t percent = 0; (percent = pattern.find('%')) != std::string_view::npos;) {
      filled += pattern.substr(0, percent);
      pattern.remove_prefix(percent);
      size_t size = 1;
      while (size < pattern.size() && is_modifier(pattern[size])) ++size;
      if (size == pattern.size()) {
        filled += '%';  // An unfinished directive is text.
        break;
      }
      const String* text = fill(pattern.substr(1, size - 1), pattern[size]);
      filled += text != nullptr ? text->view() : pattern.substr(0, size + 1);
      pattern.remove_prefix(size + 1);
    }
    return format_time(cx_, date_.to_time(cx_), filled.append(pattern), encoding);
  }

 private:
  static bool is_modifier(char c) {
    return ascii::is_digit(c) || c == '-' || c == '^' || c == '#' || c == '_' || c == ':' || c == 'E' || c == 'O';
  }

  // The count of weeks and days is off until a whole year has passed since the reform.
  bool is_gregorian() const { return !date_.calendar.is_julian(date_.day - 740); }

  // Null if Time gets it right.
  String* fill(std::string_view modifiers, char letter) {
    modifiers_ = modifiers.substr(0, modifiers.find_first_of("EO"));
    if (modifiers_.ends_with(':')) return nullptr;
    if (letter == 'Z') return word(zone_text(cx_, date_).view());
    if (letter == '+') return expansion("%a %b %e %H:%M:%S %Z %Y");
    if (letter == 'Q') return number(floor_divide(date_.moment().nanoseconds, 1'000'000), 1);
    return is_gregorian() ? nullptr : fill_from_calendar(letter);
  }

  String* fill_from_calendar(char letter) {
    const Calendar& calendar = date_.calendar;
    const CivilDate civil = date_.civil();
    const WeekDate week_date = calendar.week_date(date_.day);
    switch (letter) {
      case 'Y': return number(civil.year, civil.year < 0 ? 5 : 4);
      case 'C': return number(floor_divide(civil.year, 100), 2);
      case 'y': return number(floor_remainder(civil.year, 100), 2);
      case 'G': return number(week_date.year, week_date.year < 0 ? 5 : 4);
      case 'g': return number(floor_remainder(week_date.year, 100), 2);
      case 'V': return number(week_date.week, 2);
      case 'U': return number(calendar.week_number(date_.day, 0), 2);
      case 'W': return number(calendar.week_number(date_.day, 1), 2);
      case 'j': return number(calendar.day_of_year(date_.day), 3);
      case 'm': return number(civil.month, 2);
      case 'd': return number(civil.day, 2);
      case 'e': return number(civil.day, 2, "_");
      case 'B': return word(month_names[civil.month - 1]);
      case 'b':
      case 'h': return word(month_names[civil.month - 1].substr(0, 3));
      case 'c': return expansion("%a %b %e %H:%M:%S %Y");
      case 'D':
      case 'x': return expansion("%m/%d/%y");
      case 'F': return expansion("%Y-%m-%d");
      case 'v': return expansion("%e-%^b-%Y");
      default: return nullptr;
    }
  }

  // These have Time pad a number as its count of seconds, and a word as its zone.

  String* number(Wide value, int usual_width, const std::string& usual_padding = "") {
    Time& stand_in = date_.to_time(cx_);
    stand_in.moment = {value * nanoseconds_per_second};
    const bool has_width = modifiers_.find_first_of("123456789") != std::string_view::npos;
    return &format_time(
        cx_, stand_in,
        "%" + usual_padding + std::string(modifiers_) + (has_width ? "" : std::to_string(usual_width)) + "s");
  }

  String* word(std::string_view letters) {
    Time& stand_in = date_.to_time(cx_);
    stand_in.zone = String::ascii(cx_, letters);
    std::string directive = "%" + std::string(modifiers_) + "Z";
    std::ranges::replace(directive, '#', '^');
    return &format_time(cx_, stand_in, directive);
  }

  String* expansion(std::string_view pattern) { return word(Formatter(cx_, date_).format(pattern).view()); }

  Context& cx_;
  const Date& date_;
  std::string_view modifiers_;
};

constexpr char iso_date_time[] = "%Y-%m-%dT%H:%M:%S%:z";
constexpr char asctime_pattern[] = "%a %b %e %H:%M:%S %Y";
constexpr char mail_pattern[] = "%a, %-d %b %Y %T %z";

template <const char* Pattern>
String& formatted(Context& cx, Date& self) {
  return Formatter(cx, self).format(Pattern);
}

String& iso_date(Context& cx, Date& self) {
  const CivilDate civil = self.civil();
  if (civil.year < 1000) return Formatter(cx, self).format("%Y-%m-%d");
  char text[32];
  char* const year_end = std::to_chars(text, std::end(text), civil.year).ptr;
  return String::ascii(cx, {text, put_two_digits(put_two_digits(year_end, '-', civil.month), '-', civil.day)});
}

template <String& (*Default)(Context&, Date&)>
String& strftime(Context& cx, Date& self, std::optional<Value> given) {
  if (!given) return Default(cx, self);
  const String& pattern = to_str(cx, *given);
  if (!is_ascii_compatible(pattern.encoding()))
    raise(cx, Builtin::ArgumentError, "invalid format (should have ASCII compatible encoding)");
  return Formatter(cx, self).format(pattern.view(), pattern.encoding());
}

String& http_date(Context& cx, Date& self) {
  Date& universal = self.copy(cx);
  universal.offset = 0;
  return Formatter(cx, universal.set_moment(cx, self.moment())).format("%a, %d %b %Y %T GMT");
}

String& japanese_date(Context& cx, Date& self) {
  const auto* era =
      std::find_if(std::begin(eras), std::end(eras), [&](const Era& each) { return self.day >= each.first_day; });
  if (era == std::end(eras)) return iso_date(cx, self);
  const int64_t year = self.civil().year - era->year_zero;
  return Formatter(cx, self).format(era->letter + std::string(year < 10 ? "0" : "") + std::to_string(year) + ".%m.%d");
}

template <String& (*DatePart)(Context&, Date&)>
String& with_time(Context& cx, Date& self, std::optional<int64_t> digits) {
  const std::string fraction = digits.value_or(0) > 0 ? ".%" + std::to_string(*digits) + "N" : "";
  String& text = DatePart(cx, self);
  text.append(cx, Formatter(cx, self).format("T%H:%M:%S" + fraction + "%:z"));
  return text;
}

constexpr MethodDefinition date_methods[] = {
    method<strftime<iso_date>>("strftime"),
    method<iso_date>("to_s"),
    method<iso_date>("iso8601", "xmlschema"),
    method<formatted<iso_date_time>>("rfc3339"),
    method<formatted<mail_pattern>>("rfc2822", "rfc822"),
    method<formatted<asctime_pattern>>("asctime", "ctime"),
    method<http_date>("httpdate"),
    method<japanese_date>("jisx0301"),
};

constexpr MethodDefinition date_time_methods[] = {
    method<strftime<formatted<iso_date_time>>>("strftime"),
    method<formatted<iso_date_time>>("to_s"),
    method<with_time<iso_date>>("iso8601", "xmlschema", "rfc3339"),
    method<with_time<japanese_date>>("jisx0301"),
};

}  // namespace

String& zone_text(Context& cx, const Date& date) {
  const int minutes = std::abs(date.offset) / 60;
  char text[6];
  char* const hours_end = put_two_digits(text, date.offset < 0 ? '-' : '+', minutes / 60);
  return String::ascii(cx, {text, put_two_digits(hours_end, ':', minutes % 60)});
}

void define_formatting(Context& cx, Module& date, Module& date_time) {
  define_methods(cx, date, date_methods);
  define_methods(cx, date_time, date_time_methods);
}

}  // namespace carmine::date
