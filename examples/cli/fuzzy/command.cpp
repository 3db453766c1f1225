#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <tseg/fuzzy/ppca_tss.hpp>
#include <tseg/io/plot_pca.hpp>

#include "../segment/pca_report.hpp"
#include "../segment/print.hpp"

namespace tseg::cli {
namespace {

struct FuzzyJob : SeriesJob {
  std::string start = "equal", scree_plot;
  PpcaTssOptions method;
  std::optional<double> threshold, kappa;
  bool memberships = false;
};

FuzzySegmentation solve(const FuzzyJob& job, io::SeriesFile& file) {
  const auto series = series_of(file);
  PpcaTssOptions options = job.method;
  options.threads = job.threads_per_series();
  options.progress = job.progress_of("Clustering");
  if (job.start != "equal") {
    if (!options.components) options.components = scree(series).components(options.accuracy);
    options.start = pca_borders(job, file, job.start, *options.components, options.clusters);
  }
  FuzzySegmentation result = job.threshold ? ppca_tss(series, options, Compatibility{*job.threshold})
                                           : ppca_tss(series, options, LikelihoodTest{job.kappa});
  note_columns(file, result.columns);
  return result;
}

/// Dates stay as seconds since 1970.
double centre_in_file(const io::SeriesFile& file, double centre) { return file.origin + centre; }

io::Json json_of(const FuzzyJob& job, const io::SeriesFile& file, const FuzzySegmentation& result) {
  io::Json json{{"borders", numbered(result.borders(), file)},
                {"iterations", result.iterations},
                {"converged", result.converged},
                {"may_need_more_clusters", result.may_need_more_clusters()}};
  json.update(summary_json("ppca-tss", {}, file, file.values.rows(), result.crisp.skipped_rows()));
  std::vector<PcaFit> models;
  for (Index i = 0; i < result.size(); ++i) {
    const FuzzyCluster& cluster = result.clusters[i];
    io::Json entry{{"centre", centre_in_file(file, cluster.centre)},
                   {"time_variance", cluster.time_variance},
                   {"prior", cluster.prior}};
    entry.update(
        piece_json(described(result.crisp[i], [&](const PcaFit&) { return pca_json(cluster.model); }),
                   stamps_of(file, {result.crisp[i].begin, result.crisp[i].end})));
    json["clusters"].push_back(entry);
    models.push_back(cluster.model);
  }
  json["similarities"] = io::json_of(similarities(models));
  for (FuzzyRound round : result.rounds) {
    for (double& centre : round.centres) centre = centre_in_file(file, centre);
    json["rounds"].push_back({{"centres", round.centres},
                              {"compatibilities", round.compatibilities},
                              {"scores", round.merge.scores},
                              {"merged", round.merge.pair ? io::Json(*round.merge.pair) : io::Json()},
                              {"iterations", round.iterations},
                              {"converged", round.converged}});
  }
  if (job.memberships) json["memberships"] = io::json_of(result.memberships);
  return json;
}

/// The centre as a number, or as the stamp of the row that it falls on.
std::string centre_text(const io::SeriesFile& file, double centre) {
  if (!file.dates) return number(centre_in_file(file, centre), 7);
  return std::string(file.stamp(std::min<Index>(
      std::ranges::lower_bound(file.times, centre) - file.times.begin(), file.values.rows() - 1)));
}

void print_clusters(const io::SeriesFile& file, const FuzzySegmentation& result,
                    const std::string& headline) {
  print_summary(file, file.values.rows(), result.crisp.skipped_rows());
  print_line(fmt::format("{}; {} after {} passes.", headline,
                         result.converged ? "converged" : "not converged", result.iterations));
  print_line();
  std::vector<std::vector<std::string>> rows;
  for (Index i = 0; i < result.size(); ++i) {
    const FuzzyCluster& cluster = result.clusters[i];
    rows.push_back({std::to_string(file.first_row + result.crisp[i].begin),
                    std::to_string(file.first_row + result.crisp[i].end), centre_text(file, cluster.centre),
                    number(std::sqrt(cluster.time_variance)), number(cluster.prior, 3),
                    number(cluster.model.explained(), 3),
                    i == 0 ? "-" : number(similarity(result.clusters[i - 1].model, cluster.model), 3)});
  }
  print_table(
      {"begin", "end", "centre", file.dates ? "spread (s)" : "spread", "share", "explained", "like_previous"},
      rows);
  print_line();
  print_line(result.size() > 1 ? fmt::format("Borders: {}", fmt::join(numbered(result.borders(), file), " "))
                               : "No border.");
  if (result.may_need_more_clusters())
    print_line("Nothing merged, so there may be more segments: raise --clusters.");
}

void print_result(const FuzzyJob& job, const io::SeriesFile& file, const FuzzySegmentation& result) {
  const std::string headline =
      fmt::format("PPCA-TSS kept {} of {} clusters, with {} of {} components", result.size(),
                  result.initial_clusters, result.clusters.front().model.components(), file.values.cols());
  if (!job.scree_plot.empty())
    io::plot_scree(scree(series_of(file)), job.method.accuracy).save(job.scree_plot);
  if (!job.output.plot.empty()) {
    io::plot_fuzzy(series_of(file), result,
                   {.title = headline, .names = file.names, .time = file.time_axis(), .max_panels = 4})
        .save(job.output.plot);
  }
  if (job.output.json) return print(io::json_text(json_of(job, file, result)));
  print_clusters(file, result, headline);
}

void run(const FuzzyJob& job) {
  if (job.threshold && job.kappa)
    throw UsageError("--threshold and --kappa belong to different merge rules; give one");
  if (job.memberships && !job.output.json) throw UsageError("--memberships needs --json");
  if (!job.scree_plot.empty() && job.has_groups()) throw UsageError("--scree needs one series");
  run_on_series(job, {.print = [&](io::SeriesFile& file) { print_result(job, file, solve(job, file)); },
                      .json = [&](io::SeriesFile& file) { return json_of(job, file, solve(job, file)); }});
}

}  // namespace

void add_fuzzy(Command program) {
  Command command =
      program.subcommand("fuzzy", "Find regimes with gradual borders in many correlated channels (PPCA-TSS)");
  auto& job = command.state<FuzzyJob>();

  Command method = command.group("Method");
  method.option("--clusters", job.method.clusters, "How many to start from, and so the most; 10 by default",
                "C");
  method.option("--components", job.method.components,
                "Principal components; chosen from --accuracy by default", "Q");
  method.option("--accuracy", job.method.accuracy, "The share of the variance to explain; 0.95 by default");
  method.option("--fuzziness", job.method.fuzziness, "Above 1; 2 by default", "M");
  method.choice("--start", job.start, {"equal", "pca-q", "pca-t2", "ppca"},
                "Equal windows, or bottom-up with this model");
  method.option("--threshold", job.threshold,
                "Merge by the published criterion, such as 0.75, not by likelihood", "T");
  method.option("--kappa", job.kappa, "Merge by likelihood with this multiple of the BIC penalty");
  method.option("--round-iterations", job.method.round_iterations,
                "The most passes before each merge; 100 by default");
  method.option("--final-iterations", job.method.final_iterations,
                "The most passes at the end; 100 by default");

  add_series_job(command, job);
  Command output = command.group("Output");
  output.output("--scree", job.scree_plot, OutputKind::plot, "Draw the scree plot");
  output.flag("--memberships", job.memberships, "Add each row's memberships to the JSON");
  command.action([&job] { run(job); });
}

}  // namespace tseg::cli
