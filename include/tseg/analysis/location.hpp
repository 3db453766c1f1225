#pragma once

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <vector>

#include <tseg/search/automatic.hpp>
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

/// The cuts between its neighbours that may stand in for `cuts[i]`, when cost / `scale` is -2 log-likelihood.
/// The scan widens until both its ends are out of the question.
template <class Problem>
Span plausible_cuts(const Problem& problem, const Cuts& cuts, Index i, double scale, double confidence) {
  constexpr double hopeless = 24;
  const Index cut = cuts[i];
  const Span window{span_between(cuts, i, problem.size()).begin,
                    span_between(cuts, i + 1, problem.size()).end};
  const Span legal{std::min(cut, window.begin + problem.min_size()),
                   std::max(cut, window.end - problem.min_size()) + 1};
  for (Index reach = 4;; reach *= 4) {
    const Span range{std::max(legal.begin, cut - reach), std::min(legal.end, cut + reach + 1)};
    std::vector<double> costs(static_cast<std::size_t>(length(range)));
    auto left = problem.summarize({window.begin, range.begin});
    auto right = problem.summarize({range.end - 1, window.end});
    for (Index j = 0, last = length(range) - 1; j <= last; ++j) {
      costs[j] += problem.cost(left);
      costs[last - j] += problem.cost(right);
      problem.append(left, range.begin + j);
      problem.prepend(right, range.end - 2 - j);
    }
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
template <SeriesInput Input, class M>
std::vector<Location> locations(const Input& series, const M& model, const std::vector<Index>& borders,
                                double confidence = 0.95) {
  detail::check_confidence(confidence);
  return detail::with_problem(series, model, {}, [&](const auto& problem) {
    const detail::Cuts cuts = detail::cuts_at(borders, problem.series().rows(), problem.usable());
    const double scale = cuts.empty() ? 1 : detail::chance_within(problem, cuts).scale;
    std::vector<Location> found;
    for (Index i = 0; i < std::ssize(cuts); ++i)
      found.push_back(
          detail::location_of(detail::plausible_cuts(problem, cuts, i, scale, confidence), problem.usable()));
    return found;
  });
}

}  // namespace tseg
