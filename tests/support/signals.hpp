#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <vector>

#include <Eigen/Core>

#include <tseg/core/index.hpp>

// Seeded series for the tests and benchmarks.

namespace tseg::testing {

inline constexpr double missing = std::numeric_limits<double>::quiet_NaN();

class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  double normal() { return normal_(engine_); }
  double uniform(double low = 0, double high = 1) {
    return std::uniform_real_distribution(low, high)(engine_);
  }
  Index integer(Index low, Index high) { return std::uniform_int_distribution(low, high)(engine_); }
  std::mt19937_64& engine() { return engine_; }

 private:
  std::mt19937_64 engine_;
  std::normal_distribution<double> normal_;
};

enum class Shape { noise, steps, jumps, kinks, walk };

/// Unit noise on a signal that changes about every `spacing` rows: levels, lines that jump, or lines that
/// meet.
inline Eigen::VectorXd signal(Shape shape, Index rows, Index spacing, Random& random) {
  Eigen::VectorXd y(rows);
  double level = 0;
  double slope = 0;
  for (Index row = 0, next_change = 0; row < rows; ++row) {
    if (row == next_change) {
      next_change += random.integer(spacing / 2 + 1, spacing * 3 / 2 + 1);
      if (shape == Shape::steps || shape == Shape::jumps) level = 3 * random.normal();
      if (shape == Shape::jumps || shape == Shape::kinks)
        slope = 8 * random.normal() / static_cast<double>(spacing);
    }
    level += shape == Shape::walk ? random.normal() : slope;
    y[row] = level + (shape == Shape::walk ? 0 : random.normal());
  }
  return y;
}

/// Independent draws of `signal` as columns.
inline Eigen::MatrixXd signals(Shape shape, Index rows, Index cols, Index spacing, Random& random) {
  Eigen::MatrixXd x(rows, cols);
  for (Index col = 0; col < cols; ++col) x.col(col) = signal(shape, rows, spacing, random);
  return x;
}

/// Output and input of an ARX(2,2,1) system with a random input, redrawn at each border.
inline Eigen::MatrixXd switching_arx(Index rows, const std::vector<Index>& borders, Random& random) {
  Eigen::MatrixXd io = Eigen::MatrixXd::Zero(rows, 2);
  Eigen::Vector4d theta;
  for (Index row = 0, passed = 0; row < rows; ++row) {
    if (row == 0 || (passed < std::ssize(borders) && row == borders[passed])) {
      passed += row > 0 ? 1 : 0;
      const double radius = random.uniform(0.3, 0.9);
      theta.head<2>() << 2 * radius * std::cos(random.uniform(0, 2)), -radius * radius;
      theta.tail<2>() = Eigen::Vector2d{{random.normal(), random.normal()}};
    }
    io(row, 1) = random.normal();
    if (row < 2) continue;
    io(row, 0) = theta.dot(Eigen::Vector4d(io(row - 1, 0), io(row - 2, 0), io(row - 1, 1), io(row - 2, 1))) +
                 0.3 * random.normal();
  }
  return io;
}

/// The borders of equal segments, and unit noise on levels that alternate between 0 and `step`.
struct Staircase {
  Eigen::VectorXd values;
  std::vector<Index> borders;

  Staircase(Index rows, Index spacing, double step, Random& random) : values(rows) {
    for (Index row = 0; row < rows; ++row)
      values[row] = (row / spacing % 2 == 0 ? 0 : step) + random.normal();
    for (Index row = spacing; row < rows; row += spacing) borders.push_back(row);
  }
};

}  // namespace tseg::testing
