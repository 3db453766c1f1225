#pragma once

#include <array>
#include <complex>
#include <optional>

#include <tseg/model/detail/pca/rows.hpp>

// How far rows that a PCA model has not seen lie from its subspace.

namespace tseg::detail {

/// Each fifth of the rows is measured against a model of the others. The fifths are blocks, so that this
/// holds for rows that resemble their neighbours too. None if a block has no usable row.
template <Series S>
std::optional<PcaFit::Unseen> cross_validated_distance(const PcaRows& rows, const S& series, int threads) {
  constexpr Index folds = 5, most_rows = 4096;  // of each fold
  std::array<std::optional<Cloud>, folds> clouds;
  for (Index fold = 0; fold < folds; ++fold) {
    clouds[fold] = rows.cloud(series, equal_part(series.rows(), folds, fold), threads);
    if (!clouds[fold]) return {};
  }
  double count = 0, sum = 0, squares = 0;
  Eigen::VectorXd point(rows.size());
  for (Index fold = 0; fold < folds; ++fold) {
    std::optional<Cloud> others;
    for (Index other = 1; other < folds; ++other) pool(others, *clouds[(fold + other) % folds]);
    const PcaFit model = rows.shape().fit(*others);
    const Subsample held_out(equal_part(series.rows(), folds, fold), most_rows);
    for (Index i = 0; i < held_out.size(); ++i) {
      if (!rows.can_use(series, held_out[i])) continue;
      rows.read(series, held_out[i], point.data());
      point -= model.mean;
      for (const auto& loading : model.loadings.colwise()) point -= loading.dot(point) * loading;
      const double distance = point.squaredNorm();
      ++count;
      sum += distance;
      squares += distance * distance;
    }
  }
  const double mean = sum / count;
  return PcaFit::Unseen{mean, squares / count - mean * mean};
}

/// From the eigenvalues alone, for independent Gaussian rows. By Ledoit and Péché (2011), new rows vary along
/// an eigenvector by λ / |1 - c - c λ m(λ)|², where c is columns over rows and m the Stieltjes transform of
/// the eigenvalues, here taken a little off the real axis.
inline PcaFit::Unseen shrunk_distance(const PcaFit& model) {
  const double rows = std::max(model.samples, 2.0);
  PcaFit::Unseen distance{0, 0};
  for (const double value : model.eigenvalues.tail(model.eigenvalues.size() - model.components())) {
    if (!(value > 0)) continue;
    const std::complex<double> z(value, value / std::cbrt(rows));
    std::complex<double> divisor = 1;
    for (const double other : model.eigenvalues) divisor -= other / (other - z) / (rows - 1);
    const double variance = value / std::norm(divisor) * (rows + 1) / (rows - 1);
    distance.mean += variance;
    distance.variance += 2 * variance * variance;
  }
  return distance;
}

}  // namespace tseg::detail
