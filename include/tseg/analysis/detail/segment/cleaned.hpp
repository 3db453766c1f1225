#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include <tseg/model/level_or_line.hpp>
#include <tseg/noise/detail/departures.hpp>
#include <tseg/noise/detail/random_walk.hpp>
#include <tseg/search/problem.hpp>

// The data that the search of `segment` reads.

namespace tseg::detail {

/// One channel without its seasons and departures, in the rows where any channel has a value.
struct CleanChannel {
  /// The weight of a value that was missing or set aside, and has been filled in.
  static constexpr double absent = 1e-12;

  std::vector<double> values;
  std::vector<double> weights;  ///< At most 1, and less where the noise is louder than usual.
  std::vector<Departure> departures;
  double variance = 0;  ///< Of the noise at weight 1, as far as neighbouring rows show it.
  double loud_over_mean =
      1;  ///< How much more than on average chance gains there, since some rows are quieter.
  std::optional<RandomWalk> walk;  ///< If the values may be one.
  double floor = 0;                ///< The least variance that the values can show.

  bool has(Index row) const { return weights[row] != absent; }
};

/// Channels and their times as a series. It refers to both.
struct Cleaned {
  static constexpr bool is_view = true;
  const double* times;
  const CleanChannel* channels;
  Index size, width;

  Index rows() const { return size; }
  Index cols() const { return width; }
  double operator()(Index row, Index col) const { return channels[col].values[row]; }
  double weight(Index row, Index col) const { return channels[col].weights[row]; }
  double time(Index row) const { return times[row]; }

  bool has_value(Index row) const {
    return std::any_of(channels, channels + width,
                       [row](const CleanChannel& channel) { return channel.has(row); });
  }

  double residual(Index row, Index col, const Trend& trend) const {
    return (*this)(row, col) - trend.at(time(row));
  }
};

template <int Channels>
using TrendProblem = Problem<PricedTrends<Channels>, Cleaned>;

}  // namespace tseg::detail
