#pragma once

#include "core/time/time.h"
#include "stdlib/date/calendar.h"

namespace carmine::date {

inline constexpr int64_t nanoseconds_per_day = seconds_per_day * nanoseconds_per_second;

// A Date or a DateTime.
struct Date : NativeObject<Date> {
  static constexpr std::string_view type_name = "Date";

  // Of the same class, calendar and offset.
  Date& copy(Context& cx) const;
  // `time` may be more than a day, or negative. Raises RangeError beyond the range of Time.
  Date& set_local(Context& cx, Day new_day, Duration time);
  Date& set_moment(Context& cx, Duration moment);

  Duration moment() const {
    return {(day - unix_epoch) * nanoseconds_per_day + nanosecond - int64_t{offset} * nanoseconds_per_second, finer};
  }
  Duration time_of_day() const { return {nanosecond, finer}; }
  int second_of_day() const { return static_cast<int>(nanosecond / nanoseconds_per_second); }
  CivilDate civil() const { return calendar.civil(day); }
  Time& to_time(Context& cx) const;

  Calendar calendar;
  Day day = 0;  // This and the time are local.
  int64_t nanosecond = 0;
  Value finer = Value::fixnum(0);  // A Rational part of one more nanosecond.
  int offset = 0;                  // In seconds east of UTC.
};

// Of a number of days. A Float is rounded to nanoseconds.
Duration days_to_duration(Context& cx, Value days);
// What is no calendar reform, or no offset, counts as the usual one.
Calendar to_calendar(Context& cx, std::optional<Value> reform);
int to_offset(Context& cx, Value days_or_zone);

// In seconds, which may be a Rational. Nil if it is no zone that `Date.parse` knows.
Value zone_offset(Context& cx, std::string_view zone);
// "+09:00"
String& zone_text(Context& cx, const Date& date);

void define_construction(Context& cx, Module& date, Module& date_time);
void define_formatting(Context& cx, Module& date, Module& date_time);
void define_scanning(Context& cx);

}  // namespace carmine::date
