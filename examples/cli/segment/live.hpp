#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <tseg/io/series_reader.hpp>

#include "print.hpp"

namespace tseg::cli {

/// Reads standard input row by row, and prints each piece that it is given at once.
class LiveReport {
 public:
  explicit LiveReport(const SegmentJob& job);
  ~LiveReport();

  /// Moves to the next row, and forgets the stamps that no piece from `oldest_row` on can need.
  bool next_row(Index oldest_row);
  double time() const { return reader_.time(); }
  std::span<const double> values() const { return reader_.values(); }

  void print(const Piece<io::Json>& piece);
  void finish(std::optional<double> penalty);

  /// The error's message, with the file's line in place of any row.
  std::string explain(const Error& error) const;

 private:
  void print_row(const std::vector<std::string>& cells) const;

  const SegmentJob& job_;
  io::SeriesReader reader_;
  struct Source {
    std::string stamp;
    Index line;
  };

  std::deque<Source> latest_;  // rows
  std::string first_stamp_;    // of the next piece
  std::optional<PieceColumns> columns_;
  std::vector<std::size_t> widths_;
  std::vector<Index> borders_;  // for JSON only
  Index rows_ = 0, samples_ = 0;
  double cost_ = 0;
};

}  // namespace tseg::cli
