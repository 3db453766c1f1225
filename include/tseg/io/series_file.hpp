#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <tseg/io/series_reader.hpp>

namespace tseg::io {
namespace detail {

/// Many short texts without line breaks, at one byte each beyond their own.
class PackedTexts {
 public:
  void push_back(std::string_view text) {
    open_.append(text) += '\n';
    if (++size_ % per_block == 0) {
      blocks_.push_back(open_);
      open_.clear();
    }
  }

  Index size() const { return size_; }

  std::string_view operator[](Index i) const {
    const auto block = static_cast<std::size_t>(i / per_block);
    std::string_view rest = block < blocks_.size() ? blocks_[block] : open_;
    for (Index before = i % per_block; before > 0; --before) rest.remove_prefix(rest.find('\n') + 1);
    return rest.substr(0, rest.find('\n'));
  }

 private:
  static constexpr Index per_block = 64;
  std::vector<std::string> blocks_;
  std::string open_;
  Index size_ = 0;
};

}  // namespace detail

/// A whole series in time order, ready for `timed(file.times, file.values)`.
struct SeriesFile : SeriesInfo {
  Eigen::MatrixXd values;     ///< Samples in rows, with NaN for a missing value.
  std::vector<double> times;  ///< Less `origin`. Empty if there is no time column.
  detail::PackedTexts stamps_in_file_order;

  /// The row's time; its index if there is no time column.
  double time(Index row) const {
    return has_time() ? times[static_cast<std::size_t>(row)] : static_cast<double>(row);
  }

  /// The row's time as it was written; empty if there is no time column.
  std::string_view stamp(Index row) const {
    return has_time() ? stamps_in_file_order[reversed ? values.rows() - 1 - row : row] : "";
  }
};

/// Reads a file, `-` or a stream. The result has at least one row and one channel. See docs/files.md.
inline SeriesFile read_series(Input input, const SeriesColumns& columns, const ReadOptions& options) {
  SeriesReader reader(std::move(input), columns, options, true);
  const bool has_time = reader.roles_.time.has_value();
  const std::size_t width = reader.values().size() + (has_time ? 1 : 0);

  // Blocks are freed as the matrix fills, so the numbers are never held twice.
  SeriesFile file;
  std::vector<std::vector<double>> blocks;
  Index rows = 0;
  for (; reader.next(); ++rows) {
    if (blocks.empty() || blocks.back().size() + width > blocks.back().capacity()) {
      blocks.emplace_back().reserve(std::max<std::size_t>(width, blocks.size() < 2 ? 1 << 12 : 1 << 19));
    }
    for (const double value : reader.values()) blocks.back().push_back(value);
    if (has_time) {
      blocks.back().push_back(reader.time());
      file.stamps_in_file_order.push_back(reader.stamp());
    }
  }
  static_cast<SeriesInfo&>(file) = reader.info();

  std::vector<std::size_t> kept;
  for (std::size_t i = 0; i < reader.channels_.size(); ++i) {
    if (reader.is_kept(reader.channels_[i])) kept.push_back(i);
  }
  const double shift = file.reversed && file.origin != 0 ? reader.time() : 0;
  file.origin += shift;
  file.values.resize(rows, std::ssize(kept));
  file.times.reserve(has_time ? static_cast<std::size_t>(rows) : 0);
  file.missing_rows = 0;
  Index row = file.reversed ? rows - 1 : 0;
  for (auto& stored : blocks) {
    const std::vector<double> block = std::move(stored);
    for (std::size_t start = 0; start < block.size(); start += width, row += file.reversed ? -1 : 1) {
      bool missing = false;
      for (Index col = 0; col < file.values.cols(); ++col) {
        missing |= std::isnan(file.values(row, col) = block[start + kept[static_cast<std::size_t>(col)]]);
      }
      file.missing_rows += missing;
      if (has_time) file.times.push_back(block[start + width - 1] - shift);
    }
  }
  if (file.reversed) std::ranges::reverse(file.times);
  return file;
}

}  // namespace tseg::io
