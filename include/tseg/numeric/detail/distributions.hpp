#pragma once

#include <cmath>
#include <numbers>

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

/// The value that χ² exceeds with this probability, which is at most 0.05. Newton's method on the logarithm
/// of the tail, which is nearly straight, starts from the approximation of Wilson and Hilferty.
inline double chi_square_quantile(double tail, double freedom) {
  constexpr int steps = 3;
  const double twice_log = -2 * std::log(tail);
  const double normal = std::sqrt(twice_log - std::log(2 * std::numbers::pi * twice_log));
  const double spread = 2 / (9 * freedom);
  double value = freedom * std::pow(1 - spread + normal * std::sqrt(spread), 3);
  for (int step = 0; step < steps; ++step) {
    const double beyond = Eigen::numext::igammac(freedom / 2, value / 2);
    const double log_density =
        freedom / 2 * std::log(value / 2) - value / 2 - Eigen::numext::lgamma(freedom / 2);
    value += std::log(beyond / tail) * beyond * value / std::exp(log_density);
  }
  return value;
}

/// P(T > t) for Student's T, whose square is an F.
inline double student_tail(double t, double freedom) {
  const double beyond = f_tail(t * t, 1, freedom) / 2;
  return t < 0 ? 1 - beyond : beyond;
}

}  // namespace tseg::detail
