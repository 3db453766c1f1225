#include "live.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace tseg::cli {

LiveReport::LiveReport(const SegmentJob& job)
    : job_(job), reader_(job.files[0], job.columns, job.reading, job.rows) {
  job.check(reader_.info());
}

LiveReport::~LiveReport() = default;

bool LiveReport::next_row(Index oldest_row) {
  if (!reader_.next()) return false;
  if (rows_++ == 0) first_stamp_ = reader_.stamp();
  latest_.push_back({std::string(reader_.stamp()), reader_.line()});
  while (rows_ - std::ssize(latest_) < oldest_row - 1) latest_.pop_front();
  return true;
}

void LiveReport::print(const Piece<io::Json>& piece) {
  const auto stamp = [&](Index row) -> const std::string& { return latest_.end()[row - rows_].stamp; };
  const Stamps stamps{first_stamp_, stamp(piece.end - 1)};
  if (job_.output.json) {
    cli::print(piece.begin == 0 ? "{\"segments\":[\n" : ",");
    cli::print(io::json_text(piece_json(piece, stamps)));
    if (piece.begin > 0) borders_.push_back(piece.begin);
  } else {
    if (!columns_) columns_.emplace(std::vector{piece}, !first_stamp_.empty());
    const auto cells = columns_->cells(piece, stamps);
    for (std::size_t i = widths_.size(); i < cells.size(); ++i) {
      widths_.push_back(std::max({cells[i].size(), columns_->header()[i].size(), std::size_t{10}}));
    }
    if (piece.begin == 0) print_row(columns_->header());
    print_row(cells);
  }
  flush_output();
  samples_ += piece.samples;
  cost_ += piece.cost;
  if (piece.end < rows_) first_stamp_ = stamp(piece.end);
}

std::string LiveReport::explain(const Error& error) const {
  const Index age = error.place() ? rows_ - error.place()->row : 0;
  return age > 0 && age <= std::ssize(latest_) ? reader_.info().explain(error, latest_.end()[-age].line)
                                               : error.what();
}

void LiveReport::print_row(const std::vector<std::string>& cells) const {
  std::string line;
  for (std::size_t i = 0; i < cells.size(); ++i)
    line += fmt::format("{}{:>{}}", i == 0 ? "" : "  ", cells[i], widths_[i]);
  print_line(line);
}

void LiveReport::finish(std::optional<double> penalty) {
  if (!job_.output.json) {
    print_line();
    print_summary(reader_.info(), rows_, rows_ - samples_);
    print_line(fmt::format("Cost {}{}.", number(cost_), penalty ? ", penalty " + number(*penalty) : ""));
    return;
  }
  io::Json rest{{"borders", borders_}, {"cost", cost_}};
  if (penalty) rest["penalty"] = *penalty;
  rest.update(summary_json(job_.model, job_.search, reader_.info(), rows_, rows_ - samples_));
  cli::print("]," + io::json_text(rest).substr(1));  // continues the object that is open
}

}  // namespace tseg::cli
