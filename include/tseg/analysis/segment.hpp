#pragma once

#include <cmath>
#include <utility>
#include <vector>

#include <tseg/analysis/evidence.hpp>
#include <tseg/core/segmentation.hpp>
#include <tseg/core/time.hpp>
#include <tseg/model/linear.hpp>

namespace tseg {

struct SegmentOptions {
  double confidence = 0.95;  ///< Of each border's `location`.
  Progress progress;
};

/// What `segment` learnt of one channel besides its changes.
struct Noise {
  double deviation;    ///< About the fits, without spikes and seasons, where it is not unusually loud.
  double correlation;  ///< Between neighbouring rows.
  std::vector<double> periods;  ///< Of the seasons that were set aside, in rows.
};

/// Pieces that are levels (with a slope of exactly 0) or lines, and the grounds for them.
template <int Channels>
class Changes : public Segmentation<LineFit<Channels>> {
 public:
  Changes() = default;
  Changes(Segmentation<LineFit<Channels>> pieces, std::vector<Evidence<Channels>> evidence,
          std::vector<Noise> noise)
      : Segmentation<LineFit<Channels>>(std::move(pieces)),
        evidence_(std::move(evidence)),
        noise_(std::move(noise)) {}

  /// One for each border.
  const std::vector<Evidence<Channels>>& evidence() const { return evidence_; }

  /// One for each channel.
  const std::vector<Noise>& noise() const { return noise_; }

 private:
  std::vector<Evidence<Channels>> evidence_;
  std::vector<Noise> noise_;
};

namespace detail {

template <int Reported, int Channels>
LineFit<Reported> line_fit(const TrendProblem<Channels>& problem, Span span) {
  const Cleaned& series = problem.series();
  const auto summary = problem.summarize(span);
  const auto trend = [&](Index col) { return problem.model().trend(summary, col); };
  const double centre = trend(0).centre;
  const auto variance = [&](Index col) {
    const Trend line = trend(col);
    double squares = 0, count = 0;
    for (Index row = span.begin; row < span.end; ++row) {
      if (series.weight(row, col) == CleanChannel::absent) continue;
      const double residual = series(row, col) - line.at(series.time(row));
      squares += residual * residual;
      count += 1;
    }
    return squares / count;
  };
  // A channel with no value in the segment has no fit.
  const auto each = [&](const auto& value) {
    return per_channel<Reported>(series.cols(), [&](Index col) {
      const bool known =
          summary.channels[col].weight() > 2 * CleanChannel::absent * static_cast<double>(length(span));
      return known || series.cols() == 1 ? value(col) : std::nan("");
    });
  };
  return {.slope = each([&](Index col) { return trend(col).slope; }),
          .mean = each([&](Index col) { return trend(col).at(centre); }),
          .centre = centre,
          .variance = each(variance)};
}

template <int Reported, int Channels>
Changes<Reported> changes_of(const Series auto& series, const Reading<Channels>& reading,
                             const UsableRows& usable, double confidence) {
  const auto& search = reading.search;
  auto evidence = evidence_of<Reported>(search, usable, confidence);
  std::vector<Piece<LineFit<Reported>>> pieces;
  for (Index i = 0; i < search.segments(); ++i) {
    const bool last = i + 1 == search.segments();
    const Index begin = i == 0 ? 0 : evidence[i - 1].border, end = last ? series.rows() : evidence[i].border;
    pieces.push_back(
        {.begin = begin,
         .end = end,
         .begin_time = time_of(series, begin),
         .end_time = last ? time_of(series, end - 1) + median_step(series) : time_of(series, end),
         .samples = length(search.span(i)),
         .cost =
             search.problem().model().squares(search.problem().summarize(search.span(i))) * cost_unit(search),
         .gain = i == 0 ? 0 : evidence[i - 1].gain,
         .fit = line_fit<Reported>(search.problem(), search.span(i))});
  }
  std::vector<Noise> noise;
  for (Index col = 0; col < series.cols(); ++col) {
    const ResidualNoise& left = search.noise(col);
    noise.push_back({std::sqrt(left.variance()), left.rows.correlation()});
    noise.back().periods = distinct_periods(reading.seasons[col], series.rows());
  }
  return {Segmentation(std::move(pieces), search.penalty() * cost_unit(search)), std::move(evidence),
          std::move(noise)};
}

}  // namespace detail

/// Cuts a series into levels and lines, with no settings; one piece means no change. It ignores each
/// channel's unit and offset, and allows for spikes, missing values, seasons, and noise that is correlated,
/// rounded or louder in places. O(n log n). docs/default.md has the method.
template <SeriesInput Input>
auto segment(const Input& input, const SegmentOptions& options = {}) {
  constexpr int reported = static_channels<SeriesOf<Input>>;
  detail::check_confidence(options.confidence);
  const auto series = as_series(input);
  if (series.rows() == 0) return Changes<reported>{};
  const detail::Columns columns(series);
  auto changes = detail::with_reading<reported>(columns, {}, options.progress, [&](const auto& reading) {
    return detail::changes_of<reported>(series, reading, columns.usable, options.confidence);
  });
  detail::report(options.progress, 1);
  return changes;
}

}  // namespace tseg
