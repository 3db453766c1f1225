#pragma once

#include <tseg/core/detail/rows.hpp>
#include <tseg/core/series.hpp>

namespace tseg {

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
  double weight(Index row) const
    requires has_weights<S>
  {
    return weight_of(*series_, source_row(row));
  }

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

  const S& source() const { return *series_; }

  /// The same rows of another series, to which the result refers.
  template <Series Other>
  Stretch<Other> of(const Other& other) const {
    return {other, *usable_, positions_};
  }

  Stretch without_first(Index count) const {
    return {*series_, *usable_, {positions_.begin + count, positions_.end}};
  }

 private:
  const S* series_;
  const detail::UsableRows* usable_;
  Span positions_;
};

}  // namespace tseg
