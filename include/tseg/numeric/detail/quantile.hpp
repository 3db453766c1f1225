#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

#include <tseg/core/index.hpp>
#include <tseg/numeric/detail/subsample.hpp>

namespace tseg::detail {

/// The value that would stand at `rank` if they were sorted. It reorders them.
inline double order_statistic(std::span<double> values, Index rank) {
  std::nth_element(values.data(), values.data() + rank, values.data() + values.size());
  return values[static_cast<std::size_t>(rank)];
}

/// The value at that share of the ranks, rounded down. It reorders the values, of which there must be one.
inline double quantile(std::span<double> values, double share) {
  return order_statistic(values, static_cast<Index>(share * static_cast<double>(values.size() - 1)));
}

/// The same of a copy, at the nearest rank.
inline double nearest_quantile(std::vector<double> values, double share) {
  return order_statistic(values, std::lround(share * static_cast<double>(values.size() - 1)));
}

/// A quantile of `value(i)` for i below `count`, from a bounded sample; 0 if there is none.
double sampled_quantile(Index count, double share, const auto& value) {
  constexpr Index most = 384;
  const Subsample rows({0, count}, most);
  std::array<double, most> sample;
  for (Index i = 0; i < rows.size(); ++i) sample[i] = value(rows[i]);
  return rows.size() == 0 ? 0 : quantile(std::span(sample).first(rows.size()), share);
}

double upper_quartile(Index count, const auto& value) { return sampled_quantile(count, 0.75, value); }

// Medians of a few values, without a branch.

inline double median_of(double a, double b, double c) {
  return std::max(std::min(a, b), std::min(std::max(a, b), c));
}

inline double median_of(double a, double b, double c, double d, double e) {
  return median_of(e, std::max(std::min(a, b), std::min(c, d)), std::min(std::max(a, b), std::max(c, d)));
}

}  // namespace tseg::detail
