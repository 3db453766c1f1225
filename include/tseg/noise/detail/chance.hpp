#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include <tseg/core/detail/cuts.hpp>
#include <tseg/noise/detail/chi_square.hpp>

// How much a border gains by chance, learnt from a model's costs alone.

namespace tseg::detail {

/// The cost saved by cutting a window at its middle.
using HalvingGain = std::function<double(Span window)>;

/// The gains of halving windows of one length that hold no border. Nothing was searched for, so each is
/// roughly a multiple of a χ² variable.
struct ChanceGains {
  double mean = 0;
  double freedom = 1;  ///< From the spread of the gains; heavy tails lower it.
  double windows = 0;  ///< How many independent ones the sample is worth.

  ChanceGains(const HalvingGain& gain, const Cuts& cuts, Index size, Index window) {
    constexpr Index most_windows = 512;
    const auto room_in = [&](Index i) {
      return std::max<Index>(0, length(span_between(cuts, i, size)) - window + 1);
    };
    Index room = 0;
    for (Index i = 0; i <= std::ssize(cuts); ++i) {
      room += room_in(i);
      if (room_in(i) > 0)
        windows += 1 + 1.5 * static_cast<double>(room_in(i) - 1) / static_cast<double>(window);
    }
    const Index stride = std::max(window / 4, room / most_windows) | 1;
    std::vector<double> gains;
    for (Index i = 0, offset = std::min(stride, room) / 2; i <= std::ssize(cuts); offset -= room_in(i++)) {
      for (const Index begin = span_between(cuts, i, size).begin; offset < room_in(i); offset += stride) {
        const double value = std::abs(gain({begin + offset, begin + offset + window}));
        if (std::isfinite(value)) gains.push_back(value);
      }
    }
    const auto count = static_cast<double>(gains.size());
    windows = std::min(windows, count);
    for (const double value : gains) mean += value / count;
    if (mean == 0) return;
    double spread = 0;
    for (const double value : gains) spread += (value / mean - 1) * (value / mean - 1) / count;
    freedom = std::clamp(2 / spread * std::max(windows - 2, 1.0) / windows, 0.5, 2 * windows);
  }
};

/// The distribution of a chance gain between long segments, as `scale` times a χ² variable.
struct Chance {
  double scale = infinity;  ///< Infinite if the segments are too short to tell.
  double freedom = 1;
};

/// Under correlated noise gains grow with the window until it outlasts the correlation. Windows double for as
/// long as the segments hold enough of them, and growth that is beyond relative_error is carried on to longer
/// ones.
inline Chance chance_within(const HalvingGain& gain, const Cuts& cuts, Index size, Index min_size,
                            double parameters) {
  const ChanceGains shortest(gain, cuts, size, 2 * min_size);
  if (shortest.windows == 0) return {};
  const double freedom = std::min(shortest.freedom, parameters);
  const auto relative_error = [&](const ChanceGains& gains) {
    return std::sqrt(2 / (freedom * gains.windows));
  };
  double mean = shortest.mean * (1 + relative_error(shortest));
  std::vector<double> means{shortest.mean};
  for (Index window = 4 * min_size; window <= std::max<Index>(512, 8 * min_size); window *= 2) {
    const ChanceGains gains(gain, cuts, size, window);
    if (gains.windows < 4) break;
    const double sure = gains.mean / (1 + relative_error(gains));
    const double earlier = means[std::max<Index>(0, std::ssize(means) - 2)];
    const double growth =
        sure > earlier ? std::min(std::pow(sure / earlier, means.size() == 1 ? 2 : 1), 6.0) : 1;
    mean = std::max(mean, sure * growth);
    means.push_back(gains.mean);
  }
  // Many segments that are too short to show any growth may well be the work of correlated noise.
  if (means.size() == 1 && cuts.size() >= 4) mean *= 3;
  // A cost that counts no parameters may be far from quadratic, and then short windows understate its gains.
  return {(parameters < infinity ? 1 : 1.3) * mean / freedom, freedom};
}

}  // namespace tseg::detail
