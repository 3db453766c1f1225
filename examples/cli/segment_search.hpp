#pragma once

#include <tseg/search/bottom_up.hpp>
#include <tseg/search/optimal.hpp>
#include <tseg/search/top_down.hpp>

#include "segment_job.hpp"

namespace tseg::cli {

/// Runs the search that the job names.
template <class M>
auto search(const SegmentJob& job, const io::SeriesFile& file, const M& model) {
  const auto series = series_of(file);
  const Progress shown = progress("Segmenting");
  if (job.search == "optimal")
    return optimal(series, model, job.rules, {.allow_slow = job.allow_slow, .progress = shown});
  if (job.search == "top-down") return top_down(series, model, job.rules, {.progress = shown});
  return bottom_up(series, model, job.rules, {.progress = shown});
}

/// The whole job, for a model that has nothing to add to the usual report.
template <class M>
void segment_with(const SegmentJob& job, const M& model, const auto& describe) {
  const io::SeriesFile file = job.read();
  print_report(job, file, report_of(job, file, search(job, file, model), describe));
}

}  // namespace tseg::cli
