#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include <tseg/core/segment.hpp>

// Spikes that a model tells by its own measure, or without their neighbours. departures.hpp finds the others.
namespace tseg::detail {

/// What lasts longer is a level.
inline constexpr Index longest_spike = 2;

/// Calls `visit(i)` for each i in a run of at most `longest_spike` for which `is_far(i)` holds. It asks in
/// order.
void for_each_spike(Span rows, const auto& is_far, const auto& visit) {
  for (Index begin = rows.begin; begin < rows.end; ++begin) {
    Index end = begin;
    while (end < rows.end && is_far(end)) ++end;
    for (Index i = begin; i < end && end - begin <= longest_spike; ++i) visit(i);
    begin = end;
  }
}

/// Rare values that lie far outside the range of all levels, ascending. They can be told without their
/// neighbours, as a model must tell them in a stream.
inline std::vector<double> values_out_of_range(std::span<const double> y) {
  constexpr double margin_in_ranges = 3;
  constexpr std::size_t rare = 50;  // at most one in so many
  double low = infinity, high = -infinity;
  for (std::size_t i = longest_spike; i < y.size(); ++i) {
    low = std::min(low, std::max(y[i], std::max(y[i - 1], y[i - 2])));
    high = std::max(high, std::min(y[i], std::min(y[i - 1], y[i - 2])));
  }
  std::vector<double> spikes;
  const double margin = margin_in_ranges * (high - low);
  for (const double value : y) {
    if (value >= low - margin && value <= high + margin) continue;
    if (spikes.size() == y.size() / rare) return {};
    spikes.push_back(value);
  }
  std::sort(spikes.begin(), spikes.end());
  return spikes;
}

}  // namespace tseg::detail
