#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include <tseg/core/error.hpp>
#include <tseg/core/segment.hpp>
#include <tseg/core/series.hpp>

namespace tseg::detail {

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

template <Series S>
bool has_value(const S& series, Index row) {
  for (Index col = 0; col < series.cols(); ++col) {
    if (!std::isnan(series(row, col))) return true;
  }
  return false;
}

/// The rows that carry weight, numbered from 0 by *position*. Searches see positions only, so neither they
/// nor the models meet a missing value.
class UsableRows {
 public:
  /// Every row of the span.
  explicit UsableRows(Span rows) : first_(rows.begin), size_(std::max<Index>(0, length(rows))) {}

  /// The rows of the span for which `usable(row)` holds.
  UsableRows(Span rows, const auto& usable) : UsableRows(rows) {
    std::vector<Index> list;
    list.reserve(static_cast<std::size_t>(size_));
    for (Index row = rows.begin; row < rows.end; ++row) {
      if (usable(row)) list.push_back(row);
    }
    if (std::ssize(list) < size_) keep(std::move(list));
  }

  /// These rows, which ascend and are at least one.
  static UsableRows listed(const std::vector<Index>& rows) {
    UsableRows usable({rows.front(), rows.back() + 1});
    if (std::ssize(rows) < usable.size_) usable.keep(rows);
    return usable;
  }

  Index size() const { return size_; }
  Index row(Index position) const { return list_ != nullptr ? list_[position] : first_ + position; }

  /// The position of the first usable row at or after `row`.
  Index position(Index row) const {
    if (list_ != nullptr) return std::lower_bound(list_, list_ + size_, row) - list_;
    return std::clamp<Index>(row - first_, 0, size_);
  }

 private:
  void keep(std::vector<Index> list) {
    const auto owned = std::make_shared<const std::vector<Index>>(std::move(list));
    size_ = std::ssize(*owned);
    list_ = owned->data();
    owner_ = owned;
  }

  Index first_, size_;
  const Index* list_ = nullptr;
  std::shared_ptr<const void> owner_;
};

}  // namespace tseg::detail
