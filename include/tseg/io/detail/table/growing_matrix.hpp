#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <tseg/core/index.hpp>

namespace tseg::io::detail {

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

}  // namespace tseg::io::detail
