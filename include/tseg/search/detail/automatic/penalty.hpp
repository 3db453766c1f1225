#pragma once

#include <functional>

#include <tseg/core/detail/cuts.hpp>
#include <tseg/core/detail/linkage.hpp>
#include <tseg/core/progress.hpp>
#include <tseg/search/detail/oracle.hpp>
#include <tseg/search/stop_rules.hpp>

namespace tseg::detail {

using MergeCheapest = std::function<Cuts(const Limits&, const Cuts&)>;

/// The least penalty that exceeds the chance gains inside the segments which it leaves. Gains below `least`
/// are rounding.
TSEG_INLINE double automatic_penalty(const Oracle& oracle, const MergeCheapest& merge, double least,
                                     const Progress& progress);

/// What a cost must be divided by to act as -2 log-likelihood, judged by the chance gains between the cuts.
TSEG_INLINE double chance_scale(const Oracle& oracle, const Cuts& cuts);

}  // namespace tseg::detail

#ifndef TSEG_COMPILED
#include <tseg/search/detail/automatic/penalty_impl.hpp>
#endif
