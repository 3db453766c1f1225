#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <tseg/analysis/detail/segment/trend_search.hpp>
#include <tseg/noise/detail/departures.hpp>

namespace tseg::detail {

/// The rows of one channel that no fit describes: those that were set aside, and those so far from their fit
/// that each alone would pay for two borders. Where the noise changes, a segment that is louder than usual is
/// judged by its own.
template <int Channels>
std::vector<Departure> departures_from_fits(const TrendSearch<Channels>& search, Index col,
                                            bool noise_changes) {
  const Cleaned& series = search.problem().series();
  const CleanChannel& channel = series.channels[col];
  std::vector<Departure> found;
  for_each_trend(search.problem(), search.cuts(), col, [&](Span rows, const Trend& trend) {
    double own = 0;
    for (Index row = rows.begin; row < rows.end && noise_changes; ++row)
      own += std::pow(series.residual(row, col, trend), 2) / static_cast<double>(length(rows));
    const double far =
        std::sqrt(2 * search.one_channel_bound() * std::max(own, search.noise(col).loud_variance));
    for (Index row = rows.begin; row < rows.end; ++row) {
      const double residual = series.residual(row, col, trend);
      if (std::abs(residual) <= far || !channel.has(row)) continue;
      const bool continues =
          !found.empty() && static_cast<double>(row - found.back().rows.end) <= tuned.longest_excursion;
      found.push_back({{continues ? found.back().rows.end : row, row + 1}, residual});
    }
  });
  found.insert(found.end(), channel.departures.begin(), channel.departures.end());
  return found;
}

}  // namespace tseg::detail
