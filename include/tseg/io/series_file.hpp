#pragma once

#include <algorithm>
#include <cstring>
#include <span>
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
    if (used_ + text.size() >= open_.size()) open_.resize(2 * (used_ + text.size() + 1));
    used_ += text.copy(open_.data() + used_, text.size());
    open_[used_++] = '\n';
    if (++size_ % per_block == 0) blocks_.emplace_back(open_.data(), std::exchange(used_, 0));
  }

  std::string_view operator[](Index i) const {
    const auto block = static_cast<std::size_t>(i / per_block);
    std::string_view rest = block < blocks_.size() ? blocks_[block] : open_;
    for (Index before = i % per_block; before > 0; --before) rest.remove_prefix(rest.find('\n') + 1);
    return rest.substr(0, rest.find('\n'));
  }

 private:
  static constexpr Index per_block = 128;
  std::vector<std::string> blocks_;
  std::string open_;
  std::size_t used_ = 0;
  Index size_ = 0;
};

/// A matrix that gains rows without ever being held twice. Its columns lie end to end in a matrix of one row,
/// which Eigen resizes in place.
class GrowingMatrix {
 public:
  explicit GrowingMatrix(Index cols) : cols_(cols) {}

  Index rows() const { return rows_; }
  bool full() const { return rows_ == capacity_; }

  void reserve(Index capacity) {
    storage_.conservativeResize(1, capacity * cols_);
    for (Index col = cols_ - 1; col > 0; --col) move_column(col, col * capacity);
    capacity_ = capacity;
  }

  void push_back(std::span<const double> row) {
    Index at = rows_++;
    for (const double value : row) storage_.data()[std::exchange(at, at + capacity_)] = value;
  }

  /// The columns `kept`, which must be in rising order.
  Eigen::MatrixXd take(const std::vector<Index>& kept) && {
    Index count = 0;
    for (const Index col : kept) move_column(col, rows_ * count++);
    storage_.conservativeResize(1, rows_ * count);
    storage_.resize(rows_, count);  // the same size, so the numbers stay
    return std::move(storage_);
  }

 private:
  void move_column(Index col, Index to) {
    const double* from = storage_.data() + col * capacity_;
    std::memmove(storage_.data() + to, from, static_cast<std::size_t>(rows_) * sizeof(double));
  }

  Eigen::MatrixXd storage_;
  Index cols_, rows_ = 0, capacity_ = 0;
};

/// Room for the rows that the rest of the file should hold, given the share `done` that held `rows`.
inline Index next_capacity(Index rows, double done) {
  const double growth = done > 0 ? std::clamp(1.15 / done, 1.15, 16.0) : 1.5;
  return static_cast<Index>(growth * static_cast<double>(rows)) + 8;
}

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

namespace detail {

class WholeSeriesReader : SeriesReader {
 public:
  WholeSeriesReader(Input input, const SeriesColumns& columns, const ReadOptions& options)
      : SeriesReader(std::move(input), columns, options, true) {}

  SeriesFile read() {
    SeriesFile file;
    GrowingMatrix matrix(std::ssize(values()));
    while (next()) {
      if (matrix.full()) {
        const Index capacity = next_capacity(matrix.rows(), table_.done());
        matrix.reserve(capacity);
        if (times_) file.times.reserve(static_cast<std::size_t>(capacity));
      }
      matrix.push_back(values());
      if (times_) {
        file.times.push_back(time());
        file.stamps_in_file_order.push_back(stamp());
      }
    }
    static_cast<SeriesInfo&>(file) = info();
    file.values = std::move(matrix).take(values_.kept());
    if (file.values.cols() < std::ssize(values())) {
      file.missing_rows = 0;
      for (const auto& row : file.values.rowwise()) file.missing_rows += row.hasNaN();
    }
    if (file.reversed) put_oldest_first(file);
    return file;
  }

 private:
  void put_oldest_first(SeriesFile& file) const {
    std::ranges::reverse(file.times);
    for (Index col = 0; col < file.values.cols(); ++col) {
      double* column = file.values.col(col).data();
      std::reverse(column, column + file.values.rows());
    }
    const double shift = times_->has_origin() ? file.times.front() : 0;
    for (double& time : file.times) time -= shift;
    file.origin += shift;
  }
};

}  // namespace detail

/// Reads a file, `-` or a stream. The result has at least one row and one channel. See docs/files.md.
inline SeriesFile read_series(Input input, const SeriesColumns& columns = {},
                              const ReadOptions& options = {}) {
  return detail::WholeSeriesReader(std::move(input), columns, options).read();
}

}  // namespace tseg::io
