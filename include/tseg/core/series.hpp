#pragma once

#include <concepts>
#include <ranges>
#include <type_traits>

#include <Eigen/Core>

#include <tseg/core/index.hpp>

namespace tseg {

/// Samples in rows, channels in columns. A NaN marks a missing value.
template <class S>
concept Series = requires(const S& series, Index i) {
  { series.rows() } -> std::convertible_to<Index>;
  { series.cols() } -> std::convertible_to<Index>;
  { series(i, i) } -> std::convertible_to<double>;
};

/// A series whose rows have time stamps, which never decrease.
template <class S>
concept TimedSeries = Series<S> && requires(const S& series, Index row) {
  { series.time(row) } -> std::convertible_to<double>;
};

/// A series whose rows count unequally.
template <class S>
concept WeightedSeries = Series<S> && requires(const S& series, Index row) {
  { series.weight(row) } -> std::convertible_to<double>;
};

/// A series that states when its last row ends.
template <class S>
concept EndedSeries = TimedSeries<S> && requires(const S& series) {
  { series.end_time() } -> std::convertible_to<double>;
};

/// A series whose rows each hold for a time. Models that take weights weigh the rows by it.
template <class S>
concept SlicedSeries = EndedSeries<S> && requires(const S& series, Index row) {
  { series.duration(row) } -> std::convertible_to<double>;
};

/// One channel, stored as a `std::vector`, `std::span` or the like.
template <class R>
concept NumberRange = std::ranges::contiguous_range<const R> && std::ranges::sized_range<const R> &&
                      std::is_arithmetic_v<std::ranges::range_value_t<const R>>;

/// What the library's functions take as a series, and read in place.
template <class S>
concept SeriesInput = Series<std::remove_cvref_t<S>> || NumberRange<std::remove_cvref_t<S>>;

/// The time of a row: its stamp, or else its index.
template <Series S>
double time_of(const S& series, Index row) {
  if constexpr (TimedSeries<S>) {
    return static_cast<double>(series.time(row));
  } else {
    return static_cast<double>(row);
  }
}

/// A row's weight, times its duration over the mean one, so that the unit of time does not matter.
template <Series S>
double weight_of([[maybe_unused]] const S& series, [[maybe_unused]] Index row) {
  double weight = 1;
  if constexpr (WeightedSeries<S>) weight = static_cast<double>(series.weight(row));
  if constexpr (SlicedSeries<S>) {
    weight *=
        series.duration(row) * static_cast<double>(series.rows()) / (series.end_time() - series.time(0));
  }
  return weight;
}

/// Whether `weight_of` can be other than 1.
template <class S>
inline constexpr bool has_weights = WeightedSeries<S> || SlicedSeries<S>;

/// 1 if the type always has one channel, otherwise `Eigen::Dynamic`.
template <class S>
inline constexpr int static_channels = requires { requires S::ColsAtCompileTime == 1; } ? 1 : Eigen::Dynamic;

/// A value for each channel: a plain `double` where the input's type has one channel.
template <int Channels>
using PerChannel = std::conditional_t<Channels == 1, double, Eigen::VectorXd>;

/// A strided window on the caller's numbers. Vectors, matrices, maps and blocks all become one of these,
/// so that a search is compiled once for them all.
template <class Scalar, int Channels = Eigen::Dynamic>
class View {
 public:
  static constexpr int ColsAtCompileTime = Channels;

  View(const Scalar* data, Index rows, Index cols, Index row_stride, Index col_stride)
      : data_(data), rows_(rows), cols_(cols), row_stride_(row_stride), col_stride_(col_stride) {}

  Index rows() const { return rows_; }
  Index cols() const { return Channels == 1 ? 1 : cols_; }
  double operator()(Index row, Index col) const {
    return static_cast<double>(data_[row * row_stride_ + col * col_stride_]);
  }

 private:
  const Scalar* data_;
  Index rows_, cols_, row_stride_, col_stride_;
};

namespace detail {

/// One channel of a `PerChannel`.
inline double channel_of(double value, Index) { return value; }
inline double channel_of(const Eigen::VectorXd& values, Index channel) { return values[channel]; }

inline Index channels_in(double) { return 1; }
inline Index channels_in(const Eigen::VectorXd& values) { return values.size(); }

template <int Channels>
PerChannel<Channels> per_channel([[maybe_unused]] Index channels, const auto& value) {
  if constexpr (Channels == 1) {
    return value(0);
  } else {
    Eigen::VectorXd values(channels);
    for (Index k = 0; k < channels; ++k) values[k] = value(k);
    return values;
  }
}

/// Marks the library's own light series, which are passed on by value.
template <class S>
inline constexpr bool is_view = requires { requires S::is_view; };
template <class Scalar, int Channels>
inline constexpr bool is_view<View<Scalar, Channels>> = true;

template <class S>
concept EigenStorage = std::derived_from<S, Eigen::DenseBase<S>> && (S::Flags & Eigen::DirectAccessBit) != 0;

/// A user's own series or an Eigen expression, by reference.
template <Series S>
struct Borrowed {
  static constexpr bool is_view = true;
  static constexpr int ColsAtCompileTime = static_channels<S>;
  const S* series;

  Index rows() const { return static_cast<Index>(series->rows()); }
  Index cols() const { return static_cast<Index>(series->cols()); }
  double operator()(Index row, Index col) const { return static_cast<double>((*series)(row, col)); }
  double time(Index row) const
    requires TimedSeries<S>
  {
    return time_of(*series, row);
  }
  double weight(Index row) const
    requires WeightedSeries<S>
  {
    return static_cast<double>(series->weight(row));
  }
  double end_time() const
    requires EndedSeries<S>
  {
    return static_cast<double>(series->end_time());
  }
  double duration(Index row) const
    requires SlicedSeries<S>
  {
    return static_cast<double>(series->duration(row));
  }
};

/// Whether a view of an argument of type `S&&` stays valid after the call that received it.
template <class S, class Plain = std::remove_cvref_t<S>>
concept Outlives = std::is_lvalue_reference_v<S> || is_view<Plain> || std::ranges::borrowed_range<Plain> ||
                   (EigenStorage<Plain> && !std::derived_from<Plain, Eigen::PlainObjectBase<Plain>>);

}  // namespace detail

/// The input as a `Series` that is cheap to copy and refers to the caller's memory. An Eigen row vector is
/// one channel. A temporary that owns its data is rejected, since the view would dangle.
template <SeriesInput S>
auto as_series(S&& input) {
  using Plain = std::remove_cvref_t<S>;
  static_assert(detail::Outlives<S>, "tseg: a view of this temporary would dangle; store it in a variable");
  if constexpr (detail::is_view<Plain>) {
    return Plain(input);
  } else if constexpr (detail::EigenStorage<Plain>) {
    using Scalar = std::remove_const_t<typename Plain::Scalar>;
    if constexpr (Plain::IsVectorAtCompileTime) {
      return View<Scalar, 1>(input.data(), input.size(), 1, input.innerStride(), 0);
    } else {
      return View<Scalar>(input.data(), input.rows(), input.cols(), input.rowStride(), input.colStride());
    }
  } else if constexpr (Series<Plain>) {
    return detail::Borrowed<Plain>{&input};
  } else {
    return View<std::ranges::range_value_t<Plain>, 1>(std::ranges::data(input), std::ranges::ssize(input), 1,
                                                      1, 0);
  }
}

template <SeriesInput S>
using SeriesOf = decltype(as_series(std::declval<const std::remove_cvref_t<S>&>()));

}  // namespace tseg
