#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include <tseg/core/index.hpp>
#include <tseg/noise/detail/seasons/samples.hpp>
#include <tseg/numeric/detail/interpolate.hpp>
#include <tseg/numeric/detail/quantile.hpp>

// The level beneath a season: a running average over whole cycles, taken in five blocks of rows.
namespace tseg::detail::seasonal {

enum class Average {
  mean,    ///< Cancels the season that is still in the values. Beside rare large shifts it is the median.
  median,  ///< Follows many shifts, but on a steep trend it follows the season too.
};

struct LevelPoint {
  double time, value;
};

/// The mean time and value of `count` blocks of nearly equal length. Against spikes, values are first brought
/// near the median of five of them: within `clip` times the typical change over two blocks.
inline std::vector<LevelPoint> block_means(std::span<const double> times, std::span<const double> values,
                                           Index count, double clip) {
  const double rows = static_cast<double>(times.size()) / static_cast<double>(count);
  const Index lag = std::min(static_cast<Index>(2 * rows), std::ssize(values) / 2);
  const double limit = clip * sampled_quantile<31>(std::ssize(values) - lag, 0.75, [&](Index i) {
                         return std::abs(values[i + lag] - values[i]);
                       });
  std::vector<LevelPoint> blocks(static_cast<std::size_t>(count));
  Index begin = 0;
  for (Index k = 0; k < count; ++k) {
    const auto end = static_cast<Index>(static_cast<double>(k + 1) * rows + 0.25);
    const auto at = [&](Index tenths) { return values[begin + (end - begin) * tenths / 10]; };
    const double centre = median_of(at(1), at(3), at(5), at(7), at(9));
    LevelPoint sum{};
    for (Index i = begin; i < end; ++i) {
      sum.time += times[i];
      sum.value += std::clamp(values[i] - centre, -limit, limit);
    }
    const double share = 1 / static_cast<double>(end - begin);
    blocks[k] = {sum.time * share, centre + sum.value * share};
    begin = end;
  }
  return blocks;
}

/// The average of the five blocks around each one. A mean gives way to the median where they differ by over
/// 2 · `clip` times their median difference. The two blocks at each end follow Tukey's end rule:
/// the median of the block, the nearest average, and the line through two averages.
inline std::vector<LevelPoint> running_average(const std::vector<LevelPoint>& blocks, Average average,
                                               double clip) {
  std::vector<LevelPoint> level = blocks;
  const Index last = std::ssize(blocks) - 1;
  const auto at = [&](Index k) { return blocks[k].value; };
  for (Index k = 2; k <= last - 2; ++k)
    level[k].value = median_of(at(k - 2), at(k - 1), at(k), at(k + 1), at(k + 2));
  double limit = 0;
  if (average == Average::mean) {
    const auto excess = [&](Index k) {
      return (at(k - 2) + at(k - 1) + at(k) + at(k + 1) + at(k + 2)) / 5 - level[k].value;
    };
    limit = 2 * clip * sampled_quantile<31>(last - 3, 0.5, [&](Index k) { return std::abs(excess(k + 2)); });
    for (Index k = 2; k <= last - 2; ++k) level[k].value += std::abs(excess(k)) <= limit ? excess(k) : 0;
  }
  const auto extend = [&](Index k, LevelPoint near, LevelPoint far) {
    const double line = on_line(blocks[k].time, near.time, near.value, far.time, far.value);
    const double median = median_of(at(k), near.value, line);
    level[k].value = std::abs(line - median) <= limit ? line : median;
  };
  const Index baseline = std::min<Index>(5, last - 4);
  for (const Index k : {0, 1}) {
    extend(k, level[2], level[2 + baseline]);
    extend(last - k, level[last - 2], level[last - 2 - baseline]);
  }
  return level;
}

/// Subtracts the level, which runs in lines from block to block. Where it shifts by far more than blocks
/// usually differ, each value is its own level, as the shift's row is not known.
inline void subtract_level(std::span<const double> times, std::span<double> values, double rows_per_cycle,
                           Average average, double clip) {
  if (values.size() < 2) {
    std::ranges::fill(values, 0);
    return;
  }
  constexpr double fewest_rows = 10;  // two in a block
  const double window = rows_per_cycle * std::ceil(fewest_rows / rows_per_cycle);
  const Index count = std::lround(5 * static_cast<double>(times.size()) / window);
  if (count < 5) {
    const double mean = block_means(times, values, 1, clip)[0].value;
    for (double& value : values) value -= mean;
    return;
  }
  const std::vector<LevelPoint> blocks = block_means(times, values, count, clip);
  const std::vector<LevelPoint> level = running_average(blocks, average, clip);
  const double usual = sampled_quantile<31>(
      count - 1, 0.5, [&](Index k) { return std::abs(blocks[k + 1].value - blocks[k].value); });
  std::size_t i = 0;
  for (Index k = 1; k < count; ++k) {
    const LevelPoint from = level[k - 1], to = level[k];
    const bool shifts = std::abs(to.value - from.value) > 2 * clip * usual;
    const double slope = to.time > from.time ? (to.value - from.value) / (to.time - from.time) : 0;
    const double until = k + 1 < count ? to.time : infinity;
    for (; i < times.size() && times[i] <= until; ++i)
      values[i] -= shifts ? values[i] : from.value + slope * (times[i] - from.time);
  }
}

}  // namespace tseg::detail::seasonal
