#pragma once

#include <cmath>

namespace tseg::detail {

/// The regularised incomplete beta function, by its continued fraction (Lentz's method).
inline double incomplete_beta(double a, double b, double x) {
  if (x > (a + 1) / (a + b + 2)) return 1 - incomplete_beta(b, a, 1 - x);
  double fraction = 1, upper = 1, lower = 0;
  for (int step = 1; step < 100'000; ++step) {
    const double m = std::floor(step / 2.0);
    const double term =
        (step % 2 == 0 ? m * (b - m) : -(a + m) * (a + b + m)) * x / (a + step - 1) / (a + step);
    lower = 1 / (1 + term * lower);
    upper = 1 + term / upper;
    fraction *= upper * lower;
    if (std::abs(upper * lower - 1) < 1e-14) break;
  }
  const double log_beta = std::lgamma(a) + std::lgamma(b) - std::lgamma(a + b);
  return std::exp(a * std::log(x) + b * std::log1p(-x) - log_beta) / a / fraction;
}

/// The value below which Fisher's F with these degrees of freedom falls with this probability.
inline double f_quantile(double probability, double numerator, double denominator) {
  double low = -60, high = 60;  // of the logarithm
  for (int step = 0; step < 50; ++step) {
    const double middle = (low + high) / 2;
    const double x = 1 / (1 + denominator / (numerator * std::exp(middle)));
    (incomplete_beta(numerator / 2, denominator / 2, x) < probability ? low : high) = middle;
  }
  return std::exp(high);
}

}  // namespace tseg::detail
