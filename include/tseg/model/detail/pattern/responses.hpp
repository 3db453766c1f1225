#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <tseg/model/detail/pattern/channels.hpp>
#include <tseg/numeric/detail/random.hpp>
#include <tseg/numeric/detail/subsample.hpp>

// Random numbers that describe each row and its surroundings, for trees to sort the rows by.

namespace tseg::detail {

/// Gives a column for each of its responses at these rows, with NaN where a row has none.
using ResponseGroup = std::function<Eigen::MatrixXf(const Subsample& rows)>;

inline constexpr float no_response = std::numeric_limits<float>::quiet_NaN();

/// `wanted` different numbers below `count`, or all of them, in random order.
inline std::vector<Index> draw_distinct(Index count, Index wanted, Random& random) {
  std::vector<Index> all(static_cast<std::size_t>(count));
  std::iota(all.begin(), all.end(), 0);
  wanted = std::min(wanted, count);
  for (Index i = 0; i < wanted; ++i) std::swap(all[i], all[i + random.below(count - i)]);
  all.resize(static_cast<std::size_t>(wanted));
  return all;
}

/// Random filters on the window around each row: nine known values of one channel, `step` apart, less their
/// mean. A window that is flat or reaches beyond an end has no response. It refers to the channels.
class WindowResponses {
 public:
  enum class Reading { shape, amplitude };  ///< A shape is the window over its deviation.

  WindowResponses(const PatternChannels& channels, Index step, Reading reading, Random& random)
      : step_(step), reading_(reading) {
    for (const Index col : draw_distinct(std::ssize(channels), filter_count, random))
      channels_.push_back(&channels[col]);
    for (Index i = 0; i < filters_.size(); ++i) filters_(i) = static_cast<float>(random.normal());
  }

  Eigen::MatrixXf operator()(const Subsample& rows) const {
    Eigen::MatrixXf responses(rows.size(), filter_count);
    for (Index i = 0; i < std::ssize(channels_); ++i) {
      const Windows<float> windows = windows_at(*channels_[i], rows);
      for (Index j = i; j < filter_count; j += std::ssize(channels_)) {
        const auto tap = [&](Index k) { return filters_(k, j) * windows.col(k); };
        responses.col(j) =
            ((tap(0) + tap(1) + tap(2)) + (tap(3) + tap(4) + tap(5))) + (tap(6) + tap(7) + tap(8));
      }
    }
    return responses;
  }

 private:
  static constexpr Index filter_count = 32;
  template <class Scalar>
  using Windows = Eigen::Array<Scalar, Eigen::Dynamic, window_values>;  // one in each row

  Windows<float> windows_at(const PatternChannel& channel, const Subsample& rows) const {
    constexpr double rounding = 1e-24;  // as a share of a value's square
    const Index reach = step_ * (window_values / 2);
    Windows<double> values(rows.size(), window_values);
    Eigen::ArrayXd means(rows.size());
    for (Index i = 0; i < rows.size(); ++i) {
      const Index centre = channel.position(rows[i]);
      const bool fits = centre >= reach && centre + reach < channel.known.size();
      double sum = 0;
      for (Index k = 0; k < window_values; ++k) {
        values(i, k) = fits ? channel.values[centre - reach + k * step_] : no_response;
        sum += values(i, k);
      }
      means[i] = sum / window_values;
    }
    Eigen::ArrayXd squares = Eigen::ArrayXd::Zero(rows.size());
    for (Index k = 0; k < window_values; ++k) {
      values.col(k) -= means;
      squares += values.col(k).square();
    }
    if (reading_ == Reading::shape) {
      const Eigen::ArrayXd inverse = (squares / window_values).sqrt().inverse();
      const Eigen::ArrayXd scales = (squares > rounding * means.square()).select(inverse, no_response);
      for (Index k = 0; k < window_values; ++k) values.col(k) *= scales;
    }
    return values.cast<float>();
  }

  Index step_;
  Reading reading_;
  std::vector<const PatternChannel*> channels_;
  Eigen::Matrix<float, window_values, filter_count> filters_;
};

/// Each channel's own value, and as many sums and differences of two. It refers to the channels.
class ValueResponses {
 public:
  ValueResponses(const PatternChannels& channels, Random& random) {
    constexpr Index fewest = 32;
    const Index width = std::ssize(channels), count = std::max(fewest, 2 * width);
    for (Index j = 0; j < count; ++j) {
      const Index other = (j + 1 + random.below(std::max<Index>(width - 1, 1))) % width;
      const double sign = random.below(2) == 0 ? 1 : -1;
      const bool is_single = 2 * j < count;
      terms_.push_back(
          {&channels[j % width], &channels[is_single ? j % width : other], is_single ? 0 : sign});
    }
  }

  Eigen::MatrixXf operator()(const Subsample& rows) const {
    Eigen::MatrixXf responses(rows.size(), std::ssize(terms_));
    for (Index j = 0; j < responses.cols(); ++j) {
      const auto& [first, second, sign] = terms_[j];
      for (Index i = 0; i < rows.size(); ++i) {
        const Index a = first->position(rows[i]), b = second->position(rows[i]);
        responses(i, j) =
            a < 0 || b < 0 ? no_response : static_cast<float>(first->values[a] + sign * second->values[b]);
      }
    }
    return responses;
  }

 private:
  struct Term {
    const PatternChannel *first, *second;
    double sign;
  };
  std::vector<Term> terms_;
};

}  // namespace tseg::detail
