#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include <Eigen/Eigenvalues>

#include <tseg/core/error.hpp>
#include <tseg/core/fit.hpp>
#include <tseg/core/segment.hpp>
#include <tseg/core/series.hpp>

namespace tseg {

/// y(t) = constant + Σ a[i] y(t-1-i) + Σ b[j] u(t-nk-j) + noise. What the data do not determine is left
/// empty.
struct ArxFit {
  double constant = 0;
  Eigen::VectorXd a;
  Eigen::VectorXd b;  ///< nb coefficients for the first input, then for the second, and so on.
  Index nb = 0, nk = 0;

  /// For a, then b. False where other values would fit as well, as with a constant or duplicated input.
  std::vector<bool> identified;
  std::optional<double> constant_error;
  std::vector<std::optional<double>> errors;  ///< Standard errors of a, then b.
  std::optional<double> variance;             ///< Of the residuals, unbiased.

  std::vector<std::complex<double>> poles;  ///< Largest first.
  // These three need a stable model that can be told from an integrator.
  std::vector<std::optional<double>> gains;  ///< Static, for each input.
  std::optional<double> level;               ///< Where the output settles if the inputs stay at their means.
  /// Of the slowest pole, in units of time. Sensor noise shortens it; `FirstOrder` does not suffer from that.
  std::optional<double> time_constant;

  std::vector<double> parameters() const { return detail::listed(constant, a, b); }
  Index lookback() const { return std::max(a.size(), b.size() > 0 ? nk + nb - 1 : 0); }

  /// One step ahead of the measured past; NaN where that past is missing.
  double predict(const Series auto& series, Index row) const {
    return next(series, row, [&](Index past) { return series(past, 0); });
  }

  /// Runs freely over the rows, from the measured outputs before them. Where a past output or an input is
  /// missing, it restarts from the measured output.
  template <SeriesInput Input>
  Eigen::VectorXd simulate(const Input& input, Span rows) const {
    const auto series = as_series(input);
    detail::require(0 <= rows.begin && rows.begin <= rows.end && rows.end <= series.rows(),
                    "the rows to simulate must lie within 0 to ", series.rows(), "; got ", rows.begin, " to ",
                    rows.end);
    detail::require(nb * (series.cols() - 1) == b.size(),
                    "the series to simulate must have the columns of the one that was fitted");
    Eigen::VectorXd output(length(rows));
    const auto output_at = [&](Index row) {
      return row < rows.begin ? series(row, 0) : output[row - rows.begin];
    };
    for (Index row = rows.begin; row < rows.end; ++row) {
      const double value = next(series, row, output_at);
      output[row - rows.begin] = std::isnan(value) ? series(row, 0) : value;
    }
    return output;
  }

 private:
  double next(const Series auto& series, Index row, const auto& output_at) const {
    if (row < lookback()) return std::numeric_limits<double>::quiet_NaN();
    double sum = constant;
    for (Index i = 0; i < a.size(); ++i) sum += a[i] * output_at(row - 1 - i);
    for (Index j = 0; j < b.size(); ++j) sum += b[j] * series(row - nk - j % nb, 1 + j / nb);
    return sum;
  }
};

namespace detail {

/// The roots of zⁿ - a[0] zⁿ⁻¹ - … - a[n-1], largest first: the eigenvalues of the companion matrix.
template <class Vector>
std::vector<std::complex<double>> poles_of(const Vector& a) {
  using Matrix = Eigen::MatrixX<typename Vector::Scalar>;
  const Index n = a.size();
  std::vector<std::complex<double>> poles;
  if (n == 0) return poles;
  Matrix companion = Matrix::Zero(n, n);
  for (Index i = 0; i < n; ++i) companion(0, i) = a(i);
  for (Index i = 1; i < n; ++i) companion(i, i - 1) = 1;
  // It is in Hessenberg form already, and EigenSolver takes several times as long to compile.
  Eigen::RealSchur<Matrix> schur(n);
  const Matrix& t = schur.computeFromHessenberg(companion, companion, false).matrixT();
  for (Index i = 0; i < n; ++i) {
    if (i + 1 == n || t(i + 1, i) == 0) {
      poles.emplace_back(t(i, i));
      continue;
    }
    const double half = (t(i, i) - t(i + 1, i + 1)) / 2;
    const auto root = std::sqrt(std::complex(half * half + t(i, i + 1) * t(i + 1, i)));
    poles.insert(poles.end(), {t(i, i) - half + root, t(i, i) - half - root});
    ++i;
  }
  std::ranges::sort(poles, std::ranges::greater{},
                    [](std::complex<double> pole) { return std::pair(std::abs(pole), pole.imag()); });
  return poles;
}

}  // namespace detail
}  // namespace tseg
