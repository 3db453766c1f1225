#pragma once

#include <functional>
#include <vector>

#include <tseg/core/detail/linkage.hpp>
#include <tseg/core/near_misses.hpp>
#include <tseg/core/stretch.hpp>

// What the automatic rule reads of the values themselves: spikes and held readings.

namespace tseg::detail {

/// Some usable rows of a series, column by column.
struct Columns {
  Index rows, cols;
  std::function<void(Index col, double* values)> copy;

  /// It refers to what the stretch refers to.
  template <Series S>
  explicit Columns(const Stretch<S>& stretch)
      : rows(stretch.rows()),
        cols(stretch.cols()),
        copy([stretch](Index col, double* values) { stretch.copy_column(col, values); }) {}
};

/// A model's cost for all of these rows as one segment.
using CostOfRows = std::function<double(const UsableRows&)>;

/// For how many rows the slowest instrument holds a reading; 1 if none does.
TSEG_INLINE Index longest_hold(const Columns& columns);

/// The spikes in all the usable rows that surprise a model. One in an input, whose
/// effect the model expects, does not.
TSEG_INLINE std::vector<Excursion> surprising_spikes(const Columns& columns, const UsableRows& usable,
                                                     const CostOfRows& cost, Index min_size, Index lookback);

/// Less the spikes' rows, and the `lookback` rows after each.
TSEG_INLINE UsableRows without(const std::vector<Excursion>& spikes, const UsableRows& usable,
                               Index lookback);

}  // namespace tseg::detail

#ifndef TSEG_COMPILED
#include <tseg/search/detail/automatic/screen_impl.hpp>
#endif
