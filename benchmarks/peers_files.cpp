// tseg's side of peers/jobs_files.py.

#include <cstdio>
#include <cstdlib>
#include <string>

#include <tseg/io/output.hpp>
#include <tseg/io/series_file.hpp>

#include "peer_job.hpp"

namespace {

using namespace tseg;

/// The file that jobs_files.py gives to pandas: a row number as the time, then the values.
std::string write_csv(const Eigen::MatrixXd& values) {
  std::string text = "time";
  for (Index col = 0; col < values.cols(); ++col) text += ",x" + std::to_string(col);
  for (Index row = 0; row < values.rows(); ++row) {
    text += '\n' + std::to_string(row);
    for (const double value : values.row(row)) {
      char cell[32];
      text.append(cell, static_cast<std::size_t>(std::snprintf(cell, sizeof cell, ",%.6f", value)));
    }
  }
  const std::string path = std::getenv("TSEG_PEER_JOB") + std::string("/table.csv");
  io::write_file(path, text + '\n');
  return path;
}

std::function<bench::Answer()> prepare(const Eigen::MatrixXd& values) {
  return [path = write_csv(values)] {
    const io::SeriesFile file = io::read_series(path);
    bench::Answer answer{file.times.back()};
    for (Index row = 0; row < file.values.rows(); row += 1000) answer.push_back(file.values.row(row).sum());
    return answer;
  };
}

[[maybe_unused]] const bool registered = bench::prepared_peer_job("Read 100 MB of CSV, 9 columns", prepare) &&
                                         bench::prepared_peer_job("Read 100 MB of CSV, 2 columns", prepare);

}  // namespace
