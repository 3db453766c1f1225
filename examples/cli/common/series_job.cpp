#include "series_job.hpp"

#include <ranges>

#include "groups.hpp"

namespace tseg::cli {

void add_series_job(Command command, SeriesJob& job) {
  command.input("FILE", job.files,
                "A table with samples in rows, or - for standard input; several are analysed apart");
  add_series_options(command, job.columns);
  Command rows = command.group("Rows");
  add_by_option(rows, job.columns);
  rows.flag("--sort", job.rows.sort, "Put the rows in time order first");
  rows.option("--from", job.rows.from, "Only from this time on; rows keep their numbers", "TIME");
  rows.option("--to", job.rows.to, "Only up to and including this time, day or month", "TIME");
  add_utc_option(rows, job.rows.utc);
  command.option("--threads", job.threads, "All cores by default");
  add_read_options(command, job.reading);
  add_output_options(command, job.output);
}

std::vector<io::SeriesGroup> read_groups(const SeriesJob& job, const std::string& path) {
  if (job.files.size() == 1) return io::read_groups(path, job.columns, job.reading, job.rows);
  io::ReadOptions quietly = job.reading;
  quietly.progress = {};
  try {
    return io::read_groups(path, job.columns, quietly, job.rows);
  } catch (const Error& error) {
    return {{.error = error.what()}};
  }
}

void run_on_series(const SeriesJob& job, const SeriesAnalysis& analysis) {
  if (job.has_groups()) return run_on_groups(job, analysis);
  io::SeriesFile file = io::read_series(job.files[0], job.columns, job.reading, job.rows);
  try {
    analysis.print(file);
  } catch (const Error& error) {
    if (!error.place()) throw;
    throw Error(file.explain(error));
  }
}

Timed<View<double>> series_of(const io::SeriesFile& file) {
  if (file.has_time()) return timed(file.times, file.values);
  const auto time = [&](Index row) { return file.time(row); };
  return timed(std::views::iota(Index{0}, file.values.rows()) | std::views::transform(time), file.values);
}

std::vector<Index> numbered(std::vector<Index> rows, const io::SeriesFile& file) {
  for (Index& row : rows) row += file.first_row;
  return rows;
}

}  // namespace tseg::cli
