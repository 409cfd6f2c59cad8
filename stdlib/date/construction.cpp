#include <algorithm>
#include <cmath>

#include "core/numeric/numeric.h"
#include "stdlib/date/date.h"
#include "stdlib/definitions.h"
#include "vm/calls/call.h"

namespace carmine::date {

Calendar to_calendar(Context& cx, std::optional<Value> reform) {
  if (!reform) return {};
  const double day = to_double(cx, *reform);
  // From 1582 to 1930.
  if (std::isinf(day) || (day >= 2'298'874 && day <= 2'426'355)) return {day};
  warn_if_verbose(cx, "invalid start is ignored");
  return {};
}

int to_offset(Context& cx, Value days_or_zone) {
  const auto* zone = days_or_zone.try_as<String>();
  const Value named = zone != nullptr ? zone_offset(cx, zone->view()) : nil;
  const double seconds = zone == nullptr     ? days_to_duration(cx, days_or_zone).to_double(cx)
                         : named.is_fixnum() ? real_to_double(named)
                                             : NAN;
  if (std::abs(seconds) <= seconds_per_day) return static_cast<int>(std::lround(seconds));
  warn_if_verbose(cx, "invalid offset is ignored");
  return 0;
}

namespace {

// A way to name a day.
struct Notation {
  size_t count;
  std::string_view names[3];
  int64_t first;  // The default of the first part. That of the others is 1.
  std::optional<Day> (*find)(const Calendar& calendar, Wide first, int second, int third);
};

constexpr Notation by_number = {1, {"jd"}, 0, [](const Calendar&, Wide day, int, int) { return std::optional(day); }};
constexpr Notation by_ordinal = {2, {"year", "yday"}, -4712, [](const Calendar& calendar, Wide year, int day, int) {
                                   return calendar.find_ordinal(static_cast<int64_t>(year), day);
                                 }};
constexpr Notation by_month = {
    3, {"year", "month", "day"}, -4712, [](const Calendar& calendar, Wide year, int month, int day) {
      return calendar.find_civil(static_cast<int64_t>(year), month, day);
    }};
constexpr Notation by_week = {
    3, {"year", "cweek", "cwday"}, -4712, [](const Calendar& calendar, Wide year, int week, int day) {
      return calendar.find_week_date(static_cast<int64_t>(year), week, day);
    }};

[[noreturn]] void raise_invalid(Context& cx, std::string_view what = "date") {
  raise(cx, module_at(cx, {"Date"_sym, "Error"_sym}), "invalid ", what);
}

Value checked_part(Context& cx, Value part, std::string_view name) {
  if (!part.is_fixnum() && !is_numeric(cx, part)) raise(cx, Builtin::TypeError, "invalid ", name, " (not numeric)");
  return part;
}

Value floor_of(Context& cx, Value number) {
  return number.is_integer() ? number : to_integer(cx, call(cx, number, "floor"_sym));
}
int to_small_part(Context& cx, Value part) { return to_int32(cx, floor_of(cx, part)); }

std::optional<Day> find_day(Context& cx, const Notation& notation, const Calendar& calendar, Arguments parts) {
  auto small_part = [&](size_t index) {
    return index < parts.size() && index < notation.count ? to_small_part(cx, parts[index]) : 1;
  };
  const Value first = parts.empty() ? Value::fixnum(notation.first) : floor_of(cx, parts[0]);
  if (!first.is_fixnum() && (notation.count > 1 || integer_bit_count(first) > 100))
    raise(cx, Builtin::RangeError, "date out of range");
  return notation.find(calendar, *integer_to_int128(first), small_part(1), small_part(2));
}

std::optional<Value> argument_at(Arguments arguments, size_t index) {
  return index < arguments.size() ? std::optional(arguments[index]) : std::nullopt;
}

// Only the last of the day, hour, minute and second that is given may have one.
Duration fraction_of(Context& cx, Arguments arguments, size_t index, int64_t unit, bool is_finest) {
  if (index >= arguments.size() || arguments[index].is_integer()) return {};
  const Value rest = number_subtract(cx, arguments[index], floor_of(cx, arguments[index]));
  if (is_zero(cx, rest)) return {};
  if (!is_finest && index + 1 < arguments.size()) raise_invalid(cx, "fraction");
  return rest.is_float() ? Duration{std::llround(rest.as_float() * static_cast<double>(unit))}
                         : Duration::of(cx, rest, unit);
}

// Of an hour, a minute and a second. Negative ones count from the end.
Duration time_of_day(Context& cx, Arguments parts) {
  static constexpr struct {
    std::string_view name;
    int limit;
    int64_t seconds;
  } units[] = {{"hour", 24, 3600}, {"minute", 60, 60}, {"second", 60, 1}};
  int64_t seconds = 0;
  Duration fraction;
  for (size_t i = 0; i < std::size(units) && i < parts.size(); ++i) {
    int count = to_small_part(cx, checked_part(cx, parts[i], units[i].name));
    fraction = fraction_of(cx, parts, i, units[i].seconds * nanoseconds_per_second, units[i].seconds == 1);
    if (count < 0) count += units[i].limit;
    seconds += count * units[i].seconds;
    if (count < 0 || (i > 0 && count >= units[i].limit) || seconds > seconds_per_day) raise_invalid(cx);
  }
  return {seconds * nanoseconds_per_second + fraction.nanoseconds, fraction.finer};
}

// The notation's parts; for a DateTime the hour, minute, second and offset; and then the reform.
Date& construct(Context& cx, Date& date, const Notation& notation, bool has_time, Arguments arguments) {
  const size_t reform_index = notation.count + (has_time ? 4 : 0);
  if (arguments.size() > reform_index + 1) raise_arity_error(cx, arguments.size(), 0, reform_index + 1);
  date.calendar = to_calendar(cx, argument_at(arguments, reform_index));
  if (has_time && arguments.size() >= reform_index) date.offset = to_offset(cx, arguments[reform_index - 1]);
  for (size_t i = std::min(notation.count, arguments.size()); i-- > 0;)
    checked_part(cx, arguments[i], notation.names[i]);
  const Duration fraction = fraction_of(cx, arguments, notation.count - 1, nanoseconds_per_day, !has_time);
  const Duration time =
      has_time && arguments.size() > notation.count ? time_of_day(cx, arguments.after(notation.count)) : fraction;
  const std::optional<Day> day = find_day(cx, notation, date.calendar, arguments);
  if (!day) raise_invalid(cx);
  return date.set_local(cx, *day, time);
}

template <const Notation& How, bool HasTime>
Date& create(Context& cx, Module& klass, Arguments arguments) {
  return construct(cx, create_object<Date>(cx, klass), How, HasTime, arguments);
}

void initialize(Context& cx, Date& self, Arguments arguments) {
  check_frozen(cx, self);
  construct(cx, self, by_month, false, arguments).set_local(cx, self.day, {});
}

template <const Notation& How>
bool is_valid(Context& cx, Value /*self*/, Arguments arguments) {
  if (arguments.size() - How.count > 1) raise_arity_error(cx, arguments.size(), How.count, How.count + 1);
  const Calendar calendar = to_calendar(cx, argument_at(arguments, How.count));
  if (!std::all_of(arguments.begin(), arguments.begin() + How.count, [&](Value part) { return is_numeric(cx, part); }))
    return false;
  return How.count == 1 || find_day(cx, How, calendar, arguments).has_value();
}

template <bool (*IsLeap)(int64_t)>
bool is_leap_year(Context& cx, Value /*self*/, Value year) {
  return IsLeap(integer_modulo(cx, floor_of(cx, checked_part(cx, year, "year")), Value::fixnum(400)).as_fixnum());
}

Date& from_time(Context& cx, Module& klass, Time& time, bool keeps_time, Calendar calendar = {}) {
  auto& date = create_object<Date>(cx, klass);
  date.calendar = calendar;
  date.offset = static_cast<int>(std::lround(to_double(cx, time.zoned(cx).offset)));
  date.set_moment(cx, time.moment);
  if (keeps_time) return date;
  date.offset = 0;
  return date.set_local(cx, date.day, {});
}

template <bool KeepsTime>
Date& now(Context& cx, Module& klass, std::optional<Value> reform) {
  timespec moment = {};
  clock_gettime(CLOCK_REALTIME, &moment);
  return from_time(cx, klass, make_time(cx, moment).as<Time>(), KeepsTime, to_calendar(cx, reform));
}

Date& time_to_date(Context& cx, Time& self) { return from_time(cx, module_at(cx, {"Date"_sym}), self, false); }
Date& time_to_date_time(Context& cx, Time& self) { return from_time(cx, module_at(cx, {"DateTime"_sym}), self, true); }
Value itself(Context& /*cx*/, Value self) { return self; }

// The day that a Hash such as `Date._parse` gives names, by the first notation that it has whole and valid.
std::optional<Day> day_of_parts(Context& cx, const Calendar& calendar, Hash& hash) {
  const Keywords parts(&hash);
  auto part = [&](Symbol name) { return parts.get(cx, name, nil); };
  std::optional<Day> day;
  auto attempt = [&](const Notation& notation, std::initializer_list<Value> values) {
    if (!day && std::ranges::none_of(values, &Value::is_nil)) day = find_day(cx, notation, calendar, values);
  };
  const Value year = part("year"_sym);
  attempt(by_number, {part("jd"_sym)});
  attempt(by_ordinal, {year, part("yday"_sym)});
  attempt(by_month, {year, part("mon"_sym), part("mday"_sym)});
  if (day || (part("wday"_sym).is_nil() && part("cwday"_sym).is_nil())) return day;
  const int from_sunday = to_int32(cx, part(part("wday"_sym).is_nil() ? "cwday"_sym : "wday"_sym)) % 7;
  const int from_monday = (from_sunday + 6) % 7;
  attempt(by_week, {part("cwyear"_sym), part("cweek"_sym), parts.get(cx, "cwday"_sym, Value::fixnum(from_monday + 1))});
  for (const int first_weekday : {0, 1}) {
    const Value week = part(first_weekday == 0 ? "wnum0"_sym : "wnum1"_sym);
    if (day || week.is_nil() || !year.is_fixnum()) continue;
    day = calendar.find_in_numbered_week(year.as_fixnum(), to_int32(cx, week),
                                         first_weekday == 0 ? from_sunday : from_monday, first_weekday);
  }
  return day;
}

Date& from_parts(Context& cx, Module& klass, Hash& hash, Value reform, bool has_time) {
  auto& date = create_object<Date>(cx, klass);
  date.calendar = to_calendar(cx, reform);
  const std::optional<Day> day = day_of_parts(cx, date.calendar, hash);
  if (!day) raise_invalid(cx);
  if (!has_time) return date.set_local(cx, *day, {});
  auto part = [&](Symbol name) { return Keywords(&hash).get(cx, name, zero); };
  const Value second = part("sec"_sym) == Value::fixnum(60) ? Value::fixnum(59)
                                                            : part("sec"_sym);  // A leap second is the one before it.
  const Duration time = time_of_day(cx, {part("hour"_sym), part("min"_sym), second});
  const int offset = part("offset"_sym).is_nil() ? 0 : to_int32(cx, part("offset"_sym));
  date.offset = std::abs(offset) <= seconds_per_day ? offset : 0;
  return date.set_local(cx, *day, time.plus(cx, Duration::of(cx, part("sec_fraction"_sym))));
}

constexpr MethodDefinition date_functions[] = {
    method<create<by_number, false>>("jd"),
    method<create<by_ordinal, false>>("ordinal"),
    method<create<by_month, false>>("civil"),
    method<create<by_week, false>>("commercial"),
    method<is_valid<by_number>>("valid_jd?"),
    method<is_valid<by_ordinal>>("valid_ordinal?"),
    method<is_valid<by_month>>("valid_civil?", "valid_date?"),
    method<is_valid<by_week>>("valid_commercial?"),
    method<is_leap_year<is_julian_leap_year>>("julian_leap?"),
    method<is_leap_year<is_gregorian_leap_year>>("gregorian_leap?", "leap?"),
    method<now<false>>("today"),
};

constexpr MethodDefinition date_time_functions[] = {
    method<create<by_number, true>>("jd"),
    method<create<by_ordinal, true>>("ordinal"),
    method<create<by_month, true>>("civil", "new"),
    method<create<by_week, true>>("commercial"),
    method<now<true>>("now"),
};

constexpr MethodDefinition date_methods[] = {private_method<initialize>("initialize")};
constexpr MethodDefinition time_methods[] = {method<time_to_date>("to_date"), method<time_to_date_time>("to_datetime"),
                                             method<itself>("to_time")};
constexpr MethodDefinition primitives[] = {method<from_parts>("date_from_whole_parts")};

}  // namespace

void define_construction(Context& cx, Module& date, Module& date_time) {
  define_methods(cx, date, date_methods);
  define_singleton_methods(cx, date, date_functions);
  define_singleton_methods(cx, date_time, date_time_functions);
  undefine_method(cx, singleton_class_of(cx, date_time), "today"_sym);
  define_methods(cx, Builtin::Time, time_methods);
  define_primitives(cx, primitives);
}

}  // namespace carmine::date
