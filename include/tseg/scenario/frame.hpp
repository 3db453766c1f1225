#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <tseg/core/detail/rows.hpp>
#include <tseg/scenario/run.hpp>

namespace tseg {

enum class Alignment : std::uint8_t {
  as_given,    ///< Equal times are the same moment of the experiment.
  from_start,  ///< Time counts from each curve's first row.
  stretched,   ///< Each curve runs from 0 to 1.
};

struct Preparation {
  /// Divides each curve by its mean over this many first samples. A curve that is sampled at another rate
  /// than most uses the same stretch of time.
  Index baseline = 0;
  bool subtract_baseline = false;  ///< Instead of dividing.
  /// By default times are taken as given if the curves overlap, and otherwise from each one's start.
  std::optional<Alignment> alignment;
};

/// The stretch of time that curves are compared on, and how they are normalised.
struct Frame {
  Alignment alignment = Alignment::as_given;
  double begin = 0, end = 1;  ///< The first and last time. Nine calibration curves in ten reach each.
  Index samples = 2;          ///< Nine in ten have at least this many in between.
  std::optional<double> baseline_end;  ///< The baseline is the samples before this time.
  bool subtract_baseline = false;

  double step() const { return (end - begin) / static_cast<double>(samples - 1); }

  /// From `begin` to `end`, in at most that many points.
  detail::TimeGrid grid(Index most) const {
    const Index size = std::min(samples, most);
    return {begin, (end - begin) / static_cast<double>(size - 1), size};
  }
};

/// A run's curves within a frame: aligned, normalised, and without missing values.
struct FramedRun {
  std::vector<Curve> curves;
  std::vector<std::string>
      notes;  ///< What was left out or differs from the frame, in sentences for the user.
};

}  // namespace tseg
