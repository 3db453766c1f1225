#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include <tseg/noise/detail/departures.hpp>
#include <tseg/noise/detail/gaps.hpp>
#include <tseg/noise/detail/held_readings.hpp>
#include <tseg/search/detail/automatic/screen.hpp>

namespace tseg::detail {

inline std::vector<double> column_without_gaps(const Columns& columns, Index col) {
  std::vector<double> values(static_cast<std::size_t>(columns.rows));
  if (columns.rows > 0) columns.copy(col, values.data());
  fill_gaps(values);
  return values;
}

TSEG_INLINE Index longest_hold(const Columns& columns) {
  Index longest = 1;
  for (Index col = 0; col < columns.cols; ++col)
    longest = std::max(longest, readings_of(column_without_gaps(columns, col)).hold);
  return longest;
}

/// Whether adding the spike's rows to the calm ones beside them costs far more than adding as many others
/// does. A series that is too short to tell keeps its spikes.
inline bool surprises(const CostOfRows& cost, std::vector<Index> spike, const UsableRows& calm,
                      Index min_size) {
  constexpr Index others = 8;
  constexpr double spreads = 5;
  const Index step = std::ssize(spike), base = 3 * min_size + others;
  const Index needed = base + others * step;
  if (calm.size() < needed) return false;
  const Index first = std::clamp<Index>(calm.position(spike[0]) - needed, 0, calm.size() - needed);
  std::vector<Index> rows;
  const auto cost_of_first = [&](Index count) {
    while (std::ssize(rows) < count) rows.push_back(calm.row(first + std::ssize(rows)));
    return cost(UsableRows::listed(rows));
  };
  std::array<double, others> usual;
  double last = cost_of_first(base);
  for (Index i = 0; i < others; ++i) {
    const double next = cost_of_first(base + (i + 1) * step);
    usual[i] = next - std::exchange(last, next);
  }
  rows.insert(std::lower_bound(rows.begin(), rows.end(), spike[0]), spike.begin(), spike.end());
  const double low = order_statistic(usual, 1), high = order_statistic(usual, others - 2);
  return cost(UsableRows::listed(rows)) - last - low > spreads * (high - low);
}

TSEG_INLINE std::vector<Excursion> surprising_spikes(const Columns& columns, const UsableRows& usable,
                                                     const CostOfRows& cost, Index min_size, Index lookback) {
  std::vector<std::vector<Departure>> channels;
  for (Index col = 0; col < columns.cols; ++col) {
    std::vector<double> values = column_without_gaps(columns, col);
    channels.push_back(level_departures(values, readings_of(values), longest_spike));
  }
  std::vector<Excursion> spikes = excursions_of(channels, usable);
  // Each is judged among rows that hold no other, or two would hide each other.
  const UsableRows calm = without(spikes, usable, lookback);
  std::erase_if(spikes, [&](const Excursion& spike) {
    std::vector<Index> rows;
    for (Index i = usable.position(spike.begin); i < usable.position(spike.end + lookback); ++i)
      rows.push_back(usable.row(i));
    return !surprises(cost, std::move(rows), calm, min_size);
  });
  return spikes;
}

TSEG_INLINE UsableRows without(const std::vector<Excursion>& spikes, const UsableRows& usable,
                               Index lookback) {
  if (spikes.empty()) return usable;
  std::vector<Index> rows;
  auto next = spikes.begin();
  for (Index position = 0; position < usable.size(); ++position) {
    const Index row = usable.row(position);
    while (next != spikes.end() && next->end + lookback <= row) ++next;
    if (next == spikes.end() || row < next->begin) rows.push_back(row);
  }
  return rows.empty() ? UsableRows({0, 0}) : UsableRows::listed(rows);
}

}  // namespace tseg::detail
