#pragma once

#include <vector>

#include <tseg/analysis/changes.hpp>
#include <tseg/analysis/detail/segment/changes.hpp>

namespace tseg {

/// The evidence for borders from any source, with the series read as `segment` reads it.
template <SeriesInput Input>
  requires detail::Unweighted<Input>
auto evidence(const Input& series, const std::vector<Index>& borders, double confidence = 0.95) {
  constexpr int reported = static_channels<SeriesOf<Input>>;
  detail::check_confidence(confidence);
  const detail::RawChannels columns(as_series(series));
  const detail::Cuts cuts = detail::cuts_at(borders, as_series(series).rows(), columns.usable);
  if (cuts.empty()) return std::vector<Evidence<reported>>{};
  return detail::evidence_at<reported>(columns, cuts, confidence);
}

}  // namespace tseg
