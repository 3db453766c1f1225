#pragma once

#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/curves/detail/knot_chain.hpp>
#include <tseg/curves/detail/knot_search.hpp>
#include <tseg/model/linear.hpp>
#include <tseg/search/detail/blocks.hpp>

namespace tseg {

struct ContinuousOptions {
  bool move_knots = true;  ///< Otherwise the knots stay at the given borders.
  Index min_size = 2;
  std::optional<double> penalty;  ///< If given, a border at a jump gets a second knot where that gains more.
  Progress progress;
};

namespace detail {

/// Replaces the pieces' separate lines by lines that meet.
template <class Problem, class Chain>
auto joined_lines(const Problem& problem, const Chain& chain, const std::vector<Index>& knots) {
  const auto separate = make_segmentation(problem, {knots.begin() + 1, knots.end() - 1});
  std::vector pieces(separate.begin(), separate.end());
  const Eigen::MatrixXd values = chain.solve(knots).knots;
  for (Index k = 0; k < std::ssize(pieces); ++k) {
    const auto segment = problem.summarize({knots[k], knots[k + 1]});
    const double start = chain.knot_time(knots[k]);
    const double duration = chain.knot_time(knots[k + 1]) - start;
    const auto slope = [&](Index j) {
      return duration == 0 ? 0 : (values(k + 1, j) - values(k, j)) / duration;
    };
    const auto error = [&](Index j) {
      const double off_mean = segment.deviation(j + 1, chain.origin(j + 1)) + values(k, j) -
                              slope(j) * segment.deviation(0, start);
      const double off_slope = slope(j) - segment.scatter().factor(0, j + 1);
      return segment.scatter().residual(j + 1) + segment.weight() * off_mean * off_mean +
             segment.scatter().residual(0) * off_slope * off_slope;
    };
    auto& piece = pieces[k];
    piece.cost = 0;
    for (Index j = 0; j < values.cols(); ++j) piece.cost += error(j);
    const auto& model = problem.model();
    piece.fit.slope = model.per_channel(slope);
    piece.fit.mean = model.per_channel(
        [&](Index j) { return chain.origin(j + 1) + values(k, j) + slope(j) * (piece.fit.centre - start); });
    piece.fit.variance = model.per_channel([&](Index j) { return error(j) / segment.weight(); });
  }

  // A knot's gain is what the whole fit would lose without it.
  std::vector from_right(knots.size(), chain.nothing());
  for (std::size_t k = pieces.size(); k > 0; --k)
    from_right[k - 1] = chain.pass(from_right[k], knots[k], knots[k - 1]);
  auto from_left = chain.nothing();
  const double cost = chain.cost(from_left, from_right[0]);
  for (std::size_t k = 1; k < pieces.size(); ++k) {
    pieces[k].gain = chain.cost(chain.pass(from_left, knots[k - 1], knots[k + 1]), from_right[k + 1]) - cost;
    from_left = chain.pass(from_left, knots[k - 1], knots[k]);
  }
  return Segmentation(std::move(pieces));
}

}  // namespace detail

/// The least-squares fit of lines that meet, with a knot at each piece's first row. It starts from the given
/// borders, such as those of a search with `Linear`, and moves them under that constraint. It is a local
/// search.
template <SeriesInput Input>
auto continuous_lines(const Input& series, const std::vector<Index>& borders,
                      const ContinuousOptions& options = {}) {
  detail::require(options.min_size >= 1, "the minimum size must be at least 1; got ", options.min_size);
  return detail::with_problem(series, Linear{}, {}, [&]<class Problem>(const Problem& problem) {
    if (problem.size() == 0) return detail::make_segmentation(problem, {});
    const detail::KnotChain<Problem, Problem::Summary::static_size> chain(problem);
    auto knots = detail::knots_of(
        detail::given_cuts(borders, problem.series().rows(), problem.usable(), options.min_size),
        problem.size());
    if (options.move_knots) {
      detail::KnotSearch search(chain, std::move(knots), options.min_size);
      if (options.penalty) search.double_knots_at_jumps(*options.penalty);
      knots = search.run(options.progress);
    }
    return detail::joined_lines(problem, chain, knots);
  });
}

}  // namespace tseg
