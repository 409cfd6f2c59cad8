#pragma once

#include <cstdint>
#include <string_view>

// The proleptic Gregorian calendar, for years far beyond those of <chrono>.
namespace carmine {

using Wide = __int128_t;

inline constexpr int64_t seconds_per_day = 86'400;
// After 400 years the dates and the days of the week repeat.
inline constexpr int64_t seconds_per_era = 146'097 * seconds_per_day;

inline constexpr std::string_view month_names[] = {"January",   "February", "March",    "April",
                                                   "May",       "June",     "July",     "August",
                                                   "September", "October",  "November", "December"};
inline constexpr std::string_view day_names[] = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                                 "Thursday", "Friday", "Saturday"};

// The divisor is positive. Narrow division is several times faster, and nearly always enough.
constexpr Wide floor_divide(Wide dividend, int64_t divisor) {
  const auto narrow = static_cast<int64_t>(dividend);
  if (narrow == dividend) return narrow / divisor - (narrow % divisor < 0 ? 1 : 0);
  return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}

struct CivilTime {
  static CivilTime from_seconds(Wide seconds);
  // Ignores the last two members. The day and those after it may overflow.
  Wide to_seconds() const;

  int64_t year = 1970;
  int month = 1;
  int day = 1;
  int hour = 0;
  int minute = 0;
  int second = 0;
  int day_of_week = 0;
  int day_of_year = 1;
};

}  // namespace carmine
