#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

#include <tseg/model/detail/pattern/responses.hpp>

namespace tseg::detail {

inline constexpr Index trees_per_shape = 16;

/// A series as the shapes of its windows at several steps and, if it has several channels, as their values.
class Shapes {
 public:
  Shapes(PatternChannels channels, Index rows)
      : channels_(std::move(channels)), cycle_(slow_cycle(channels_, rows)) {
    for (const PatternChannel& channel : channels_) {
      const auto& y = channel.values;
      const double moves =
          std::inner_product(y.begin() + 1, y.end(), y.begin(), 1.0, std::plus{}, std::not_equal_to{});
      moving_share_ = std::max(moving_share_, moves / static_cast<double>(rows));
    }
    if (wide_step() <= widest_usual_step) return;
    smoothed_ = channels_;
    for (PatternChannel& channel : smoothed_) smooth(channel.values, wide_step());
  }

  const PatternChannels& channels() const { return channels_; }

  /// See `slow_cycle`.
  Index cycle() const { return cycle_; }

  /// Of so many rows, those that tell something new: a missing or repeated value does not.
  double moving_rows(Index rows) const { return moving_share_ * static_cast<double>(rows); }

  /// For a stretch of so many rows. The groups refer to this object.
  std::vector<ResponseGroup> groups(Index rows, Random& random) const {
    constexpr Index fewest_windows = 20;
    constexpr auto shape = WindowResponses::Reading::shape;
    std::vector<ResponseGroup> all{WindowResponses(channels_, 1, shape, random)};
    for (Index step = 2; step <= widest_usual_step && fewest_windows * (window_values - 1) * step <= rows;
         step *= 2)
      all.emplace_back(WindowResponses(channels_, step, shape, random));
    if (!smoothed_.empty()) all.emplace_back(WindowResponses(smoothed_, wide_step(), shape, random));
    if (channels_.size() > 1) all.emplace_back(ValueResponses(channels_, random));
    return all;
  }

  /// Into how many blocks to cut so many rows. With 2√n the kernel of the blocks takes linear time and
  /// memory. A few blocks must hold a slow cycle.
  Index blocks(Index rows) const {
    constexpr Index fewest_under_a_cycle = 32;
    const auto usual = static_cast<Index>(2 * std::sqrt(moving_rows(rows)));
    return std::min({rows, usual, std::max(fewest_under_a_cycle, rows / std::max<Index>(cycle_, 1))});
  }

 private:
  static constexpr Index widest_usual_step = 4;

  /// A window at this step spans the slow cycle.
  Index wide_step() const { return 2 * cycle_ / (window_values - 1); }

  /// A centred moving average.
  static void smooth(std::vector<double>& values, Index width) {
    std::vector<double> totals(values.size() + 1);
    std::partial_sum(values.begin(), values.end(), totals.begin() + 1);
    for (Index i = 0; i < std::ssize(values); ++i) {
      const Span rows{std::max<Index>(0, i - width / 2), std::min(std::ssize(values), i + width / 2)};
      values[i] = (totals[rows.end] - totals[rows.begin]) / static_cast<double>(length(rows));
    }
  }

  PatternChannels channels_, smoothed_;
  Index cycle_;
  double moving_share_ = 0;  // in the channel that moves most
};

}  // namespace tseg::detail
