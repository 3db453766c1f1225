#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include <tseg/core/time.hpp>
#include <tseg/noise/seasons.hpp>
#include <tseg/numeric/detail/quantile.hpp>

namespace tseg::detail {

/// Takes seasons with stated periods out of one channel of a stream. Their shapes are fitted to the first
/// two of the longest cycles, and then refined by each value. A value that is far off moves nothing unless
/// the last cycle had its like, so a change or an outage stays out of the shapes and a nightly job gets in.
class LiveSeasons {
 public:
  explicit LiveSeasons(std::vector<double> periods) : periods_(std::move(periods)) {
    std::ranges::sort(periods_);
  }

  /// The value without its seasons; NaN until they are known.
  double remove(double time, double value) {
    if (std::isnan(value)) return value;
    if (cycles_.empty() && !collect(time, value)) return std::nan("");
    return take(time, value);
  }

 private:
  struct Cycle {
    Season season;
    double rows;  // in one period

    double position(double time) const {
      return static_cast<double>(season.shape.size()) *
             seasonal::phase_of((time - season.origin) / season.period);
    }

    /// Moves the two entries around the time, each by its share.
    void move(double time, double distance) {
      const double place = position(time);
      const auto entry = static_cast<std::size_t>(place);
      const double beyond = place - static_cast<double>(entry);
      season.shape[entry % season.shape.size()] += (1 - beyond) * distance;
      season.shape[(entry + 1) % season.shape.size()] += beyond * distance;
    }
  };

  /// The last value at one entry of the longest season.
  struct Visit {
    double time = -infinity;
    double rest = 0;   // without the seasons
    double error = 0;  // that less the level
    double earlier_error = 0;
  };

  /// Returns whether the shapes are now known, without this value.
  [[gnu::noinline]] bool collect(double time, double value) {
    while (!times_.empty() && times_.back() > time) {  // the clock was set back
      times_.pop_back();
      values_.pop_back();
    }
    if (times_.empty() || times_.back() - times_.front() < 2 * periods_.back()) {
      times_.push_back(time);
      values_.push_back(value);
      return false;
    }
    fit(std::exchange(times_, {}), std::exchange(values_, {}));
    return true;
  }

  void fit(const std::vector<double>& times, const std::vector<double>& values) {
    constexpr double most_entries = 4096;
    const auto series = timed(times, values);
    const double step = median_step(series);
    for (Season& season : find_seasons(series, 0, {.periods = periods_})) {
      const double rows = season.period / step;
      const double entries = std::clamp(std::round(rows), 2.0, most_entries);
      std::vector<double> shape(static_cast<std::size_t>(entries));
      for (std::size_t i = 0; i < shape.size(); ++i)
        shape[i] = season.at(times[0] + season.period * static_cast<double>(i) / entries);
      season.shape = std::move(shape);
      season.origin = times[0];
      cycles_.push_back({std::move(season), rows});
    }
    const Index rows = std::ssize(times);
    const auto rest = [&](Index row) { return without_seasons(times[row], values[row]); };
    level_ = sampled_quantile(rows, 0.5, rest);
    limit_ =
        far * sampled_quantile(rows, usual_share, [&](Index row) { return std::abs(rest(row) - level_); });
    visits_.assign(cycles_.back().season.shape.size(), {.rest = level_});
    rows_ = static_cast<double>(rows);
    next_review_ = 2 * rows_;
    for (Index row = 0; row < rows; ++row) take(times[row], values[row]);
    rows_ = next_review_ = static_cast<double>(rows);
  }

  double without_seasons(double time, double value) const {
    for (const Cycle& cycle : cycles_) value -= cycle.season.at(time);
    return value + drift_;
  }

  double take(double time, double value) {
    constexpr double most_cycles = 16;
    const double rest = without_seasons(time, value);
    const double error = rest - level_;
    Cycle& longest = cycles_.back();
    if (std::abs(error) <= limit_) {
      const double gain = std::max({longest.rows / rows_, 1 / most_cycles, persistence_});
      const double rise = gain * error / longest.rows;  // of a shape's mean
      for (Cycle& cycle : cycles_) {
        const double entries = std::min(static_cast<double>(cycle.season.shape.size()), cycle.rows);
        cycle.move(time, rise * entries);
        drift_ += rise / share_in_use_;
      }
    }
    Visit& visit = visits_[static_cast<std::size_t>(std::lround(longest.position(time))) % visits_.size()];
    if (std::abs(time - visit.time) > longest.season.period / 2) {
      const bool is_far = std::min(std::abs(error), std::abs(visit.error)) > limit_;
      const bool recurs = is_far && std::abs(rest - visit.rest) < std::abs(error) / 2;
      const double jump = recurs ? (rest + visit.rest) / 2 - level_ : 0;
      longest.move(time, jump);
      visit = {time, rest - jump, error - jump, visit.error};
    }
    if (++rows_ > next_review_) review(time);
    return rest;
  }

  /// The level, the limit and the persistence follow the last cycle.
  [[gnu::noinline]] void review(double now) {
    constexpr double reviews = 8;  // in a cycle
    next_review_ = rows_ + cycles_.back().rows / reviews;
    // Entries may lie idle, as at night in a feed of office hours.
    std::array<double, most_sampled> rests, errors;
    std::size_t count = 0;
    double products = 0, squares = 0;
    const Subsample sampled({0, std::ssize(visits_)}, most_sampled);
    for (Index i = 0; i < sampled.size(); ++i) {
      const Visit& visit = visits_[sampled[i]];
      if (std::abs(now - visit.time) > 2 * periods_.back()) continue;
      rests[count] = visit.rest;
      errors[count++] = std::abs(visit.error);
      const double latest = std::clamp(visit.error, -limit_, limit_);
      const double earlier = std::clamp(visit.earlier_error, -limit_, limit_);
      products += latest * earlier;
      squares += std::max(latest * latest, earlier * earlier);
    }
    if (count < fewest_sampled) return;
    share_in_use_ = static_cast<double>(count) / static_cast<double>(sampled.size());
    level_ = quantile({rests.data(), count}, 0.5);
    const double trust = static_cast<double>(count) / most_sampled;
    limit_ = std::lerp(limit_, far * quantile({errors.data(), count}, usual_share), trust);
    persistence_ = squares > 0 ? products / squares - 1 / std::sqrt(static_cast<double>(count)) : 0;
  }

  // Three deviations of Gaussian noise, by a quantile that a change in half of a cycle leaves alone.
  static constexpr double usual_share = 0.4, far = 6;
  static constexpr std::size_t most_sampled = 256, fewest_sampled = 2;

  std::vector<double> periods_;         // ascending
  std::vector<double> times_, values_;  // until the shapes are known
  std::vector<Cycle> cycles_;
  std::vector<Visit> visits_;
  double rows_ = 0, next_review_ = 0;
  double level_ = 0, limit_ = 0;
  double drift_ = 0;         // of the shapes' means, which is given back so that they never take up the level
  double persistence_ = 0;   // of the errors from one cycle to the next, which calls for larger moves
  double share_in_use_ = 1;  // of the entries
};

}  // namespace tseg::detail
