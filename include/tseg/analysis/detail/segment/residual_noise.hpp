#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include <tseg/analysis/detail/segment/cleaned.hpp>
#include <tseg/core/detail/cuts.hpp>
#include <tseg/noise/detail/chance.hpp>
#include <tseg/numeric/detail/quantile.hpp>
#include <tseg/numeric/detail/subsample.hpp>

// The noise that a segmentation leaves behind, and how much a border can gain from it by chance.

namespace tseg::detail {

/// Calls `use(rows, trend)` for each segment of one channel.
template <int Channels>
void for_each_trend(const TrendProblem<Channels>& problem, const Cuts& cuts, Index col, const auto& use) {
  for (Index i = 0; i <= std::ssize(cuts); ++i) {
    const Span rows = span_between(cuts, i, problem.size());
    use(rows, problem.model().trend(problem.summarize(rows), col));
  }
}

/// The weighted sum of some rows' residuals.
struct ResidualSum {
  double sum = 0, weight = 0;

  ResidualSum operator+(const ResidualSum& other) const { return {sum + other.sum, weight + other.weight}; }
  ResidualSum operator-(const ResidualSum& other) const { return {sum - other.sum, weight - other.weight}; }
};

/// What two levels gain over one.
inline double contrast(const ResidualSum& a, const ResidualSum& b) {
  const double difference = a.sum * b.weight - b.sum * a.weight;
  const double weights = a.weight * b.weight * (a.weight + b.weight);
  return weights > 0 ? difference * difference / weights : 0;
}

/// One channel's weighted residuals.
struct ChannelNoise {
  double count = 0;
  double variance = 0, correlation = 0;  ///< The latter between neighbours.
  double loud_variance = 0;              ///< Where the noise is at its usual loudest, and at least the floor.
  ChanceCurve curve;                     ///< There too.
  double bend = 0;  ///< The median of what two lines gain over one when a segment is halved.
  double least_chance = 0;
  double values_per_row = 1;

  /// The variance of what the row before does not predict.
  double innovation() const { return variance * (1 - correlation * correlation); }

  double chance_at(double side) const { return std::max(curve.at(side * values_per_row), least_chance); }
};

/// The contrasts between neighbouring blocks of 1, 2, 4, ... residuals.
class ContrastTally {
 public:
  /// Takes one segment's residuals, and overwrites them. Blocks that are so long that the fit has flattened
  /// them are left out.
  void add(std::vector<ResidualSum>& blocks, std::size_t fewest_blocks) {
    for (std::size_t level = 0, count = blocks.size(); count >= fewest_blocks; ++level, count /= 2) {
      double gains = 0;
      for (std::size_t i = 1; i < count; ++i) gains += contrast(blocks[i - 1], blocks[i]);
      levels_[level].gains += gains;
      levels_[level].count += static_cast<double>(count - 1);
      // Neighbouring contrasts share a block, so each but the first is worth 2/3.
      levels_[level].windows += (2 * static_cast<double>(count) - 1) / 3;
      for (std::size_t i = 0; i < count / 2; ++i) blocks[i] = blocks[2 * i] + blocks[2 * i + 1];
    }
  }

  ChanceGains gains(std::size_t level, double factor = 1) const {
    const auto [gains, count, windows] = levels_[level];
    return {factor * gains / std::max(count, 1.0), std::min<double>(windows, most_windows)};
  }

 private:
  struct Level {
    double gains = 0, count = 0, windows = 0;
  };
  std::array<Level, 64> levels_;
};

/// `trends` has the channel's fit in each segment.
inline ChannelNoise residual_noise(const Cleaned& series, const Cuts& cuts, Index col,
                                   const std::vector<Trend>& trends) {
  const CleanChannel& channel = series.channels[col];
  ChannelNoise noise;
  ContrastTally tally;
  std::vector<ResidualSum> residuals;
  double squares = 0;
  for (Index i = 0; i <= std::ssize(cuts); ++i) {
    const Span rows = span_between(cuts, i, series.rows());
    residuals.resize(static_cast<std::size_t>(length(rows)));
    std::size_t count = 0;
    for (Index row = rows.begin; row < rows.end; ++row) {
      const double weight = channel.weights[row];
      residuals[count] = {weight * series.residual(row, col, trends[i]), weight};
      count += channel.has(row) ? 1 : 0;
    }
    residuals.resize(count);
    noise.count += static_cast<double>(count);
    squares += trends[i].squares;
    tally.add(residuals, static_cast<std::size_t>(tuned.widest) - (trends[i].slope == 0 ? 1 : 0));
  }
  noise.variance = squares / std::max(noise.count, 1.0);
  noise.least_chance = channel.floor / 2;
  noise.loud_variance = std::max(noise.variance, channel.floor);
  if (tally.gains(0).windows == 0) return noise;

  const double louder = channel.loud_over_mean;
  noise.loud_variance = std::max(louder * noise.variance, channel.floor);
  if (squares > 0) noise.correlation = std::max(1 - tally.gains(0).mean / noise.variance, -0.99);
  noise.values_per_row = noise.count / static_cast<double>(series.rows());
  noise.curve = {1, tally.gains(0, louder), noise.count / static_cast<double>(trends.size())};
  for (std::size_t level = 1; noise.curve.extend(tally.gains(level, louder));) ++level;
  return noise;
}

/// Each channel's `bend`.
template <int Channels>
std::vector<double> median_bends(const TrendProblem<Channels>& problem, const Cuts& cuts) {
  const Subsample sampled({0, std::ssize(cuts) + 1}, 256);
  std::vector<std::vector<double>> gains(static_cast<std::size_t>(problem.series().cols()));
  for (Index i = 0; i < sampled.size(); ++i) {
    const Span rows = span_between(cuts, sampled[i], problem.size());
    if (length(rows) < 2 * problem.min_size()) continue;
    const Index middle = rows.begin + length(rows) / 2;
    const auto left = problem.summarize({rows.begin, middle}), right = problem.summarize({middle, rows.end});
    auto both = left;
    both += right;
    for (std::size_t col = 0; col < gains.size(); ++col) {
      const auto squares = [&](const auto& summary) { return summary.channels[col].scatter().residual(1); };
      gains[col].push_back(squares(both) - squares(left) - squares(right));
    }
  }
  std::vector<double> medians;
  for (auto& of_channel : gains) medians.push_back(of_channel.empty() ? 0 : quantile(of_channel, 0.5));
  return medians;
}

/// Of each channel.
template <int Channels>
std::vector<ChannelNoise> residual_noise(const TrendProblem<Channels>& problem, const Cuts& cuts) {
  const Cleaned& series = problem.series();
  std::vector<std::vector<Trend>> trends(static_cast<std::size_t>(series.cols()));
  for (Index i = 0; i <= std::ssize(cuts); ++i) {
    const auto summary = problem.summarize(span_between(cuts, i, series.rows()));
    for (Index col = 0; col < series.cols(); ++col)
      trends[col].push_back(problem.model().trend(summary, col));
  }
  std::vector<ChannelNoise> all;
  const std::vector<double> bends = median_bends(problem, cuts);
  for (Index col = 0; col < series.cols(); ++col) {
    all.push_back(residual_noise(series, cuts, col, trends[col]));
    all.back().bend = bends[col];
  }
  return all;
}

}  // namespace tseg::detail
