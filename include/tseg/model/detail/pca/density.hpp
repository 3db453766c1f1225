#pragma once

#include <cmath>
#include <span>

#include <Eigen/Cholesky>

#include <tseg/model/pca_fit.hpp>

namespace tseg::detail {

/// The normal density of a PCA model. Its inverse covariance is I / σ² - BB', so a point costs O(dq).
class PcaDensity {
 public:
  PcaDensity(const PcaFit& fit, Index dimensions)
      : mean_(fit.mean),
        b_(fit.loadings),
        precision_(1 / fit.noise_variance),
        log_determinant_(static_cast<double>(dimensions - fit.components()) * std::log(fit.noise_variance)) {
    for (Index j = 0; j < fit.components(); ++j) {
      b_.col(j) *= std::sqrt(precision_ - 1 / fit.variance(j));
      log_determinant_ += std::log(fit.variance(j));
    }
  }

  const Eigen::VectorXd& mean() const { return mean_; }
  double log_determinant() const { return log_determinant_; }

  /// The squared Mahalanobis distances of a tile's rows.
  TileColumn distances(const Tile& points) const {
    TileColumn result;
    for (Index row = 0; row < tile_rows; row += lane_count) {
      const auto deviation = [&](Index j) -> Lanes { return Lanes::Map(&points(row, j)) - mean_[j]; };
      Lanes sum = Lanes::Zero();
      for (Index j = 0; j < mean_.size(); ++j) sum += deviation(j).square();
      sum *= precision_;
      for (Index k = 0; k < b_.cols(); ++k) {
        Lanes score = Lanes::Zero();
        for (Index j = 0; j < mean_.size(); ++j) score += b_(j, k) * deviation(j);
        sum -= score.square();
      }
      Lanes::Map(&result[row]) = sum;
    }
    return result;
  }

  /// -2 log-density of a point's coordinates outside `gaps`, up to a constant.
  template <class Matrix = Eigen::MatrixXd>
  double deviance(const double* point, std::span<const Index> gaps) const {
    return condition<Matrix>(point, gaps, [](const auto&, auto&) {});
  }

  /// Replaces a point's coordinates at `gaps` by their conditional means, plus `noise(i)` conditional
  /// standard deviations for gap i.
  template <class Matrix = Eigen::MatrixXd>
  void complete(double* point, std::span<const Index> gaps, const auto& noise) const {
    condition<Matrix>(point, gaps, [&](const auto& factor, auto& values) {
      for (Index i = 0; i < values.size(); ++i) values[i] += noise(i);
      factor.matrixU().solveInPlace(values);
      for (Index i = 0; i < values.size(); ++i) point[gaps[i]] = mean_[gaps[i]] + values[i];
    });
  }

  template <class Matrix = Eigen::MatrixXd>
  void complete(double* point, std::span<const Index> gaps) const {
    complete<Matrix>(point, gaps, [](Index) { return 0.0; });
  }

 private:
  /// Returns the deviance, after calling `use(factor, values)` with LL' = P and L⁻¹r as below.
  template <class Matrix>
  double condition(const double* point, std::span<const Index> gaps, const auto& use) const {
    using Vector = Eigen::VectorX<typename Matrix::Scalar>;
    const Index count = std::ssize(gaps);
    Scratch<double, Eigen::Dynamic> point_space(mean_.size());
    Scratch<double, Eigen::Dynamic> system_space(count * (count + 1));
    auto deviation = Eigen::VectorXd::Map(point_space.data(), mean_.size());
    deviation = Eigen::VectorXd::Map(point, mean_.size()) - mean_;
    for (const Index gap : gaps) deviation[gap] = 0;

    // With P the gaps' block of the inverse covariance and r their right side, the gaps have mean P⁻¹r and
    // covariance P⁻¹ = L⁻ᵀL⁻¹.
    auto precision = Matrix::Map(system_space.data(), count, count);
    auto values = Vector::Map(system_space.data() + count * count, count);
    precision.setZero();
    values.setZero();
    double distance = precision_ * deviation.squaredNorm();
    for (Index k = 0; k < b_.cols(); ++k) {
      const double score = b_.col(k).dot(deviation);
      distance -= score * score;
      for (Index j = 0; j < count; ++j) {
        values[j] += b_(gaps[j], k) * score;
        for (Index i = j; i < count; ++i) precision(i, j) -= b_(gaps[i], k) * b_(gaps[j], k);
      }
    }
    constexpr double ridge = 1e-13;  // keeps P positive where the gaps hold nearly all of a component
    precision.diagonal().array() += precision_ * (1 + ridge);
    const Eigen::LLT<Eigen::Ref<Matrix>> factor(precision);
    factor.matrixL().solveInPlace(values);
    for (Index i = 0; i < count; ++i) distance += 2 * std::log(precision(i, i)) - values[i] * values[i];
    use(factor, values);
    return distance + log_determinant_;
  }

  Eigen::VectorXd mean_;
  Eigen::MatrixXd b_;
  double precision_, log_determinant_;
};

}  // namespace tseg::detail
