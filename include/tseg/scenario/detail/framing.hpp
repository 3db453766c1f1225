#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <tseg/core/error.hpp>
#include <tseg/scenario/frame.hpp>

// Puts curves of different lengths, sampling and sizes on common ground.

namespace tseg::detail {

inline constexpr Index fewest_curve_samples = 3;

template <class... Parts>
std::string text_of(const Parts&... parts) {
  std::ostringstream text;
  text.precision(12);
  (text << ... << parts);
  return text.str();
}

/// Throws on infinity, on time that runs backwards, and on a run without curves.
inline void check_run(const Run& run) {
  require(!run.curves.empty(), "run \"", run.name, "\" has no curves");
  for (const Curve& curve : run.curves) {
    try {
      require(curve.times.empty() || curve.times.size() == curve.values.size(), "there are ", curve.rows(),
              " values and ", curve.times.size(), " times");
      check_series(curve);
    } catch (const InvalidInput& error) {
      fail("run \"", run.name, "\", curve ", &curve - run.curves.data() + 1, ": ", error.what());
    }
  }
}

inline double aligned_time(const Curve& curve, Index row, Alignment alignment) {
  if (alignment == Alignment::as_given) return curve.time(row);
  const double elapsed = curve.time(row) - curve.time(0);
  const bool stretch = alignment == Alignment::stretched && elapsed > 0;
  return stretch ? elapsed / (curve.time(curve.rows() - 1) - curve.time(0)) : elapsed;
}

/// The samples that are not missing and lie from `begin` to `end`.
inline Curve present_samples(const Curve& curve, Alignment alignment, double begin, double end) {
  Curve present;
  present.values.reserve(curve.values.size());
  present.times.reserve(curve.values.size());
  for (Index row = 0; row < curve.rows(); ++row) {
    const double time = aligned_time(curve, row, alignment);
    if (std::isnan(curve.values[row]) || time < begin || time > end) continue;
    present.values.push_back(curve.values[row]);
    present.times.push_back(time);
  }
  return present;
}

/// Nothing unless the curves overlap for more than `least_overlap` of a short one's duration.
inline std::optional<Frame> common_frame(std::span<const Run> runs, Alignment alignment,
                                         double least_overlap) {
  std::vector<const Curve*> usable;
  std::vector<double> begins, ends, durations, counts;
  for (const Run& run : runs) {
    for (const Curve& curve : run.curves) {
      const auto times = present_samples(curve, alignment, -infinity, infinity).times;
      if (std::ssize(times) < fewest_curve_samples || times.front() == times.back()) continue;
      usable.push_back(&curve);
      begins.push_back(times.front());
      ends.push_back(times.back());
      durations.push_back(times.back() - times.front());
    }
  }
  require(!usable.empty(), "a curve needs at least ", fewest_curve_samples,
          " values at different times; none has them");
  Frame frame{alignment, nearest_quantile(begins, 0.9), nearest_quantile(ends, 0.1)};
  if (frame.end - frame.begin <= least_overlap * nearest_quantile(durations, 0.1)) return {};
  for (const Curve* curve : usable)
    counts.push_back(static_cast<double>(present_samples(*curve, alignment, frame.begin, frame.end).rows()));
  frame.samples = std::max(fewest_curve_samples, static_cast<Index>(nearest_quantile(counts, 0.1)));
  return frame;
}

inline double baseline_end(std::span<const Run> runs, Alignment alignment, Index samples) {
  std::vector<double> ends;
  for (const Run& run : runs) {
    for (const Curve& curve : run.curves) {
      if (curve.rows() <= samples) continue;
      ends.push_back((aligned_time(curve, samples - 1, alignment) + aligned_time(curve, samples, alignment)) /
                     2);
    }
  }
  require(!ends.empty(), "the baseline must be shorter than the curves; got ", samples, " samples");
  return nearest_quantile(ends, 0.5);
}

inline Frame find_frame(std::span<const Run> runs, const Preparation& preparation) {
  require(preparation.baseline >= 0, "the baseline must be at least 0 samples; got ", preparation.baseline);
  require(preparation.baseline > 0 || !preparation.subtract_baseline, "there is no baseline to subtract");
  for (const Run& run : runs) check_run(run);
  auto frame = common_frame(runs, preparation.alignment.value_or(Alignment::as_given), 0.5);
  if (!frame && !preparation.alignment) frame = common_frame(runs, Alignment::from_start, 0);
  require(frame.has_value(), "the curves have too little time in common; align them at their starts");
  if (preparation.baseline > 0)
    frame->baseline_end = baseline_end(runs, frame->alignment, preparation.baseline);
  frame->subtract_baseline = preparation.subtract_baseline;
  return *frame;
}

/// Normalises `framed`, which came from `whole`. Returns why that cannot be done, or nothing.
inline std::string normalise(Curve& framed, const Curve& whole, const Frame& frame) {
  const Curve baseline = present_samples(whole, frame.alignment, -infinity, *frame.baseline_end);
  if (baseline.values.empty())
    return text_of("has no value in the baseline, before time ", *frame.baseline_end);
  const RunningMean level = mean_of_values(baseline);
  const double mean = level.mean, noise = level.deviation();
  for (double& value : framed.values) value = frame.subtract_baseline ? value - mean : value / mean;
  const auto in_range = [](double value) { return std::abs(value) <= largest_value; };
  if ((frame.subtract_baseline || std::abs(mean) > noise) && std::ranges::all_of(framed.values, in_range))
    return {};
  return "has a baseline too near 0 to divide by; subtract it instead";
}

/// The share of the frame's duration that a framed curve spans.
inline double coverage(const Curve& curve, const Frame& frame) {
  return curve.times.empty() ? 0 : (curve.times.back() - curve.times.front()) / (frame.end - frame.begin);
}

/// Why a framed curve says too little, or nothing.
inline std::string shortfall(const Curve& framed, const Curve& whole, const Frame& frame) {
  const Index needed = std::max(fewest_curve_samples, frame.samples / 4);
  if (coverage(framed, frame) >= 0.45 && framed.rows() >= needed) return {};
  const auto times = present_samples(whole, frame.alignment, -infinity, infinity).times;
  if (times.empty()) return "has no values";
  return text_of("has ", times.size(), " values at times ", times.front(), " to ", times.back(),
                 ", where at least ", needed, " must span half of ", frame.begin, " to ", frame.end);
}

/// Leaves out curves that are too short, too sparse or without a baseline. Throws if none is left.
inline FramedRun put_in_frame(const Run& run, const Frame& frame) {
  check_run(run);
  FramedRun result;
  std::string first_fault;
  std::vector<double> coverages, steps;
  for (const Curve& whole : run.curves) {
    const double margin = frame.step() / 2;
    Curve curve = present_samples(whole, frame.alignment, frame.begin - margin, frame.end + margin);
    std::string fault = shortfall(curve, whole, frame);
    if (fault.empty() && frame.baseline_end) fault = normalise(curve, whole, frame);
    if (fault.empty()) {
      coverages.push_back(coverage(curve, frame));
      steps.push_back((curve.times.back() - curve.times.front()) / static_cast<double>(curve.rows() - 1));
      result.curves.push_back(std::move(curve));
    } else if (first_fault.empty()) {
      first_fault = text_of("curve ", &whole - run.curves.data() + 1, ' ', fault);
    }
  }
  require(!result.curves.empty(), "run \"", run.name, "\" does not fit the calibration: ", first_fault);

  const auto note = [&](const auto&... parts) {
    result.notes.push_back(text_of("Run \"", run.name, "\" ", parts..., '.'));
  };
  if (const auto lost = run.curves.size() - result.curves.size(); lost > 0)
    note("has curves that are left out (", lost, "): ", first_fault);
  if (const double covered = nearest_quantile(coverages, 0.5); covered < 0.9)
    note("covers only ", std::lround(100 * covered), "% of the times ", frame.begin, " to ", frame.end);
  if (nearest_quantile(steps, 0.5) > 1.5 * frame.step())
    note("is sampled more sparsely than the calibration, which makes it look less typical");
  return result;
}

}  // namespace tseg::detail
