#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <tseg/io/plot_pca.hpp>
#include <tseg/model/pca.hpp>
#include <tseg/monitor/control_charts.hpp>

#include "../segment/pca_report.hpp"
#include "../segment/print.hpp"

namespace tseg::cli {
namespace {

struct MonitorJob : SeriesJob {
  std::string normal, file;
  Pca<> model;
  double confidence = 0.99;
};

/// A chart's alarms, and each column's share of the statistic over them, the largest first.
struct Finding {
  const char* name;
  const ControlChart& chart;
  std::vector<Index> alarms = chart.alarms();
  std::vector<std::pair<Index, double>> shares = shares_of_columns();

  std::vector<std::pair<Index, double>> shares_of_columns() const {
    if (alarms.empty()) return {};
    // Each row counts once, so that one wild row does not name the culprit for all.
    Eigen::VectorXd sums = Eigen::VectorXd::Zero(chart.contributions.cols());
    for (const Index row : alarms) sums += chart.contributions.row(row).transpose() / chart.values[row];
    std::vector<std::pair<Index, double>> all;
    for (Index col = 0; col < sums.size(); ++col)
      all.emplace_back(col, sums[col] / static_cast<double>(alarms.size()));
    std::ranges::sort(all, {}, [](const auto& entry) { return std::pair(-entry.second, entry.first); });
    return all;
  }
};

/// The file's columns in the order of the model's.
io::SeriesFile read_like(const MonitorJob& job, const io::SeriesFile& normal) {
  io::SeriesColumns columns = job.columns;
  columns.exclude.clear();
  columns.columns.clear();
  for (std::size_t j = 0; j < normal.names.size(); ++j) {
    const std::string number = std::to_string(normal.columns[j] + 1);
    columns.columns.push_back(normal.names[j] == "column " + number ? number : normal.names[j]);
  }
  return io::read_series(job.file, columns, job.reading, job.rows);
}

/// What the user should know of either file before trusting the charts.
void note_doubts(io::SeriesFile& file, const io::SeriesFile& normal) {
  const Eigen::MatrixXd cleaned = detail::without_gross_errors(series_of(normal)).value_or(normal.values);
  const std::vector<PcaColumn> columns = pca_columns(cleaned);
  for (Index col = 0; col < file.values.cols(); ++col) {
    const Index errors = (!normal.values.col(col).array().isNaN()).count() - columns[col].present;
    if (errors > 0)
      file.notes.push_back(fmt::format("Took {} of {} in {} as missing.", counted(errors, "gross error"),
                                       file.names[col], normal.file));
    if (!columns[col].varies())
      file.notes.push_back(fmt::format("{} never changes in {}, so Q counts its moves in its own unit.",
                                       file.names[col], normal.file));
    if (const Index gaps = file.values.col(col).array().isNaN().count(); gaps > 0)
      file.notes.push_back(fmt::format("{} is missing in {}, and filled from the others.", file.names[col],
                                       counted(gaps, "row")));
  }
}

io::Json json_of(const Finding& finding, const io::SeriesFile& file) {
  io::Json contributions = io::Json::array();
  for (const auto& [col, share] : finding.shares)
    contributions.push_back({{"column", file.names[col]}, {"share", share}});
  return {{"limit", finding.chart.limit},
          {"alarms", finding.alarms},
          {"contributions", contributions},
          {"values", io::json_of(finding.chart.values)}};
}

/// One row above a limit is expected now and then, so the first that counts begins a run of them.
std::string first_run(const Finding& finding, const io::SeriesFile& file) {
  constexpr Index run = 5;
  const auto& rows = finding.alarms;
  for (std::size_t i = 0; i + run <= rows.size(); ++i) {
    if (rows[i + run - 1] - rows[i] >= run) continue;
    return file.has_time() ? fmt::format("{} ({})", rows[i], file.stamp(rows[i])) : std::to_string(rows[i]);
  }
  return "-";
}

std::vector<std::string> cells_of(const Finding& finding, const io::SeriesFile& file) {
  constexpr std::size_t most_named = 3;
  std::vector<std::string> culprits;
  for (std::size_t i = 0; i < std::min(most_named, finding.shares.size()); ++i)
    culprits.push_back(
        fmt::format("{} {:.0f}%", file.names[finding.shares[i].first], 100 * finding.shares[i].second));
  const double share = static_cast<double>(finding.alarms.size()) / static_cast<double>(file.values.rows());
  return {finding.name,
          number(finding.chart.limit),
          std::to_string(finding.alarms.size()),
          fmt::format("{:.1f}%", 100 * share),
          first_run(finding, file),
          fmt::format("{}", fmt::join(culprits, ", "))};
}

void run(const MonitorJob& job) {
  if (job.normal == "-" && job.file == "-")
    throw UsageError("only one of NORMAL and FILE can be standard input");
  if (!(job.confidence > 0 && job.confidence < 1))
    detail::fail<UsageError>("--confidence must lie between 0 and 1; got ", job.confidence);
  const io::SeriesFile normal = io::read_series(job.normal, job.columns, job.reading, job.rows);
  const PcaFit model = fit_pca(series_of(normal), job.model);
  io::SeriesFile file = read_like(job, normal);
  note_doubts(file, normal);
  const PcaMonitor charts = monitor(series_of(file), model, job.confidence);
  const Finding t2{"T²", charts.t2}, q{"Q", charts.q};
  const Index unused = charts.q.values.array().isNaN().count();
  const std::string headline =
      fmt::format("{} of {} components, from {} of {}", model.components(), normal.values.cols(),
                  counted(normal.values.rows(), "row"), normal.file);
  if (!job.output.plot.empty()) {
    io::plot_monitor(series_of(file), charts,
                     {.title = headline, .names = file.names, .time = file.time_axis()})
        .save(job.output.plot);
  }
  if (job.output.json) {
    io::Json json{{"t2", json_of(t2, file)},
                  {"q", json_of(q, file)},
                  {"confidence", job.confidence},
                  {"fit", pca_json(model)}};
    json.update(summary_json("ppca", {}, file, file.values.rows(), unused));
    return print(io::json_text(json));
  }
  print_summary(file, file.values.rows(), unused);
  print_line(fmt::format("The model has {}. About {}% of normal rows lie above each limit.", headline,
                         number(100 * (1 - job.confidence), 3)));
  print_line();
  print_table({"chart", "limit", "above", "share", "first run of 5", "contributing most"},
              {cells_of(t2, file), cells_of(q, file)});
}

}  // namespace

void add_monitor(Command program) {
  Command command = program.subcommand("monitor", "Chart T² and Q against a model of normal operation");
  auto& job = command.state<MonitorJob>();
  command.input("NORMAL", job.normal, "A table of normal operation, with samples in rows");
  command.input("FILE", job.file, "The table to judge, which has the same columns, or - for standard input");

  Command method = command.group("Method");
  method.option("--components", job.model.components,
                "Principal components; chosen from --accuracy by default", "Q");
  method.option("--accuracy", job.model.accuracy, "The share of the variance to explain; 0.95 by default");
  method.option("--confidence", job.confidence, "The share of normal rows below each limit; 0.99 by default");

  add_series_options(command, job.columns);
  Command rows = command.group("Rows");
  rows.flag("--sort", job.rows.sort, "Put the rows in time order first");
  add_utc_option(rows, job.rows.utc);
  add_read_options(command, job.reading);
  add_output_options(command, job.output);
  command.action([&job] { run(job); });
}

}  // namespace tseg::cli
