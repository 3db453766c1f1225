#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <tseg/core/detail/rows.hpp>
#include <tseg/model/detail/pca/density.hpp>
#include <tseg/model/detail/pca/unseen.hpp>
#include <tseg/numeric/detail/distributions.hpp>

namespace tseg {

/// One statistic for each row. A row with no values has NaN.
struct ControlChart {
  Eigen::VectorXd values;
  double limit = 0;               ///< Rows that follow the model stay below it with the given confidence.
  Eigen::MatrixXd contributions;  ///< Rows by variables; a row sums to its value.

  /// The rows above the limit.
  std::vector<Index> alarms() const {
    std::vector<Index> rows;
    for (Index row = 0; row < values.size(); ++row) {
      if (values[row] > limit) rows.push_back(row);
    }
    return rows;
  }
};

struct PcaMonitor {
  ControlChart
      t2;  ///< Hotelling's T²: the distance within the model's subspace. A contribution can be negative.
  ControlChart q;  ///< The squared distance from that subspace.
};

namespace detail {

/// For a new row, from the F distribution.
inline double t2_limit(const PcaFit& model, double confidence) {
  const double n = model.samples;
  const auto q = static_cast<double>(model.components());
  return n > q ? q * (n + 1) / (n - q) * f_quantile(confidence, q, n - q) : infinity;
}

/// Box's approximation: a multiple of χ² with the mean and variance of Q. Those must be of new rows, since a
/// model fits its own rows better the more components it has.
inline double q_limit(const PcaFit& model, double confidence) {
  const auto [mean, variance] = model.unseen_distance ? *model.unseen_distance : shrunk_distance(model);
  if (!(mean > model.noise_variance && variance > 0))
    return model.noise_variance * f_quantile(confidence, 1, 1e7);
  return mean * f_quantile(confidence, 2 * mean * mean / variance, 1e7);
}

}  // namespace detail

/// Each row's T² and Q under a model, such as one of normal operation. A missing cell takes its conditional
/// mean. The limit of T² assumes independent Gaussian rows. That of Q does so only if the model is not from
/// `fit_pca`.
template <SeriesInput Input>
PcaMonitor monitor(const Input& input, const PcaFit& model, double confidence = 0.99) {
  const auto series = as_series(input);
  const Index size = series.cols();
  detail::check_series(series);
  detail::require(model.loadings.rows() == size, "the model has ", model.loadings.rows(),
                  " columns; the series has ", size);
  detail::require(confidence > 0 && confidence < 1, "the confidence must lie between 0 and 1; got ",
                  confidence);
  const auto chart = [&](double limit) {
    return ControlChart{Eigen::VectorXd(series.rows()), limit, Eigen::MatrixXd(series.rows(), size)};
  };
  PcaMonitor result{chart(detail::t2_limit(model, confidence)), chart(detail::q_limit(model, confidence))};

  PcaFit centred = model;
  centred.mean.setZero();
  const detail::PcaDensity density(centred, size);
  Eigen::VectorXd point(size), residual(size), whitened(size);
  std::vector<Index> gaps;
  for (Index row = 0; row < series.rows(); ++row) {
    gaps.clear();
    for (Index j = 0; j < size; ++j) {
      point[j] = (series(row, j) - model.mean[j]) / model.scale[j];
      if (std::isnan(point[j])) gaps.push_back(j);
    }
    if (!gaps.empty() && std::ssize(gaps) < size) density.complete(point.data(), gaps);
    residual = point;
    whitened.setZero();
    for (Index k = 0; k < model.components(); ++k) {
      const double score = model.loadings.col(k).dot(point);
      residual -= score * model.loadings.col(k);
      whitened += score / model.variance(k) * model.loadings.col(k);
    }
    result.t2.contributions.row(row) = point.cwiseProduct(whitened).transpose();
    result.q.contributions.row(row) = residual.cwiseAbs2().transpose();
    result.t2.values[row] = point.dot(whitened);
    result.q.values[row] = residual.squaredNorm();
  }
  return result;
}

}  // namespace tseg
