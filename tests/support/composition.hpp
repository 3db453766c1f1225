#pragma once

#include <cmath>
#include <vector>

#include <Eigen/Cholesky>

#include <tseg/core/weights.hpp>
#include <tseg/model.hpp>

#include "support/search_laws.hpp"

// Cost × model × adaptor × rule × search, with weights and gaps, against costs worked out from the rows.

namespace tseg::testing {

/// A user's cost that claims nothing.
struct Deviation {
  double operator()(const Residuals& r) const { return std::sqrt(r.weight() * r.squares()); }
};

enum class Family { mean, linear, regression, arx };
enum class Wrapping { none, spliced, swapped_columns, sum };

template <Family F, class Cost>
auto model_of() {
  if constexpr (F == Family::mean) return Mean<Cost>{};
  if constexpr (F == Family::linear) return Linear<Cost>{};
  if constexpr (F == Family::regression) return Regression<Cost>{};
  if constexpr (F == Family::arx) return Arx<Cost>{.na = 1, .nb = 1, .nk = 1};
}

template <Wrapping W>
auto wrapped(const auto& model) {
  if constexpr (W == Wrapping::none) return model;
  if constexpr (W == Wrapping::spliced) return Spliced{model};
  if constexpr (W == Wrapping::swapped_columns) return on_columns({1, 0}, model);
  if constexpr (W == Wrapping::sum) return sum_of(model, on_columns({1}, Mean{}));
}

/// The scatter of the targets' residuals, by the normal equations, over these rows of two columns.
inline Eigen::MatrixXd residual_scatter(Family family, const Eigen::MatrixXd& x,
                                        const Eigen::VectorXd& weights, const std::vector<Index>& rows) {
  const bool both_targets = family == Family::mean || family == Family::linear;
  Eigen::MatrixXd design = Eigen::MatrixXd::Ones(std::ssize(rows), family == Family::mean  ? 1
                                                                   : family == Family::arx ? 3
                                                                                           : 2);
  Eigen::MatrixXd targets(design.rows(), both_targets ? 2 : 1);
  for (Index i = 0; i < design.rows(); ++i) {
    const Index row = rows[i];
    if (family == Family::linear) design(i, 1) = static_cast<double>(row - rows[0]);
    if (family == Family::regression) design(i, 1) = x(row, 1);
    if (family == Family::arx) design.row(i).tail(2) = x.row(row - 1);
    targets.row(i) = std::sqrt(weights[row]) * x.row(row).head(targets.cols());
    design.row(i) *= std::sqrt(weights[row]);
  }
  const Eigen::MatrixXd gram = design.transpose().lazyProduct(design);
  const Eigen::MatrixXd solution = gram.llt().solve(Eigen::MatrixXd(design.transpose().lazyProduct(targets)));
  const Eigen::MatrixXd residuals = targets - design.lazyProduct(solution);
  return residuals.transpose().lazyProduct(residuals);
}

template <class Cost>
double expected_cost(Family family, Wrapping wrapping, Eigen::MatrixXd x, const Eigen::VectorXd& weights,
                     Span piece) {
  const Index lookback = family == Family::arx ? 1 : 0;
  std::vector<Index> rows;
  for (Index row = std::max(piece.begin, lookback); row < piece.end; ++row) {
    if (weights[row] > 0 && !x.middleRows(row - lookback, lookback + 1).hasNaN()) rows.push_back(row);
  }
  const double all = weights(rows).sum();
  const double extra = wrapping == Wrapping::sum ? residual_scatter(Family::mean, x, weights, rows)(1, 1) : 0;
  if (wrapping == Wrapping::spliced) rows.erase(rows.begin(), rows.begin() + lookback);
  if (wrapping == Wrapping::swapped_columns) x.col(0).swap(x.col(1));
  const double kept = weights(rows).sum();
  const Eigen::MatrixXd s = residual_scatter(family, x, weights, rows) / kept;
  const double determinant = s.rows() == 1 ? s(0, 0) : s(0, 0) * s(1, 1) - s(0, 1) * s(1, 0);
  if (std::same_as<Cost, SquaredError>) return kept * s.trace() + extra;
  if (std::same_as<Cost, Likelihood>) return all * std::log(determinant) + extra;
  return all * std::sqrt(s.trace()) + extra;
}

template <class Cost, Family F, Wrapping W>
void check_composition() {
  const auto model = wrapped<W>(model_of<F, Cost>());
  for (int seed = 0; seed < 4; ++seed) {
    CAPTURE(seed, F, W);
    Random random(seed);
    const Index rows = random.integer(130, 160);
    Eigen::MatrixXd x = signals(static_cast<Shape>(seed + 1), rows, 2, 40, random);
    Eigen::VectorXd weights(rows);
    for (double& weight : weights) weight = random.uniform() < 0.05 ? 0 : random.uniform(0.3, 3);
    for (int gap = 0; gap < 2 * seed; ++gap) x(random.integer(0, rows - 1), gap % 2) = missing;
    // With the number of columns in its type, each model is compiled in one form and not two.
    const auto all = weighted(weights, x);
    const detail::SelectedColumns<std::decay_t<decltype(all)>, 2> series{all, {0, 1}};

    check_searches(series, model, 9, random);
    for (const auto& piece : optimal(series, model, Rules{.count = 4, .min_size = 9})) {
      CHECK(
          piece.cost ==
          Approx(expected_cost<Cost>(F, W, x, weights, {piece.begin, piece.end})).epsilon(1e-7).margin(1e-6));
    }
    const auto automatic = bottom_up(series, model, Rules{.min_size = 9});
    check_keeps(automatic, {.penalty = automatic.penalty().value(), .min_size = 9}, rows);
  }
}

}  // namespace tseg::testing
