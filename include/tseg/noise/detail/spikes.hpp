#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <tuple>
#include <vector>

#include <tseg/core/segment.hpp>
#include <tseg/noise/detail/steps.hpp>
#include <tseg/numeric/detail/quantile.hpp>

// Every test for a spike in the library.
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

/// The `Width` values, `stride` rows apart, that are centred on a row as nearly as the ends allow.
template <Index Width>
std::array<double, Width> window_at(std::span<const double> y, Index row, Index stride = 1) {
  Index first = row - Width / 2 * stride;
  while (first < 0) first += stride;
  while (first + (Width - 1) * stride >= std::ssize(y)) first -= stride;
  std::array<double, Width> window;
  for (Index i = 0; i < Width; ++i) window[i] = y[first + i * stride];
  return window;
}

/// The median of that window, with which Hampel's filter compares the row.
template <Index Width>
double median_at(std::span<const double> y, Index row, Index stride = 1) {
  return std::apply([](auto... values) { return median_of(values...); }, window_at<Width>(y, row, stride));
}

/// Hampel's filter over five rows: it writes the median to `cleaned` for each of the rows that lies far from
/// it.
inline void remove_spikes(std::span<const double> y, Span rows, double variance_floor,
                          std::span<double> cleaned) {
  constexpr double far = 3.5;  // deviations of the noise
  constexpr double slope_allowance = 1.5;
  const Index size = std::ssize(y);
  if (size <= 2 * longest_spike) return;
  const Index first = std::clamp<Index>(rows.begin, 1, size - 1) - 1;
  const double limit =
      far * step_deviation(y.subspan(first, std::max<Index>(rows.end - first, 0)), variance_floor);
  for (Index row = rows.begin; row < rows.end; ++row) {
    const double median = median_at<2 * longest_spike + 1>(y, row);
    if (std::abs(y[row] - median) <= limit) continue;
    // At either end the median is off centre, so a steep line would seem to leave it.
    const Index centre = std::clamp(row, longest_spike, size - 1 - longest_spike);
    const Index out = row < centre ? -1 : 1;
    const double slope = median_of(y[centre + out] - y[centre], y[centre] - y[centre - out],
                                   y[centre - out] - y[centre - 2 * out]);
    const double ahead = static_cast<double>(std::abs(row - centre)) * slope;
    const double expected = median_of(y[row], median, median + slope_allowance * ahead);
    if (std::abs(y[row] - expected) > limit) cleaned[row] = median + ahead;
  }
}

/// A value that lies very far from most of the eleven around it.
struct GrossValue {
  Index row;
  double median;
  bool in_level;  ///< It agrees with enough of its neighbours to be no spike.
};

/// Hampel's filter with a wide window and a high limit, for values that would otherwise pass for loud noise.
inline std::vector<GrossValue> gross_values(std::span<const double> y, double variance_floor) {
  constexpr Index reach = 5, width = 2 * reach + 1;
  constexpr double far = 12;  // deviations of the noise
  constexpr double sigma_per_mad = 1.5;
  const Index size = std::ssize(y);
  if (size < width) return {};
  const double limit = far * step_deviation(y, variance_floor);
  const auto leaps_after = [&](Index i) { return std::abs(y[i + 1] - y[i]) > limit / 2; };
  const auto in_level = [&](Index row) {
    for (Index i = std::max<Index>(0, row - longest_spike); i <= std::min(row, size - 1 - longest_spike);
         ++i) {
      if (!leaps_after(i) && !leaps_after(i + 1)) return true;
    }
    return false;
  };
  std::vector<GrossValue> found;
  for (Index leap = 0, row = 0; leap + 1 < size; ++leap) {
    if (!leaps_after(leap)) continue;
    for (row = std::max(row, leap + 1 - reach); row < std::min(size, leap + 1 + reach); ++row) {
      auto window = window_at<width>(y, row);
      const double median = order_statistic(window, reach);
      const double distance = std::abs(y[row] - median);
      if (distance <= limit) continue;
      for (double& value : window) value = std::abs(value - median);
      const double local_deviation = sigma_per_mad * order_statistic(window, reach);
      if (distance > far * local_deviation) found.push_back({row, median, in_level(row)});
    }
  }
  return found;
}

/// Hampel's filter along each phase of a cycle of `lag` rows, in place.
inline void remove_spikes_by_phase(std::span<double> y, Index lag) {
  constexpr double far = 3;  // typical steps from one cycle to the next
  if (std::ssize(y) < 3 * lag) return;
  const double limit = far * typical_step(y, lag);
  for (Index row = 0; row < std::ssize(y); ++row) {
    double usual = median_at<3>(y, row, lag);
    if (std::abs(usual) > 2 * limit &&
        std::ssize(y) >= 5 * lag) {  // two spikes a cycle apart outvote three values
      const double wider = median_at<5>(y, row, lag);
      if (std::abs(usual - wider) > 2 * limit) usual = wider;
    }
    if (std::abs(y[row] - usual) > limit) y[row] = usual;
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
