#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <vector>

#include <tseg/core/model.hpp>
#include <tseg/noise/detail/chance.hpp>
#include <tseg/search/detail/blocks.hpp>
#include <tseg/search/detail/greedy/local_search.hpp>
#include <tseg/search/detail/greedy/splitter.hpp>
#include <tseg/search/detail/merge.hpp>

namespace tseg {
namespace detail {

/// Finds the least penalty that exceeds the chance gains inside the segments which it leaves. It starts low,
/// and merges and measures in turn. It knows the model through these functions only, so it is compiled once.
struct PenaltyChoice {
  Index size, min_size;
  double least;  ///< Gains below this are rounding.
  LocalSearch::Oracle oracle;
  std::function<Cuts(const Limits&, const Cuts&)> merge;
  std::function<Chance(const Cuts&)> chance;

  double choose(const Cuts& blocks, const Progress& progress) const {
    Limits limits{.penalty = std::max(least, first_penalty(blocks)), .min_size = min_size};
    double& penalty = *limits.penalty;
    Cuts cuts = blocks;
    double wanted = 0;
    for (double done = 0;; done += (1 - done) / 8) {
      report(progress, done);
      cuts = merge(limits, cuts);
      const bool close = wanted < 4 * penalty;
      if (close) {
        LocalSearch search(size, cuts, limits, oracle, stage(progress, done, done));
        search.polish();
        cuts = search.cuts();
      }
      const double limit = limit_within(cuts);
      if (cuts.empty()) return limit < infinity ? std::max(penalty, limit) : penalty;
      const Weakest weakest = weakest_border(cuts);
      wanted = std::max(limit, weakest.wanted);
      // Without noise any small penalty agrees; one that rounding cannot disturb is better.
      if (close && wanted <= penalty)
        return std::max(penalty, weakest.gain < infinity ? 1e-6 * weakest.gain : 0);
      // Steps are short so as not to pass over an agreement, but never so short that nothing can merge.
      const double reach = std::max(2 * penalty, weakest.gain < infinity ? 1.02 * weakest.gain : 0);
      if (wanted > penalty) penalty = std::min(1.02 * wanted, reach);
      if (penalty > largest_penalty) return largest_penalty;
    }
  }

 private:
  static constexpr double largest_penalty = 1e300;

  struct Weakest {
    double gain = infinity;
    double wanted = 0;  ///< The penalty that spikes call for.
  };

  double gain(const Cuts& cuts, Index i) const {
    const Span left = span_between(cuts, i, size), right = span_between(cuts, i + 1, size);
    return oracle.cost({left.begin, right.end}) - oracle.cost(left) - oracle.cost(right);
  }

  /// Above most gains between blocks, but not led by changes, however many there are.
  double first_penalty(const Cuts& cuts) const {
    std::vector<double> gains{0};
    for (Index i = 0; i < std::ssize(cuts); i += std::ssize(cuts) / 256 + 1) {
      if (const double value = std::abs(gain(cuts, i)); std::isfinite(value)) gains.push_back(value);
    }
    std::sort(gains.begin(), gains.end());
    return std::min(6 * gains[(gains.size() - 1) / 2], gains[9 * (gains.size() - 1) / 10]);
  }

  Index shorter_side(const Cuts& cuts, Index i) const {
    return std::min(length(span_between(cuts, i, size)), length(span_between(cuts, i + 1, size)));
  }

  /// Such a segment is hardly sampled for chance gains, so noise can hide in it.
  bool beside_spike(const Cuts& cuts, Index i) const { return shorter_side(cuts, i) <= 2 * min_size; }

  Cuts without_spikes(const Cuts& cuts) const {
    Cuts kept;
    for (Index i = 0; i < std::ssize(cuts); ++i) {
      if (!beside_spike(cuts, i)) kept.push_back(cuts[i]);
    }
    return kept;
  }

  double limit_within(const Cuts& cuts) const {
    const auto [scale, freedom] = chance(cuts);
    return scale * chance_limit(freedom, std::log(std::max(static_cast<double>(size), 50.0)));
  }

  /// Sparse noise can be cut out spike by spike, which leaves the rest looking clean. So where spikes are
  /// common, a border beside a short segment goes, and another must stand out of noise that includes them.
  Weakest weakest_border(const Cuts& cuts) const {
    std::vector<double> gains;
    double least_gain = infinity;
    Index side = 0;
    for (Index i = 0; i < std::ssize(cuts); ++i) {
      if (gains.emplace_back(gain(cuts, i)) < least_gain) least_gain = gains[i], side = shorter_side(cuts, i);
    }
    if (side == 0) return {};
    const bool brief = side <= 8 * min_size;
    Index peers = 0, spikes = 0;
    for (Index i = 0; i < std::ssize(cuts); ++i) {
      if (!brief && gains[i] > 4 * least_gain) continue;
      ++peers;
      spikes += beside_spike(cuts, i) ? 1 : 0;
    }
    const bool common = spikes >= 4 && 3 * spikes >= peers;
    if (side <= min_size + 1 || (common && brief)) return {least_gain, 1.05 * least_gain};
    return {least_gain, common ? std::min(1.05 * least_gain, limit_within(without_spikes(cuts))) : 0};
  }
};

/// The size of gains that are only the rounding of costs, or of the values that a regression fits.
template <class Problem>
double rounding_gain(const Problem& problem) {
  constexpr double epsilon = std::numeric_limits<double>::epsilon();
  const double whole = std::abs(problem.cost(Span{0, problem.size()}));
  const auto size = static_cast<double>(problem.size());
  double least = 1e-290;
  if constexpr (cost_never_negative<typename Problem::Model>) {
    if (whole == 0) return 1;  // any penalty will do
    if (whole < infinity) least = std::max(least, 1e-8 * epsilon * whole);
  } else {
    // Such costs can cancel in the whole.
    for (const double cost : {whole, std::abs(problem.cost(Span{0, problem.min_size()})) * size}) {
      if (cost < infinity) least = std::max(least, 1e4 * epsilon * cost);
    }
  }
  if constexpr (requires { detail::fit(problem.model(), problem.summarize(0)).slope; } &&
                cost_never_negative<typename Problem::Model>) {
    for (const Index position : {Index{0}, problem.size() - 1}) {
      for (Index col = 0; col < problem.series().cols(); ++col) {
        const double rounding = 4 * epsilon * problem.series()(problem.usable().row(position), col);
        least = std::max(least, rounding * rounding * size);
      }
    }
  }
  return least;
}

/// A series that is too short to hold two segments gets a count of one in place of a penalty.
template <class Problem>
Limits automatic_limits(const Problem& problem, const Progress& progress = {}) {
  const Index min_size = problem.min_size();
  if (problem.size() < 2 * min_size) return {.count = 1};
  Splitter<Problem> splitter(problem, min_size);
  const PenaltyChoice choice{
      .size = problem.size(),
      .min_size = min_size,
      .least = rounding_gain(problem),
      .oracle = {[&](Span span) { return problem.cost(span); },
                 [&](Span window, Split known, double limit) { return splitter.zoom(window, known, limit); }},
      .merge = [&](const Limits& limits,
                   const Cuts& cuts) { return merge_neighbours(problem, limits, cuts, CostIncrease{}, {}); },
      .chance = [&](const Cuts& cuts) { return chance_within(problem, cuts); }};
  return {.penalty = choice.choose(default_blocks(problem, {.min_size = min_size}), progress)};
}

}  // namespace detail

/// A penalty chosen from the data, for any model: above what borders gain by chance, correlated noise
/// included. The result's `penalty()` tells which. Beside a `Count`, that count is an upper bound.
struct Automatic {
  Limits limits(const auto& problem) const { return detail::automatic_limits(problem); }
};

}  // namespace tseg
