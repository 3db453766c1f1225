#pragma once

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <vector>

#include <tseg/search/automatic.hpp>
#include <tseg/search/detail/solve.hpp>
#include <tseg/search/problem.hpp>

namespace tseg {

/// The rows `first` to `last`, both included, that may be a border's true place.
struct Location {
  Index first, last;

  bool contains(Index row) const { return first <= row && row <= last; }
  friend bool operator==(const Location&, const Location&) = default;
};

namespace detail {

inline void check_confidence(double confidence) {
  require(confidence > 0 && confidence < 1, "the confidence must lie between 0 and 1; got ", confidence);
}

/// The shortest range that holds the element at `found` and that share of the total; the likeliest on a tie.
inline Span likeliest(const std::vector<double>& likelihood, Index found, double confidence) {
  std::vector<double> before{0};
  std::partial_sum(likelihood.begin(), likelihood.end(), std::back_inserter(before));
  const auto mass = [&](Span range) { return before[range.end] - before[range.begin]; };
  Span best{0, std::ssize(likelihood)};
  for (Span range{0, found + 1}; range.begin <= found; ++range.begin) {
    while (range.end < std::ssize(likelihood) && mass(range) < confidence * before.back()) ++range.end;
    if (mass(range) < confidence * before.back()) break;
    if (length(range) < length(best) || (length(range) == length(best) && mass(range) > mass(best)))
      best = range;
  }
  return best;
}

/// The cuts in the window that may stand in for `cut`, when cost / `scale` is -2 log-likelihood.
/// The scan widens until both its ends are out of the question.
inline Span plausible_cuts(const Oracle& oracle, Span window, Index cut, double scale, double confidence) {
  constexpr double hopeless = 24;
  const Span legal{std::min(cut, window.begin + oracle.min_size),
                   std::max(cut, window.end - oracle.min_size) + 1};
  for (Index reach = 4;; reach *= 4) {
    const Span range{std::max(legal.begin, cut - reach), std::min(legal.end, cut + reach + 1)};
    std::vector<Split> splits;
    for (Index at = range.begin; at < range.end; ++at) splits.push_back({at});
    oracle.sweep(window, splits);
    std::vector<double> costs;
    for (const Split& split : splits) costs.push_back(split.cost());
    const double least = *std::min_element(costs.begin(), costs.end());
    for (double& cost : costs) cost = cost > least ? (cost - least) / scale : 0;
    if ((range.begin > legal.begin && costs.front() < hopeless) ||
        (range.end < legal.end && costs.back() < hopeless))
      continue;
    for (double& cost : costs) cost = std::exp(-cost / 2);
    const Span kept = likeliest(costs, cut - range.begin, confidence);
    return {range.begin + kept.begin, range.begin + kept.end};
  }
}

/// The cuts as the caller's rows. A change may have happened in any skipped row before the first.
inline Location location_of(Span cuts, const UsableRows& usable) {
  return {usable.row(cuts.begin - 1) + 1, usable.row(cuts.end - 1)};
}

/// The borders as cuts, one for one.
inline Cuts cuts_at(const std::vector<Index>& borders, Index rows, const UsableRows& usable) {
  Cuts cuts = given_cuts(borders, rows, usable, 1);
  require(cuts.size() == borders.size(), "each segment needs a row that carries weight; ",
          borders.size() - cuts.size(), " of them have none");
  return cuts;
}

}  // namespace detail

/// An interval for the place of each border under any model, given its neighbours. The scale of the costs is
/// learnt as for `Automatic`.
template <SeriesInput Input, ModelFor<Input> M>
std::vector<Location> locations(const Input& series, const M& model, const std::vector<Index>& borders,
                                double confidence = 0.95) {
  detail::check_confidence(confidence);
  return detail::with_problem(series, model, {}, [&](const auto& problem) {
    const detail::Cuts cuts = detail::cuts_at(borders, problem.series().rows(), problem.usable());
    const detail::Oracle oracle = detail::oracle_of(problem);
    const double scale = cuts.empty() ? 1 : detail::chance_scale(oracle, cuts);
    std::vector<Location> found;
    for (Index i = 0; i < std::ssize(cuts); ++i)
      found.push_back(
          detail::location_of(detail::plausible_cuts(oracle, detail::span_around(cuts, i, oracle.size),
                                                     cuts[i], scale, confidence),
                              problem.usable()));
    return found;
  });
}

}  // namespace tseg
