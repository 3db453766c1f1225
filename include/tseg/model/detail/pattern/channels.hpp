#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include <tseg/core/detail/rows.hpp>
#include <tseg/noise/detail/held_readings.hpp>
#include <tseg/noise/detail/random_walk.hpp>
#include <tseg/numeric/detail/autoregression.hpp>
#include <tseg/numeric/detail/quantile.hpp>

// The channels in which patterns are sought.

namespace tseg::detail {

/// The known values of a channel, with a median of 0 and a variance of 1.
struct PatternChannel {
  std::vector<double> values;
  UsableRows known;  ///< Their rows.

  /// Where a row's value is; negative if it is missing.
  Index position(Index row) const {
    const Index at = known.position(row);
    return at < known.size() && known.row(at) == row ? at : -1;
  }

  /// Returns false if the values do not vary.
  bool standardise() {
    const double median = sampled_quantile(known.size(), 0.5, [&](Index i) { return values[i]; });
    for (double& value : values) value -= median;
    const double deviation = std::sqrt(variance_of(values));
    if (!(deviation > 0)) return false;
    for (double& value : values) value /= deviation;
    return true;
  }
};

using PatternChannels = std::vector<PatternChannel>;

/// The values in a window, from which a shape is read.
inline constexpr Index window_values = 9;

/// Adds one of so many columns, in which NaN is missing, unless it is constant or has too few values for a
/// window. A random walk is taken by its steps, since where it has got to is no pattern. A held reading
/// counts once, unless other channels need it beside their own.
inline void add_pattern_channel(PatternChannels& channels, std::vector<double> column, Index columns) {
  const bool is_held = columns == 1 && readings_of(column).hold > 1;
  for (Index row = std::ssize(column) - 1; row > 0 && is_held; --row) {
    if (column[row] == column[row - 1]) column[row] = std::nan("");
  }
  const UsableRows known({0, std::ssize(column)}, [&](Index row) { return !std::isnan(column[row]); });
  if (known.size() < window_values) return;
  std::erase_if(column, [](double value) { return std::isnan(value); });
  PatternChannel channel{std::move(column), known};
  if (!channel.standardise()) return;
  constexpr double rounding = 1e-20;  // as a variance
  if (as_random_walk(channel.values, rounding, columns)) {
    std::adjacent_difference(channel.values.begin(), channel.values.end(), channel.values.begin());
    channel.values[0] = channel.values[1];
    channel.standardise();
  }
  channels.push_back(std::move(channel));
}

template <Series S>
PatternChannels pattern_channels(const S& series) {
  PatternChannels channels;
  for (Index col = 0; col < series.cols(); ++col) {
    std::vector<double> column(static_cast<std::size_t>(series.rows()));
    for (Index row = 0; row < series.rows(); ++row) column[row] = series(row, col);
    add_pattern_channel(channels, std::move(column), series.cols());
  }
  return channels;
}

/// About half the period of a cycle that is too slow for the usual windows to see; 0 if there is none.
///
/// Let a(h) be the mean squared difference between the means of h rows and of the next h. Under a cycle it
/// peaks near half the period and then falls steeply, which it does not under steps or wandering.
inline Index slow_cycle(const PatternChannels& channels, Index rows) {
  constexpr Index first_side = 8;
  constexpr double least_peak = 0.25, fall = 4;
  std::vector<double> swings, totals;
  for (Index side = first_side; side <= rows / 4; side *= 2) swings.push_back(0);
  for (const PatternChannel& channel : channels) {
    totals.assign(channel.values.size() + 1, 0);
    std::partial_sum(channel.values.begin(), channel.values.end(), totals.begin() + 1);
    for (Index level = 0; level < std::ssize(swings); ++level) {
      const Index side = first_side << level;
      double squares = 0, count = 0;
      for (Index at = side; at + side < std::ssize(totals); at += side / 4) {
        squares += std::pow(2 * totals[at] - totals[at - side] - totals[at + side], 2);
        count += 1;
      }
      swings[level] +=
          squares / (std::max(count, 1.0) * static_cast<double>(side * side * std::ssize(channels)));
    }
  }
  if (swings.size() < 3) return 0;
  const auto peak = std::max_element(swings.begin(), swings.end() - 2);
  const bool is_cycle =
      peak != swings.begin() && *peak > least_peak && fall * std::min(peak[1], peak[2]) < *peak;
  return is_cycle ? first_side << (peak - swings.begin()) : 0;
}

}  // namespace tseg::detail
