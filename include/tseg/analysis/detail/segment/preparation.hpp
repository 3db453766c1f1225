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

template <class Real = double>
PreparedChannels preparation_of(const RawChannels& columns, const SeasonOptions& options) {
  PreparedChannels prepared;
  for (Index col = 0; col < columns.cols(); ++col) {
    std::vector<double> values = columns.usable_values(col);
    const Readings readings = readings_of(values);
    auto seasons =
        seasonal::remove_seasons<Real>(columns.times, values, readings.floor, options, tuned.seasons);
    const double floor = seasons.empty() ? 0 : readings.floor;  // the rounding then no longer shows
    prepared.channels.push_back(clean(std::move(values), readings, floor));
    prepared.seasons.push_back(std::move(seasons));
  }
  return prepared;
}

}  // namespace tseg::detail
