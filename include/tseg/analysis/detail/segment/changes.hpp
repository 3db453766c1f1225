#pragma once

#include <vector>

#include <tseg/analysis/changes.hpp>
#include <tseg/analysis/detail/segment/raw_channels.hpp>

namespace tseg::detail {

template <int Reported>
Changes<Reported> find_changes(const RawChannels& columns, const SegmentOptions& options);

template <int Reported>
std::vector<Evidence<Reported>> evidence_at(const RawChannels& columns, const Cuts& cuts, double confidence);

template <class Input>
concept Unweighted =
    holds(!WeightedSeries<SeriesOf<Input>>, "tseg: this takes no sample weights; name a model and a search");

}  // namespace tseg::detail

#ifndef TSEG_COMPILED
#include <tseg/analysis/detail/segment/changes_impl.hpp>
#endif
