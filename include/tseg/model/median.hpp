#pragma once

#include <numeric>
#include <vector>

#include <tseg/core/fit.hpp>
#include <tseg/core/series.hpp>
#include <tseg/numeric/detail/selection.hpp>

namespace tseg {

template <int Channels>
struct MedianFit {
  PerChannel<Channels> median;
  PerChannel<Channels> deviation;  ///< The mean absolute deviation about it.

  PerChannel<Channels> predict(const Series auto&, Index) const { return median; }
  std::vector<double> parameters() const { return detail::listed(median); }
};

/// A robust level in each segment: the cost is the sum of absolute deviations about each channel's median.
/// A plain model, whose cost takes time in proportion to the segment's length.
struct Median {
  static constexpr bool splitting_never_hurts = true;
  static constexpr bool cost_never_negative = true;
  static constexpr bool cost_always_finite = true;

  static Index min_size() { return 2; }

  double cost(const Series auto& rows) const {
    double sum = 0;
    for (Index col = 0; col < rows.cols(); ++col) sum += deviations(rows, col);
    return sum;
  }

  template <Series S>
  MedianFit<static_channels<S>> fit(const S& rows) const {
    const auto each = [&](const auto& value) {
      return detail::per_channel<static_channels<S>>(rows.cols(), value);
    };
    const auto median = [&](Index col) {
      detail::Selection values(rows, col);
      return std::midpoint(values.nth((rows.rows() - 1) / 2), values.nth(rows.rows() / 2));
    };
    return {each(median),
            each([&](Index col) { return deviations(rows, col) / static_cast<double>(rows.rows()); })};
  }

 private:
  // Any point between the two middle values gives the same sum.
  static double deviations(const Series auto& rows, Index col) {
    detail::Selection values(rows, col);
    const double middle = values.nth(rows.rows() / 2);
    return (values.array() - middle).abs().sum();
  }
};

}  // namespace tseg
