#include <algorithm>
#include <cmath>
#include <string>
#include <unordered_map>
#include <vector>

#include "../common/options.hpp"
#include "../common/quantities.hpp"
#include "fault_log.hpp"
#include "report.hpp"
#include "row_clock.hpp"

namespace tseg::cli {
namespace {

bool is_apart(const WatchJob& job) {
  return !job.model || job.model == "mean" || job.model == "linear" || job.model == "poisson";
}

void check_options(const WatchJob& job) {
  const bool regression = job.model == "arx" || job.model == "regression";
  const bool has_levels = is_apart(job) || job.model == "gaussian";
  const char* of_levels = "the default model, or mean, linear, poisson or gaussian";
  only_with(!job.orders.empty(), "--orders", job.model == "arx", "--model arx");
  only_with(!job.columns.inputs.empty(), "--inputs", regression, "--model arx or regression");
  only_with(job.components.has_value(), "--components", job.model == "ppca", "--model ppca");
  only_with(job.options.direction != Direction::both, "--direction", has_levels, of_levels);
  only_with(!job.seasons.empty(), "--season", job.model != "poisson",
            "a model other than poisson, such as mean");
  only_with(job.min_change.has_value(), "--min-change", has_levels, of_levels);
  if (job.file == "-" && job.history == "-")
    throw UsageError("only one of FILE and --history can be standard input");
  try {
    detail::check_options(job.options, true);
  } catch (const InvalidInput& error) {
    throw UsageError(error.what());
  }
}

/// The detectors of every series, which go on from the history to the feed.
class Watchers {
 public:
  explicit Watchers(const WatchJob& job) : job_(job), options_(job.options) {
    if (job.min_change) {
      const auto [size, share] = read_least_change(*job.min_change);
      options_.min_change = size;
      options_.min_change_share = share;
    }
    for (const std::string& text : job.seasons) {
      if (text == "none" && job.seasons.size() == 1) break;
      const Period period = read_period(text);
      if (!options_.seasons.empty() && counts_rows_ == period.in_seconds)
        throw UsageError("--season takes numbers of rows or times, not both");
      counts_rows_ = !period.in_seconds;
      options_.seasons.push_back(period.length);
    }
  }

  bool has_seasons() const { return !options_.seasons.empty(); }

  /// Without a report, the rows are history.
  void read(io::FeedReader& feed, AlarmReport* report) {
    const io::SeriesInfo info = feed.info();
    check_columns(info);
    std::vector<Stream*> streams;  // by the feed's own numbers
    FaultLog faults;
    while (feed.next()) {
      if (feed.group() == std::ssize(streams)) streams.push_back(&open(feed.group_name()));
      Stream& stream = *streams[feed.group()];
      faults.note(take(stream, feed, info));
      faults.show();
      if (report != nullptr) tell(*report, stream);
    }
    faults.check();
    const Index unwatched = std::ranges::count(streams, false, &Stream::is_watching);
    if (report == nullptr || unwatched == 0) return;
    warn((feed.has_groups() ? counted(unwatched, "group") : "the series") +
         " had too few rows to be watched: " +
         (options_.seasons.empty() ? "a warm-up comes first" : "two cycles and a warm-up come first") +
         "; give --history");
  }

 private:
  struct Stream {
    Watcher watcher;
    bool is_watching = false;
    RowClock clock;
    LongIndex rows = 0, earlier_rows = 0;  // in all, and of the history
  };

  void check_columns(const io::SeriesInfo& info) {
    if (!options_.seasons.empty()) check_period({0, !counts_rows_}, job_.seasons[0], info.dates);
    const bool regression = job_.model == "arx" || job_.model == "regression";
    if (regression && std::ssize(info.names) - info.inputs > 1)
      throw UsageError("--model " + *job_.model +
                       " takes one output; name it with --columns, and any inputs with --inputs");
    if (!first_) first_ = info;
    if (info.names != first_->names || info.dates != first_->dates || info.has_time() != first_->has_time())
      throw Error(info.file + " must have the same time and value columns as " + first_->file +
                  ", in the same order");
  }

  Stream& open(const std::string& name) {
    Stream& stream = streams_[name];
    if (!stream.watcher) {
      stream.watcher = is_apart(job_) ? watch_apart(job_, options_, std::ssize(first_->names))
                                      : watch_together(job_, options_);
    }
    stream.earlier_rows = stream.rows;
    return stream;
  }

  /// Returns the row's fault, if any. A row that the model refuses counts as missing.
  std::string take(Stream& stream, const io::FeedReader& feed, const io::SeriesInfo& info) {
    double time =
        info.has_time() ? feed.time() + (info.origin - first_->origin) : static_cast<double>(stream.rows);
    if (counts_rows_) time = stream.clock.next(time);
    ++stream.rows;
    alarms_.clear();
    try {
      stream.is_watching = stream.watcher(time, feed.values(), alarms_);
    } catch (const InvalidInput& error) {
      if (!error.place()) throw;
      const std::string fault = info.explain(error, feed.line());
      if (!error.place()->column) throw Error(fault);
      stream.watcher(time, std::vector(feed.values().size(), std::nan("")), alarms_);
      return fault;
    }
    return feed.fault();
  }

  void tell(AlarmReport& report, const Stream& stream) {
    report.note_row(stream.rows - 1 - stream.earlier_rows);
    for (AnyAlarm& alarm : alarms_) {
      alarm.row -= stream.earlier_rows;
      alarm.start -= stream.earlier_rows;
      report.print(alarm);
    }
  }

  const WatchJob& job_;
  DetectorOptions options_;
  bool counts_rows_ = false;             // as the detectors' time
  std::optional<io::SeriesInfo> first_;  // of the first file that was read
  std::unordered_map<std::string, Stream> streams_;
  std::vector<AnyAlarm> alarms_;
};

void run(const WatchJob& job) {
  check_options(job);
  Watchers watchers(job);
  io::ReadOptions quietly = job.reading;
  quietly.progress = {};
  if (!job.history.empty()) {
    io::FeedReader history(job.history, job.columns, quietly, job.rows);
    watchers.read(history, nullptr);
  }
  io::FeedReader feed(job.file, job.columns, quietly, job.rows);
  AlarmReport report(feed, job.json);
  watchers.read(feed, &report);
  report.finish();
  if (!job.json && watchers.has_seasons())
    print_line("Levels are without the season, whose first two cycles were learnt from and not watched.");
}

}  // namespace

void add_watch(Command program) {
  Command command = program.subcommand("watch", "Raise an alarm as soon as live data change");
  auto& job = command.state<WatchJob>();
  command.input("FILE", job.file, "A table with samples in rows, oldest first, or - for standard input");

  Command method = command.group("Method");
  method.choice("--model", job.model,
                {"mean", "linear", "poisson", "gaussian", "arx", "regression", "kernel", "ppca"},
                "What stays the same between changes; each column's level and spread by default");
  method.option("--run-length", job.options.run_length,
                "The mean rows of a series between false alarms; 10000 by default", "N");
  method.mapped<Direction>("--direction", job.options.direction,
                           {{"up", Direction::up}, {"down", Direction::down}, {"both", Direction::both}},
                           "Report only rises, or only falls");
  method.option("--min-change", job.min_change, "Report only changes of this size, or a share such as 5%",
                "X");
  method.option("--season", job.seasons, "Take out a pattern of this many rows, or of a time such as 1d",
                "PERIOD,...");
  method.input("--history", job.history,
               "Earlier rows to learn from, so that FILE is watched from its first row");
  method.option("--warm-up", job.options.warm_up,
                "The rows that the noise is first learnt from; 64 for most models");
  method.option("--orders", job.orders, "Of arx; 2,2,1 by default", "NA,NB,NK");
  method.option("--components", job.components, "Of ppca; enough for 95% of the variance by default", "Q");

  add_series_options(command, job.columns);
  method.option("--inputs", job.columns.inputs, "The columns that drive arx and regression", "COLUMN,...");
  Command rows = command.group("Rows");
  add_by_option(rows, job.columns);
  add_utc_option(rows, job.rows.utc);
  add_read_options(command, job.reading);
  command.group("Output").flag("--json", job.json, "Print one JSON object for each alarm, a line each");
  command.action([&job] { run(job); });
}

}  // namespace tseg::cli
