#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include <tseg/core/index.hpp>

namespace tseg::detail {

/// The Hungarian method by shortest augmenting paths, O(rows² cols). It keeps its buffers between calls.
class Matcher {
 public:
  /// The greatest total of `gains`, a row-major matrix with rows <= cols, when each row takes its own column.
  Index best_total(const std::vector<int>& gains, int rows, int cols) {
    if (rows == 1) return *std::max_element(gains.begin(), gains.begin() + cols);
    row_prices_.assign(rows, 0);
    columns_.assign(cols + 1, {});
    for (int row = 0; row < rows; ++row) place(gains, row, cols);
    Index total = 0;
    for (Index col = 0; col < cols; ++col) {
      if (const Index row = columns_[col].row; row != nobody) total += gains[row * cols + col];
    }
    return total;
  }

 private:
  static constexpr int nobody = -1;
  static constexpr int far = std::numeric_limits<int>::max();

  struct Column {
    int row = nobody;
    int price = 0;
    int slack = far;
    int reached_from = nobody;
    bool in_tree = false;
  };

  /// Grows a tree of tight edges from a spare column that holds the new row until it finds a free column.
  void place(const std::vector<int>& gains, int new_row, int cols) {
    for (Column& column : columns_) column = {column.row, column.price};
    columns_[cols].row = new_row;
    int tip = cols;
    while (columns_[tip].row != nobody) {
      columns_[tip].in_tree = true;
      const Index row = columns_[tip].row;
      int step = far;
      int next = nobody;
      for (int col = 0; col < cols; ++col) {
        Column& column = columns_[col];
        if (column.in_tree) continue;
        const int slack = row_prices_[row] + column.price - gains[row * cols + col];
        if (slack < column.slack) {
          column.slack = slack;
          column.reached_from = tip;
        }
        // Among equals a free column ends the search at once, which matters when intervals are alike.
        if (column.slack < step || (column.slack == step && column.row == nobody)) {
          step = column.slack;
          next = col;
        }
      }
      for (Column& column : columns_) {
        if (column.in_tree) {
          row_prices_[column.row] -= step;
          column.price += step;
        } else {
          column.slack -= step;
        }
      }
      tip = next;
    }
    for (; tip != cols; tip = columns_[tip].reached_from) {
      columns_[tip].row = columns_[columns_[tip].reached_from].row;
    }
  }

  std::vector<int> row_prices_;
  std::vector<Column> columns_;
};

}  // namespace tseg::detail
