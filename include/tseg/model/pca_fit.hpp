#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include <tseg/core/error.hpp>
#include <tseg/core/fit.hpp>
#include <tseg/core/series.hpp>
#include <tseg/numeric/detail/tridiagonal.hpp>

namespace tseg {

/// A probabilistic PCA model of the scaled deviations (x - mean) / scale.
struct PcaFit {
  Eigen::VectorXd mean;         ///< In the columns' own units; NaN for a column with no values.
  Eigen::VectorXd scale;        ///< What each column was divided by.
  Eigen::MatrixXd loadings;     ///< One orthonormal column for each retained component.
  Eigen::VectorXd eigenvalues;  ///< All of the covariance's, descending; its divisor is `samples`.
  double noise_variance = 0;    ///< σ², the mean of the discarded eigenvalues.
  double samples = 0;

  struct Unseen {
    double mean, variance;
  };
  /// Of the squared distance from the subspace, for rows that were not fitted. `fit_pca` measures it.
  std::optional<Unseen> unseen_distance;

  Index components() const { return loadings.cols(); }

  /// The model's variance along a retained component.
  double variance(Index component) const { return std::max(eigenvalues[component], noise_variance); }

  /// W of the model's covariance WW' + σ²I.
  Eigen::MatrixXd weights() const {
    Eigen::MatrixXd w = loadings;
    for (Index j = 0; j < components(); ++j) w.col(j) *= std::sqrt(variance(j) - noise_variance);
    return w;
  }

  /// The retained components' share of the variance.
  double explained() const {
    return eigenvalues.sum() > 0 ? eigenvalues.head(components()).sum() / eigenvalues.sum() : 1;
  }

  const Eigen::VectorXd& predict(const Series auto&, Index) const { return mean; }
  std::vector<double> parameters() const { return detail::listed(mean, eigenvalues); }

  /// The root mean square sine of the angles between the subspaces, √(1 - Krzanowski's similarity). Fits that
  /// share one subspace, as under `Pca<T2>`, differ in their operating points, and it is then the distance of
  /// those.
  double distance(const PcaFit& other, const FitScale& = {}) const;
};

/// Krzanowski's similarity: the mean squared cosine of the angles between two models' subspaces, from 0 to 1.
inline double similarity(const PcaFit& a, const PcaFit& b) {
  detail::require(a.loadings.rows() == b.loadings.rows() && a.components() == b.components(),
                  "a similarity needs models with equal numbers of columns and components; got ",
                  a.loadings.rows(), " and ", a.components(), " against ", b.loadings.rows(), " and ",
                  b.components());
  double sum = 0;
  for (Index i = 0; i < a.components(); ++i) {
    for (Index j = 0; j < b.components(); ++j) sum += std::pow(a.loadings.col(i).dot(b.loadings.col(j)), 2);
  }
  return std::min(1.0, sum / static_cast<double>(a.components()));
}

inline double PcaFit::distance(const PcaFit& other, const FitScale&) const {
  const double sine = std::sqrt(std::max(0.0, 1 - similarity(*this, other)));
  if (!std::equal(loadings.data(), loadings.data() + loadings.size(), other.loadings.data())) return sine;
  double squares = 0;
  for (Index j = 0; j < mean.size(); ++j) {
    const double gap = (mean[j] - other.mean[j]) / scale[j];
    if (std::isfinite(gap)) squares += gap * gap;
  }
  return std::sqrt(squares);
}

/// The similarity of all pairs.
inline Eigen::MatrixXd similarities(const std::vector<PcaFit>& fits) {
  Eigen::MatrixXd all = Eigen::MatrixXd::Ones(std::ssize(fits), std::ssize(fits));
  for (Index i = 0; i < all.rows(); ++i) {
    for (Index j = 0; j < i; ++j) all(i, j) = all(j, i) = similarity(fits[i], fits[j]);
  }
  return all;
}

/// What a cost of `Pca` sees of a segment: the eigenvalues of its covariance.
struct Spectrum {
  double samples;
  std::span<const double> retained;  ///< Descending.
  double discarded;                  ///< The sum of the others.
  Index discarded_count;             ///< Columns that never change are not counted.
  double floor;                      ///< The least variance that the data can show.

  double noise_variance() const { return std::max(floor, discarded / static_cast<double>(discarded_count)); }

  /// -2 log-likelihood under probabilistic PCA, up to a constant for each row.
  double deviance() const {
    const double noise = noise_variance();
    double sum = static_cast<double>(discarded_count) * std::log(noise) + discarded / noise;
    for (const double value : retained)
      sum += std::log(std::max(value, noise)) + std::min(1.0, value / noise);
    return samples * sum;
  }
};

namespace detail {

/// What all the PCA models of one series share.
struct PcaShape {
  Index components;
  Index dimensions;  ///< The columns that vary; more than `components`.
  double floor;

  Index parameters() const { return dimensions * (components + 1) - components * (components - 1) / 2 + 1; }

  /// Enough rows to keep chance from making σ² tiny.
  Index min_rows() const { return std::max<Index>(10, 2 * (components + 1)); }

  Spectrum spectrum(double samples, std::span<const double> eigenvalues) const {
    return {samples, eigenvalues.first(static_cast<std::size_t>(components)),
            std::accumulate(eigenvalues.begin() + components, eigenvalues.end(), 0.0),
            dimensions - components, floor};
  }

  /// `read(spectrum)` of the points.
  double measure(const Cloud& cloud, const auto& read) const {
    Scratch<double, Eigen::Dynamic> scratch(cloud.size());
    const std::span values(scratch.data(), static_cast<std::size_t>(cloud.size()));
    Tridiagonal(cloud.scatter()).eigenvalues(values.data());
    for (double& value : values) value /= cloud.weight();
    return std::invoke(read, spectrum(cloud.weight(), values));
  }

  double deviance(const std::same_as<Cloud> auto& cloud) const { return measure(cloud, &Spectrum::deviance); }

  /// In the points' own coordinates. `vectors` may ask for more loadings than the model retains.
  template <class Reduction = Tridiagonal>
  PcaFit fit(const Cloud& cloud, Index vectors = 0) const {
    Reduction reduced(cloud.scatter());
    PcaFit fit{.mean = Eigen::VectorXd(cloud.size()),
               .scale = Eigen::VectorXd::Ones(cloud.size()),
               .loadings = reduced.eigenvectors(std::max(components, vectors)),
               .eigenvalues = Eigen::VectorXd(cloud.size()),
               .samples = cloud.weight()};
    for (Index j = 0; j < cloud.size(); ++j) fit.mean[j] = cloud.mean(j);
    reduced.eigenvalues(fit.eigenvalues.data());
    fit.eigenvalues /= cloud.weight();
    const std::span values(fit.eigenvalues.data(), static_cast<std::size_t>(cloud.size()));
    fit.noise_variance = spectrum(fit.samples, values).noise_variance();
    return fit;
  }
};

}  // namespace detail
}  // namespace tseg
