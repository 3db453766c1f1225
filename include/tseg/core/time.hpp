#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <ranges>
#include <utility>
#include <vector>

#include <tseg/core/error.hpp>
#include <tseg/core/series.hpp>

namespace tseg {
namespace detail {

/// `stamp - origin` as a double: in seconds for `std::chrono` types, otherwise in the stamps' own unit.
/// Integers are subtracted before they are converted, which keeps epoch nanoseconds exact.
template <class Stamp>
double elapsed(const Stamp& origin, const Stamp& stamp) {
  if constexpr (requires { stamp.time_since_epoch(); }) {
    return elapsed(origin.time_since_epoch(), stamp.time_since_epoch());
  } else if constexpr (requires { stamp.count(); }) {
    return elapsed(origin.count(), stamp.count()) * Stamp::period::num / Stamp::period::den;
  } else if constexpr (std::integral<Stamp>) {
    const auto gap = [](std::uint64_t low, std::uint64_t high) { return static_cast<double>(high - low); };
    return stamp < origin ? -gap(stamp, origin) : gap(origin, stamp);
  } else {
    return static_cast<double>(stamp) - static_cast<double>(origin);
  }
}

}  // namespace detail

/// A series with a time stamp for each row. Made by `timed`.
template <Series Values>
class Timed {
 public:
  static constexpr bool is_view = true;
  static constexpr int ColsAtCompileTime = static_channels<Values>;

  Timed(View<double, 1> times, Values values, std::shared_ptr<const void> owner = {})
      : times_(times), values_(std::move(values)), owner_(std::move(owner)) {
    detail::require(times_.rows() == values_.rows(), "there must be one time stamp for each of the ",
                    values_.rows(), " rows; got ", times_.rows());
  }

  Index rows() const { return values_.rows(); }
  Index cols() const { return values_.cols(); }
  double operator()(Index row, Index col) const { return values_(row, col); }
  double time(Index row) const { return times_(row, 0); }
  double weight(Index row) const
    requires WeightedSeries<Values>
  {
    return values_.weight(row);
  }

 private:
  View<double, 1> times_;
  Values values_;
  std::shared_ptr<const void> owner_;  // of times that had to be converted
};

/// Joins time stamps to values. Floating-point stamps are used as they are. Integer and `std::chrono` stamps
/// count from the first one, the latter in seconds. The result refers to both arguments.
template <class Times, SeriesInput Values>
  requires std::ranges::sized_range<Times>
auto timed(Times&& times, Values&& values) {
  using Stamp = std::ranges::range_value_t<Times>;
  using Result = Timed<SeriesOf<Values>>;
  if constexpr (requires { requires std::same_as<SeriesOf<Times>, View<double, 1>>; }) {
    return Result(as_series(std::forward<Times>(times)), as_series(std::forward<Values>(values)));
  } else {
    auto converted = std::make_shared<std::vector<double>>();
    converted->reserve(std::ranges::size(times));
    for (const Stamp stamp : times) {
      converted->push_back(
          detail::elapsed<Stamp>(std::floating_point<Stamp> ? Stamp{} : *std::ranges::begin(times), stamp));
    }
    return Result(as_series(*converted), as_series(std::forward<Values>(values)), converted);
  }
}

/// The median of the steps between distinct time stamps; 1 if there is none.
template <Series S>
double median_step(const S& series) {
  std::vector<double> steps;
  if constexpr (TimedSeries<S>) {
    steps.reserve(static_cast<std::size_t>(series.rows()));
    for (Index row = 1; row < series.rows(); ++row) {
      if (const double step = series.time(row) - series.time(row - 1); step > 0) steps.push_back(step);
    }
  }
  if (steps.empty()) return 1;
  const auto middle = steps.begin() + (std::ssize(steps) - 1) / 2;
  std::ranges::nth_element(steps, middle);
  return *middle;
}

/// When the last row ends: as the series states, or else one median step after it begins.
template <Series S>
double end_time_of(const S& series) {
  if constexpr (EndedSeries<S>) {
    return static_cast<double>(series.end_time());
  } else {
    return time_of(series, series.rows() - 1) + median_step(series);
  }
}

}  // namespace tseg
