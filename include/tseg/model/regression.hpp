#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include <tseg/core/error.hpp>
#include <tseg/model/least_squares.hpp>
#include <tseg/numeric/detail/coefficients.hpp>

namespace tseg {

struct RegressionFit {
  double constant = 0;
  Eigen::VectorXd coefficients;  ///< Of columns 1, 2, …
  std::optional<double> constant_error;
  std::vector<std::optional<double>>
      errors;                      ///< Standard errors; none for a coefficient that is not identified.
  std::vector<bool> identified;    ///< False for a column that is constant, or collinear with others.
  std::optional<double> variance;  ///< Of the residuals, unbiased.

  std::vector<double> parameters() const { return detail::listed(constant, coefficients); }

  double predict(const Series auto& series, Index row) const {
    double sum = constant;
    for (Index j = 0; j < coefficients.size(); ++j) sum += coefficients[j] * series(row, j + 1);
    return sum;
  }
};

namespace detail {

/// The base of designs with one target, column 0, and a number of regressors that is known at run time.
struct FirstColumnTarget {
  static constexpr bool summaries_outlive_bind = true;
  static constexpr int static_regressors = Eigen::Dynamic;
  static constexpr int static_targets = 1;
  static constexpr Index targets() { return 1; }
  static Index target_column(Index) { return 0; }
};

struct ColumnDesign : FirstColumnTarget {
  Index columns;
  bool constant;

  Index regressors() const { return columns - 1; }
  bool has_constant() const { return constant; }
  double value(const Series auto& series, Index row, Index j) const {
    return series(row, j < regressors() ? j + 1 : 0);
  }

  RegressionFit fit(const auto& moments) const {
    const Coefficients solved(moments, constant, [&](Index j) { return std::abs(moments.mean(j)); });
    RegressionFit fit{.constant = solved.constant(),
                      .coefficients = solved.values(),
                      .constant_error = solved.constant_error(),
                      .variance = solved.variance()};
    for (Index j = 0; j < regressors(); ++j) {
      fit.errors.push_back(solved.error(Eigen::VectorXd::Unit(regressors(), j)));
      fit.identified.push_back(solved.identified(Eigen::VectorXd::Unit(regressors(), j)));
    }
    return fit;
  }
};

}  // namespace detail

/// Column 0 regressed on the other columns in each segment.
template <class Cost = SquaredError>
struct Regression {
  static constexpr Index warm_up = detail::least_squares_warm_up<Cost>;
  bool constant = true;
  [[no_unique_address]] Cost cost{};

  auto bind(const Series auto& series) const {
    detail::require(series.cols() >= 2, "a regression needs a target and at least 1 input column; got ",
                    series.cols(), " in all");
    return detail::LeastSquares<detail::ColumnDesign, Cost>({{}, series.cols(), constant}, series, cost);
  }
};

}  // namespace tseg
