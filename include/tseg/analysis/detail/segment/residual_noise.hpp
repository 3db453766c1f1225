#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <tseg/analysis/detail/segment/level_or_line.hpp>
#include <tseg/core/detail/cuts.hpp>
#include <tseg/noise/detail/long_run_variance.hpp>
#include <tseg/numeric/detail/subsample.hpp>

// The noise that a segmentation leaves behind, and how much a border can gain from it by chance.

namespace tseg::detail {

template <int Channels>
std::vector<ResidualNoise> residual_noise(const TrendProblem<Channels>& problem, const Cuts& cuts,
                                          const CostScale& scale) {
  const Cleaned& series = problem.series();
  std::vector<ResidualNoise> all;
  for (const double precision : scale.precision) all.push_back({.precision = precision});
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
  const Index width = series.cols();
  const Subsample sampled({0, series.rows()}, 1024);
  std::vector<double> sample, squares(static_cast<std::size_t>(width));
  for (Index i = 0, next = 0; i <= std::ssize(cuts) && next < sampled.size(); ++i) {
    const Span rows = span_between(cuts, i, series.rows());
    if (sampled[next] >= rows.end) continue;
    const auto summary = problem.summarize(rows);
    for (; next < sampled.size() && sampled[next] < rows.end; ++next) {
      const Index row = sampled[next];
      for (Index col = 0; col < width; ++col) {
        const double residual = series(row, col) - problem.model().trend(summary, col).at(series.time(row));
        sample.push_back(residual * std::sqrt(series.weight(row, col)));
        squares[col] += sample.back() * sample.back();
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
