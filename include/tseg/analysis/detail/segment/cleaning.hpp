#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <tseg/analysis/detail/segment/cleaned.hpp>
#include <tseg/analysis/detail/segment/noise_stretches.hpp>
#include <tseg/noise/detail/bursts.hpp>
#include <tseg/noise/detail/departures.hpp>
#include <tseg/noise/detail/gaps.hpp>
#include <tseg/noise/detail/held_readings.hpp>

// What `segment` does to a channel before it looks for borders: gaps, excursions and noisy stretches.
namespace tseg::detail {

/// The variance above which noise lowers a row's weight: that which a quarter of the rows reach.
inline double usual_variance(const std::vector<NoiseStretch>& stretches) {
  const double usual = upper_quartile(stretches.back().rows.end, [&](Index row) {
    return std::ranges::partition_point(stretches, [&](const NoiseStretch& s) { return s.rows.end <= row; })
        ->deviation;
  });
  return std::pow(usual > 0 ? usual : stretches[0].deviation, 2);
}

/// Spreads a channel that holds only the known values over all the rows, and fills those between.
inline void restore_gaps(CleanChannel& channel, std::vector<double> with_gaps) {
  std::vector<double> weights(with_gaps.size(), CleanChannel::absent);
  std::vector<Index> rows;
  for (Index row = 0; row < std::ssize(with_gaps); ++row) {
    if (std::isnan(with_gaps[row])) continue;
    weights[row] = channel.weights[rows.size()];
    with_gaps[row] = channel.values[rows.size()];
    rows.push_back(row);
  }
  fill_gaps(with_gaps);
  channel.values = std::move(with_gaps);
  channel.weights = std::move(weights);
  for (Departure& departure : channel.departures)
    departure.rows = {rows[departure.rows.begin], rows[departure.rows.end - 1] + 1};
}

/// The values with each departure as small as it could have been. Many of them then still show as loud noise.
inline std::vector<double> with_traces(std::vector<double> values, const std::vector<Departure>& departures) {
  for (const auto& [rows, size, leap] : departures) {
    for (Index row = rows.begin; row < rows.end; ++row) values[row] += std::copysign(leap, size);
  }
  return values;
}

/// Weighs the rows of loud stretches down to the usual variance.
inline void weigh_stretches(const std::vector<NoiseStretch>& stretches, CleanChannel& channel) {
  channel.variance = usual_variance(stretches);
  channel.weights.reserve(channel.values.size());
  double squares = 0;  // the expected weighted sum, over that variance
  for (const auto& [rows, deviation] : stretches) {
    const double ratio = deviation * deviation / channel.variance;
    channel.weights.resize(static_cast<std::size_t>(rows.end), std::min(1.0, 1 / ratio));
    squares += std::min(1.0, ratio) * static_cast<double>(length(rows));
  }
  if (squares > 0)
    channel.loud_over_mean =
        std::pow(static_cast<double>(channel.values.size()) / squares, tuned.quiet_discount);
}

/// Cleans one of so many channels, whose values may be NaN. Their variance counts as at least `least_floor`.
template <class Model = ExponentialScale>
CleanChannel clean(std::vector<double> values, const Readings& readings, double least_floor,
                   Index channels = 1) {
  CleanChannel channel{.values = values};
  std::erase_if(channel.values, [](double value) { return std::isnan(value); });
  channel.departures =
      level_departures(channel.values, readings, static_cast<Index>(tuned.longest_excursion));
  // The rounding of a code for "no value", such as 1e37, is not the channel's.
  const double floor =
      channel.departures.empty() || readings.hold > 1 ? readings.floor : readings_of(channel.values).floor;
  channel.floor = std::max(floor, least_floor);

  const auto stretches =
      noise_stretches<Model>(with_traces(channel.values, channel.departures), channel.floor);
  weigh_stretches(stretches, channel);
  if (stretches.size() == 1) channel.walk = as_random_walk(channel.values, channel.floor, channels);
  if (!channel.walk)
    discount_bursts(channel.values, std::max(readings.usual_step, std::sqrt(channel.floor)), channel.weights);
  for (const Departure& departure : channel.departures)
    std::fill_n(channel.weights.begin() + departure.rows.begin, length(departure.rows), CleanChannel::absent);
  if (channel.values.size() < values.size()) restore_gaps(channel, std::move(values));
  return channel;
}

}  // namespace tseg::detail
