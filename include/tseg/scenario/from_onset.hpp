#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <string>
#include <vector>

#include <tseg/scenario/features.hpp>

namespace tseg {
namespace detail {

struct Onset {
  double time = 0;
  double size = 0;  ///< Of the response.
};

/// When the mean curve sets out for good from its first level towards its farthest: the moment at which it
/// passes a fifth of the way.
inline Onset find_onset(const std::vector<Curve>& curves, const TimeGrid& grid) {
  std::vector<double> mean(grid.size);
  for (const Curve& curve : curves) {
    for (Index i = 0; const double value : resample(curve, grid))
      mean[i++] += value / static_cast<double>(curves.size());
  }
  const double first = nearest_quantile({mean.begin(), mean.begin() + 1 + grid.size / 20}, 0.5);
  for (double& value : mean) value = std::abs(value - first);
  const double size = nearest_quantile(mean, 0.95);
  Index i = std::ranges::find_if(mean, [&](double value) { return value >= 0.6 * size; }) - mean.begin();
  while (i > 0 && mean[i - 1] > size / 5) --i;
  if (i == 0) return {grid.begin, size};
  return {grid[i] - grid.step * (mean[i] - size / 5) / (mean[i] - mean[i - 1]), size};
}

}  // namespace detail

/// `SharedBorders`, after each run has been shifted in time so that the responses of all runs set in
/// together. It suits runs whose moment of exposure varies and was not recorded. The delay itself is lost.
struct FromOnset {
  SharedBorders shared;
  // Set by `bind`:
  detail::TimeGrid grid;
  double earliest = 0, latest = 0;  ///< Onsets. A run without a response has none, so any is kept near these.

  std::string name() const { return shared.name() + ", from each run's onset"; }

  template <std::ranges::range Runs>
  FromOnset bind(const Runs& runs, const Frame& frame) const {
    FromOnset bound{shared, frame.grid(400)};
    std::vector<detail::Onset> onsets;
    std::vector<double> sizes, times;
    for (const FramedRun& run : runs)
      sizes.push_back(onsets.emplace_back(detail::find_onset(run.curves, bound.grid)).size);
    const double large = detail::nearest_quantile(sizes, 0.9);
    for (const auto& [time, size] : onsets) {
      if (size >= large / 4) times.push_back(time);
    }
    bound.earliest = std::ranges::min(times);
    bound.latest = std::min(std::ranges::max(times), bound.earliest + (frame.end - frame.begin) / 2);

    Frame common = frame;
    const auto lost = static_cast<Index>((bound.latest - bound.earliest) / frame.step());
    common.samples = std::max<Index>(2, frame.samples - lost);
    common.end = frame.begin + frame.step() * static_cast<double>(common.samples - 1);
    std::vector<std::ranges::range_value_t<Runs>> aligned;
    for (const FramedRun& run : runs) aligned.push_back({bound.align(run.curves)});
    bound.shared = shared.bind(aligned, common);
    return bound;
  }

  std::vector<Curve> align(std::vector<Curve> curves) const {
    const double slack = grid.step * static_cast<double>(grid.size) / 40;
    const double onset = std::clamp(detail::find_onset(curves, grid).time, earliest - slack, latest + slack);
    for (Curve& curve : curves) {
      for (double& time : curve.times) time -= onset - earliest;
    }
    return curves;
  }

  std::vector<double> operator()(const std::same_as<Curve> auto& curve) const { return shared(curve); }
};

}  // namespace tseg
