#pragma once

#include <cmath>
#include <limits>
#include <optional>

#include <Eigen/Core>

#include <tseg/numeric/factored_scatter.hpp>
#include <tseg/numeric/moments.hpp>

namespace tseg::detail {

/// The least-squares coefficients of the last coordinate of some moments on the others, with their errors.
///
/// A regressor that is constant, or that the earlier ones explain, gets the coefficient 0. That is one
/// solution among many, so a combination of coefficients is *identified* only if all solutions agree on it.
class Coefficients {
 public:
  /// `magnitude(j)` is the size of the numbers that regressor j was computed from; their rounding is not
  /// signal.
  template <class Scatter>
  Coefficients(const Moments<Scatter>& moments, bool has_constant, const auto& magnitude)
      : size_(moments.size() - 1),
        weight_(moments.weight()),
        has_constant_(has_constant),
        means_(size_),
        values_(size_),
        pivots_(size_),
        factor_(size_, size_) {
    const auto rounding = [&](Index j) {
      return weight_ * std::pow(4 * std::numeric_limits<double>::epsilon() * magnitude(j), 2);
    };
    Scatter scatter = has_constant ? moments.scatter() : moments.scatter_about_origin();
    for (Index k = 0; k < size_; ++k) {
      means_[k] = moments.mean(k);
      for (Index j = 0; j < k; ++j) {
        const double explained = scatter.factor(j, k) * scatter.factor(j, k) * scatter.residual(j);
        factor_(j, k) = explained > 1e-20 * scatter.spread(k) + rounding(k) ? scatter.factor(j, k) : 0;
      }
      if (scatter.residual(k) <= 1e-20 * scatter.spread(k) + rounding(k)) scatter.drop_pivot(k);
      pivots_[k] = scatter.residual(k);
    }
    double freedom = weight_ - (has_constant ? 1 : 0);
    constant_ = moments.mean(size_);
    for (Index j = size_ - 1; j >= 0; --j) {
      values_[j] = scatter.factor(j, size_);
      for (Index k = j + 1; k < size_; ++k) values_[j] -= scatter.factor(j, k) * values_[k];
      constant_ -= values_[j] * means_[j];
      freedom -= pivots_[j] > 0 ? 1 : 0;
    }
    if (freedom > 0) variance_ = scatter.residual(size_) / freedom;
  }

  const Eigen::VectorXd& values() const { return values_; }
  const Eigen::VectorXd& means() const { return means_; }
  double constant() const { return has_constant_ ? constant_ : 0; }

  /// Of the residuals, unbiased; nothing if the coefficients use up the rows.
  std::optional<double> variance() const { return variance_; }

  bool identified(const Eigen::VectorXd& combination) const { return propagate(combination).identified; }

  /// The standard error of a combination of the coefficients, if it is identified.
  std::optional<double> error(const Eigen::VectorXd& combination) const {
    const auto [leverage, identified] = propagate(combination);
    if (!identified || !variance_) return {};
    return std::sqrt(*variance_ * leverage);
  }

  /// The constant includes the effect of any regressor that is itself constant.
  std::optional<double> constant_error() const {
    if (!has_constant_ || !variance_) return {};
    return std::sqrt(*variance_ * (1 / weight_ + propagate(means_).leverage));
  }

 private:
  struct Propagated {
    double leverage = 0;
    bool identified = true;
  };

  // With scatter U'DU and U'z = c, the variance of c'θ is σ² Σ z²/D, and z must vanish wherever D does.
  Propagated propagate(Eigen::VectorXd z) const {
    Propagated result;
    for (Index k = 0; k < size_; ++k) {
      double terms = std::abs(z[k]);
      for (Index j = 0; j < k; ++j) {
        z[k] -= factor_(j, k) * z[j];
        terms += std::abs(factor_(j, k) * z[j]);
      }
      if (pivots_[k] > 0) result.leverage += z[k] * z[k] / pivots_[k];
      if (pivots_[k] == 0 && std::abs(z[k]) > 1e-6 * terms) result.identified = false;
    }
    return result;
  }

  Index size_;
  double weight_;
  bool has_constant_;
  Eigen::VectorXd means_, values_, pivots_;
  Eigen::MatrixXd factor_;  // above the diagonal only
  double constant_;
  std::optional<double> variance_;
};

}  // namespace tseg::detail
