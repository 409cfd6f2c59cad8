#include "stdlib/date/calendar.h"

namespace carmine::date {
namespace {

// Julian years are counted from March here, so that a leap day ends its year. This is 1 March of the year 0.
constexpr int64_t julian_origin = 1'721'118;
constexpr int days_in_four_years = 1461;

int days_before(int months_since_march) { return (153 * months_since_march + 2) / 5; }

Day from_julian(CivilDate date) {
  const Wide year = date.year - (date.month < 3 ? 1 : 0);
  return julian_origin + floor_divide(year * days_in_four_years, 4) + days_before((date.month + 9) % 12) + date.day - 1;
}

CivilDate to_julian(Day day) {
  const Wide quarters = 4 * (day - julian_origin) + 3;
  const int within_year = floor_remainder(quarters, days_in_four_years) / 4;
  const int months = (5 * within_year + 2) / 153;
  return {static_cast<int64_t>(floor_divide(quarters, days_in_four_years)) + (months >= 10 ? 1 : 0),
          (months + 2) % 12 + 1, within_year - days_before(months) + 1};
}

// The day may overflow its month.
Day day_number(const Calendar& calendar, CivilDate date) {
  const Day gregorian =
      floor_divide(CivilTime{date.year, date.month, date.day}.to_seconds(), seconds_per_day) + unix_epoch;
  return calendar.is_julian(gregorian) ? from_julian(date) : gregorian;
}

// A reform may have skipped the first or last days of a month.
Day first_day_of(const Calendar& calendar, int64_t year) {
  for (int day = 1;; ++day)
    if (const std::optional<Day> found = calendar.find_civil(year, 1, day)) return *found;
}

Day last_day_of(const Calendar& calendar, int64_t year, int month) {
  for (int day = 31;; --day)
    if (const std::optional<Day> found = calendar.find_civil(year, month, day)) return *found;
}

Day start_of_week(Day day, int first_weekday) { return day - (day_of_week(day) + 7 - first_weekday) % 7; }
Day first_iso_monday(const Calendar& calendar, int64_t year) {
  return start_of_week(first_day_of(calendar, year) + 3, 1);
}

}  // namespace

bool Calendar::is_julian(Day day) const {
  // A finite reform is near our own time, and converting a narrow integer is much faster.
  return static_cast<double>(day > INT32_MAX ? INT32_MAX : day < 0 ? 0 : static_cast<int32_t>(day)) < reform;
}

CivilDate Calendar::civil(Day day) const {
  if (is_julian(day)) return to_julian(day);
  const CivilTime time = CivilTime::from_seconds((day - unix_epoch) * seconds_per_day);
  return {time.year, time.month, time.day};
}

WeekDate Calendar::week_date(Day day) const {
  int64_t year = civil(day - 3).year + 1;
  if (day < first_iso_monday(*this, year)) --year;
  const auto days = static_cast<int>(day - first_iso_monday(*this, year));
  return {year, days / 7 + 1, days % 7 + 1};
}

int Calendar::day_of_year(Day day) const { return static_cast<int>(day - first_day_of(*this, civil(day).year)) + 1; }

int Calendar::week_number(Day day, int first_weekday) const {
  return static_cast<int>(day + 7 - start_of_week(first_day_of(*this, civil(day).year) + 6, first_weekday)) / 7;
}

std::optional<Day> Calendar::find_civil(int64_t year, int month, int day) const {
  if (month < 0) month += 13;
  if (month < 1 || month > 12 || day < -31 || day > 31) return std::nullopt;
  const Day found = day < 0 ? last_day_of(*this, year, month) + day + 1 : day_number(*this, {year, month, day});
  const CivilDate actual = civil(found);
  return actual == CivilDate{year, month, day < 0 ? actual.day : day} ? std::optional(found) : std::nullopt;
}

std::optional<Day> Calendar::find_ordinal(int64_t year, int day) const {
  const Day found = day < 0 ? last_day_of(*this, year, 12) + day + 1 : first_day_of(*this, year) + day - 1;
  return civil(found).year == year ? std::optional(found) : std::nullopt;
}

std::optional<Day> Calendar::find_week_date(int64_t year, int week, int day) const {
  if (day < 0) day += 8;
  const Day monday = week < 0 ? first_iso_monday(*this, year + 1) + Wide{7} * week
                              : first_iso_monday(*this, year) + Wide{7} * (week - 1);
  return day >= 1 && day <= 7 && week_date(monday).year == year ? std::optional(monday + day - 1) : std::nullopt;
}

std::optional<Day> Calendar::find_in_numbered_week(int64_t year, int week, int day, int first_weekday) const {
  const Day found = start_of_week(first_day_of(*this, year) + 6, first_weekday) + Wide{7} * (week - 1) + day;
  return civil(found).year == year ? std::optional(found) : std::nullopt;
}

}  // namespace carmine::date
