#pragma once

#include <utility>

#include <tseg/core/error.hpp>
#include <tseg/core/series.hpp>

namespace tseg {

/// A series with a weight for each row. Made by `weighted`.
template <Series Weights, Series Values>
class Weighted {
 public:
  static constexpr bool is_view = true;
  static constexpr int ColsAtCompileTime = static_channels<Values>;

  Weighted(Weights weights, Values values) : weights_(std::move(weights)), values_(std::move(values)) {
    detail::require(weights_.rows() == values_.rows() && weights_.cols() == 1,
                    "there must be one weight for each of the ", values_.rows(), " rows; got ",
                    weights_.rows(), " by ", weights_.cols());
  }

  Index rows() const { return values_.rows(); }
  Index cols() const { return values_.cols(); }
  double operator()(Index row, Index col) const { return values_(row, col); }
  double weight(Index row) const { return weights_(row, 0); }
  double time(Index row) const
    requires TimedSeries<Values>
  {
    return values_.time(row);
  }
  double end_time() const
    requires EndedSeries<Values>
  {
    return values_.end_time();
  }
  double duration(Index row) const
    requires SlicedSeries<Values>
  {
    return values_.duration(row);
  }

 private:
  Weights weights_;
  Values values_;
};

/// Joins weights to values: a row of weight 2 counts as two equal rows, and one of weight 0 or NaN as
/// missing. The result refers to both arguments.
template <SeriesInput Weights, SeriesInput Values>
auto weighted(Weights&& weights, Values&& values) {
  return Weighted(as_series(std::forward<Weights>(weights)), as_series(std::forward<Values>(values)));
}

}  // namespace tseg
