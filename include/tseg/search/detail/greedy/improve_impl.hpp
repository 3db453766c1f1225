#pragma once

#include <optional>

#include <tseg/search/detail/greedy/improve.hpp>
#include <tseg/search/detail/greedy/local_search.hpp>

namespace tseg::detail {

TSEG_INLINE std::optional<Cuts> improve(const Oracle& oracle, const Limits& limits, const Cuts& cuts,
                                        LocalSteps steps, const Progress& progress) {
  LocalSearch search(oracle, cuts, limits, progress);
  if (steps.split || (!steps.refine && !search.keeps_limits())) search.grow();
  if (steps.refine || !search.keeps_limits()) search.polish();
  return search.keeps_limits() ? std::optional(search.cuts()) : std::nullopt;
}

}  // namespace tseg::detail
