#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <functional>
#include <ostream>
#include <ranges>
#include <vector>

#include <tseg/core/segmentation.hpp>
#include <tseg/events/event.hpp>

// From a segmentation to an e-sequence. `coincidences`, in slices.hpp, goes the other way.
namespace tseg {

/// An event for each piece, from its `begin_time` to its `end_time`, with the label at the same position.
template <class Fit, std::ranges::forward_range Labels>
auto to_events(const Segmentation<Fit>& pieces, const Labels& labels) {
  using Label = detail::Owned<std::ranges::range_value_t<Labels>>;
  detail::require(std::ranges::distance(labels) == pieces.size(), "there must be a label for each of the ",
                  pieces.size(), " pieces; got ", std::ranges::distance(labels));
  std::vector<Event<Label>> events;
  auto label = std::ranges::begin(labels);
  for (const auto& piece : pieces) events.push_back({Label(*label++), piece.begin_time, piece.end_time});
  return events;
}

/// The same, with the label `label_of(piece.fit)`.
template <class Fit, std::invocable<const Fit&> LabelOfFit>
auto to_events(const Segmentation<Fit>& pieces, LabelOfFit label_of) {
  std::vector<detail::Owned<std::invoke_result_t<LabelOfFit, const Fit&>>> labels;
  for (const auto& piece : pieces) labels.emplace_back(std::invoke(label_of, piece.fit));
  return to_events(pieces, labels);
}

enum class Trend : std::uint8_t { falling, flat, rising };

constexpr const char* name_of(Trend trend) {
  return trend == Trend::flat ? "flat" : trend == Trend::rising ? "rising" : "falling";
}

inline std::ostream& operator<<(std::ostream& stream, Trend trend) { return stream << name_of(trend); }

/// A line is flat if it moves by at most `flat_share` of the range that all the lines cover, or by no more
/// than noise could explain. Neither depends on the units.
struct ByTrend {
  double flat_share = 0.1;
  Index channel = 0;
};

/// Labels fitted lines as rising, flat or falling.
template <class Fit>
  requires std::derived_from<Fit, LineFit<1>> || std::derived_from<Fit, LineFit<Eigen::Dynamic>>
std::vector<Event<Trend>> to_events(const Segmentation<Fit>& lines, const ByTrend& rule = {}) {
  detail::require(rule.flat_share >= 0, "flat_share must be at least 0; got ", rule.flat_share);
  const auto of_channel = [&](const auto& value) {
    detail::require(rule.channel >= 0 && rule.channel < detail::channels_in(value),
                    "the channel must be from 0 to ", detail::channels_in(value) - 1, "; got ", rule.channel);
    return detail::channel_of(value, rule.channel);
  };
  const auto rise = [&](const Piece<Fit>& line) {
    return of_channel(line.fit.slope) * (line.end_time - line.begin_time);
  };
  double low = infinity;
  double high = -infinity;
  for (const auto& line : lines) {
    low = std::min(low, of_channel(line.fit.mean) - std::abs(rise(line)) / 2);
    high = std::max(high, of_channel(line.fit.mean) + std::abs(rise(line)) / 2);
  }
  std::vector<Trend> trends;
  for (const auto& line : lines) {
    const double standard_error =
        std::sqrt(12 * of_channel(line.fit.variance) / static_cast<double>(line.samples));
    const double rounding = 1e-13 * std::abs(of_channel(line.fit.mean));
    const double flat = std::max({rule.flat_share * (high - low), 3 * standard_error, rounding});
    trends.push_back(rise(line) > flat ? Trend::rising : rise(line) < -flat ? Trend::falling : Trend::flat);
  }
  return to_events(lines, trends);
}

}  // namespace tseg
