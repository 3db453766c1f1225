#include <tseg/curves/continuous.hpp>
#include <tseg/model/linear.hpp>

#include "search.hpp"

namespace tseg::cli {

io::Json describe_line(const Piece<LineFit<Eigen::Dynamic>>& piece) {
  return {{"start", channels_json(piece.fit.at(piece.begin_time))},
          {"slope", channels_json(piece.fit.slope)},
          {"mean", channels_json(piece.fit.mean)},
          {"variance", channels_json(piece.fit.variance)}};
}

void segment_linear(const SegmentJob& job) { segment_with(job, Linear{}, describe_line); }

void segment_continuous(const SegmentJob& job) {
  if (job.rules.max_cost || job.rules.max_total) {
    throw UsageError("--model continuous cannot keep an error limit; give --segments or --penalty");
  }
  report_on_series(job, [&](const io::SeriesFile& file) {
    const auto start = search(job, file, Linear{});
    const auto result = continuous_lines(series_of(file), start.borders(),
                                         {.min_size = job.rules.min_size.value_or(2),
                                          .penalty = job.rules.count ? std::nullopt : start.penalty(),
                                          .progress = job.progress_of("Moving knots")});
    return report_of(job, file, result, describe_line);
  });
}

}  // namespace tseg::cli
