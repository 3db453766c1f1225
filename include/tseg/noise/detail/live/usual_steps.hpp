#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include <tseg/core/segment.hpp>
#include <tseg/core/series.hpp>
#include <tseg/noise/detail/live/tuning.hpp>
#include <tseg/noise/detail/spikes.hpp>
#include <tseg/numeric/detail/quantile.hpp>
#include <tseg/numeric/lanes.hpp>

namespace tseg::detail {

/// The size of each channel's noise, whatever the model: the upper quartile of the steps between neighbouring
/// values that differ. Changes of level, spikes and repeats hardly move it. A flat channel has 0.
template <int Channels>
class UsualSteps {
 public:
  double operator[](Index channel) const { return sizes_[channel]; }

  /// The largest factor, up or down, by which the last measurement moved a size.
  double last_ratio() const { return last_ratio_; }

  void measure(const Series auto& series, Span rows) {
    if constexpr (Channels != 1) sizes_.resize(series.cols());
    last_ratio_ = 1;
    for (Index col = 0; col < series.cols(); ++col) {
      Scratch<double, Eigen::Dynamic> steps(length(rows));
      std::size_t count = 0;
      for_each_step(series, rows, col, [&](double step) {
        if (step > 0) steps.data()[count++] = step;
      });
      const double size = count >= fewest_steps ? quantile({steps.data(), count}, 0.75) : 0;
      const double before = std::exchange(sizes_[col], size);
      if (size != before)
        last_ratio_ = std::max(last_ratio_, std::max(size, before) / std::min(size, before));
    }
  }

  /// Whether some channel is now far louder or quieter. One that stands still says nothing. Quiet
  /// needs the larger share, so that noise with frequent spikes does not swing between the two.
  bool differ_in(const Series auto& series, Span rows) const {
    const Span latest{rows.end - 2 * live.steps_to_differ, rows.end};
    for (Index col = 0; col < series.cols(); ++col) {
      const Tally glance = tally(series, latest, col);
      if (glance.louder == 0 && 2 * glance.usual > glance.quieter) continue;
      const auto [quieter, usual, louder] = tally(series, rows, col);
      const Index enough = sizes_[col] > 0 ? live.steps_to_differ : Index{fewest_steps};
      if (3 * louder > quieter + usual && louder >= enough) return true;
      if (quieter > 7 * (usual + louder) && quieter >= enough) return true;
    }
    return false;
  }

  /// Whether some channel leaps from the row before to this one.
  bool leaps_to(const Series auto& series, Index row) const {
    for (Index col = 0; row > 0 && row < series.rows() && col < series.cols(); ++col) {
      if (std::abs(series(row, col) - series(row - 1, col)) > live.leap * sizes_[col]) return true;
    }
    return false;
  }

  /// Whether the row may be part of a spike. The first rows are judged by those that follow.
  [[gnu::noinline]] bool is_near_leap(Series auto series, Index row) const {
    for (Index back = 0; back < longest_spike; ++back) {
      if (leaps_to(series, std::max(row, longest_spike) - back)) return true;
    }
    return false;
  }

 private:
  static constexpr std::size_t fewest_steps = 3;  // one spike makes two

  struct Tally {
    Index quieter, usual, louder;
  };

  Tally tally(const Series auto& series, Span rows, Index col) const {
    const double quiet = sizes_[col] / live.other_noise;
    const double loud = sizes_[col] * live.other_noise;
    Index moved = 0, above_quiet = 0, above_loud = 0;
    for_each_step(series, rows, col, [&](double step) {
      moved += static_cast<Index>(step > 0);
      above_quiet += static_cast<Index>(step > quiet);
      above_loud += static_cast<Index>(step > loud);
    });
    return {moved - above_quiet, above_quiet - above_loud, above_loud};
  }

  static void for_each_step(const Series auto& series, Span rows, Index col, const auto& visit) {
    double previous = std::nan("");
    for (Index row = rows.begin; row < rows.end; ++row) {
      const double value = series(row, col);
      visit(std::abs(value - previous));
      if (!std::isnan(value)) previous = value;
    }
  }

  Buffer<double, Channels> sizes_{};
  double last_ratio_ = 1;
};

}  // namespace tseg::detail
