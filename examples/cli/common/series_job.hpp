#pragma once

#include <functional>
#include <string>
#include <vector>

#include <tseg/core/parallel.hpp>
#include <tseg/core/time.hpp>
#include <tseg/io/json.hpp>
#include <tseg/io/series_groups.hpp>

#include "options.hpp"

// What the commands that analyse a series, or many, share.
namespace tseg::cli {

struct SeriesJob {
  std::vector<std::string> files;
  io::SeriesColumns columns;
  io::SeriesRows rows;
  io::ReadOptions reading;
  Index threads = all_cores;
  OutputOptions output;

  bool has_groups() const { return files.size() > 1 || !columns.group_columns().empty(); }

  /// Whether the rows can be taken as they arrive.
  bool can_stream() const {
    return files[0] == "-" && !has_groups() && !rows.sort && rows.from.empty() && rows.to.empty() &&
           output.plot.empty();
  }

  // Groups take a thread each, and their progress is shown for them all.
  int threads_per_series() const { return has_groups() ? 1 : thread_count(threads); }
  Progress progress_of(std::string task) const {
    return has_groups() ? Progress{} : progress(std::move(task));
  }
};

/// FILE, and the options on its columns, its rows, how it is read and the output.
void add_series_job(Command command, SeriesJob& job);

/// What a command does with a series, which it may change.
struct SeriesAnalysis {
  std::function<void(io::SeriesFile&)> print;  ///< With the only one.
  std::function<io::Json(io::SeriesFile&)>
      json;  ///< With each of several, at once. It has `borders` and `rows`.
};

/// The groups in one of the job's files. One of several files may fail as a group does.
std::vector<io::SeriesGroup> read_groups(const SeriesJob& job, const std::string& path);

/// Reads the job's series or its groups, and prints the results. An error about a row names the file's line.
void run_on_series(const SeriesJob& job, const SeriesAnalysis& analysis);

/// The one type of series that the program compiles the searches for. It refers to the file.
Timed<View<double>> series_of(const io::SeriesFile& file);

/// Rows of the series as they are numbered in the output, which counts those before `--from` too.
std::vector<Index> numbered(std::vector<Index> rows, const io::SeriesFile& file);

}  // namespace tseg::cli
