#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <tseg/analysis/detail/segment/cleaning.hpp>
#include <tseg/analysis/detail/segment/raw_channels.hpp>
#include <tseg/noise/detail/held_readings.hpp>
#include <tseg/noise/detail/seasons/remove.hpp>

namespace tseg::detail {

/// Cleaned channels, and the seasons that were taken out of each.
struct PreparedChannels {
  std::vector<std::vector<Season>> seasons;
  std::vector<CleanChannel> channels;
};

/// The variance that fitting the seasons' shapes leaves, even where there is no noise.
inline double season_error(const std::vector<Season>& seasons) {
  constexpr double share_of_range = 0.002;
  double variance = 0;
  for (const Season& season : seasons) variance += std::pow(share_of_range * season.range(), 2);
  return variance;
}

/// Whether taking the seasons out has more than doubled the spread in some quarter of the rows. They then
/// hold in only a part of the series, and where they end is a change.
inline bool seasons_are_partial(const std::vector<double>& with, const std::vector<double>& without) {
  constexpr Index eighths = 8, most_sampled = 256;
  const auto spread = [](const std::vector<double>& values, const Subsample& rows) {
    std::vector<double> known;
    for (Index i = 0; i < rows.size(); ++i) {
      if (!std::isnan(values[rows[i]])) known.push_back(values[rows[i]]);
    }
    return known.empty() ? 0 : quantile(known, 0.9) - quantile(known, 0.1);
  };
  const Index size = std::ssize(with);
  for (Index i = 0; i + 1 < eighths; ++i) {
    const Subsample rows({equal_part(size, eighths, i).begin, equal_part(size, eighths, i + 1).end},
                         most_sampled);
    if (spread(without, rows) > tuned.partial_season * spread(with, rows)) return true;
  }
  return false;
}

template <class Real = double>
PreparedChannels preparation_of(const RawChannels& columns, const SeasonOptions& options) {
  PreparedChannels prepared;
  for (Index col = 0; col < columns.cols(); ++col) {
    std::vector<double> values = columns.usable_values(col);
    const Readings readings = readings_of(values);
    auto seasons =
        seasonal::remove_seasons<Real>(columns.times, values, readings.floor, options, tuned.seasons);
    if (!seasons.empty() && !options.periods) {
      std::vector<double> whole = columns.usable_values(col);
      if (seasons_are_partial(whole, values)) {
        seasons.clear();
        values = std::move(whole);
      }
    }
    // Without the seasons, the rounding no longer shows.
    const double floor = seasons.empty() ? 0 : readings.floor + season_error(seasons);
    prepared.channels.push_back(clean(std::move(values), readings, floor, columns.cols()));
    prepared.seasons.push_back(std::move(seasons));
  }
  return prepared;
}

}  // namespace tseg::detail
