#pragma once

#include <vector>

#include <tseg/analysis/changes.hpp>
#include <tseg/analysis/detail/segment/raw_channels.hpp>
#include <tseg/search/stop_rules.hpp>

namespace tseg::detail {

template <int Reported>
Changes<Reported> find_changes(const RawChannels& columns, const Limits& limits,
                               const SegmentOptions& options);

template <int Reported>
std::vector<Evidence<Reported>> evidence_at(const RawChannels& columns, const Cuts& cuts, double confidence);

inline void check_options(const SegmentOptions& options) {
  check_confidence(options.confidence);
  check_sensitivity(options.sensitivity);
  require(!options.kinds.empty(), "name at least one kind of change to look for");
  for (const double least : {options.min_change, options.min_change_share})
    require(least >= 0 && least < infinity, "the least change must be finite and at least 0; got ", least);
}

template <class Input>
concept Unweighted =
    holds(!WeightedSeries<SeriesOf<Input>>, "tseg: this takes no sample weights; name a model and a search");

}  // namespace tseg::detail

#ifndef TSEG_COMPILED
#include <tseg/analysis/detail/segment/changes_impl.hpp>
#endif
