#include <tseg/model/pattern.hpp>

#include "search.hpp"

namespace tseg::cli {

void segment_pattern(const SegmentJob& job) {
  if (job.online())
    throw UsageError("--model pattern has no online search; use bottom-up, top-down or optimal");
  const Pattern model{.seed = static_cast<std::uint64_t>(job.seed.value_or(0))};
  const auto describe = [](const PatternFit& fit) {
    return io::Json{{"features", io::json_of(fit.features)}};
  };
  report_on_series(job, [&](const io::SeriesFile& file) {
    Report report = report_of(job, file, batch_search(job, file, model), describe);
    report.path = wanted_path(job, file, model);
    return report;
  });
}

}  // namespace tseg::cli
