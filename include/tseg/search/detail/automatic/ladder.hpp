#pragma once

#include <functional>
#include <optional>
#include <vector>

#include <tseg/core/detail/cuts.hpp>
#include <tseg/core/detail/linkage.hpp>
#include <tseg/core/near_misses.hpp>
#include <tseg/core/progress.hpp>
#include <tseg/search/detail/oracle.hpp>
#include <tseg/search/stop_rules.hpp>

// The automatic rule, which `segment` and every named model share.

namespace tseg::detail {

using MergeCheapest = std::function<Cuts(const Limits&, const Cuts&)>;

/// A penalty, and the borders that pay it.
struct Rung {
  double penalty;
  Cuts cuts;
};

/// What the rule needs to know of a model and its series.
struct Ladder {
  const Oracle& oracle;
  Index min_size;
  Index longest_spike;  ///< A border beside a segment this short never ends the climb.
  double
      clear_gain;  ///< The climb ends if the median of many borders gains this many times what chance does.
  MergeCheapest merge;
  /// What chance seldom lets a border gain that has `side` rows on each side, judged between the cuts.
  std::function<double(const Cuts&, double side)> chance_gain;
};

/// Raises the penalty and merges until the weakest border gains more than chance does at the borders' scale.
/// Returns every rung from the first to that one.
TSEG_INLINE std::vector<Rung> climb(const Ladder& ladder, Rung first, const Progress& progress);

/// The last rung of a climb for any model, with chance measured from its costs alone. The bound holds for so
/// many series at once.
TSEG_INLINE Rung climb_by_costs(const Oracle& oracle, const MergeCheapest& merge, Index min_size, Rung first,
                                Index series, const Progress& progress);

/// The penalty of such a climb from the usual blocks. Gains below `least` are rounding.
TSEG_INLINE double automatic_penalty(const Oracle& oracle, const MergeCheapest& merge, Index min_size,
                                     double least, const Progress& progress);

/// The best cut that one more border could take under the limits, which set a penalty and a minimum size.
TSEG_INLINE std::optional<RunnerUp> runner_up(const Oracle& oracle, const Limits& limits, const Cuts& cuts,
                                              const UsableRows& usable);

/// What a cost must be divided by to act as -2 log-likelihood, judged by the chance gains between the cuts.
TSEG_INLINE double chance_scale(const Oracle& oracle, const Cuts& cuts);

}  // namespace tseg::detail

#ifndef TSEG_COMPILED
#include <tseg/search/detail/automatic/ladder_impl.hpp>
#endif
