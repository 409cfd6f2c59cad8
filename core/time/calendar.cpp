#include "core/time/calendar.h"

#include <chrono>

namespace carmine {

namespace chrono = std::chrono;

CivilTime CivilTime::from_seconds(Wide seconds) {
  const Wide era = floor_divide(seconds, seconds_per_era);
  const auto within_era = static_cast<int64_t>(seconds - era * seconds_per_era);
  const chrono::sys_days day(chrono::days(within_era / seconds_per_day));
  const chrono::year_month_day date(day);
  const auto within_day = static_cast<int>(within_era % seconds_per_day);
  return {
      .year = static_cast<int64_t>(era) * 400 + static_cast<int>(date.year()),
      .month = static_cast<int>(static_cast<unsigned>(date.month())),
      .day = static_cast<int>(static_cast<unsigned>(date.day())),
      .hour = within_day / 3600,
      .minute = within_day / 60 % 60,
      .second = within_day % 60,
      .day_of_week = static_cast<int>(chrono::weekday(day).c_encoding()),
      .day_of_year = static_cast<int>((day - chrono::sys_days(date.year() / 1 / 1)).count()) + 1,
  };
}

Wide CivilTime::to_seconds() const {
  const chrono::sys_days first_day(chrono::year(static_cast<int>(year % 400)) / month / 1);
  const int64_t days = first_day.time_since_epoch().count() + day - 1;
  return Wide{year / 400} * seconds_per_era + (((days * 24 + hour) * 60 + minute) * 60 + second);
}

}  // namespace carmine
