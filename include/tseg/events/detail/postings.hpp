#pragma once

#include <algorithm>
#include <functional>
#include <limits>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <tseg/core/error.hpp>
#include <tseg/events/detail/tally.hpp>

namespace tseg::detail {
/// Sparse vectors as the rows of a matrix with one column for each key that occurs.
template <class Scalar>
struct SparseRows {
  KeyTable keys;
  std::vector<Index> starts = {0};
  std::vector<int> columns;
  std::vector<Scalar> values;

  Index rows() const { return std::ssize(starts) - 1; }

  void push_back(const Features& row) {
    for (const auto& [key, value] : row) {
      columns.push_back(keys.add(key));
      values.push_back(static_cast<Scalar>(value));
    }
    starts.push_back(std::ssize(columns));
  }

  /// Calls `visit(column, value)` for each non-zero of the row.
  template <class Visit>
  void for_each(Index row, Visit visit) const {
    for (Index i = starts[row]; i < starts[row + 1]; ++i) visit(columns[i], values[i]);
  }

  Features features(Index row) const {
    Features result;
    for_each(row, [&](int column, Scalar value) { result.push_back({keys.key(column), value}); });
    return result;
  }
};

/// The same matrix by column, to take one vector's dot product with every row while touching only the keys
/// that it has. A well-filled column is stored densely, where SIMD beats following a list.
template <class Scalar>
class Postings {
 public:
  using Array = Eigen::Array<Scalar, Eigen::Dynamic, 1>;

  explicit Postings(const SparseRows<Scalar>& matrix)
      : keys_(matrix.keys), rows_(matrix.rows()), columns_(keys_.size()) {
    for (const int column : matrix.columns) ++columns_[column].size;
    Index listed = 0;
    Index dense = 0;
    for (Column& column : columns_) {
      column.is_dense = column.size * sparsest_dense >= rows_;
      column.start = column.is_dense ? dense++ : std::exchange(listed, listed + column.size);
      column.size = 0;
    }
    lists_.resize(listed);
    dense_.setZero(rows_, dense);
    for (int row = 0; row < rows_; ++row) {
      matrix.for_each(row, [&](int number, Scalar value) {
        Column& column = columns_[number];
        if (column.is_dense) {
          dense_(row, column.start) = value;
        } else {
          lists_[column.start + column.size++] = {row, value};
        }
      });
    }
  }

  /// For each row x, the sum over the query's keys of `query[key] * transform(x[key])`, in any key order.
  /// `transform` keeps 0, and takes numbers and Eigen arrays.
  template <class Transform = std::identity>
  Array dot(const Features& query, Transform transform = {}) const {
    Array sums = Array::Zero(rows_);
    std::vector<std::pair<Index, Scalar>> dense;
    for (const auto& [key, value] : query) {
      const int number = keys_.find(key);
      if (number == KeyTable::absent) continue;
      const Column column = columns_[number];
      const auto weight = static_cast<Scalar>(value);
      if (column.is_dense) dense.emplace_back(column.start, weight);
      for (Index i = column.start; i < column.start + column.size; ++i) {
        sums[lists_[i].row] += weight * transform(lists_[i].value);
      }
    }
    // Four columns at a time, over a tile of sums that stays in the first-level cache.
    while (dense.size() % 4 != 0) dense.emplace_back(dense.back().first, 0);
    for (Index first = 0; first < rows_; first += tile) {
      const Index size = std::min(tile, rows_ - first);
      for (std::size_t i = 0; i < dense.size(); i += 4) {
        const auto part = [&](std::size_t k) {
          return Eigen::Map<const Array>(&dense_(first, dense[i + k].first), size);
        };
        sums.segment(first, size) +=
            dense[i].second * transform(part(0)) + dense[i + 1].second * transform(part(1)) +
            dense[i + 2].second * transform(part(2)) + dense[i + 3].second * transform(part(3));
      }
    }
    return sums;
  }

 private:
  static constexpr Index sparsest_dense = 48 / sizeof(Scalar);  // at most 48 bytes for a non-zero
  static constexpr Index tile = 2048;

  struct Column {
    Index start = 0;
    Index size = 0;  // of its list
    bool is_dense = false;
  };

  struct Posting {
    int row;
    Scalar value;
  };

  KeyTable keys_;
  Index rows_;
  std::vector<Column> columns_;
  std::vector<Posting> lists_;
  Eigen::Array<Scalar, Eigen::Dynamic, Eigen::Dynamic> dense_;
};

/// The most by which a single-precision sum of this many products can be off, relative to their sizes.
inline float rounding_slack(const Features& terms) {
  return static_cast<float>(terms.size() + 16) * std::numeric_limits<float>::epsilon();
}

inline float single_squared_norm(const Features& features) {
  const double norm = squared_norm(features);
  require(norm < 1e36, "features must be finite, with a length below 1e18; got ", std::sqrt(norm));
  return static_cast<float>(norm);
}

/// Posting lists of `features_of(item)` for each item.
template <class Range, class FeaturesOf>
Postings<float> make_postings(const Range& items, FeaturesOf features_of) {
  SparseRows<float> matrix;
  for (const auto& item : items) matrix.push_back(features_of(item));
  return Postings<float>(matrix);
}

}  // namespace tseg::detail
