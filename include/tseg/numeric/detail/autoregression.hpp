#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include <tseg/numeric/detail/coefficients.hpp>

// Regressions of one channel on its own past. The values have no gaps, and outnumber the order.

namespace tseg::detail {

/// With the number of values as divisor.
inline double variance_of(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return squares / count;
}

/// The moments of `Order` past values and the present one.
template <int Order>
using LagMoments = Moments<FactoredScatter<Order + 1, Order>>;

template <int Order>
LagMoments<Order> lag_moments(std::span<const double> y) {
  const auto window = [y](Index first) { return [y, first](Index j) { return y[first + j]; }; };
  LagMoments<Order> moments({Order + 1, Order}, window(0));
  for (Index first = 1; first + Order < std::ssize(y); ++first) moments.add(window(first));
  return moments;
}

/// The variance of what the past does not predict.
template <class Scatter>
double innovation_variance(const Moments<Scatter>& moments) {
  return moments.scatter().residual(moments.size() - 1) / moments.weight();
}

/// What the past does not predict of each value; 0 for the first few.
template <int Order>
std::vector<double> innovations(std::span<const double> y) {
  const Coefficients fit(lag_moments<Order>(y), true, [](Index) { return 0.0; });
  std::vector<double> left(y.size());
  for (Index row = Order; row < std::ssize(y); ++row) {
    left[row] = y[row] - fit.constant();
    for (Index j = 0; j < Order; ++j) left[row] -= fit.values()[j] * y[row - Order + j];
  }
  return left;
}

}  // namespace tseg::detail
