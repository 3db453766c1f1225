#pragma once

#include <functional>

#include <tseg/core/detail/linkage.hpp>
#include <tseg/core/execution.hpp>
#include <tseg/core/index.hpp>

namespace tseg {

/// Calls `task(i)` for every i in [0, count), on threads among which is the caller's. If tasks throw, the
/// exception of the lowest i is rethrown, so errors do not depend on timing.
TSEG_INLINE void parallel_for(Index count, const Execution& execution,
                              const std::function<void(Index)>& task);

}  // namespace tseg

#ifndef TSEG_COMPILED
#include <tseg/core/detail/parallel_impl.hpp>
#endif
