#pragma once

#include <optional>

#include <tseg/core/detail/cuts.hpp>
#include <tseg/core/detail/linkage.hpp>
#include <tseg/core/progress.hpp>
#include <tseg/search/detail/oracle.hpp>
#include <tseg/search/stop_rules.hpp>

namespace tseg::detail {

struct LocalSteps {
  bool split = false;  ///< Split while the limits call for it, each time at the very best cut.
  bool refine = true;  ///< Then refine and exchange borders.
};

/// Improves the cuts by local moves. Gives nothing if the limits, which must set a minimum size, still do not
/// hold.
TSEG_INLINE std::optional<Cuts> improve(const Oracle& oracle, const Limits& limits, const Cuts& cuts,
                                        LocalSteps steps, const Progress& progress);

}  // namespace tseg::detail

#ifndef TSEG_COMPILED
#include <tseg/search/detail/greedy/improve_impl.hpp>
#endif
