#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <tseg/noise/detail/chance.hpp>
#include <tseg/numeric/detail/quantile.hpp>
#include <tseg/search/detail/automatic/penalty.hpp>
#include <tseg/search/detail/automatic/settle.hpp>
#include <tseg/search/detail/blocks.hpp>
#include <tseg/search/detail/greedy/improve.hpp>

namespace tseg::detail {

inline Chance chance_within(const Oracle& oracle, const Cuts& cuts) {
  return chance_within(oracle.halving_gain, cuts, oracle.size, oracle.min_size, oracle.parameters);
}

/// Starts low, and raises the penalty until the segments that it leaves call for no more.
class PenaltyChoice {
 public:
  PenaltyChoice(const Oracle& oracle, double least)
      : oracle_(oracle),
        cuts_(default_blocks(oracle, {.min_size = oracle.min_size})),
        penalty_(std::max(least, first_penalty(cuts_))) {}

  double choose(const MergeCheapest& merge, const Progress& progress) {
    const auto coarsen = [&](const Progress& share) {
      const Limits limits{.penalty = penalty_, .min_size = oracle_.min_size};
      cuts_ = merge(limits, cuts_);
      if (is_close()) cuts_ = improve(oracle_, limits, cuts_, {}, share).value();
    };
    settle(progress, coarsen, [&] { return agrees(); });
    return penalty_;
  }

 private:
  static constexpr double largest_penalty = 1e300;
  static constexpr double just_above = 1.02, well_above = 1.05;

  /// Only then is it worth placing the borders well.
  bool is_close() const { return wanted_ < 4 * penalty_; }

  /// Measures the noise between the cuts, and moves the penalty towards what that calls for.
  bool agrees() {
    const double limit = limit_within(cuts_);
    if (cuts_.empty()) {
      if (limit < infinity) penalty_ = std::max(penalty_, limit);
      return true;
    }
    const bool was_close = is_close();
    const Weakest weakest = weakest_border(cuts_);
    const double weakest_gain = weakest.gain < infinity ? weakest.gain : 0;
    wanted_ = std::max(limit, weakest.wanted);
    if (was_close && wanted_ <= penalty_) {
      // Without noise any small penalty agrees; one that rounding cannot disturb is better.
      constexpr double safe_share = 1e-6;
      penalty_ = std::max(penalty_, safe_share * weakest_gain);
      return true;
    }
    // Steps are short so as not to pass over an agreement, but never so short that nothing can merge.
    const double reach = std::max(2 * penalty_, just_above * weakest_gain);
    if (wanted_ > penalty_) penalty_ = std::min({just_above * wanted_, reach, largest_penalty});
    return penalty_ >= largest_penalty;
  }

  struct Weakest {
    double gain = infinity;
    double wanted = 0;  ///< The penalty that spikes call for.
  };

  double gain(const Cuts& cuts, Index i) const {
    const Span left = span_between(cuts, i, oracle_.size), right = span_between(cuts, i + 1, oracle_.size);
    return oracle_.cost({left.begin, right.end}) - oracle_.cost(left) - oracle_.cost(right);
  }

  /// Above most gains between blocks, but not led by changes, however many there are.
  double first_penalty(const Cuts& cuts) const {
    std::vector<double> gains{0};
    for (Index i = 0; i < std::ssize(cuts); i += std::ssize(cuts) / 256 + 1) {
      if (const double value = std::abs(gain(cuts, i)); std::isfinite(value)) gains.push_back(value);
    }
    return std::min(6 * quantile(gains, 0.5), quantile(gains, 0.9));
  }

  Index shorter_side(const Cuts& cuts, Index i) const {
    return std::min(length(span_between(cuts, i, oracle_.size)),
                    length(span_between(cuts, i + 1, oracle_.size)));
  }

  /// Such a segment is hardly sampled for chance gains, so noise can hide in it.
  bool beside_spike(const Cuts& cuts, Index i) const { return shorter_side(cuts, i) <= 2 * oracle_.min_size; }

  Cuts without_spikes(const Cuts& cuts) const {
    Cuts kept;
    for (Index i = 0; i < std::ssize(cuts); ++i) {
      if (!beside_spike(cuts, i)) kept.push_back(cuts[i]);
    }
    return kept;
  }

  double limit_within(const Cuts& cuts) const {
    const auto [scale, freedom] = chance_within(oracle_, cuts);
    return scale * chi_square_bound(freedom, log_places(oracle_.size));
  }

  /// Sparse noise can be cut out spike by spike, which leaves the rest looking clean. So where spikes are
  /// common, a border beside a short segment goes, and another must stand out of noise that includes them.
  Weakest weakest_border(const Cuts& cuts) const {
    std::vector<double> gains;
    double least_gain = infinity;
    Index side = 0;
    for (Index i = 0; i < std::ssize(cuts); ++i) {
      gains.push_back(gain(cuts, i));
      if (!(gains[i] < least_gain)) continue;
      least_gain = gains[i];
      side = shorter_side(cuts, i);
    }
    if (side == 0) return {};
    const bool brief = side <= 8 * oracle_.min_size;
    Index peers = 0, spikes = 0;
    for (Index i = 0; i < std::ssize(cuts); ++i) {
      if (!brief && gains[i] > 4 * least_gain) continue;
      ++peers;
      spikes += beside_spike(cuts, i) ? 1 : 0;
    }
    const bool common = spikes >= 4 && 3 * spikes >= peers;
    if (side <= oracle_.min_size + 1 || (common && brief)) return {least_gain, well_above * least_gain};
    return {least_gain, common ? std::min(well_above * least_gain, limit_within(without_spikes(cuts))) : 0};
  }

  const Oracle& oracle_;
  Cuts cuts_;
  double penalty_;
  double wanted_ = 0;  // by the last measurement
};

TSEG_INLINE double automatic_penalty(const Oracle& oracle, const MergeCheapest& merge, double least,
                                     const Progress& progress) {
  return PenaltyChoice(oracle, least).choose(merge, progress);
}

TSEG_INLINE double chance_scale(const Oracle& oracle, const Cuts& cuts) {
  return chance_within(oracle, cuts).scale;
}

}  // namespace tseg::detail
