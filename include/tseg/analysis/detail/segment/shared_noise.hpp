#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <tseg/analysis/detail/segment/cleaned.hpp>
#include <tseg/core/detail/cuts.hpp>
#include <tseg/numeric/detail/subsample.hpp>

namespace tseg::detail {

/// The largest eigenvalue of the correlation between the channels' residuals, less some of what sampling
/// adds: from 1 for independent channels to their number for copies of one.
template <int Channels>
double shared_noise(const TrendProblem<Channels>& problem, const Cuts& cuts) {
  const Cleaned& series = problem.series();
  const Index width = series.cols();
  const Subsample sampled({0, series.rows()}, 1024);
  std::vector<double> sample, squares(static_cast<std::size_t>(width));
  for (Index i = 0, next = 0; i <= std::ssize(cuts) && next < sampled.size(); ++i) {
    const Span rows = span_between(cuts, i, series.rows());
    if (sampled[next] >= rows.end) continue;
    const auto summary = problem.summarize(rows);
    for (; next < sampled.size() && sampled[next] < rows.end; ++next) {
      const Index row = sampled[next];
      for (Index col = 0; col < width; ++col) {
        const double residual = series.residual(row, col, problem.model().trend(summary, col));
        sample.push_back(residual * std::sqrt(series.weight(row, col)));
        squares[col] += sample.back() * sample.back();
      }
    }
  }
  const Index count = std::ssize(sample) / width;
  Eigen::Map<Eigen::MatrixXd> residuals(sample.data(), width, count);
  for (Index col = 0; col < width; ++col)
    residuals.row(col) *= squares[col] > 0 ? 1 / std::sqrt(squares[col]) : 0;
  Eigen::VectorXd direction = residuals.col(count / 2), next = direction;
  for (int power = 0; power < 8; ++power) {
    direction.normalize();
    next.setZero();
    for (Index i = 0; i < count; ++i) next += residuals.col(i).dot(direction) * residuals.col(i);
    direction.swap(next);
  }
  return std::max(
      1.0, direction.norm() / (1 + std::sqrt(static_cast<double>(width) / static_cast<double>(count))));
}

}  // namespace tseg::detail
