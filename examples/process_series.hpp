#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>
#include <vector>

#include <Eigen/Core>

// Simulated plants with many correlated sensors, for the PCA examples, tests and benchmarks.

namespace simulated {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

/// The same numbers with every standard library.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  /// On (-1, 1).
  double uniform() { return (static_cast<double>(engine_() >> 12) + 0.5) * 0x1p-51 - 1; }

  double normal() {
    const double radius = std::sqrt(-2 * std::log((uniform() + 1) / 2));
    return radius * std::cos(std::numbers::pi * uniform());
  }

  /// Random orthonormal columns.
  MatrixXd frame(Index rows, Index cols) {
    MatrixXd frame(rows, cols);
    for (Index j = 0; j < cols; ++j) {
      for (double& value : frame.col(j)) value = normal();
      for (Index k = 0; k < j; ++k) frame.col(j) -= frame.col(k).dot(frame.col(j)) * frame.col(k);
      frame.col(j).normalize();
    }
    return frame;
  }

 private:
  std::mt19937_64 engine_;
};

/// The demo series of PPCA-TSS, after its authors' recipe: six sensors see two latent staircases with steps
/// of 120 and 220 rows. The loadings change at row 500, and both latent variables rise at row 999.
inline MatrixXd demo_series(std::uint64_t seed) {
  Dice dice(seed);
  const MatrixXd before = 0.3 * dice.frame(6, 2);
  const MatrixXd after = 0.3 * dice.frame(6, 2);
  MatrixXd x(2000, 6);
  double levels[2] = {};
  for (Index row = 0; row < x.rows(); ++row) {
    for (double& value : x.row(row)) value = 0.05 * dice.uniform();
    for (Index j = 0; j < 2; ++j) {
      if (row % (120 + 100 * j) == 0) levels[j] = 3.5 * dice.uniform();
      const double latent = levels[j] + (row >= 999 ? 3 : 0) + dice.uniform();
      x.row(row) += latent * (row < 500 ? before : after).col(j).transpose();
    }
  }
  return x;
}

struct Plant {
  Index rows = 2000;
  Index sensors = 6;
  double memory = 0;  ///< The AR(1) coefficient of the latent variables and of the noise.
  bool changes = true;

  /// The mean moves by 1.5 deviations; the subspace turns; the variance quadruples; the mean moves again.
  std::vector<Index> borders() const {
    return {rows * 330 / 2000, rows * 770 / 2000, rows * 1130 / 2000, rows * 1620 / 2000};
  }
};

/// Two latent variables of unit variance behind noise with a deviation of 0.1.
inline MatrixXd regime_series(std::uint64_t seed, const Plant& plant = {}) {
  Dice dice(seed);
  const std::vector<Index> at = plant.changes ? plant.borders() : std::vector<Index>(4, -1);
  MatrixXd loadings = dice.frame(plant.sensors, 2);
  VectorXd mean = VectorXd::Zero(plant.sensors);
  VectorXd state = VectorXd::Zero(plant.sensors + 2);
  double gain = 1;
  MatrixXd x(plant.rows, plant.sensors);
  for (Index row = 0; row < plant.rows; ++row) {
    if (row == at[1]) loadings = dice.frame(plant.sensors, 2);
    if (row == at[2]) gain = 2;
    if (row == at[0] || row == at[3]) {
      const double angle = std::numbers::pi * dice.uniform();
      mean += 1.5 * gain * (std::cos(angle) * loadings.col(0) + std::sin(angle) * loadings.col(1));
    }
    const double memory = row == 0 ? 0 : plant.memory;
    for (double& value : state) value = memory * value + std::sqrt(1 - memory * memory) * dice.normal();
    for (Index j = 0; j < plant.sensors; ++j)
      x(row, j) =
          mean[j] + gain * (state[0] * loadings(j, 0) + state[1] * loadings(j, 1)) + 0.1 * state[j + 2];
  }
  return x;
}

/// Independent sensors of unit variance, each an AR(1) process.
inline MatrixXd noise_series(std::uint64_t seed, const Plant& plant) {
  Dice dice(seed);
  MatrixXd x(plant.rows, plant.sensors);
  for (Index j = 0; j < x.cols(); ++j) {
    x(0, j) = dice.normal();
    for (Index row = 1; row < x.rows(); ++row)
      x(row, j) = plant.memory * x(row - 1, j) + std::sqrt(1 - plant.memory * plant.memory) * dice.normal();
  }
  return x;
}

/// Makes about this share of the cells missing.
inline MatrixXd with_gaps(MatrixXd x, double share, std::uint64_t seed) {
  Dice dice(~seed);
  for (double& cell : x.reshaped()) {
    if (dice.uniform() < 2 * share - 1) cell = NAN;
  }
  return x;
}

/// How many of the true borders have a found one within ten rows.
inline double hits(const std::vector<Index>& found, const std::vector<Index>& truth, Index tolerance = 10) {
  double count = 0;
  for (const Index border : truth) {
    bool hit = false;
    for (const Index other : found) hit |= std::abs(other - border) <= tolerance;
    count += hit ? 1 : 0;
  }
  return count;
}

inline double f1(const std::vector<Index>& found, const std::vector<Index>& truth) {
  return 2 * hits(found, truth) / static_cast<double>(found.size() + truth.size());
}

}  // namespace simulated
