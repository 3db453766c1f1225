#pragma once

#include <cmath>

#include <Eigen/Core>
#include <unsupported/Eigen/SpecialFunctions>

namespace tseg::detail {

/// The probability that Fisher's F with these degrees of freedom exceeds the value.
inline double f_tail(double value, double numerator, double denominator) {
  return Eigen::numext::betainc(denominator / 2, numerator / 2,
                                denominator / (denominator + numerator * value));
}

/// The value below which F falls with this probability, by bisection of its logarithm.
inline double f_quantile(double probability, double numerator, double denominator) {
  constexpr int steps = 50;
  double low = -60, high = 60;
  for (int step = 0; step < steps; ++step) {
    const double middle = (low + high) / 2;
    (f_tail(std::exp(middle), numerator, denominator) > 1 - probability ? low : high) = middle;
  }
  return std::exp(high);
}

/// P(T > t) for Student's T, whose square is an F.
inline double student_tail(double t, double freedom) {
  const double beyond = f_tail(t * t, 1, freedom) / 2;
  return t < 0 ? 1 - beyond : beyond;
}

}  // namespace tseg::detail
