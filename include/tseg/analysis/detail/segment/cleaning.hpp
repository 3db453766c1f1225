#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include <tseg/analysis/detail/segment/level_or_line.hpp>
#include <tseg/search/detail/blocks.hpp>
#include <tseg/search/detail/chunked_merge.hpp>

// What `segment` does to a channel before it looks for borders: gaps, loud stretches and spikes.

namespace tseg::detail {

inline double median_of(double a, double b, double c) {
  return std::max(std::min(a, b), std::min(std::max(a, b), c));
}

inline double median_of_five(const double* x) {
  return median_of(x[4], std::max(std::min(x[0], x[1]), std::min(x[2], x[3])),
                   std::min(std::max(x[0], x[1]), std::max(x[2], x[3])));
}

/// The upper quartile of `size(i)` for i below `count`, from a bounded sample; 0 if there is none.
double upper_quartile(Index count, const auto& size) {
  std::vector<double> sample;
  // Irregular strides, so that the sample cannot fall in step with a season.
  const Index stride = count / 384;
  for (Index i = 0; i < count;
       i += 1 + (std::ssize(sample) * std::ssize(sample) * 7919 >> 4) % (2 * stride + 1))
    sample.push_back(size(i));
  if (sample.empty()) return 0;
  const auto quartile = sample.begin() + 3 * (std::ssize(sample) - 1) / 4;
  std::nth_element(sample.begin(), quartile, sample.end());
  return *quartile;
}

/// The upper quartile of |a - b| for independent standard normal a and b.
inline constexpr double quartile_of_steps = 1.627;

/// The least variance of a channel that holds each reading for a few rows, as a slow instrument's does; else
/// 0. Without it, every new reading would be a change between two stretches free of noise.
inline double floor_of_held_readings(const std::vector<double>& y) {
  constexpr Index fewest_readings = 16;
  Index repeats = 0, readings = 0;
  const auto step = [&](Index i) { return std::abs(y[i + 1] - y[i]); };
  for (Index i = 0; i + 1 < std::ssize(y); ++i)
    repeats += step(i) == 0 ? 1 : 0, readings += step(i) > 0 ? 1 : 0;
  if (readings < fewest_readings || 5 * repeats < 4 * readings || repeats > 7 * readings) return 0;
  std::vector<double> steps;
  for (Index i = 0; i + 1 < std::ssize(y); ++i) {
    if (step(i) > 0) steps.push_back(step(i));
  }
  const double typical = upper_quartile(readings, [&](Index i) { return steps[i]; });
  if (typical < 3 * std::ranges::min(steps)) return 0;  // the repeats come from rounding
  return 2 * std::pow(typical / quartile_of_steps, 2) * static_cast<double>(repeats + readings) /
         static_cast<double>(readings);
}

/// Replaces each run of NaN by a line between its neighbours, or by the one neighbour that it has.
inline void fill_gaps(std::span<double> values) {
  const Index size = std::ssize(values);
  for (Index begin = 0; begin < size; ++begin) {
    if (!std::isnan(values[begin])) continue;
    Index end = begin;
    while (end < size && std::isnan(values[end])) ++end;
    const double from = begin > 0 ? values[begin - 1] : end < size ? values[end] : 0;
    const double step = end < size ? (values[end] - from) / static_cast<double>(end - begin + 1) : 0;
    for (Index i = begin; i < end; ++i) values[i] = from + step * static_cast<double>(i - begin + 1);
    begin = end;
  }
}

/// Positive values with one scale in each segment. The cost is that of an exponential distribution.
struct Loudness {
  struct Summary {
    double count, sum;

    Summary& operator+=(const Summary& next) {
      count += next.count;
      sum += next.sum;
      return *this;
    }
  };

  Summary summarize(const View<double, 1>& sizes, Index row) const { return {1, sizes(row, 0)}; }
  double cost(const Summary& s) const { return 2 * s.count * std::log(s.sum / s.count); }
};

/// Rows whose noise has one standard deviation.
struct NoiseStretch {
  Span rows;
  double deviation;
};

/// Cuts the values where the size of their noise changes. Second differences do not see a line, and the
/// smaller of two that share no row sees neither a step nor a spike.
inline std::vector<NoiseStretch> noise_stretches(const std::vector<double>& y, double floor) {
  constexpr Index reach = 5, block = 8;
  constexpr double mean_for_unit_noise = 1.145;
  const Index rows = std::ssize(y), count = rows - reach;
  if (count < 1) return {{{0, rows}, std::sqrt(floor)}};
  const auto bend = [&](Index i) { return std::abs((y[i + 2] - y[i + 1]) - (y[i + 1] - y[i])); };
  const double least = std::sqrt(floor);
  std::vector<double> sizes(static_cast<std::size_t>(std::max<Index>(1, count / block)));
  for (Index i = 0; i < std::ssize(sizes); ++i) {
    const Index end = std::min(count, (i + 1) * block);
    for (Index j = i * block; j < end; ++j) sizes[i] += std::min(bend(j), bend(j + 3));
    sizes[i] = std::max(least, sizes[i] / (mean_for_unit_noise * static_cast<double>(end - i * block)));
  }

  const Problem problem(Loudness{}, as_series(sizes), UsableRows({0, std::ssize(sizes)}));
  Cuts cuts =
      merge_in_chunks(problem, 0.5 * std::log(static_cast<double>(rows)), equal_blocks(problem.size(), 1));
  cuts.push_back(problem.size());
  std::vector<NoiseStretch> stretches;
  Index begin = 0;
  for (const Index end : cuts) {
    const auto [blocks, sum] = problem.summarize({begin, end});
    stretches.push_back({{begin * block, end == problem.size() ? rows : end * block}, sum / blocks});
    begin = end;
  }
  // A border is only known to within a block, so the louder side takes the doubtful rows.
  for (std::size_t i = 1; i < stretches.size(); ++i) {
    auto &left = stretches[i - 1], &right = stretches[i];
    const Index moved = left.rows.end + (left.deviation > right.deviation ? block : -block / 2);
    left.rows.end = right.rows.begin = std::clamp(moved, left.rows.begin, right.rows.end);
  }
  return stretches;
}

/// Replaces each value that lies far from the median of the five around it by that median.
inline void remove_spikes(const std::vector<double>& y, Span rows, double floor,
                          std::vector<double>& cleaned) {
  const Index size = std::ssize(y);
  if (size < 5) return;
  const Index first = std::clamp<Index>(rows.begin, 1, size - 1);
  const double step =
      upper_quartile(rows.end - first, [&](Index i) { return std::abs(y[first + i] - y[first + i - 1]); });
  const double limit = 3.5 * std::max(step / quartile_of_steps, std::sqrt(floor));
  for (Index row = rows.begin; row < rows.end; ++row) {
    const Index centre = std::clamp<Index>(row, 2, size - 3);
    const double median = median_of_five(&y[centre - 2]);
    if (std::abs(y[row] - median) <= limit) continue;
    // At either end the median is off centre, so a steep line would seem to leave it.
    const Index out = row < centre ? -1 : 1;
    const double slope = median_of(y[centre + out] - y[centre], y[centre] - y[centre - out],
                                   y[centre - out] - y[centre - 2 * out]);
    const double ahead = static_cast<double>(std::abs(row - centre)) * slope;
    const double expected = median_of(y[row], median, median + 1.5 * ahead);
    if (std::abs(y[row] - expected) > limit) cleaned[row] = median + ahead;
  }
}

/// Replaces values that lie very far from most of the eleven around them, before they can pass for loud
/// noise. Three in a row that agree are a short level, and stay. If there are such levels, it returns a copy
/// without them too.
inline std::vector<double> remove_gross_values(std::vector<double>& y, double floor) {
  constexpr Index reach = 5, width = 2 * reach + 1;
  constexpr double far = 12;  // deviations of the noise
  const Index size = std::ssize(y);
  if (size < width) return {};
  const auto step = [&](Index i) { return std::abs(y[i + 1] - y[i]); };
  const double limit = far * std::max(upper_quartile(size - 1, step) / quartile_of_steps, std::sqrt(floor));
  const auto in_level = [&](Index row, double tolerance) {
    for (Index i = std::max<Index>(0, row - 2); i <= std::min(row, size - 3); ++i) {
      if (std::max(step(i), step(i + 1)) <= tolerance) return true;
    }
    return false;
  };
  std::vector<std::pair<Index, double>> strays, levels;
  for (Index leap = 0, row = 0; leap + 1 < size; ++leap) {
    if (step(leap) <= limit / 2) continue;
    for (row = std::max(row, leap + 1 - reach); row < std::min(size, leap + 1 + reach); ++row) {
      std::array<double, width> near{};
      std::copy_n(y.begin() + std::clamp<Index>(row - reach, 0, size - width), width, near.begin());
      std::ranges::nth_element(near, near.begin() + reach);
      const double median = near[reach], distance = std::abs(y[row] - median);
      if (distance <= limit) continue;
      for (double& value : near) value = std::abs(value - median);
      std::ranges::nth_element(near, near.begin() + reach);
      if (distance <= 1.5 * far * near[reach]) continue;  // the noise is loud here
      (in_level(row, limit / 2) ? levels : strays).emplace_back(row, median);
    }
  }
  for (const auto& [row, median] : strays) y[row] = median;
  if (levels.empty()) return {};
  std::vector<double> calm = y;
  for (const auto& [row, median] : levels) calm[row] = median;
  return calm;
}

/// The mean variance over the rows. Stretches that are far louder than most rows count as those do, or a few
/// wild rows would drown the rest.
inline double usual_variance(const std::vector<NoiseStretch>& stretches) {
  const Index size = stretches.back().rows.end;
  const double usual = upper_quartile(size, [&](Index row) {
    return std::ranges::partition_point(stretches, [&](const NoiseStretch& s) { return s.rows.end <= row; })
        ->deviation;
  });
  double mean = 0;
  for (const auto& [rows, deviation] : stretches) {
    const double counted = deviation > 10 * usual ? usual : deviation;
    mean +=
        counted * counted * static_cast<double>(length(rows)) / static_cast<double>(std::max<Index>(size, 1));
  }
  return mean;
}

/// How far values typically stray from a line through values some way off, as a standard deviation of noise.
inline double sway_of(const std::vector<double>& y) {
  constexpr Index lag = 16;
  const auto bend = [&](Index i) { return std::abs((y[i + 2 * lag] - y[i + lag]) - (y[i + lag] - y[i])); };
  return upper_quartile(std::ssize(y) - 2 * lag, bend) / (quartile_of_steps * std::sqrt(3.0));
}

/// Cleans values of which some may be NaN.
inline CleanChannel clean(std::vector<double> values, double floor) {
  std::vector<double> known = values;
  std::erase_if(known, [](double value) { return std::isnan(value); });
  const bool complete = known.size() == values.size();
  const std::vector<double> calm = remove_gross_values(known, floor);
  const auto stretches = noise_stretches(calm.empty() ? known : calm, floor);
  CleanChannel channel{.values = complete ? std::exchange(values, {}) : std::vector<double>(),
                       .present = static_cast<double>(known.size()),
                       .floor = floor};
  channel.values = known;

  double quietest = infinity, loudest = 0;
  for (const auto& [rows, deviation] : stretches) {
    loudest = std::max(loudest, deviation * deviation);
    quietest = std::min(quietest, deviation * deviation);
  }
  // Only noise that is louder than on average, and than the series' own sway, lowers a row's weight.
  // Otherwise every wiggle of a quiet stretch would be a border.
  const double sway = stretches.size() == 1 ? 0 : sway_of(known);
  channel.roughness = std::clamp(std::max(sway * sway, usual_variance(stretches)), quietest, loudest);
  channel.weights.reserve(known.size());
  for (const auto& [rows, deviation] : stretches) {
    const double loudness = deviation * deviation / channel.roughness;
    channel.weights.resize(static_cast<std::size_t>(rows.end), 1 / std::max(1.0, loudness));
    channel.exposure += std::min(1.0, loudness) * static_cast<double>(length(rows));
    channel.log_loudness += std::log(loudness) * static_cast<double>(length(rows));
    remove_spikes(known, rows, floor, channel.values);
  }
  if (complete) return channel;

  std::vector<double> weights(values.size(), CleanChannel::absent);
  for (std::size_t row = 0, next = 0; row < values.size(); ++row) {
    if (std::isnan(values[row])) continue;
    weights[row] = channel.weights[next];
    values[row] = channel.values[next++];
  }
  fill_gaps(values);
  channel.values = std::move(values);
  channel.weights = std::move(weights);
  return channel;
}

}  // namespace tseg::detail
