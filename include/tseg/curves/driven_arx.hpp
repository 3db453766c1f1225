#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <vector>

#include <tseg/curves/detail/knot_chain.hpp>
#include <tseg/model/arx.hpp>
#include <tseg/numeric/detail/interpolate.hpp>
#include <tseg/search/detail/blocks.hpp>

namespace tseg {

/// y(t) = Σ a[i] y(t-1-i) + drive(t) + noise, where the drive is linear between knots.
struct DrivenArx {
  Eigen::VectorXd a;
  Eigen::VectorXd knot_times;
  Eigen::VectorXd drive;  ///< At each knot.
  std::vector<std::complex<double>> poles;
  double cost = 0;  ///< The squared error of one-step predictions.

  /// Beyond the first and the last knot, it goes on along the nearest line.
  double drive_at(double time) const {
    const Index k = std::upper_bound(knot_times.begin() + 1, knot_times.end() - 1, time) - knot_times.begin();
    return detail::on_line(time, knot_times[k - 1], drive[k - 1], knot_times[k], drive[k]);
  }

  /// Runs freely over the series' rows, from its first values that are not missing.
  template <SeriesInput Input>
  Eigen::VectorXd simulate(const Input& input) const {
    const auto series = as_series(input);
    Eigen::VectorXd y(series.rows());
    for (Index row = 0; row < y.size(); ++row) {
      const bool has_past = row >= a.size() && !y.segment(row - a.size(), a.size()).hasNaN();
      y[row] = has_past
                   ? drive_at(time_of(series, row)) + a.dot(y.segment(row - a.size(), a.size()).reverse())
                   : series(row, 0);
    }
    return y;
  }
};

namespace detail {

/// Time, the plain lags and the output, on the rows that an AR model can use.
struct DrivenDesign : ArxDesign {
  using ArxDesign::ArxDesign;

  Index regressors() const { return lookback() + 1; }
  double value(const Series auto& series, Index row, Index j) const {
    return j == 0 ? time_of(series, row) : series(j == regressors() ? row : row - j, 0);
  }
};

struct Driven {
  Index na;

  auto bind(const Series auto& series) const {
    require(series.cols() == 1, "one ARX for the whole curve takes 1 column; got ", series.cols());
    return LeastSquares<DrivenDesign, SquaredError>({na, 0, 0, true, series}, series);
  }
};

}  // namespace detail

/// The borders of `segments` equal parts.
inline std::vector<Index> even_borders(Index rows, Index segments) {
  detail::require(segments >= 1 && segments <= rows, "the segment count must be 1 to ", rows, "; got ",
                  segments);
  return detail::equal_parts(rows, segments);
}

/// One set of dynamics of order `na` for a whole curve that has no recorded input. It is driven through knots
/// at both ends and at the borders: `even_borders`, or those of a search with `Linear`. One least-squares
/// solve, O(n).
template <SeriesInput Input>
DrivenArx driven_arx(const Input& series, const std::vector<Index>& borders, Index na = 1) {
  return detail::with_problem(series, detail::Driven{na}, {}, [&]<class Problem>(const Problem& problem) {
    const auto knots = detail::knots_of(
        detail::given_cuts(borders, problem.series().rows(), problem.usable(), 2), problem.size());
    detail::require(problem.size() >= std::ssize(knots) + na, "too few rows: ", knots.size(),
                    " knots and order ", na, " need ", std::ssize(knots) + na, " usable ones; got ",
                    problem.size());
    const detail::KnotChain<Problem, Eigen::Dynamic> chain(problem);
    const auto solution = chain.solve(knots);
    DrivenArx fit{.a = solution.shared.col(0), .knot_times = Eigen::VectorXd(knots.size())};
    double offset = chain.origin(na + 1);
    for (Index i = 0; i < na; ++i) offset -= fit.a[i] * chain.origin(i + 1);
    fit.drive = solution.knots.col(0).array() + offset;
    auto message = chain.nothing();
    for (Index k = 0; k < std::ssize(knots); ++k) {
      fit.knot_times[k] = chain.knot_time(knots[k]);
      if (k > 0) message = chain.pass(message, knots[k - 1], knots[k]);
    }
    fit.cost = chain.cost(message, chain.nothing());
    fit.poles = detail::poles_of(solution.shared);
    return fit;
  });
}

}  // namespace tseg
