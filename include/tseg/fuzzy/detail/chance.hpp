#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

#include <tseg/fuzzy/detail/points.hpp>
#include <tseg/model/pca_fit.hpp>
#include <tseg/noise/detail/chi_square.hpp>
#include <tseg/noise/detail/long_run_variance.hpp>

// How much likelihood a border between two pieces gains by chance, if nothing changes there.
namespace tseg::detail {

/// The rows on the two sides of a border, each about its own mean.
using Sides = std::array<Eigen::ArrayXXd, 2>;

/// One quantity along both sides.
using Runs = std::array<std::vector<double>, 2>;

inline double long_run_variance_of(Runs runs) { return long_run_variance(runs); }

inline Runs squared(Runs runs) {
  for (auto& run : runs) {
    for (double& value : run) value *= value;
  }
  return runs;
}

/// The middle rows of a piece, about their mean and without outliers.
inline Eigen::ArrayXXd centred_rows(const Points& points, Span piece) {
  constexpr Index most = 8192;
  const Index count = std::min(length(piece), most);
  const Index first = piece.begin + (length(piece) - count) / 2;
  const UsableRows kept({first, first + count}, [&](Index position) { return !points.is_outlier(position); });
  Eigen::ArrayXXd rows(kept.size(), points.size());
  for (Index j = 0; j < points.size() && kept.size() > 0; ++j) {
    for (Index i = 0; i < rows.rows(); ++i) rows(i, j) = points(kept.row(i), j);
    rows.col(j) -= rows.col(j).mean();
  }
  return rows;
}

/// The distributions of what a border gains by chance.
///
/// To second order, each parameter of the model adds a χ² term. Its weight is 1 for independent Gaussian rows
/// that follow the model. For a mean it is the long-run variance of the standardised scores; for a variance,
/// half that of their squares; for the angle between directions j and k, (1 + ρⱼρₖ) / (1 - ρⱼρₖ), and more if
/// their eigenvalues are close.
class ChanceGain {
 public:
  ChiSquareSum all;
  ChiSquareSum retained;   ///< The gain in the retained components' means and variances.
  ChiSquareSum discarded;  ///< The gain in σ².
  double overfit = 1;      ///< The factor for a piece that has few independent rows for its components.

  /// `own` has all the eigenvectors of each side.
  ChanceGain(const Sides& rows, const std::array<PcaFit, 2>& own, const PcaFit& pooled, const PcaShape& shape)
      : own_(own),
        shape_(shape),
        second_share_(own[1].samples / pooled.samples),
        noise_(blend(own[0].noise_variance, own[1].noise_variance)) {
    add_means_and_variances(rows, pooled);
    add_angles();
  }

 private:
  double blend(double first, double second) const { return std::lerp(first, second, second_share_); }

  void add(ChiSquareSum& part, double weight) {
    part.add(weight);
    all.add(weight);
  }

  /// The standardised scores along direction k. A discarded direction is each side's own, or else a real turn
  /// of the subspace would pass for loud noise.
  Runs scores_along(Index k, const Sides& rows, const PcaFit& pooled) const {
    const bool is_retained = k < shape_.components;
    const double deviation = std::sqrt(is_retained ? pooled.variance(k) : noise_);
    Runs scores;
    for (std::size_t side = 0; side < 2; ++side) {
      const Eigen::MatrixXd& directions = (is_retained ? pooled : own_[side]).loadings;
      scores[side].resize(static_cast<std::size_t>(rows[side].rows()));
      auto sum = Eigen::ArrayXd::Map(scores[side].data(), rows[side].rows());
      for (Index j = 0; j < rows[side].cols(); ++j) sum += directions(j, k) / deviation * rows[side].col(j);
    }
    return scores;
  }

  void add_means_and_variances(const Sides& rows, const PcaFit& pooled) {
    const auto count = static_cast<double>(rows[0].rows() + rows[1].rows());
    Runs residual{std::vector<double>(rows[0].rows()), std::vector<double>(rows[1].rows())};
    for (Index k = 0; k < shape_.dimensions; ++k) {
      const bool is_retained = k < shape_.components;
      const Runs scores = scores_along(k, rows, pooled);
      const Runs squares = squared(scores);
      double variance = 0;
      for (std::size_t side = 0; side < 2; ++side) {
        const auto values = Eigen::ArrayXd::Map(squares[side].data(), rows[side].rows());
        // Eigen would sum in an order that depends on the address, and so on the thread.
        variance += std::accumulate(values.begin(), values.end(), 0.0) / count;
        if (!is_retained) Eigen::ArrayXd::Map(residual[side].data(), values.size()) += values;
      }
      const double long_run = long_run_variance_of(scores);
      rho_.push_back(long_run > variance ? (long_run - variance) / (long_run + variance) : 0);
      add(is_retained ? retained : discarded, long_run);
      if (is_retained) add(retained, long_run_variance_of(squares) / 2);
    }
    add(discarded,
        long_run_variance_of(residual) / static_cast<double>(2 * (shape_.dimensions - shape_.components)));
  }

  void add_angles() {
    constexpr double least_gap_share = 1e-9;
    const Index q = shape_.components;
    const double samples = std::min(own_[0].samples, own_[1].samples);
    for (Index j = 0; j < q; ++j) {
      overfit += 2 * ar1_inflation(rho_[j] * rho_[j]) / samples;
      const double kept = blend(own_[0].variance(j), own_[1].variance(j));
      for (Index k = j + 1; k < shape_.dimensions; ++k) {
        const double inflation = ar1_inflation(rho_[j] * rho_[k]);
        const double other = blend(own_[0].eigenvalues[k], own_[1].eigenvalues[k]);
        const double standard_error = std::sqrt(kept * other * inflation / samples);
        const double gap = std::max({kept - other, standard_error, least_gap_share * kept});
        all.add(inflation * (k < q ? 1 : std::max(1.0, other / noise_ * (kept - noise_) / gap)));
        if (k >= q) discarded.add(inflation * std::max(1.0, other / noise_ * kept / gap));
      }
    }
    overfit = std::max(overfit, samples / (samples - static_cast<double>(q + 1)));
  }

  const std::array<PcaFit, 2>& own_;
  const PcaShape& shape_;
  double second_share_, noise_;
  std::vector<double> rho_;  // each direction's equivalent AR(1) coefficient
};

}  // namespace tseg::detail
