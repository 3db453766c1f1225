#pragma once

#include <cmath>
#include <utility>
#include <vector>

#include <tseg/analysis/detail/segment/decomposition.hpp>

namespace tseg::detail {

/// The values that the searches after the first one read. It refers to what it is given.
template <int Channels>
class Remainders {
 public:
  Remainders(const RawChannels& columns, const Decomposition<Channels>& parts)
      : columns_(columns), parts_(parts) {}

  Index rows() const { return columns_.usable.size(); }
  Index cols() const { return columns_.cols(); }
  const TrendProblem<Channels>& problem() const { return parts_.search.problem(); }
  const CleanChannel& channel(Index col) const { return parts_.prepared.channels[col]; }
  const std::vector<Season>& seasons(Index col) const { return parts_.prepared.seasons[col]; }
  bool is_known(Index row, Index col) const { return !std::isnan(columns_(columns_.usable.row(row), col)); }

  /// Whether levels, lines and seasons leave nothing else. Only the phase at which the rows fall can then
  /// drift.
  bool are_steady_seasons() const {
    for (Index col = 0; col < cols(); ++col) {
      if (!(parts_.search.noise(col).variance < season_error(seasons(col)))) return false;
    }
    return true;
  }

  /// A cleaned value less the trend, and with its seasons again if asked.
  double at(Index row, Index col, const Trend& trend, bool with_seasons) const {
    double value = problem().series().residual(row, col, trend);
    if (!with_seasons) return value;
    for (const Season& season : seasons(col)) value += season.at(columns_.times[row]);
    return value;
  }

 private:
  const RawChannels& columns_;
  const Decomposition<Channels>& parts_;
};

}  // namespace tseg::detail
