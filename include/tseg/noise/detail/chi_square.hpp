#pragma once

#include <algorithm>
#include <cmath>

#include <tseg/core/index.hpp>

namespace tseg::detail {

/// A weighted sum of independent χ² variables, which is what a border gains by chance.
class ChiSquareSum {
 public:
  void add(double weight, double freedom = 1) {
    mean_ += freedom * weight;
    squares_ += freedom * weight * weight;
    largest_ = std::max(largest_, weight);
  }

  /// It exceeds this with a probability of at most exp(-x) (Laurent and Massart, 2000).
  double bound(double x) const { return mean_ + 2 * std::sqrt(squares_ * x) + 2 * largest_ * x; }

 private:
  double mean_ = 0, squares_ = 0, largest_ = 0;
};

/// The same bound for one χ² variable.
inline double chi_square_bound(double freedom, double x) {
  ChiSquareSum sum;
  sum.add(1, freedom);
  return sum.bound(x);
}

/// The x of a bound that holds at all the places that a border could take: ln n, and no less on a short
/// series.
inline double log_places(Index rows) {
  constexpr double fewest = 50;
  return std::log(std::max(static_cast<double>(rows), fewest));
}

}  // namespace tseg::detail
