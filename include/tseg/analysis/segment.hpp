#pragma once

#include <tseg/analysis/changes.hpp>
#include <tseg/analysis/detail/segment/changes.hpp>
#include <tseg/analysis/evidence.hpp>
#include <tseg/model/linear.hpp>

namespace tseg {

/// Cuts a series where its level, trend, spread or pattern changes, with no settings; one piece means no
/// change. It ignores each channel's unit and offset, and allows for spikes, missing values, seasons, and
/// noise that is correlated or rounded. O(n log n). docs/default.md and docs/patterns.md have the method.
///
/// The rule may hold a `Count`, a `Penalty` in the unit of the result's own, and a `MinSize`.
template <SeriesInput Input, FixedRule Rule>
  requires detail::Unweighted<Input>
auto segment(const Input& input, const Rule& rule, const SegmentOptions& options = {}) {
  constexpr int reported = static_channels<SeriesOf<Input>>;
  detail::check_options(options);
  const Limits limits = rule.limits();
  detail::require(!limits.limits_errors(), "a limit on the error needs a model and a search");
  const auto series = as_series(input);
  if (series.rows() == 0) return Changes<reported>{};
  return detail::find_changes<reported>(detail::RawChannels(series), limits, options);
}

template <SeriesInput Input>
  requires detail::Unweighted<Input>
auto segment(const Input& input, const SegmentOptions& options = {}) {
  return segment(input, Automatic{}, options);
}

}  // namespace tseg
