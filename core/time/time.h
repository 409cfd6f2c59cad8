#pragma once

#include <ctime>

#include "core/time/calendar.h"
#include "vm/binding.h"

namespace carmine {

inline constexpr int64_t nanoseconds_per_second = 1'000'000'000;

// An exact length of time, or a moment as the time since 1970.
struct Duration {
  // Of any exact number, in units of so many nanoseconds.
  static Duration of(Context& cx, Value number, int64_t unit = nanoseconds_per_second);
  static Duration of(timespec time) { return {Wide{time.tv_sec} * nanoseconds_per_second + time.tv_nsec}; }
  static Duration of_seconds(Context& cx, Wide seconds);

  Wide seconds() const { return floor_divide(nanoseconds, nanoseconds_per_second); }
  int64_t nanosecond() const { return static_cast<int64_t>(nanoseconds - seconds() * nanoseconds_per_second); }
  bool is_whole() const { return finer == Value::fixnum(0); }
  Duration fraction() const { return {nanosecond(), finer}; }
  Duration plus(Context& cx, Duration other) const;
  Duration minus(Context& cx, Duration other) const;
  Value to_rational(Context& cx) const;
  double to_double(Context& cx) const;

  Wide nanoseconds = 0;
  Value finer = Value::fixnum(0);  // A Rational part of one more nanosecond.
};

struct Time : NativeObject<Time> {
  static constexpr std::string_view type_name = "time";
  enum class Kind : uint8_t { Uninitialized, Local, Utc, Fixed };

  Time& initialized(Context& cx);
  // Looks up the system's zone, if it is local and that has not been done.
  Time& zoned(Context& cx);
  // As `in:` takes it: an offset, or a time zone object or its name.
  void set_zone(Context& cx, Value zone_or_offset);
  // The same, while `moment` still holds what a clock in that zone shows.
  void set_zone_of_wall_time(Context& cx, Value zone_or_offset, bool prefers_summer);
  void set_kind(Kind new_kind, Value new_offset = nil);
  CivilTime civil(Context& cx);

  Duration moment;
  Value offset;  // In seconds east of UTC, or nil until `zoned`.
  Value zone;    // An abbreviation, a time zone object, or nil.
  Kind kind = Kind::Uninitialized;
  bool is_summer_time = false;
};

// A local Time.
Value make_time(Context& cx, timespec moment);
// Of a Time, or of a number of seconds.
timespec to_timespec(Context& cx, Value time);
// An Integer or a Rational.
Value to_exact_number(Context& cx, Value number);
// As `strftime`.
String& format_time(Context& cx, Time& time, std::string_view format, Encoding encoding = Encoding::UsAscii);

// The module in the prelude that talks to time zone objects.
Value zone_protocol(Context& cx);

void define_time_construction(Context& cx);

}  // namespace carmine
