// From a moment to what a clock shows, and back.
#include "core/time/time.h"
#include "support/ascii.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"

namespace carmine {
namespace {

// The system's rules, like the calendar, repeat with each era once they are far enough from now.
tm local_rules_at(Wide seconds) {
  constexpr Wide far = Wide{seconds_per_era} * 1000;
  if (seconds > far || seconds < -far) seconds = seconds % seconds_per_era + (seconds > 0 ? far : -far);
  const auto moment = static_cast<time_t>(seconds);
  tm rules{};
  localtime_r(&moment, &rules);
  return rules;
}

// A time that comes twice is the later one, unless summer is preferred. One that was skipped is taken by the clock
// before the change.
int64_t local_offset_of_wall_time(Wide wall, bool prefers_summer) {
  const tm before = local_rules_at(wall - seconds_per_day);
  const tm after = local_rules_at(wall + seconds_per_day);
  auto fits = [&](const tm& rules) { return local_rules_at(wall - rules.tm_gmtoff).tm_gmtoff == rules.tm_gmtoff; };
  if (before.tm_gmtoff == after.tm_gmtoff || !fits(after)) return before.tm_gmtoff;
  return prefers_summer && fits(before) ? before.tm_gmtoff : after.tm_gmtoff;
}

// "+HH", "+HHMM", "+HHMMSS", those with colons, or a military zone's letter.
std::optional<int64_t> parse_offset(String& string) {
  std::string_view text = string.view();
  if (!string.is_ascii() || text.empty()) return std::nullopt;
  if (const char letter = text[0]; text.size() == 1 && ascii::is_upper(letter) && letter != 'J')
    return 3600 * (letter < 'J' ? letter - 'A' + 1 : letter <= 'M' ? letter - 'A' : 'M' - letter);
  if (text[0] != '+' && text[0] != '-') return std::nullopt;
  const bool has_colons = text.size() > 3 && text[3] == ':';
  int64_t parts[3] = {};
  for (int64_t& part : parts) {
    if (&part != parts && text.empty()) break;
    if (&part != parts && has_colons && text[0] != ':') return std::nullopt;
    if (&part == parts || has_colons) text.remove_prefix(1);
    if (text.size() < 2 || !ascii::is_digit(text[0]) || !ascii::is_digit(text[1])) return std::nullopt;
    part = (text[0] - '0') * 10 + text[1] - '0';
    text.remove_prefix(2);
  }
  if (!text.empty() || parts[1] > 59 || parts[2] > 59) return std::nullopt;
  return (string.view()[0] == '-' ? -1 : 1) * (parts[0] * 3600 + parts[1] * 60 + parts[2]);
}

Value checked_offset(Context& cx, Value offset) {
  const double seconds = to_double(cx, offset);
  if (seconds <= -seconds_per_day || seconds >= seconds_per_day)
    raise(cx, Builtin::ArgumentError, "utc_offset out of range");
  return offset;
}

// Applies an offset, or else returns the time zone object, which has `conversion`.
Value set_offset_or_find_zone(Context& cx, Time& time, Value zone, Symbol conversion) {
  if (!zone.is_integer() && !zone.is<String>() && responds_to(cx, zone, conversion)) return zone;
  String* name = try_to_str(cx, zone);
  if (name == nullptr) {
    time.set_kind(Time::Kind::Fixed, checked_offset(cx, to_exact_number(cx, zone)));
  } else if (const std::string_view text = name->view();
             ascii::equal_ignoring_case(text, "UTC") || text == "Z" || text == "-00:00" || text == "-0000") {
    time.set_kind(Time::Kind::Utc, Value::fixnum(0));
  } else if (const std::optional<int64_t> offset = parse_offset(*name)) {
    time.set_kind(Time::Kind::Fixed, checked_offset(cx, Value::fixnum(*offset)));
  } else {
    const Value found = try_call(cx, real_class_of(cx, time), "find_timezone"_sym, {*name});
    if (!found.is_undefined() && !found.is_nil()) return found;
    raise(cx, Builtin::ArgumentError, R"("+HH:MM", "-HH:MM", "UTC" or "A".."I","K".."Z" expected for utc_offset: )",
          *name);
  }
  return nil;
}

void ask_zone(Context& cx, Time& time, Value zone, Symbol conversion) {
  const Value protocol = zone_protocol(cx);
  const Value seconds = make_wide_integer(cx, time.moment.seconds());
  time.set_kind(Time::Kind::Fixed, checked_offset(cx, call(cx, protocol, "offset"_sym, {zone, conversion, seconds})));
  time.zone = zone;
  time.is_summer_time = call(cx, protocol, "summer?"_sym, {zone, seconds}).is_truthy();
}

// A program mostly asks one Time for several of its fields.
struct LatestReading {
  std::optional<Wide> seconds;
  CivilTime civil;
};

}  // namespace

Value zone_protocol(Context& cx) { return get_constant(cx, cx.builtin(Builtin::Time), "ZoneProtocol"_sym); }

void Time::set_kind(Kind new_kind, Value new_offset) {
  kind = new_kind;
  offset = new_offset;
  zone = nil;
  is_summer_time = false;
}

Time& Time::initialized(Context& cx) {
  if (kind == Kind::Uninitialized) raise(cx, Builtin::TypeError, "uninitialized ", real_class_of(cx, *this));
  return *this;
}

Time& Time::zoned(Context& cx) {
  if (!initialized(cx).offset.is_nil()) return *this;
  const tm rules = local_rules_at(moment.seconds());
  offset = Value::fixnum(rules.tm_gmtoff);
  zone = String::ascii(cx, rules.tm_zone);
  is_summer_time = rules.tm_isdst > 0;
  return *this;
}

void Time::set_zone(Context& cx, Value zone_or_offset) {
  if (zone_or_offset.is_nil()) return set_kind(Kind::Local);
  const Value found = set_offset_or_find_zone(cx, *this, zone_or_offset, "utc_to_local"_sym);
  if (!found.is_nil()) ask_zone(cx, *this, found, "utc_to_local"_sym);
}

void Time::set_zone_of_wall_time(Context& cx, Value zone_or_offset, bool prefers_summer) {
  if (zone_or_offset.is_nil()) {
    moment = moment.minus(cx, Duration::of_seconds(cx, local_offset_of_wall_time(moment.seconds(), prefers_summer)));
    set_kind(Kind::Local);
    zoned(cx);
    return;
  }
  const Value found = set_offset_or_find_zone(cx, *this, zone_or_offset, "local_to_utc"_sym);
  if (!found.is_nil()) ask_zone(cx, *this, found, "local_to_utc"_sym);
  moment = moment.minus(cx, Duration::of(cx, offset));
}

CivilTime Time::civil(Context& cx) {
  const bool is_whole = zoned(cx).offset.is_fixnum();
  const Wide seconds =
      is_whole ? moment.seconds() + offset.as_fixnum() : moment.plus(cx, Duration::of(cx, offset)).seconds();
  LatestReading& latest = cx.state<LatestReading>();
  if (latest.seconds != seconds) latest = {seconds, CivilTime::from_seconds(seconds)};
  return latest.civil;
}

}  // namespace carmine
