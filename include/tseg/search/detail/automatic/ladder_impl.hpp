#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <tseg/noise/detail/chance.hpp>
#include <tseg/numeric/detail/quantile.hpp>
#include <tseg/search/detail/automatic/ladder.hpp>
#include <tseg/search/detail/automatic/settle.hpp>
#include <tseg/search/detail/blocks.hpp>
#include <tseg/search/detail/greedy/improve.hpp>
#include <tseg/search/detail/greedy/splitter.hpp>

namespace tseg::detail {

/// A border between two segments.
struct BorderGain {
  double gain;
  Index left, right;  ///< Their lengths.

  Index shorter() const { return std::min(left, right); }

  /// The rows on each side of an even border whose chance gains are like this one's.
  double side() const { return 2 / (1 / static_cast<double>(left) + 1 / static_cast<double>(right)); }
};

inline BorderGain border_at(const Oracle& oracle, const Cuts& cuts, Index i) {
  const Span left = span_between(cuts, i, oracle.size), right = span_between(cuts, i + 1, oracle.size);
  const double gain = cut_gain(oracle, {left.begin, right.end}, cuts[i]);
  return {std::isnan(gain) ? infinity : gain, length(left), length(right)};
}

/// What the rule reads of a rung's borders, or of a sample if there are very many.
struct Survey {
  double least_gain = 0, median_gain = 0;
  double side;               ///< The median.
  bool cuts_spikes = false;  ///< The weakest border, or many, only fence a few rows off.

  Survey(const Oracle& oracle, const Cuts& cuts, Index longest_spike)
      : side(static_cast<double>(oracle.size) / 2) {
    constexpr Index most = 1024;
    const Subsample sampled({0, std::ssize(cuts)}, most);
    BorderGain weakest{infinity, 0, 0};
    std::vector<double> gains, sides;
    Index brief = 0;
    for (Index i = 0; i < sampled.size(); ++i) {
      const BorderGain border = border_at(oracle, cuts, sampled[i]);
      if (border.gain < weakest.gain) weakest = border;
      gains.push_back(border.gain);
      sides.push_back(border.side());
      brief += border.shorter() < 2 * longest_spike ? 1 : 0;
    }
    if (weakest.gain == infinity) return;
    least_gain = weakest.gain;
    median_gain = quantile(gains, 0.5);
    side = quantile(sides, 0.5);
    cuts_spikes = weakest.shorter() <= longest_spike || brief > std::max<Index>(2, sampled.size() / 3);
  }
};

/// Each rung merges what its penalty does not pay for, and then measures chance between the borders that are
/// left.
class Climb {
 public:
  Climb(const Ladder& ladder, Rung first) : ladder_(ladder), rung_(std::move(first)) {}

  std::vector<Rung> run(const Progress& progress) && {
    settle(progress, [&](const Progress& share) { coarsen(share); }, [&] { return is_at_top(); });
    return std::move(rungs_);
  }

 private:
  static constexpr double just_above = 1.02, near_top = 4, largest_penalty = 1e300;

  void coarsen(const Progress& progress) {
    const Limits limits{.penalty = rung_.penalty, .min_size = ladder_.min_size};
    rung_.cuts = ladder_.merge(limits, rung_.cuts);
    constexpr std::size_t few = 4;  // which are quickly placed
    is_close_ |= rung_.cuts.size() < few;
    if (is_close_) rung_.cuts = improve(ladder_.oracle, limits, rung_.cuts, {}, progress).value();
    rungs_.push_back(rung_);
  }

  /// Sets the next rung's penalty, unless this one is the last.
  bool is_at_top() {
    if (is_settled_) return true;
    const Survey borders(ladder_.oracle, rung_.cuts, ladder_.longest_spike);
    double wanted = ladder_.chance_gain(rung_.cuts, borders.side);
    if (rung_.cuts.empty() && (is_close_ || wanted > rung_.penalty)) {
      if (wanted < infinity) rungs_.back().penalty = std::max(rung_.penalty, wanted);
      return true;
    }
    // Sparse noise can be cut out spike by spike, which leaves the rest looking clean.
    if (borders.cuts_spikes)
      wanted = std::max({wanted, just_above * borders.least_gain, just_above * rung_.penalty});
    const bool were_placed = std::exchange(is_close_, true);
    // Measuring may have weighed the channels anew, and the borders must still pay.
    if (wanted <= rung_.penalty &&
        Survey(ladder_.oracle, rung_.cuts, 0).least_gain < rung_.penalty / just_above)
      wanted = just_above * rung_.penalty;
    if (wanted <= rung_.penalty) return were_placed;
    // Many clear borders settle it. Climbing on would merge the faint ones among them, take those for noise,
    // and so lose ever more.
    if (static_cast<double>(rung_.cuts.size()) >= tuned.many_borders &&
        borders.median_gain > ladder_.clear_gain * wanted && !borders.cuts_spikes) {
      is_settled_ = were_placed;
      if (is_settled_) rung_.penalty = wanted;
      return false;
    }
    // Steps are short near the top, so as not to pass over an agreement, but never so short that nothing
    // merges.
    const double rise = std::clamp(std::cbrt(wanted / rung_.penalty), 2.0, 16.0);
    const double reach = std::max(rise * rung_.penalty, just_above * borders.least_gain);
    rung_.penalty = std::min({just_above * wanted, reach, largest_penalty});
    is_close_ = wanted < near_top * rung_.penalty;
    return rung_.penalty >= largest_penalty;
  }

  const Ladder& ladder_;
  Rung rung_;
  std::vector<Rung> rungs_;
  bool is_settled_ = false;
  bool is_close_ = false;  // only then is it worth placing the borders well
};

TSEG_INLINE std::vector<Rung> climb(const Ladder& ladder, Rung first, const Progress& progress) {
  return Climb(ladder, std::move(first)).run(progress);
}

/// Above most gains between blocks, but not led by changes, however many there are.
inline double first_penalty(const Oracle& oracle, const Cuts& cuts) {
  std::vector<double> gains{0};
  for (Index i = 0; i < std::ssize(cuts); i += std::ssize(cuts) / 256 + 1) {
    const double gain = std::abs(border_at(oracle, cuts, i).gain);
    if (std::isfinite(gain)) gains.push_back(gain);
  }
  return std::min(6 * quantile(gains, 0.5), quantile(gains, 0.9));
}

TSEG_INLINE Rung climb_by_costs(const Oracle& oracle, const MergeCheapest& merge, Index min_size, Rung first,
                                Index series, const Progress& progress) {
  const auto chance_gain = [&](const Cuts& cuts, double side) {
    const Chance chance =
        chance_within(oracle.halving_gain, cuts, oracle.size, min_size, oracle.parameters, side);
    // The weakest of k borders in correlated noise need only be the k-th largest that chance gives.
    const double rank = std::clamp(static_cast<double>(cuts.size()), 1.0, chance.memory);
    // A model may have no price on short segments, as `segment` has, so the bound is one e-fold stricter.
    const double x = 1 + std::max(0.0, log_places(oracle.size, chance.memory) - std::log(rank));
    return chance.scale * chi_square_bound(chance.freedom, x + std::log(static_cast<double>(series)));
  };
  constexpr double clear_gain = 3;  // under a median or a likelihood, gains grow more slowly than squares
  return climb({oracle, min_size, min_size + 1, clear_gain, merge, chance_gain}, std::move(first), progress)
      .back();
}

TSEG_INLINE double automatic_penalty(const Oracle& oracle, const MergeCheapest& merge, Index min_size,
                                     double least, const Progress& progress) {
  Cuts blocks = default_blocks(oracle, {.min_size = min_size});
  const double lowest = std::max(least, first_penalty(oracle, blocks));
  const Rung last = climb_by_costs(oracle, merge, min_size, {lowest, std::move(blocks)}, 1, progress);
  // Without noise any small penalty agrees; one that rounding cannot disturb is better.
  constexpr double safe_share = 1e-6;
  return std::max(last.penalty, safe_share * Survey(oracle, last.cuts, 0).least_gain);
}

TSEG_INLINE std::optional<RunnerUp> runner_up(const Oracle& oracle, const Limits& limits, const Cuts& cuts,
                                              const UsableRows& usable) {
  std::optional<RunnerUp> best;
  Splitter splitter(oracle, *limits.min_size);
  for (Index i = 0; i <= std::ssize(cuts); ++i) {
    const Span window = span_between(cuts, i, oracle.size);
    const Split split = splitter.zoom(window, {}, infinity);
    if (split.cost() == infinity) continue;
    const double gain = oracle.cost(window) - split.cost();
    if (!best || gain > best->gain) best = {usable.row(split.at), gain, gain / *limits.penalty};
  }
  return best;
}

TSEG_INLINE double chance_scale(const Oracle& oracle, const Cuts& cuts) {
  const double side = Survey(oracle, cuts, 0).side;
  return chance_within(oracle.halving_gain, cuts, oracle.size, oracle.min_size, oracle.parameters, side)
      .scale;
}

}  // namespace tseg::detail
