#pragma once

#include "series_job.hpp"

namespace tseg::cli {

/// Analyses each group of each file, on all cores. A group that fails is reported beside the others, and the
/// call throws only if all do.
void run_on_groups(const SeriesJob& job, const SeriesAnalysis& analysis);

}  // namespace tseg::cli
