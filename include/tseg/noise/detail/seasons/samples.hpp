#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

#include <tseg/core/segment.hpp>
#include <tseg/noise/detail/seasons/season.hpp>
#include <tseg/noise/detail/steps.hpp>
#include <tseg/numeric/detail/quantile.hpp>
#include <tseg/numeric/detail/subsample.hpp>

namespace tseg::detail::seasonal {

/// A quantile of `value(i)` for i below `count`, from at most `Most` of them. There must be one.
template <Index Most>
double sampled_quantile(Index count, double share, const auto& value) {
  const Subsample rows({0, count}, Most);
  std::array<double, Most> sample;
  for (Index i = 0; i < rows.size(); ++i) sample[i] = value(rows[i]);
  return quantile(std::span(sample).first(rows.size()), share);
}

/// The mean of the intervals that are within half of the median one, so that calendar months and rounded
/// stamps give their true rate. Tied stamps are passed over; 0 if all are tied.
inline double sampling_step(std::span<const double> times) {
  const Subsample rows({1, std::ssize(times)}, 63);
  std::vector<double> intervals;
  intervals.reserve(static_cast<std::size_t>(rows.size()));
  for (Index i = 0; i < rows.size(); ++i) {
    const auto next = times.begin() + rows[i];
    const double time = next[-1];
    const auto later = *next > time ? next : std::upper_bound(next, times.end(), time);
    if (later != times.end()) intervals.push_back(*later - time);
  }
  if (intervals.empty()) return 0;
  const double median = quantile(intervals, 0.5);
  double sum = 0, count = 0;
  for (std::size_t i = 1; i < times.size(); ++i) {
    const double interval = times[i] - times[i - 1];
    const bool usual = std::abs(interval - median) < median / 2;
    sum += usual ? interval : 0;
    count += usual ? 1 : 0;
  }
  return sum / count;
}

/// The rows that have a value, free of the caller's units. Time counts from the middle row.
struct Samples {
  std::vector<double> times, values;
  double origin = 0;  ///< The caller's time of the middle row.
  double step = 0;    ///< The usual interval between stamps.
  double unit = 1;    ///< What a value of 1 is to the caller.
  double floor = 0;   ///< The variance floor, in that unit.

  Samples(std::span<const double> all_times, std::span<const double> all_values, double variance_floor) {
    constexpr double largest = 1e100;  // its square is finite
    times.reserve(all_times.size());
    values.reserve(all_times.size());
    for (std::size_t row = 0; row < all_times.size(); ++row) {
      if (!std::isfinite(all_values[row])) continue;
      times.push_back(all_times[row]);
      values.push_back(all_values[row]);
    }
    if (times.empty()) return;
    origin = times[times.size() / 2];
    if (std::isinf(variance_floor)) variance_floor = 0;  // the values' squares overflow
    if (const double deviation = step_deviation(values, variance_floor); deviation > 0) unit = deviation;
    floor = std::max(variance_floor / unit / unit, 1e-12);
    for (double& time : times) time -= origin;
    for (double& value : values) value = std::clamp(value / unit, -largest, largest);
    step = sampling_step(times);
  }

  Index size() const { return std::ssize(times); }

  /// The time that the rows cover, the last one's step included.
  double duration() const { return times.empty() ? 0 : times.back() - times.front() + step; }

  /// The rows within `reach` of the middle one.
  Span around_middle(double reach) const {
    return {std::ranges::lower_bound(times, -reach) - times.begin(),
            std::ranges::upper_bound(times, reach) - times.begin()};
  }

  /// The whole number of steps that is nearest to the rows' mean time. A change of period that keeps the
  /// phase there hardly moves the best shape.
  double centre_of(Span rows) const {
    const double sum = std::reduce(times.begin() + rows.begin, times.begin() + rows.end);
    return std::round(sum / static_cast<double>(length(rows)) / step) * step;
  }

  /// Adds a multiple of a season that is in these units.
  void add(const Season& season, double multiple) {
    for (Index i = 0; i < size(); ++i) values[i] += multiple * season.at(times[i]);
  }

  Season for_caller(Season season) const {
    season.origin += origin;
    for (double& value : season.shape) value *= unit;
    return season;
  }
};

}  // namespace tseg::detail::seasonal
