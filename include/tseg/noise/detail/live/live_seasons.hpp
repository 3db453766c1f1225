#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <tseg/core/time.hpp>
#include <tseg/noise/seasons.hpp>

namespace tseg::detail {

/// Takes seasons with stated periods out of one channel of a stream. Their shapes are fitted to the first
/// two of the longest cycles, and then refined by each value.
class LiveSeasons {
 public:
  explicit LiveSeasons(const std::vector<double>& periods)
      : periods_(periods), longest_(std::ranges::max(periods)) {}

  /// The value without its seasons; NaN until they are known.
  double remove(double time, double value) {
    if (std::isnan(value)) return value;
    if (cycles_.empty() && !collect(time, value)) return std::nan("");
    for (const Cycle& cycle : cycles_) value -= cycle.season.at(time);
    refine(time, value);
    return value;
  }

  /// The level has changed, which the shapes must not take up.
  void restart() { level_rows_ = 0; }

 private:
  struct Cycle {
    Season season;
    double rows;  // in one period
  };

  /// Returns whether the shapes are now known, without this value.
  [[gnu::noinline]] bool collect(double time, double value) {
    while (!times_.empty() && times_.back() > time) {  // the clock was set back
      times_.pop_back();
      values_.pop_back();
    }
    if (times_.empty() || times_.back() - times_.front() < 2 * longest_) {
      times_.push_back(time);
      values_.push_back(value);
      return false;
    }
    const std::vector times = std::exchange(times_, {});
    const std::vector values = std::exchange(values_, {});
    const auto series = timed(times, values);
    const double step = median_step(series);
    for (Season& season : find_seasons(series, 0, {.periods = periods_})) {
      const double rows = season.period / step;
      std::vector<double> shape(static_cast<std::size_t>(std::clamp(std::round(rows), 2.0, most_entries)));
      for (std::size_t i = 0; i < shape.size(); ++i)
        shape[i] =
            season.at(time + season.period * static_cast<double>(i) / static_cast<double>(shape.size()));
      season.shape = std::move(shape);
      season.origin = time;
      cycles_.push_back({std::move(season), rows});
    }
    longest_rows_ = longest_ / step;
    rows_ = static_cast<double>(times.size());
    return true;
  }

  /// Moves each shape a little towards the value, and no further for a spike than for three usual distances.
  void refine(double time, double rest) {
    level_rows_ = std::min(level_rows_ + 1, longest_rows_);
    const double distance = level_rows_ > 1 ? rest - level_ : 0;
    const double limit = 3 * usual_distance_;
    const double error = std::clamp(distance, -limit, limit);
    level_ = level_rows_ > 1 ? level_ + (level_rows_ > fewest_rows ? error : distance) / level_rows_ : rest;
    distances_ = std::min(distances_ + 1, longest_rows_);
    const bool is_judged = distances_ > fewest_rows && limit > 0;
    usual_distance_ += (std::abs(is_judged ? error : distance) - usual_distance_) / distances_;
    ++rows_;
    if (level_rows_ < longest_rows_ / 4) return;
    for (auto& [season, rows] : cycles_) {
      const auto entries = static_cast<double>(season.shape.size());
      const double cycles = std::min(rows_ / rows, most_cycles * longest_rows_ / rows);
      const double move = error * std::min(entries / rows, 1.0) / cycles;
      const double position = entries * seasonal::phase_of((time - season.origin) / season.period);
      const auto entry = static_cast<std::size_t>(position);
      const double beyond = position - static_cast<double>(entry);
      season.shape[entry % season.shape.size()] += (1 - beyond) * move;
      season.shape[(entry + 1) % season.shape.size()] += beyond * move;
    }
  }

  static constexpr double most_entries = 2048, most_cycles = 16, fewest_rows = 8;

  std::vector<double> periods_;
  double longest_, longest_rows_ = 0;
  std::vector<double> times_, values_;  // until the shapes are known
  std::vector<Cycle> cycles_;
  double rows_ = 0;
  double level_ = 0, level_rows_ = 0;
  double usual_distance_ = 0, distances_ = 0;
};

}  // namespace tseg::detail
