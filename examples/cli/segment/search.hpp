#pragma once

#include <tseg/search/bottom_up.hpp>
#include <tseg/search/optimal.hpp>
#include <tseg/search/sliding_window.hpp>
#include <tseg/search/swab.hpp>
#include <tseg/search/top_down.hpp>

#include "job.hpp"
#include "live.hpp"

namespace tseg::cli {

template <class M>
auto batch_search(const SegmentJob& job, const io::SeriesFile& file, const M& model) {
  const auto series = series_of(file);
  const Progress shown = job.progress_of("Segmenting");
  if (job.search == "optimal")
    return optimal(series, model, job.rules, {.allow_slow = job.allow_slow, .progress = shown});
  if (job.search == "top-down") return top_down(series, model, job.rules, {.progress = shown});
  return bottom_up(series, model, job.rules, {.progress = shown});
}

/// Runs the search that the job names.
template <class M>
auto search(const SegmentJob& job, const io::SeriesFile& file, const M& model) {
  if constexpr (MergeableModel<M>) {
    if (job.search == "sliding-window") return sliding_window(series_of(file), model, job.rules, job.stream);
    if (job.search == "swab") return swab(series_of(file), model, job.rules, job.stream);
  } else if (job.online()) {
    throw UsageError("--model " + *job.model + " has no online search; use bottom-up, top-down or optimal");
  }
  return batch_search(job, file, model);
}

template <class M>
PenaltyPath wanted_path(const SegmentJob& job, const io::SeriesFile& file, const M& model) {
  return job.wants_path ? penalty_path(series_of(file), model, path_options(job)) : PenaltyPath{};
}

/// Prints each segment as soon as it is final.
template <class M>
void segment_live(const SegmentJob& job, const M& model, const auto& describe) {
  const auto run = [&](auto stream) {
    LiveReport report(job);
    try {
      while (report.next_row(stream.oldest_row())) {
        for (const auto& piece : stream.push(report.time(), report.values()))
          report.print(described(piece, describe));
      }
      for (const auto& piece : stream.finish()) report.print(described(piece, describe));
    } catch (const Error& error) {
      throw Error(report.explain(error));
    }
    report.finish(stream.penalty());
  };
  if (job.search == "swab") return run(Swab<M, Rules, Eigen::Dynamic>(model, job.rules, job.stream));
  run(SlidingWindow<M, Rules, Eigen::Dynamic>(model, job.rules, job.stream));
}

/// The whole job, for a model that has nothing to add to the usual report.
template <class M>
void segment_with(const SegmentJob& job, const M& model, const auto& describe) {
  if constexpr (MergeableModel<M>) {
    if (job.live()) return segment_live(job, model, describe);
  }
  report_on_series(job, [&](const io::SeriesFile& file) {
    Report report = report_of(job, file, search(job, file, model), describe);
    report.path = wanted_path(job, file, model);
    return report;
  });
}

}  // namespace tseg::cli
