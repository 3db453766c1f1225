#pragma once

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <string>
#include <vector>

#include <tseg/core/index.hpp>
#include <tseg/io/axis.hpp>
#include <tseg/io/detail/table/units.hpp>

namespace tseg::io::detail {

struct Tick {
  double at;
  std::string label;
};

inline constexpr double seconds_per_month = 2'629'746;
/// The least of 1, 2 or 5 times a power of ten that reaches `step`.
inline double round_step(double step) {
  const double power = std::pow(10.0, std::floor(std::log10(step)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= step) return factor * power;
  }
  return 10 * power;
}

/// The multiples of `step` from `low` to `high`.
inline std::vector<double> multiples(double step, double low, double high) {
  std::vector<double> result;
  const double first = std::ceil(low / step - 1e-9);
  for (int i = 0; i < 200 && first + i <= high / step + 1e-9; ++i) result.push_back((first + i) * step);
  return result;
}

inline std::vector<Tick> number_ticks(double low, double high, double step) {
  const double largest = std::max(std::abs(low), std::abs(high));
  const auto exponent = [](double value) { return static_cast<int>(std::floor(std::log10(value) + 1e-9)); };
  const bool plain = largest >= 1e-4 && (largest < 1e7 || (step < largest / 1e4 && largest < 1e20));
  const int decimals = std::clamp((plain ? 0 : exponent(largest)) - exponent(step), 0, 17);
  const auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
  std::vector<Tick> ticks;
  for (const double at : multiples(step, low, high)) {
    char digits[48];
    char* end = std::to_chars(digits, digits + sizeof digits, at, format, decimals).ptr;
    ticks.push_back({at, at == 0 ? "0" : std::string(digits, end)});
  }
  return ticks;
}

inline std::chrono::year_month_day day_at(double seconds) {
  return std::chrono::sys_days(std::chrono::days(static_cast<int>(std::floor(seconds / seconds_per_day))));
}

/// The date, such as 2024-01-31, without its last `omitted` characters.
inline std::string date_label(std::chrono::year_month_day day, std::size_t omitted = 0) {
  char text[32];
  const int size = std::snprintf(text, sizeof text, "%d-%02u-%02u", static_cast<int>(day.year()),
                                 static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day()));
  return {text, static_cast<std::size_t>(size) - omitted};
}

inline std::vector<Tick> month_ticks(double low, double high, double least_months) {
  using namespace std::chrono;
  const double step = least_months <= 6 ? (least_months <= 1 ? 1 : 3 * std::ceil(least_months / 3))
                                        : 12 * round_step(std::max(1.0, least_months / 12));
  const auto month_number = [](year_month_day day) {
    return static_cast<int>(day.year()) * 12.0 + static_cast<unsigned>(day.month()) - 1;
  };
  std::vector<Tick> ticks;
  for (const double number : multiples(step, month_number(day_at(low)), month_number(day_at(high)))) {
    const year_month_day day = (year(0) / January + months(static_cast<int>(number))) / 1;
    const double at = static_cast<double>(sys_days(day).time_since_epoch().count()) * seconds_per_day;
    if (at >= low) ticks.push_back({at, date_label(day, step < 12 ? 3 : 6)});
  }
  return ticks;
}

/// Ticks under a day apart show the time of day, and the date wherever it is new.
inline std::vector<Tick> date_ticks(double low, double high, double least_step) {
  if (least_step > 14 * seconds_per_day) return month_ticks(low, high, least_step / seconds_per_month);
  double step = round_step(std::max(least_step, 1e-6));
  for (const double whole :
       {1'209'600, 604'800, 172'800, 86'400, 43'200, 21'600, 10'800, 3600, 1800, 900, 300, 120, 60, 30, 15}) {
    if (whole >= least_step && least_step > 10) step = whole;
  }
  const int decimals = step < 1 ? static_cast<int>(std::ceil(-std::log10(step) - 1e-9)) : 0;
  std::vector<Tick> ticks;
  std::string last_date;
  for (const double at : multiples(step, low, high)) {
    const std::string date = date_label(day_at(at));
    const double clock = at - std::floor(at / seconds_per_day) * seconds_per_day;
    const int minutes = static_cast<int>(clock / 60);
    char text[48];
    std::snprintf(text, sizeof text, "%02d:%02d:%0*.*f", minutes / 60, minutes % 60,
                  decimals > 0 ? decimals + 3 : 2, decimals, clock - 60 * minutes);
    const std::string time = step < 60 ? std::string(text) : std::string(text, 5);
    ticks.push_back({at, step >= seconds_per_day ? date : date == last_date ? time : date + ' ' + time});
    last_date = date;
  }
  return ticks;
}

/// At most about `count` ticks at round values from `low` to `high`, which must be above `low`.
inline std::vector<Tick> ticks_of(const Axis& axis, double low, double high, double count) {
  std::vector<Tick> ticks;
  if (!axis.ticks || !std::isfinite(low + high + axis.origin)) return ticks;
  if (!axis.categories.empty()) {
    const auto stride = static_cast<Index>(std::ceil(static_cast<double>(axis.categories.size()) / count));
    for (Index i = 0; i < std::ssize(axis.categories); i += stride) {
      ticks.push_back({static_cast<double>(i), axis.categories[static_cast<std::size_t>(i)]});
    }
    return ticks;
  }
  const double step = std::max(high / count - low / count, axis.integers ? 1 : 1e-300);
  low += axis.origin;
  high += axis.origin;
  const bool in_calendar = axis.dates && std::max(-low, high) < 5e11;
  ticks = in_calendar ? date_ticks(low, high, step) : number_ticks(low, high, round_step(step));
  for (Tick& tick : ticks) tick.at -= axis.origin;
  return ticks;
}

}  // namespace tseg::io::detail
