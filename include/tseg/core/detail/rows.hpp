#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include <tseg/core/error.hpp>
#include <tseg/core/segment.hpp>
#include <tseg/core/series.hpp>

namespace tseg {
namespace detail {

/// Beyond this, sums of squares overflow.
inline constexpr double largest_value = 1e140;

/// Throws on infinity, time that runs backwards and a negative weight. Returns whether nothing is missing.
template <Series S>
bool check_row(const S& series, Index row) {
  bool complete = true;
  for (Index col = 0; col < series.cols(); ++col) {
    const double value = series(row, col);
    if (std::abs(value) <= largest_value) [[likely]] {
      continue;
    }
    if (!std::isnan(value)) {
      fail_at({row, col}, "values must be finite and within ±", largest_value, ", or NaN for missing; got ",
              value);
    }
    complete = false;
  }
  if constexpr (TimedSeries<S>) {
    const double time = series.time(row);
    if (!(std::abs(time) <= largest_value))
      fail_at({row}, "times must be finite and within ±", largest_value, "; got ", time);
    if (row > 0 && time < series.time(row - 1)) {
      fail_at({row}, "time runs backwards, by ", series.time(row - 1) - time, "; times must not decrease");
    }
  }
  const double weight = weight_of(series, row);
  if (weight < 0 || weight > 1e20) fail_at({row}, "weights must be 0 to 1e20; got ", weight);
  return complete && weight > 0;
}

template <Series S>
bool check_series(const S& series) {
  require(series.rows() == 0 || series.cols() > 0, "a series needs at least 1 column; got 0");
  bool complete = true;
  for (Index row = 0; row < series.rows(); ++row) complete &= check_row(series, row);
  return complete;
}

template <Series S>
bool is_complete(const S& series, Index row) {
  for (Index col = 0; col < series.cols(); ++col) {
    if (std::isnan(series(row, col))) return false;
  }
  return true;
}

/// The rows that carry weight, numbered from 0 by *position*. Searches see positions only, so neither they
/// nor the models meet a missing value.
class UsableRows {
 public:
  /// Every row of the span.
  explicit UsableRows(Span rows) : first_(rows.begin), size_(std::max<Index>(0, length(rows))) {}

  /// The rows of the span for which `usable(row)` holds.
  UsableRows(Span rows, const auto& usable) : UsableRows(rows) {
    auto list = std::make_shared<std::vector<Index>>();
    list->reserve(static_cast<std::size_t>(size_));
    for (Index row = rows.begin; row < rows.end; ++row) {
      if (usable(row)) list->push_back(row);
    }
    if (std::ssize(*list) == size_) return;
    size_ = std::ssize(*list);
    list_ = list->data();
    owner_ = std::move(list);
  }

  Index size() const { return size_; }
  Index row(Index position) const { return list_ != nullptr ? list_[position] : first_ + position; }

  /// The position of the first usable row at or after `row`.
  Index position(Index row) const {
    if (list_ != nullptr) return std::lower_bound(list_, list_ + size_, row) - list_;
    return std::clamp<Index>(row - first_, 0, size_);
  }

 private:
  Index first_, size_;
  const Index* list_ = nullptr;
  std::shared_ptr<const void> owner_;
};

}  // namespace detail

/// The rows of one segment that carry weight, as a series of their own. This is what a plain `Model` sees.
template <Series S>
class Stretch {
 public:
  static constexpr int ColsAtCompileTime = static_channels<S>;

  Stretch(const S& series, const detail::UsableRows& usable, Span positions)
      : series_(&series), usable_(&usable), positions_(positions) {}

  Index rows() const { return length(positions_); }
  Index cols() const { return series_->cols(); }
  double operator()(Index row, Index col) const { return (*series_)(source_row(row), col); }
  double time(Index row) const { return time_of(*series_, source_row(row)); }

  /// Copies one column. Without gaps that is a plain loop, which the compiler can vectorise.
  void copy_column(Index col, double* __restrict out) const {
    const Index first = source_row(0);
    if (source_row(rows() - 1) - first == rows() - 1) {
      for (Index row = 0, size = rows(); row < size; ++row) out[row] = (*series_)(first + row, col);
    } else {
      for (Index row = 0; row < rows(); ++row) out[row] = (*this)(row, col);
    }
  }

  /// The row's index in the whole series.
  Index source_row(Index row) const { return usable_->row(positions_.begin + row); }

 private:
  const S* series_;
  const detail::UsableRows* usable_;
  Span positions_;
};

}  // namespace tseg
