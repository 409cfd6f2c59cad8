#include "stdlib/date/date.h"

#include <algorithm>
#include <cmath>

#include "core/numeric/numeric.h"
#include "stdlib/date/extension.h"
#include "stdlib/definitions.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"
#include "vm/objects/fields.h"

namespace carmine::date {

Date& Date::copy(Context& cx) const {
  auto& other = create_object<Date>(cx, klass->real_class());
  other.calendar = calendar;
  other.day = day;
  other.nanosecond = nanosecond;
  other.finer = finer;
  other.offset = offset;
  return other;
}

Date& Date::set_local(Context& cx, Day new_day, Duration time) {
  constexpr Day most_days = Day{9} * 10'000'000'000 * 10'000'000'000;
  const Wide whole_days = floor_divide(time.nanoseconds, nanoseconds_per_day);
  new_day += whole_days;
  if (new_day > most_days || new_day < -most_days) raise(cx, Builtin::RangeError, "date out of range");
  day = new_day;
  nanosecond = static_cast<int64_t>(time.nanoseconds - whole_days * nanoseconds_per_day);
  finer = time.finer;
  return *this;
}

Date& Date::set_moment(Context& cx, Duration moment) {
  return set_local(cx, unix_epoch, {moment.nanoseconds + int64_t{offset} * nanoseconds_per_second, moment.finer});
}

Duration days_to_duration(Context& cx, Value days) {
  if (!days.is_float()) {
    if (!is_numeric(cx, days)) raise(cx, Builtin::TypeError, "expected numeric");
    return Duration::of(cx, days, nanoseconds_per_day);
  }
  double whole_days = 0;
  double seconds = 0;
  const double fraction = std::modf(std::modf(days.as_float(), &whole_days) * seconds_per_day, &seconds);
  const Duration whole = Duration::of(cx, integer_from_double(cx, whole_days), nanoseconds_per_day);
  return {whole.nanoseconds + std::llround(seconds) * nanoseconds_per_second + std::llround(fraction * 1e9)};
}

namespace {

Value make_day(Context& cx, Day day) {
  return day == static_cast<int64_t>(day) ? make_integer(cx, static_cast<int64_t>(day)) : make_wide_integer(cx, day);
}

Value in_days(Context& cx, Duration duration) {
  const Wide days = floor_divide(duration.nanoseconds, nanoseconds_per_day);
  if (duration.is_whole() && days * nanoseconds_per_day == duration.nanoseconds)
    return Rational::of_lowest_terms(cx, make_day(cx, days));
  return rational_divide(cx, duration.to_rational(cx), Value::fixnum(seconds_per_day));
}

// Since the UTC midnight of `day`, and then so many nanoseconds.
Duration time_since(const Date& date, Day day, int64_t nanoseconds = 0) {
  return {date.moment().nanoseconds - (day - unix_epoch) * nanoseconds_per_day - nanoseconds, date.finer};
}

constexpr int64_t modified_origin = 2'400'001;
constexpr int64_t lilian_origin = 2'299'160;

Module& date_class(Context& cx) { return module_at(cx, {"Date"_sym}); }
Module& date_time_class(Context& cx) { return module_at(cx, {"DateTime"_sym}); }

Value astronomical_day(Context& cx, Date& self) { return in_days(cx, time_since(self, 0, nanoseconds_per_day / 2)); }
Value astronomical_modified_day(Context& cx, Date& self) { return in_days(cx, time_since(self, modified_origin)); }

template <int64_t Origin>
Value days_since(Context& cx, Date& self) {
  return make_day(cx, self.day - Origin);
}

template <auto Part>
int64_t civil_part(Context& /*cx*/, Date& self) {
  return self.civil().*Part;
}

template <auto Part>
int64_t week_date_part(Context& /*cx*/, Date& self) {
  return self.calendar.week_date(self.day).*Part;
}

template <int Weekday>
bool falls_on(Context& /*cx*/, Date& self) {
  return day_of_week(self.day) == Weekday;
}

int weekday(Context& /*cx*/, Date& self) { return day_of_week(self.day); }
int day_of_year(Context& /*cx*/, Date& self) { return self.calendar.day_of_year(self.day); }
int hour(Context& /*cx*/, Date& self) { return self.second_of_day() / 3600; }
int minute(Context& /*cx*/, Date& self) { return self.second_of_day() / 60 % 60; }
int second(Context& /*cx*/, Date& self) { return self.second_of_day() % 60; }
Value second_fraction(Context& cx, Date& self) { return self.time_of_day().fraction().to_rational(cx); }
Value offset(Context& cx, Date& self) { return in_days(cx, {int64_t{self.offset} * nanoseconds_per_second}); }
String& zone(Context& cx, Date& self) { return zone_text(cx, self); }
double reform(Context& /*cx*/, Date& self) { return self.calendar.reform; }
bool is_julian(Context& /*cx*/, Date& self) { return self.calendar.is_julian(self.day); }
bool is_gregorian(Context& cx, Date& self) { return !is_julian(cx, self); }

Value day_fraction(Context& cx, Date& self) {
  const bool is_plain = self.nanosecond == 0 && self.finer == zero && !is_kind_of(cx, self, date_time_class(cx));
  return is_plain ? zero : in_days(cx, self.time_of_day());
}

bool is_in_leap_year(Context& cx, Date& self) {
  const int64_t year = self.civil().year;
  return is_julian(cx, self) ? self.calendar.find_civil(year, 2, 29).has_value() : is_gregorian_leap_year(year);
}

Date& in_calendar(Context& cx, const Date& date, Calendar calendar) {
  Date& result = date.copy(cx);
  result.calendar = calendar;
  return result;
}

Date& with_reform(Context& cx, Date& self, std::optional<Value> day) {
  return in_calendar(cx, self, to_calendar(cx, day));
}
Date& in_italy(Context& cx, Date& self) { return in_calendar(cx, self, {Calendar::italy}); }
Date& in_england(Context& cx, Date& self) { return in_calendar(cx, self, {Calendar::england}); }
Date& as_julian(Context& cx, Date& self) { return in_calendar(cx, self, {INFINITY}); }
Date& as_gregorian(Context& cx, Date& self) { return in_calendar(cx, self, {-INFINITY}); }

Date& with_offset(Context& cx, Date& self, std::optional<Value> wanted) {
  Date& result = self.copy(cx);
  result.offset = to_offset(cx, wanted.value_or(zero));
  return result.set_moment(cx, self.moment());
}

Date& add(Context& cx, Date& self, Value days) {
  if (days.is_fixnum()) return self.copy(cx).set_local(cx, self.day + days.as_fixnum(), self.time_of_day());
  return self.copy(cx).set_local(cx, self.day, self.time_of_day().plus(cx, days_to_duration(cx, days)));
}

Value negated(Context& cx, Value number) {
  if (!is_numeric(cx, number)) raise(cx, Builtin::TypeError, "expected numeric");
  return number_negate(cx, number);
}

Value subtract(Context& cx, Date& self, Value other) {
  if (auto* earlier = other.try_as<Date>()) return in_days(cx, self.moment().minus(cx, earlier->moment()));
  return add(cx, self, negated(cx, other));
}

// A day that the new month lacks becomes the last one before it.
Date& add_months(Context& cx, Date& self, Value count) {
  const CivilDate civil = self.civil();
  const Value sum = number_add(cx, make_day(cx, Wide{civil.year} * 12 + civil.month - 1), count);
  const Value whole = sum.is_integer() ? sum : to_integer(cx, call(cx, sum, "floor"_sym));
  if (integer_bit_count(whole) > 65) raise(cx, Builtin::RangeError, "date out of range");
  const Wide months = *integer_to_int128(whole);
  std::optional<Day> found;
  for (int day = civil.day; !found && day > 0; --day)
    found =
        self.calendar.find_civil(static_cast<int64_t>(floor_divide(months, 12)), floor_remainder(months, 12) + 1, day);
  if (!found) raise(cx, module_at(cx, {"Date"_sym, "Error"_sym}), "invalid date");
  return self.copy(cx).set_local(cx, *found, self.time_of_day());
}

Date& subtract_months(Context& cx, Date& self, Value count) { return add_months(cx, self, negated(cx, count)); }
Date& successor(Context& cx, Date& self) { return add(cx, self, one); }

template <auto Move, int Factor = 1>
Value move_by(Context& cx, Date& self, std::optional<Value> count) {
  return Move(cx, self,
              Factor == 1 ? count.value_or(one) : number_multiply(cx, count.value_or(one), Value::fixnum(Factor)));
}

int order_of(const Date& left, const Date& right) {
  const Wide difference = left.moment().nanoseconds - right.moment().nanoseconds;
  if (difference != 0) return difference < 0 ? -1 : 1;
  return left.finer == right.finer ? 0 : rational_compare(left.finer, right.finer);
}

Value compare_with(Context& cx, Date& self, Value other) {
  if (other.is<Date>()) return Value::fixnum(order_of(self, other.as<Date>()));
  if (is_numeric(cx, other)) return call(cx, astronomical_day(cx, self), "<=>"_sym, {other});
  return try_coerce_and_call(cx, self, "<=>"_sym, other);
}

Value is_same_day(Context& cx, Date& self, Value other) {
  if (other.is<Date>()) return Value::boolean(self.day == other.as<Date>().day);
  if (is_numeric(cx, other)) return Value::boolean(equal(cx, make_day(cx, self.day), other));
  return try_coerce_and_call(cx, self, "=="_sym, other);
}

bool is_identical(Context& /*cx*/, Date& self, Value other) {
  return other.is<Date>() && order_of(self, other.as<Date>()) == 0;
}
uint64_t hash(Context& cx, Date& self) {
  return to_hash_code(mix(static_cast<uint64_t>(self.moment().seconds()) ^ cx.hash_seed));
}

Date& initialize_copy(Context& cx, Date& self, Date& other) {
  check_frozen(cx, self);
  self.calendar = other.calendar;
  self.offset = other.offset;
  return self.set_local(cx, other.day, other.time_of_day());
}

Value itself(Context& /*cx*/, Value self) { return self; }

template <Module& (*Class)(Context&)>
Date& start_of_day(Context& cx, Date& self) {
  auto& result = create_object<Date>(cx, Class(cx));
  result.calendar = self.calendar;
  result.day = self.day;
  return result;
}

Value to_local_time(Context& cx, Date& self) {
  const CivilDate civil = Calendar{-INFINITY}.civil(self.day);
  return call(cx, cx.builtin(Builtin::Time), "local"_sym,
              {make_integer(cx, civil.year), Value::fixnum(civil.month), Value::fixnum(civil.day)});
}

Value to_time(Context& cx, Date& self) { return self.to_time(cx); }

// The day, second and nanosecond in UTC, with the day split in two as CRuby dumps it.
constexpr int64_t dumped_period = 213'447'717;

struct UniversalParts {
  Day day;
  int second;
  Value nanosecond;
};

UniversalParts universal_parts(Context& cx, const Date& date) {
  const Duration moment = date.moment();
  return {floor_divide(moment.seconds(), seconds_per_day) + unix_epoch,
          floor_remainder(moment.seconds(), seconds_per_day),
          number_add(cx, Value::fixnum(moment.nanosecond()), date.finer)};
}

String& describe(Context& cx, Date& self) {
  const auto [day, second, nanosecond] = universal_parts(cx, self);
  const double reform = self.calendar.reform;
  String& reform_text =
      std::isinf(reform) ? join_text(cx, reform < 0 ? "-Inf" : "Inf") : join_text(cx, std::llrint(reform));
  String& text = join_text(cx, "#<", real_class_of(cx, self), ": ", stringify(cx, self), " ((",
                           integer_to_string(cx, make_day(cx, day)), "j,", second, "s,", inspect(cx, nanosecond), "n),",
                           self.offset < 0 ? "" : "+", self.offset, "s,", reform_text, "j)>");
  if (text.is_ascii()) text.set_encoding(cx, Encoding::UsAscii);
  return text;
}

Array& dump(Context& cx, Date& self) {
  const auto [day, second, nanosecond] = universal_parts(cx, self);
  Array& parts = Array::of(
      cx, {make_day(cx, floor_divide(day, dumped_period)), Value::fixnum(floor_remainder(day, dumped_period)),
           Value::fixnum(second), nanosecond, Value::fixnum(self.offset), make_float(cx, self.calendar.reform)});
  for (const Symbol name : field_names(cx, self)) set_field(cx, parts, name, get_field(cx, self, name));
  return parts;
}

Date& load(Context& cx, Date& self, Value dumped) {
  check_frozen(cx, self);
  if (!dumped.is<Array>()) raise(cx, Builtin::TypeError, "expected an array");
  const Array& parts = dumped.as<Array>().duplicate(cx);
  if (parts.size() != 3 && parts.size() != 6) raise(cx, Builtin::TypeError, "invalid size");
  self.calendar = to_calendar(cx, parts.at(-1));
  for (const Symbol name : field_names(cx, dumped)) set_field(cx, self, name, get_field(cx, dumped, name));
  const Duration origin = {-Wide{unix_epoch} * nanoseconds_per_day};
  if (parts.size() == 3) {  // The astronomical day, and the offset in days.
    self.offset = to_offset(cx, parts[1]);
    return self.set_moment(cx, origin.plus(cx, days_to_duration(cx, parts[0])).plus(cx, {nanoseconds_per_day / 2}));
  }
  self.offset = std::clamp<int64_t>(to_int64(cx, parts[4]), -seconds_per_day, seconds_per_day);
  const Value day = make_day(cx, Wide{to_int64(cx, parts[0])} * dumped_period + to_int64(cx, parts[1]));
  const Duration time = Duration::of(cx, parts[2]).plus(cx, Duration::of(cx, parts[3], 1));
  return self.set_moment(cx, origin.plus(cx, days_to_duration(cx, day)).plus(cx, time));
}

constexpr MethodDefinition date_methods[] = {
    private_method<initialize_copy>("initialize_copy"),
    method<days_since<0>>("jd"),
    method<days_since<modified_origin>>("mjd"),
    method<days_since<lilian_origin>>("ld"),
    method<astronomical_day>("ajd"),
    method<astronomical_modified_day>("amjd"),
    method<civil_part<&CivilDate::year>>("year"),
    method<civil_part<&CivilDate::month>>("mon", "month"),
    method<civil_part<&CivilDate::day>>("mday", "day"),
    method<week_date_part<&WeekDate::year>>("cwyear"),
    method<week_date_part<&WeekDate::week>>("cweek"),
    method<week_date_part<&WeekDate::day>>("cwday"),
    method<day_of_year>("yday"),
    method<weekday>("wday"),
    method<falls_on<0>>("sunday?"),
    method<falls_on<1>>("monday?"),
    method<falls_on<2>>("tuesday?"),
    method<falls_on<3>>("wednesday?"),
    method<falls_on<4>>("thursday?"),
    method<falls_on<5>>("friday?"),
    method<falls_on<6>>("saturday?"),
    method<day_fraction>("day_fraction"),
    private_method<hour>("hour"),
    private_method<minute>("min", "minute"),
    private_method<second>("sec", "second"),
    method<is_julian>("julian?"),
    method<is_gregorian>("gregorian?"),
    method<is_in_leap_year>("leap?"),
    method<reform>("start"),
    method<with_reform>("new_start"),
    method<in_italy>("italy"),
    method<in_england>("england"),
    method<as_julian>("julian"),
    method<as_gregorian>("gregorian"),
    method<add>("+"),
    method<subtract>("-"),
    method<add_months>(">>"),
    method<subtract_months>("<<"),
    method<successor>("next", "succ"),
    method<move_by<add>>("next_day"),
    method<move_by<subtract>>("prev_day"),
    method<move_by<add_months>>("next_month"),
    method<move_by<subtract_months>>("prev_month"),
    method<move_by<add_months, 12>>("next_year"),
    method<move_by<subtract_months, 12>>("prev_year"),
    method<compare_with>("<=>"),
    method<is_same_day>("==="),
    method<is_identical>("eql?"),
    method<hash>("hash"),
    method<describe>("inspect"),
    method<dump>("marshal_dump"),
    method<load>("marshal_load"),
    method<itself>("to_date"),
    method<start_of_day<date_time_class>>("to_datetime"),
    method<to_local_time>("to_time"),
};

constexpr MethodDefinition date_time_methods[] = {
    method<hour>("hour"),
    method<minute>("min", "minute"),
    method<second>("sec", "second"),
    method<second_fraction>("sec_fraction", "second_fraction"),
    method<offset>("offset"),
    method<zone>("zone"),
    method<with_offset>("new_offset"),
    method<start_of_day<date_class>>("to_date"),
    method<itself>("to_datetime"),
    method<to_time>("to_time"),
};

void define_names(Context& cx, Module& owner, Symbol name, std::span<const std::string_view> names, size_t length) {
  Array& list = Array::create(cx);
  if (names.data() == month_names) list.push(cx, nil);
  for (const std::string_view each : names) list.push(cx, String::ascii(cx, each.substr(0, length)).frozen_copy(cx));
  list.freeze();
  set_constant(cx, owner, name, list);
}

}  // namespace

Time& Date::to_time(Context& cx) const {
  auto& time = make_time(cx, {}).as<Time>();
  time.moment = moment();
  time.set_kind(Time::Kind::Fixed, Value::fixnum(offset));
  return time;
}

}  // namespace carmine::date

void carmine::define_date(Context& cx) {
  using namespace date;
  Module& object = cx.builtin(Builtin::Object);
  Module& klass = define_class(cx, object, "Date"_sym, object);
  klass.allocator = allocate<Date>;
  include_module(cx, klass, cx.builtin(Builtin::Comparable));
  define_class(cx, klass, "Error"_sym, cx.builtin(Builtin::ArgumentError));
  define_names(cx, klass, "MONTHNAMES"_sym, month_names, SIZE_MAX);
  define_names(cx, klass, "ABBR_MONTHNAMES"_sym, month_names, 3);
  define_names(cx, klass, "DAYNAMES"_sym, day_names, SIZE_MAX);
  define_names(cx, klass, "ABBR_DAYNAMES"_sym, day_names, 3);
  set_constant(cx, klass, "ITALY"_sym, Value::fixnum(Calendar::italy));
  set_constant(cx, klass, "ENGLAND"_sym, Value::fixnum(Calendar::england));
  set_constant(cx, klass, "JULIAN"_sym, make_float(cx, INFINITY));
  set_constant(cx, klass, "GREGORIAN"_sym, make_float(cx, -INFINITY));
  Module& date_time = define_class(cx, object, "DateTime"_sym, klass);
  define_methods(cx, klass, date_methods);
  define_methods(cx, date_time, date_time_methods);
  define_construction(cx, klass, date_time);
  date::define_formatting(cx, klass, date_time);
  define_scanning(cx);
}
