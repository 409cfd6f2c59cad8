#pragma once

#include <optional>

#include "core/time/calendar.h"

// The Julian calendar up to a reform, and the Gregorian one from then on. Days are counted as Julian day numbers.
namespace carmine::date {

using Day = Wide;

inline constexpr int64_t unix_epoch = 2'440'588;

constexpr int floor_remainder(Wide dividend, int divisor) {
  return static_cast<int>(dividend - floor_divide(dividend, divisor) * divisor);
}
// Sunday is 0.
constexpr int day_of_week(Day day) { return floor_remainder(day + 1, 7); }

constexpr bool is_julian_leap_year(int64_t year) { return year % 4 == 0; }
constexpr bool is_gregorian_leap_year(int64_t year) { return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0); }

struct CivilDate {
  bool operator==(const CivilDate&) const = default;

  int64_t year;
  int month;
  int day;
};

struct WeekDate {
  bool operator==(const WeekDate&) const = default;

  int64_t year;
  int week;
  int day;  // Monday is 1.
};

struct Era {
  char letter;
  int first_day;
  int year_zero;
};

// Japan's, the latest first. Meiji counts only from when the Gregorian calendar was adopted.
inline constexpr Era eras[] = {{'R', 2'458'605, 2018},
                               {'H', 2'447'535, 1988},
                               {'S', 2'424'875, 1925},
                               {'T', 2'419'614, 1911},
                               {'M', 2'405'160, 1867}};

struct Calendar {
  static constexpr int italy = 2'299'161;
  static constexpr int england = 2'361'222;

  bool is_julian(Day day) const;

  CivilDate civil(Day day) const;
  WeekDate week_date(Day day) const;
  int day_of_year(Day day) const;
  // Week 1 starts on the year's first `first_weekday`.
  int week_number(Day day, int first_weekday) const;

  // These give nothing if there is no such day. A negative part counts from the end.
  std::optional<Day> find_civil(int64_t year, int month, int day) const;
  std::optional<Day> find_ordinal(int64_t year, int day) const;
  std::optional<Day> find_week_date(int64_t year, int week, int day) const;
  std::optional<Day> find_in_numbered_week(int64_t year, int week, int day, int first_weekday) const;

  double reform = italy;  // The first Gregorian day. It may be infinite.
};

}  // namespace carmine::date
