#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include <tseg/core/detail/rows.hpp>
#include <tseg/numeric/detail/quantile.hpp>

namespace tseg::detail {

/// For a series that should hold one state only: a copy that lacks the values which lie ten times the range
/// of their column's middle 90% beyond that. None if there is no such value.
template <Series S>
std::optional<Eigen::MatrixXd> without_gross_errors(const S& series) {
  constexpr double tail = 0.05, margin_in_ranges = 10;
  check_series(series);
  std::optional<Eigen::MatrixXd> cleaned;
  const Subsample sampled({0, series.rows()}, 1024);
  for (Index col = 0; col < series.cols(); ++col) {
    std::vector<double> values;
    for (Index i = 0; i < sampled.size(); ++i) {
      if (const double value = series(sampled[i], col); !std::isnan(value)) values.push_back(value);
    }
    if (values.empty()) continue;
    const double low = nearest_quantile(values, tail), high = nearest_quantile(values, 1 - tail);
    const double margin = margin_in_ranges * (high - low);
    for (Index row = 0; margin > 0 && row < series.rows(); ++row) {
      if (!(series(row, col) < low - margin || series(row, col) > high + margin)) continue;
      if (!cleaned)
        cleaned = Eigen::MatrixXd::NullaryExpr(series.rows(), series.cols(),
                                               [&](Index i, Index j) { return series(i, j); });
      (*cleaned)(row, col) = std::nan("");
    }
  }
  return cleaned;
}

}  // namespace tseg::detail
