#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <optional>

#include <tseg/io/detail/table/stamp.hpp>

namespace tseg::io::detail {

/// A Sunday on which clocks are moved by an hour somewhere.
struct ClockChange {
  unsigned month, first_day;  ///< The Sunday is the first from this day on.
  int first_hour, last_hour;  ///< The hour that is skipped or repeated begins at one of these, by zone.
  int direction;              ///< 1 for forward, -1 for back.
  int last_year = 9999;
};

inline constexpr std::array<ClockChange, 12> clock_changes{{
    {3, 25, 1, 3, 1},           // Europe
    {10, 25, 1, 3, -1},         // Europe, Israel, and North America until 2006
    {9, 24, 1, 3, -1, 1995},    // Europe
    {3, 8, 2, 2, 1},            // North America
    {11, 1, 1, 1, -1},          // North America
    {4, 1, 2, 2, 1, 2022},      // North America until 2006, then Mexico
    {10, 1, 2, 2, 1},           // Australia
    {9, 24, 2, 2, 1},           // New Zealand
    {4, 1, 2, 2, -1},           // Australia, New Zealand
    {9, 2, 0, 0, 1},            // Chile
    {4, 2, -1, -1, -1},         // Chile
    {2, 15, -1, -1, -1, 2019},  // Brazil
}};

/// Turns the stamps of a wall clock, oldest first, into time that runs evenly: on past midnight if they have
/// no date, and through the changes to and from summer time.
class LocalClock {
 public:
  enum class Face { steady, time_of_day, date_and_time };

  LocalClock() = default;

  /// Stamps are seconds after `origin`, which counts from 1970.
  LocalClock(Face face, double origin) : face_(face), origin_(origin) {}

  Face face() const { return face_; }

  double next(double stamp) {
    if (face_ == Face::steady) return stamp;
    if (last_) {
      double gap = stamp - *last_;
      if (gap < 0 || std::abs(gap - step_) > hour / 2) [[unlikely]] {
        const double jump = jump_before(stamp);
        shift_ -= jump;
        gap -= jump;
      }
      is_even_ = steps_++ == 0 || std::abs(gap - step_) < jitter;
      step_ = gap;
    }
    last_ = stamp;
    return stamp + shift_;
  }

  Index midnights() const { return midnights_; }
  Index changes() const { return changes_; }

 private:
  static constexpr double hour = 3600, day = seconds_per_day, jitter = hour / 4;

  /// How far the clock's reading jumped since the last stamp, beyond the time that passed.
  double jump_before(double stamp) {
    const double gap = stamp - *last_;
    if (face_ == Face::time_of_day && *last_ <= day && gap < -day / 2) {
      ++midnights_;
      return -day;
    }
    const int direction = gap > step_ ? 1 : -1;
    const bool stays_even = is_even_ && std::abs(gap - direction * hour - step_) < jitter;
    const bool falls_back = gap < 0 && gap >= -hour && gap - step_ < -hour / 2;
    const bool just_changed = changes_ > 0 && std::abs(stamp + shift_ - changed_at_) < day;
    if (!(stays_even || falls_back) || just_changed) return 0;
    // With no date to check, only an even fall in the small hours is proof enough.
    const bool possible = face_ == Face::date_and_time
                              ? is_changing(*last_, stamp, direction)
                              : stays_even && falls_back && stamp >= hour && stamp < 4 * hour;
    if (!possible) return 0;
    ++changes_;
    changed_at_ = stamp + shift_;
    return direction * hour;
  }

  /// Whether clocks were moved in that direction between two of their readings.
  bool is_changing(double before, double after, int direction) const {
    const date::sys_days today{date::days(static_cast<int>(std::floor((origin_ + after) / day)))};
    const date::year year = date::year_month_day(today).year();
    return std::ranges::any_of(clock_changes, [&](const ClockChange& change) {
      const date::sys_days earliest = year / date::month(change.month) / date::day(change.first_day);
      const date::sys_days sunday = earliest + (date::Sunday - date::weekday(earliest));
      const double midnight = day * sunday.time_since_epoch().count() - origin_;
      // Going forward, the clock shows the hour's end in place of its start; going back, the reverse.
      const double latest_before = midnight + hour * (change.last_hour + (direction < 0 ? 1 : 0));
      const double earliest_after = midnight + hour * (change.first_hour + (direction > 0 ? 1 : 0));
      return change.direction == direction && static_cast<int>(year) <= change.last_year &&
             before <= latest_before && after >= earliest_after;
    });
  }

  Face face_ = Face::steady;
  double origin_ = 0;
  std::optional<double> last_;
  double step_ = 0, shift_ = 0, changed_at_ = 0;
  bool is_even_ = true;  // the last two steps were alike
  Index steps_ = 0, midnights_ = 0, changes_ = 0;
};

}  // namespace tseg::io::detail
