#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <tseg/core/index.hpp>

namespace tseg::detail {

/// The sums that give a sequence's variance and its correlation between neighbours.
struct LagSums {
  double squares = 0, products = 0, last = 0;

  void add(double value) {
    squares += value * value;
    products += value * last;
    last = value;
  }
  double correlation() const { return squares > 0 ? products / squares : 0; }
};

/// The long-run variance of AR(1) noise with this correlation between neighbours, over its variance.
inline double ar1_inflation(double rho) { return rho >= 1 ? infinity : std::max(1.0, (1 + rho) / (1 - rho)); }

/// The residuals of a fit, taken one by one in order.
///
/// Their long-run variance is n times the variance of a mean of n of them. It is the larger of two AR(1)
/// estimates, from the rows and from sums of a few: slow noise under white noise hardly shows between
/// neighbours.
struct ResidualNoise {
  static constexpr Index block = 4;

  Index count = 0;
  double parameters = -1;  ///< Of the fit. A level, a slope and a border each count 1.
  LagSums rows, blocks;    ///< The latter of the sums of `block` rows.
  double open_block = 0;
  double precision = 1, fourth_powers = 0;  ///< The first scales the second, which could overflow.

  void add(double residual) {
    rows.add(residual);
    const double square = residual * residual * precision;
    fourth_powers += square * square;
    open_block += residual;
    if (++count % block == 0) blocks.add(std::exchange(open_block, 0));
  }

  double size() const { return static_cast<double>(std::max<Index>(count, 1)); }
  double freedom() const { return std::max(1.0, size() - parameters); }
  double variance() const { return rows.squares / size(); }

  /// The variance of what the row before does not predict.
  double innovation() const { return variance() * (1 - rows.correlation() * rows.correlation()); }

  double excess_kurtosis() const {
    constexpr double negligible = 1e-6;
    const double scaled = variance() * precision;
    return scaled > negligible ? fourth_powers / size() / (scaled * scaled) - 3 : 0;
  }

  double long_run_variance() const {
    constexpr double least_for_slow_noise = 0.1;
    // Fitting p parameters to n rows takes correlation out of the residuals, in proportion to p / n.
    const double fitted = parameters / size();
    const double rho = rows.correlation();
    const double row_rho = rho + (0.5 + 2 * std::max(rho, 0.0)) * fitted;
    const double half_standard_error = 0.5 * std::sqrt(block / size());
    const double block_rho = blocks.correlation() * (1 + 3 * block * fitted) - half_standard_error;
    const double slow = rho > least_for_slow_noise ? blocks.squares * ar1_inflation(block_rho) : 0;
    return std::max(rows.squares * ar1_inflation(row_rho), slow) / freedom();
  }
};

/// The long-run variance of runs that are held in memory, each about its own mean, which it overwrites. The
/// AR(1) estimates go on to means of 16, 64 and more values while enough of those remain.
inline double long_run_variance(std::span<std::vector<double>> runs) {
  constexpr auto block = static_cast<std::size_t>(ResidualNoise::block);
  constexpr double bias_per_value = 6;  // of a correlation, from removing the means
  double all = 0;
  for (const auto& run : runs) all += static_cast<double>(run.size());
  double largest = 0;
  for (double length = 1; length == 1 || std::pow(block * length, 2) <= all; length *= block) {
    double squares = 0, steps = 0, count = 0;
    for (std::vector<double>& run : runs) {
      const auto values = Eigen::ArrayXd::Map(run.data(), std::ssize(run));
      if (values.size() < 2) continue;
      squares += (values - values.mean()).square().sum();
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
