#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "job.hpp"

// The parts of a report, shared by whole files and streams.
namespace tseg::cli {

/// The time stamps of a piece's first and last row, as they were written; empty if there is no time column.
struct Stamps {
  std::string_view first, last;
  Index first_row = 0;  ///< The number of the series' first row.
};

Stamps stamps_of(const io::SeriesFile& file, Span rows);

io::Json piece_json(const Piece<io::Json>& piece, Stamps stamps);

/// The table's columns: a piece's place and cost, then those of the fits' keys that are short enough to show.
class PieceColumns {
 public:
  PieceColumns(const std::vector<Piece<io::Json>>& pieces, bool has_time);

  const std::vector<std::string>& header() const { return header_; }
  std::vector<std::string> cells(const Piece<io::Json>& piece, Stamps stamps) const;

  /// Whether a key was too long for the table.
  bool omits() const { return omits_; }

 private:
  std::vector<std::string> header_, fit_keys_;
  bool has_time_, omits_ = false;
};

void plot_path(const SegmentJob& job, const Report& report);
io::Json path_json(const PenaltyPath& path, const io::SeriesFile& file);
void print_path(const PenaltyPath& path, const io::SeriesFile& file);

io::Json report_json(const SegmentJob& job, const io::SeriesFile& file, const Report& report);

/// Saves the plot, then prints the table or the JSON object.
void print_report(const SegmentJob& job, const io::SeriesFile& file, const Report& report);

/// The method, and what was taken from the file and what was left out.
io::Json summary_json(const std::optional<std::string>& model, const std::optional<std::string>& search,
                      const io::SeriesInfo& info, Index rows, Index skipped_rows);
void print_summary(const io::SeriesInfo& info, Index rows, Index skipped_rows);

}  // namespace tseg::cli
