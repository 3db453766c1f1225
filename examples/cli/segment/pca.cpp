#include <string>

#include <tseg/model/pca.hpp>

#include "pca_report.hpp"
#include "search.hpp"

namespace tseg::cli {
namespace {

template <class Cost>
Pca<Cost> model_of(const SegmentJob& job) {
  return {.components = job.components,
          .accuracy = job.accuracy.value_or(Pca<>{}.accuracy),
          .threads = job.threads_per_series()};
}

void with_model(const SegmentJob& job, const auto& use) {
  if (job.model == "pca-q") return use(model_of<Q>(job));
  if (job.model == "pca-t2") return use(model_of<T2>(job));
  use(model_of<Likelihood>(job));
}

Segmentation<PcaFit> search_file(const SegmentJob& job, const io::SeriesFile& file) {
  Segmentation<PcaFit> result;
  with_model(job, [&](const auto& model) { result = search(job, file, model); });
  return result;
}

}  // namespace

io::Json pca_json(const PcaFit& fit) {
  return {{"components", fit.components()},       {"explained", fit.explained()},
          {"noise_variance", fit.noise_variance}, {"mean", io::json_of(fit.mean)},
          {"scale", io::json_of(fit.scale)},      {"eigenvalues", io::json_of(fit.eigenvalues)},
          {"loadings", io::json_of(fit.loadings)}};
}

void note_columns(io::SeriesInfo& info, const std::vector<PcaColumn>& columns) {
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (!columns[j].varies()) info.left_out.push_back({info.names[j], "its value never changes"});
    if (const std::size_t count = columns[j].spikes.size(); count > 0) {
      info.notes.push_back("Took " + std::to_string(count) + (count == 1 ? " spike in " : " spikes in ") +
                           info.names[j] + " as missing.");
    }
  }
}

std::vector<Index> pca_borders(const SeriesJob& series_job, const io::SeriesFile& file,
                               const std::string& model, Index components, Index segments) {
  const SegmentJob job{{series_job}, model, "bottom-up", {.count = segments}, false, components};
  return search_file(job, file).borders();
}

static Report analyse(const SegmentJob& job, io::SeriesFile& file) {
  const Segmentation<PcaFit> result = search_file(job, file);
  Report report = report_of(job, file, result, pca_json);
  if (!job.online()) note_columns(file, pca_columns(series_of(file)));

  constexpr Index most_compared = 200;
  if (!job.online() && !result.empty() && result.size() <= most_compared) {
    const Eigen::MatrixXd alike =
        similarities(series_of(file), result.borders(),
                     {.components = result.front().fit.components(), .threads = job.threads_per_series()});
    report.extras["similarities"] = io::json_of(alike);
    for (Index i = 1; i < result.size(); ++i) report.pieces[i].fit["like_previous"] = alike(i - 1, i);
  }
  with_model(job, [&](const auto& model) { report.path = wanted_path(job, file, model); });
  return report;
}

void segment_pca(const SegmentJob& job) {
  if (job.live()) return with_model(job, [&](const auto& model) { segment_live(job, model, pca_json); });
  report_on_series(job, [&](io::SeriesFile& file) { return analyse(job, file); });
}

}  // namespace tseg::cli
