#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <tseg/analysis/detail/segment/level_or_line.hpp>
#include <tseg/analysis/detail/segment/noise_stretches.hpp>
#include <tseg/noise/detail/gaps.hpp>
#include <tseg/noise/detail/spikes.hpp>

// What `segment` does to a channel before it looks for borders: gaps, noisy stretches and spikes.
namespace tseg::detail {

/// The mean variance over the rows. Stretches that are far noisier than most rows count as those do, or a few
/// wild rows would drown the rest.
inline double usual_variance(const std::vector<NoiseStretch>& stretches) {
  constexpr double wild = 10;  // times the usual deviation
  const Index size = stretches.back().rows.end;
  const double usual = upper_quartile(size, [&](Index row) {
    return std::ranges::partition_point(stretches, [&](const NoiseStretch& s) { return s.rows.end <= row; })
        ->deviation;
  });
  double sum = 0;
  for (const auto& [rows, deviation] : stretches) {
    const double counted = deviation > wild * usual ? usual : deviation;
    sum += counted * counted * static_cast<double>(length(rows));
  }
  return sum / static_cast<double>(std::max<Index>(size, 1));
}

/// The variance of the noise as second differences over many rows show it, which includes slow wiggles.
inline double slow_variance(const std::vector<double>& y) {
  constexpr Index lag = 16;
  const auto second_difference = [&](Index i) {
    return std::abs((y[i + 2 * lag] - y[i + lag]) - (y[i + lag] - y[i]));
  };
  return std::pow(upper_quartile(std::ssize(y) - 2 * lag, second_difference) / quartile_of_steps, 2) / 3;
}

/// The variance above which noise lowers a row's weight: the average one, or the series' own slow wiggles if
/// they are larger. Otherwise every wiggle of a quiet stretch would be a border.
inline double reference_variance(const std::vector<double>& y, const std::vector<NoiseStretch>& stretches) {
  const auto [quietest, noisiest] = std::ranges::minmax(stretches, {}, &NoiseStretch::deviation);
  const double slow = stretches.size() == 1 ? 0 : slow_variance(y);
  return std::clamp(std::max(slow, usual_variance(stretches)), std::pow(quietest.deviation, 2),
                    std::pow(noisiest.deviation, 2));
}

/// Replaces gross values, and returns the stretches of noise. Short levels stay in `y`, but are not taken for
/// noise.
template <class Model>
std::vector<NoiseStretch> stretches_without_gross_values(std::vector<double>& y, double variance_floor) {
  const std::vector<GrossValue> gross = gross_values(y, variance_floor);
  for (const GrossValue& value : gross) {
    if (!value.in_level) y[value.row] = value.median;
  }
  if (std::ranges::none_of(gross, &GrossValue::in_level)) return noise_stretches<Model>(y, variance_floor);
  std::vector<double> calm = y;
  for (const GrossValue& value : gross) calm[value.row] = value.median;
  return noise_stretches<Model>(calm, variance_floor);
}

/// Spreads a channel that holds only the known values over all the rows, and fills those between.
inline void restore_gaps(CleanChannel& channel, std::vector<double> with_gaps) {
  std::vector<double> weights(with_gaps.size(), CleanChannel::absent);
  for (std::size_t row = 0, next = 0; row < with_gaps.size(); ++row) {
    if (std::isnan(with_gaps[row])) continue;
    weights[row] = channel.weights[next];
    with_gaps[row] = channel.values[next];
    ++next;
  }
  fill_gaps(with_gaps);
  channel.values = std::move(with_gaps);
  channel.weights = std::move(weights);
}

/// Cleans values of which some may be NaN.
template <class Model = ExponentialScale>
CleanChannel clean(std::vector<double> values, double variance_floor) {
  std::vector<double> known = values;
  std::erase_if(known, [](double value) { return std::isnan(value); });
  const bool complete = known.size() == values.size();
  const std::vector<NoiseStretch> stretches = stretches_without_gross_values<Model>(known, variance_floor);

  CleanChannel channel{.present = static_cast<double>(known.size()),
                       .variance = reference_variance(known, stretches),
                       .floor = variance_floor};
  if (complete) channel.values = std::exchange(values, {});  // for its memory
  channel.values = known;
  channel.weights.reserve(known.size());
  for (const auto& [rows, deviation] : stretches) {
    const double ratio = deviation * deviation / channel.variance;
    channel.weights.resize(static_cast<std::size_t>(rows.end), 1 / std::max(1.0, ratio));
    channel.exposure += std::min(1.0, ratio) * static_cast<double>(length(rows));
    channel.log_variance_ratios += std::log(ratio) * static_cast<double>(length(rows));
    remove_spikes(known, rows, variance_floor, channel.values);
  }
  if (!complete) restore_gaps(channel, std::move(values));
  return channel;
}

}  // namespace tseg::detail
