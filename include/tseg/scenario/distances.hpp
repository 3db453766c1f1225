#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <string>
#include <utility>

#include <Eigen/Cholesky>
#include <Eigen/Core>

#include <tseg/core/error.hpp>
#include <tseg/core/index.hpp>

// Distances between clusters. They are templates so that a file which does not call them does not compile a
// decomposition.

namespace tseg {

/// A normal distribution with its covariance factored.
class Gaussian {
 public:
  /// Throws unless the covariance is positive definite.
  template <class Matrix>
  Gaussian(Eigen::VectorXd mean, const Eigen::MatrixBase<Matrix>& covariance)
      : mean_(std::move(mean)), covariance_(covariance) {
    detail::require(covariance_.rows() == mean_.size() && covariance_.cols() == mean_.size(),
                    "a mean of size ", mean_.size(), " needs a square covariance of that size");
    const Eigen::LLT<Eigen::MatrixXd> cholesky(covariance_);
    factor_ = cholesky.matrixL();
    for (Index j = 0; j < mean_.size(); ++j) log_determinant_ += 2 * std::log(factor_(j, j));
    detail::require(cholesky.info() == Eigen::Success && std::isfinite(log_determinant_),
                    "a covariance must be finite and positive definite");
  }

  const Eigen::VectorXd& mean() const { return mean_; }
  const Eigen::MatrixXd& covariance() const { return covariance_; }
  const Eigen::MatrixXd& factor() const { return factor_; }  ///< Lower triangular L, with LL' the covariance.
  double log_determinant() const { return log_determinant_; }

  /// d'S⁻¹d for the covariance S.
  template <class Vector>
  double squared_length(const Eigen::MatrixBase<Vector>& d) const {
    Eigen::VectorXd whitened = d;
    factor_.triangularView<Eigen::Lower>().solveInPlace(whitened);
    return whitened.squaredNorm();
  }

 private:
  Eigen::VectorXd mean_;
  Eigen::MatrixXd covariance_, factor_;
  double log_determinant_ = 0;
};

/// A function of two `Gaussian`s that is 0 for equal ones and otherwise positive.
template <class D>
concept ClusterDistance = requires(const D& distance, const Gaussian& a) {
  { distance(a, a) } -> std::convertible_to<double>;
};

/// d'S⁻¹d/8 + ln det S / 2 - (ln det S₁ + ln det S₂)/4, with d the difference of the means and S = (S₁ +
/// S₂)/2.
struct Bhattacharyya {
  static std::string name() { return "bhattacharyya"; }

  template <std::same_as<Gaussian> G>
  double operator()(const G& a, const G& b) const {
    const G pooled(a.mean(), (a.covariance() + b.covariance()) / 2);
    return pooled.squared_length(a.mean() - b.mean()) / 8 + pooled.log_determinant() / 2 -
           (a.log_determinant() + b.log_determinant()) / 4;
  }
};

/// The sum of the Kullback-Leibler divergences in both directions.
struct SymmetricKl {
  static std::string name() { return "kl"; }

  template <std::same_as<Gaussian> G>
  double operator()(const G& a, const G& b) const {
    double sum = a.squared_length(a.mean() - b.mean()) + b.squared_length(a.mean() - b.mean());
    for (Index j = 0; j < a.mean().size(); ++j)  // tr(S₁⁻¹S₂), by the columns of S₂'s factor
      sum += a.squared_length(b.factor().col(j)) + b.squared_length(a.factor().col(j)) - 2;
    return sum / 2;
  }
};

/// d'S⁻¹d, with the pooled covariance S = (S₁ + S₂)/2. It is blind to a difference in spread.
struct Mahalanobis {
  static std::string name() { return "mahalanobis"; }

  template <std::same_as<Gaussian> G>
  double operator()(const G& a, const G& b) const {
    return G(a.mean(), (a.covariance() + b.covariance()) / 2).squared_length(a.mean() - b.mean());
  }
};

}  // namespace tseg
