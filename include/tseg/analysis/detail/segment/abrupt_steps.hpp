#pragma once

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>
#include <vector>

#include <tseg/analysis/detail/segment/cleaned.hpp>
#include <tseg/analysis/detail/segment/residual_noise.hpp>
#include <tseg/noise/detail/tuning.hpp>

namespace tseg::detail {

/// A place, and what a step there gains in units of the mean chance gain.
struct Step {
  Index at = 0;
  double evidence = 0;
};

/// Steps in one channel's residuals about a trend, each judged among the steps of its own width.
///
/// In a series that wanders, a step may be nothing beside the slow swings and yet the most sudden thing by
/// far. The steps nearby count as chance too, so that neither a burst nor a departure that soon returns
/// stands out.
class AbruptSteps {
 public:
  AbruptSteps(const Cleaned& series, Index col, Span rows, const Trend& trend, const ChannelNoise& noise)
      : rows_(rows), noise_(noise), totals_(static_cast<std::size_t>(length(rows) + 1)) {
    for (Index row = rows.begin; row < rows.end; ++row) {
      const double weight = series.weight(row, col);
      totals_[row - rows.begin + 1] =
          totals_[row - rows.begin] + ResidualSum{weight * series.residual(row, col, trend), weight};
    }
  }

  /// At the width that shows it best.
  double evidence_at(Index at) const {
    double best = 0;
    for (Index side = least_side; fits(at, side); side *= 2)
      best = std::max(best, evidence(at, side, chance_at(side)));
    return best;
  }

  /// Its place is 0 if none has more evidence than `to_beat`.
  Step strongest(double to_beat) const {
    Step best{0, to_beat};
    for (Index side = least_side; fits(rows_.begin + length(rows_) / 2, side); side *= 2) {
      const Step step = strongest_of_width(side, best.evidence);
      if (step.evidence > best.evidence) best = step;
    }
    return best;
  }

 private:
  static constexpr Index least_side = 2 * longest_spike;

  /// The step needs windows beside it on both sides.
  bool fits(Index at, Index side) const { return at - 2 * side >= rows_.begin && at + 2 * side <= rows_.end; }

  double gain(Index at, Index side) const {
    const Index i = at - rows_.begin;
    return contrast(totals_[i] - totals_[i - side], totals_[i + side] - totals_[i]);
  }

  /// The mean chance gain, or a robust estimate of it if that is less: steps that are still to be found raise
  /// the mean.
  double chance_at(Index side) const {
    constexpr double share = 0.9, quantile_of_chi_square = 2.706;
    const Span places{rows_.begin + side, rows_.end - side};
    const double usual =
        sampled_quantile(length(places), share, [&](Index i) { return gain(places.begin + i, side); });
    const double robust = std::max(usual / quantile_of_chi_square, noise_.least_chance);
    return std::min(noise_.chance_at(static_cast<double>(side)), robust);
  }

  double evidence(Index at, Index side, double chance) const {
    const Index reach = 2 * side;
    double nearby = 0, count = 0;
    for (Index other = at - reach; other <= at + reach; other += side / 2) {
      if (std::abs(other - at) < side || other - side < rows_.begin || other + side > rows_.end) continue;
      nearby += gain(other, side);
      count += 1;
    }
    return gain(at, side) / std::max({chance, nearby / count, roughness(at)});
  }

  /// The variance of the noise right beside a step, as neighbouring rows show it.
  double roughness(Index at) const {
    constexpr Index rows = 2 * least_side - 1;
    double sum = 0;
    for (Index away = 1; away <= rows; ++away) sum += gain(at - away, 1) + gain(at + away, 1);
    return sum / (2 * rows);
  }

  /// Looks at every half width, and more closely where the evidence may beat the best so far. A quarter of a
  /// width off, a step keeps 9/16 of its gain.
  Step strongest_of_width(Index side, double to_beat) const {
    constexpr double kept_share = 9.0 / 16;
    const double chance = chance_at(side);
    const Span places{rows_.begin + 2 * side, rows_.end - 2 * side + 1};
    Step best{0, to_beat};
    for (Index rough = places.begin; rough < places.end; rough += side / 2) {
      if (gain(rough, side) < kept_share * best.evidence * chance) continue;
      const Index peak = peak_within(
          {std::max(rough - side / 4, places.begin), std::min(rough + side / 4 + 1, places.end)}, side);
      if (gain(peak, side) < best.evidence * chance) continue;
      if (const double found = evidence(peak, side, chance); found > best.evidence) best = {peak, found};
    }
    return best;
  }

  Index peak_within(Span places, Index side) const {
    Index peak = places.begin;
    double top = -1;
    for (Index at = places.begin; at < places.end; ++at) {
      if (const double value = gain(at, side); value > top) std::tie(peak, top) = std::pair(at, value);
    }
    return peak;
  }

  Span rows_;
  const ChannelNoise& noise_;
  std::vector<ResidualSum> totals_;  // up to each row
};

}  // namespace tseg::detail
