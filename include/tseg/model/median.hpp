#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <tseg/core/series.hpp>

namespace tseg {

template <int Channels>
struct MedianFit {
  PerChannel<Channels> median;
  PerChannel<Channels> deviation;  ///< The mean absolute deviation about it.

  PerChannel<Channels> predict(const Series auto&, Index) const { return median; }
};

/// A robust level in each segment: the cost is the sum of absolute deviations about each channel's median.
/// A plain model, whose cost takes time in proportion to the segment's length.
class Median {
 public:
  static constexpr bool splitting_never_hurts = true;
  static constexpr bool cost_never_negative = true;

  static Index min_size() { return 2; }

  double cost(const Series auto& rows) const {
    double sum = 0;
    for (Index col = 0; col < rows.cols(); ++col) sum += centre(rows, col).deviations;
    return sum;
  }

  template <Series S>
  MedianFit<static_channels<S>> fit(const S& rows) const {
    const auto each = [&](const auto& value) {
      return detail::per_channel<static_channels<S>>(rows.cols(), value);
    };
    return {each([&](Index col) { return centre(rows, col).median; }),
            each([&](Index col) { return centre(rows, col).deviations / static_cast<double>(rows.rows()); })};
  }

 private:
  struct Centre {
    double median, deviations;
  };

  static Centre centre(const Series auto& rows, Index col) {
    thread_local std::vector<double> storage;
    const Index size = rows.rows();
    if (std::ssize(storage) < size) storage.resize(static_cast<std::size_t>(size));
    Eigen::Map<Eigen::ArrayXd> values(storage.data(), size);
    for (Index row = 0; row < size; ++row) values[row] = rows(row, col);
    std::nth_element(values.data(), values.data() + size / 2, values.data() + size);
    const double upper = values[size / 2];
    const double median = size % 2 == 1 ? upper : (values.head(size / 2).maxCoeff() + upper) / 2;
    return {median, (values - median).abs().sum()};
  }
};

}  // namespace tseg
