#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

#include <Eigen/Core>

#include <tseg/core/index.hpp>

namespace tseg::detail {

/// The long-run variance of AR(1) noise with this correlation between neighbours, over its variance.
inline double ar1_inflation(double rho) { return rho >= 1 ? infinity : std::max(1.0, (1 + rho) / (1 - rho)); }

/// The long-run variance of runs that are held in memory, each about its own mean, which it overwrites. The
/// AR(1) estimates go on to means of 16, 64 and more values while enough of those remain.
inline double long_run_variance(std::span<std::vector<double>> runs) {
  constexpr std::size_t block = 4;
  constexpr double bias_per_value = 6;  // of a correlation, from removing the means
  double all = 0;
  for (const auto& run : runs) all += static_cast<double>(run.size());
  double largest = 0;
  for (double length = 1; length == 1 || std::pow(block * length, 2) <= all; length *= block) {
    double squares = 0, steps = 0, count = 0;
    for (std::vector<double>& run : runs) {
      const auto values = Eigen::ArrayXd::Map(run.data(), std::ssize(run));
      if (values.size() < 2) continue;
      const double mean = std::accumulate(run.begin(), run.end(), 0.0) / static_cast<double>(run.size());
      squares += (values - mean).square().sum();
      steps += (values.tail(values.size() - 1) - values.head(values.size() - 1)).square().sum();
      count += static_cast<double>(values.size() - 1);
      for (std::size_t i = 0; i < run.size() / block; ++i)
        run[i] = std::accumulate(&run[block * i], &run[block * i] + block, 0.0) / block;
      run.resize(run.size() / block);
    }
    if (!(squares > 0)) break;
    const double seen = std::max(0.0, 1 - steps / (2 * squares));
    const double rho = std::min(seen * (1 + bias_per_value / count), 1 - 2 / (count + 2));
    largest = std::max(largest, length * squares / count * ar1_inflation(rho));
  }
  return largest;
}

}  // namespace tseg::detail
