#pragma once

#include <tseg/core/progress.hpp>

namespace tseg::detail {

/// The loop of every automatic choice of a count: merge what the noise explains, then measure the noise that
/// is left. It starts too fine, so the first agreement is the finest. `measure()` returns whether they now
/// agree.
///
/// The number of rounds is unknown, so each takes a share of the progress that is left.
void settle(const Progress& progress, const auto& merge, const auto& measure) {
  constexpr double share = 1.0 / 8;
  double done = 0;
  do {
    const double from = done;
    done += (1 - done) * share;
    report(progress, from);
    merge(stage(progress, from, done));
  } while (!measure());
}

}  // namespace tseg::detail
