#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <tseg/analysis/detail/segment/level_or_line.hpp>
#include <tseg/core/detail/cuts.hpp>

// The noise that a segmentation leaves behind, and how much a border can gain from it by chance.

namespace tseg::detail {

/// The sums that give a sequence's variance and its correlation between neighbours.
struct LagSums {
  double squares = 0, products = 0, last = 0;

  void add(double value) {
    squares += value * value;
    products += value * std::exchange(last, value);
  }
  double correlation() const { return squares > 0 ? products / squares : 0; }
};

/// One channel's weighted residuals.
struct ResidualNoise {
  static constexpr Index block = 4;

  Index count = 0;
  double parameters = -1;  ///< A level, a slope and a border each count 1.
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
  double variance() const { return rows.squares / size(); }

  /// The variance of what the row before does not predict.
  double innovation() const { return variance() * (1 - rows.correlation() * rows.correlation()); }

  double excess_kurtosis() const {
    const double scaled = variance() * precision;
    return scaled > 1e-6 ? fourth_powers / size() / (scaled * scaled) - 3 : 0;
  }

  /// The variance that a long sum has for each of its rows, if the noise is autoregressive.
  double long_run_variance() const {
    const auto inflation = [](double rho) {
      return rho >= 1 ? infinity : std::max(1.0, (1 + rho) / (1 - rho));
    };
    // Fitting takes correlation out of the residuals, the more so the more there was.
    const double rho = rows.correlation(), fitted = parameters / size();
    const double quick = rows.squares * inflation(rho + (0.5 + 2 * std::max(rho, 0.0)) * fitted);
    // Slow noise under white noise hardly shows between neighbours, but does between blocks.
    const double block_rho =
        blocks.correlation() * (1 + 3 * block * fitted) - 0.5 * std::sqrt(block / size());
    const double slow = rho > 0.1 ? blocks.squares * inflation(block_rho) : 0;
    return std::max(quick, slow) / freedom();
  }

  double freedom() const { return std::max(1.0, size() - parameters); }
};

template <int Channels>
std::vector<ResidualNoise> residual_noise(const TrendProblem<Channels>& problem, const Cuts& cuts,
                                          const Tariff& tariff) {
  const Cleaned& series = problem.series();
  std::vector<ResidualNoise> all;
  for (const double precision : tariff.precision) all.push_back({.precision = precision});
  for (Index i = 0; i <= std::ssize(cuts); ++i) {
    const Span rows = span_between(cuts, i, series.rows());
    const auto summary = problem.summarize(rows);
    for (Index col = 0; col < series.cols(); ++col) {
      const Trend trend = problem.model().trend(summary, col);
      ResidualNoise noise = all[col];  // can stay in registers
      noise.parameters += trend.slope == 0 ? 2 : 3;
      for (Index row = rows.begin; row < rows.end; ++row) {
        const double weight = series.weight(row, col);
        if (weight == CleanChannel::absent) continue;
        noise.add((series(row, col) - trend.at(series.time(row))) * (weight == 1 ? 1 : std::sqrt(weight)));
      }
      all[col] = noise;
    }
  }
  return all;
}

/// The largest eigenvalue of the correlation between the channels' residuals, less some of what sampling
/// adds: from 1 for independent channels to their number for copies of one.
template <int Channels>
double shared_noise(const TrendProblem<Channels>& problem, const Cuts& cuts) {
  const Cleaned& series = problem.series();
  const Index width = series.cols(), stride = series.rows() / 1024 + 1;
  std::vector<double> sample, squares(static_cast<std::size_t>(width));
  for (Index i = 0, row = 0; i <= std::ssize(cuts); ++i) {
    const Span rows = span_between(cuts, i, series.rows());
    if (row >= rows.end) continue;
    const auto summary = problem.summarize(rows);
    for (; row < rows.end; row += stride) {
      for (Index col = 0; col < width; ++col) {
        const double residual = series(row, col) - problem.model().trend(summary, col).at(series.time(row));
        squares[col] += std::pow(sample.emplace_back(residual * std::sqrt(series.weight(row, col))), 2);
      }
    }
  }
  const Index count = std::ssize(sample) / width;
  Eigen::Map<Eigen::MatrixXd> residuals(sample.data(), width, count);
  for (Index col = 0; col < width; ++col)
    residuals.row(col) *= squares[col] > 0 ? 1 / std::sqrt(squares[col]) : 0;
  Eigen::VectorXd direction = residuals.col(count / 2), next = direction;
  for (int power = 0; power < 8; ++power) {
    direction.normalize();
    next.setZero();
    for (Index i = 0; i < count; ++i) next += residuals.col(i).dot(direction) * residuals.col(i);
    direction.swap(next);
  }
  return std::max(
      1.0, direction.norm() / (1 + std::sqrt(static_cast<double>(width) / static_cast<double>(count))));
}

/// How many cuts lie where no channel jumps from one row to the next, less how many do. A curve of any shape
/// yields such soft cuts.
inline Index soft_cuts(const Cleaned& series, const Cuts& cuts, const std::vector<ResidualNoise>& noise) {
  const Index soft = std::ranges::count_if(cuts, [&](Index cut) {
    for (Index col = 0; col < series.cols(); ++col) {
      const auto step = [&](Index row) { return series(row, col) - series(row - 1, col); };
      const double slope =
          (step(std::max<Index>(1, cut - 2)) + step(std::min(series.rows() - 1, cut + 2))) / 2;
      const double jump = std::min(std::abs(step(cut)), std::abs(step(cut) - slope));
      if (jump * jump * series.weight(cut, col) > 9 * noise[col].innovation()) return false;
    }
    return true;
  });
  return soft - (std::ssize(cuts) - soft);
}

/// Half the floor lets six rows of two clean levels pass for a change.
inline double least_chance_variance(const CleanChannel& channel) { return channel.floor / 2; }

/// The variance by which a channel's sums of squares are divided.
///
/// A smooth or wandering series has residuals that seem correlated without end, and would never be cut. So
/// the variance is capped where a border must remove about as much as all that remains. The cap rises with
/// the number of soft cuts, or a curve would be cut ever finer.
inline double chance_variance(const ResidualNoise& noise, const CleanChannel& channel, Index soft_cuts) {
  if (noise.rows.squares == 0) return least_chance_variance(channel);
  const double variance = noise.long_run_variance();
  const double cap = noise.rows.squares / noise.freedom() * std::max(20.0, noise.size() / 25);
  const double crowding = std::sqrt(static_cast<double>(std::max<Index>(soft_cuts, 1)));
  const double where_loud = variance * noise.size() / channel.exposure;
  return std::max(
      {std::min(variance, cap * crowding), std::min(where_loud, cap), least_chance_variance(channel)});
}

}  // namespace tseg::detail
