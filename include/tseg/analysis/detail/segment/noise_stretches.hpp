#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <tseg/noise/detail/tuning.hpp>
#include <tseg/search/detail/blocks.hpp>
#include <tseg/search/detail/chunked_merge.hpp>
#include <tseg/search/problem.hpp>

namespace tseg::detail {

/// Positive values with one scale in each segment. The cost is that of an exponential distribution.
struct ExponentialScale {
  struct Summary {
    double count, sum;

    Summary& operator+=(const Summary& next) {
      count += next.count;
      sum += next.sum;
      return *this;
    }
  };

  Summary summarize(const View<double, 1>& sizes, Index row) const { return {1, sizes(row, 0)}; }
  double cost(const Summary& s) const { return 2 * s.count * std::log(s.sum / s.count); }
};

/// Rows whose noise has one standard deviation.
struct NoiseStretch {
  Span rows;
  double deviation;
};

/// The noise's deviation in each block of rows. Second differences do not see a line, and the smaller of two
/// that share no row sees neither a step nor a spike.
inline std::vector<double> block_deviations(const std::vector<double>& y, Index count, Index block,
                                            double least) {
  constexpr double mean_for_unit_noise = 1.145;
  const auto second_difference = [&](Index i) { return std::abs((y[i + 2] - y[i + 1]) - (y[i + 1] - y[i])); };
  std::vector<double> deviations(static_cast<std::size_t>(std::max<Index>(1, count / block)));
  for (Index i = 0; i < std::ssize(deviations); ++i) {
    const Span rows{i * block, std::min(count, (i + 1) * block)};
    double sum = 0;
    for (Index row = rows.begin; row < rows.end; ++row)
      sum += std::min(second_difference(row), second_difference(row + 3));
    deviations[i] = std::max(least, sum / (mean_for_unit_noise * static_cast<double>(length(rows))));
  }
  return deviations;
}

/// Cuts the values where the size of their noise changes.
template <class Model = ExponentialScale>
std::vector<NoiseStretch> noise_stretches(const std::vector<double>& y, double variance_floor) {
  constexpr Index reach = 5, block = 8;
  const Index rows = std::ssize(y);
  if (rows <= reach) return {{{0, rows}, std::sqrt(variance_floor)}};
  const std::vector<double> deviations = block_deviations(y, rows - reach, block, std::sqrt(variance_floor));
  const Problem problem(Model{}, as_series(deviations), UsableRows({0, std::ssize(deviations)}));
  const double penalty = tuned.loud_penalty * std::log(static_cast<double>(rows));
  const Cuts cuts = merge_in_chunks(problem, penalty, equal_blocks(problem.size(), 1));

  std::vector<NoiseStretch> stretches;
  for (Index i = 0; i <= std::ssize(cuts); ++i) {
    const Span blocks = span_between(cuts, i, problem.size());
    const auto summary = problem.summarize(blocks);
    stretches.push_back({{blocks.begin * block, blocks.end * block}, summary.sum / summary.count});
  }
  stretches.back().rows.end = rows;
  // A border is only known to within a block, so the noisier side takes the doubtful rows.
  for (std::size_t i = 1; i < stretches.size(); ++i) {
    NoiseStretch& left = stretches[i - 1];
    NoiseStretch& right = stretches[i];
    const Index moved = left.rows.end + (left.deviation > right.deviation ? block + block / 2 : -block);
    left.rows.end = std::clamp(moved, left.rows.begin, right.rows.end);
    right.rows.begin = left.rows.end;
  }
  return stretches;
}

}  // namespace tseg::detail
