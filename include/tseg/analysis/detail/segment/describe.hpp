#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/analysis/detail/segment/decomposition.hpp>
#include <tseg/analysis/detail/segment/excursions.hpp>
#include <tseg/analysis/detail/segment/review.hpp>
#include <tseg/analysis/detail/segment/ruling.hpp>
#include <tseg/analysis/detail/segment/states.hpp>
#include <tseg/core/detail/pieces.hpp>

// From a finished search to pieces and their evidence.
namespace tseg::detail {

/// Costs are reported in units of each channel's noise, but with one channel in its own unit, squared.
template <int Channels>
double cost_unit(const TrendSearch<Channels>& search) {
  return 1 / (search.scale().precision.size() == 1 ? search.scale().precision[0] : search.unit());
}

template <int Reported, int Channels>
Evidence<Reported> evidence_for(const TrendSearch<Channels>& search, const NamedClaim& border, Span window,
                                const UsableRows& usable, double confidence) {
  const auto& [claim, attribution] = border;
  const Index at = claim.at;
  const auto& problem = search.problem();
  const auto& model = problem.model();
  const Index channels = problem.series().cols();
  const auto before = problem.summarize({window.begin, at}), after = problem.summarize({at, window.end});
  const double gain = problem.cost(window) - model.cost(before) - model.cost(after);
  const double time = problem.series().time(at);
  const auto jump = [&](Index col) {
    return model.trend(after, col).at(time) - model.trend(before, col).at(time);
  };
  const auto turn = [&](Index col) { return model.trend(after, col).slope - model.trend(before, col).slope; };
  const Index clearest = attribution.channels.empty() ? 0 : attribution.channels[0];
  const Trend earlier = model.trend(before, clearest), later = model.trend(after, clearest);
  WhatChanged what = attribution.what;
  if (attribution.kind == ChangeKind::level) what = {Measure::level, earlier.at(time), later.at(time)};
  if (attribution.kind == ChangeKind::trend) what = {Measure::slope, earlier.slope, later.slope};
  const bool of_levels = claim.witness == Witness::levels;
  const Span places =
      of_levels ? plausible_cuts(search.oracle(), window, at, search.unit(), confidence) : claim.places;
  return {.border = usable.row(at),
          .location = location_of(places, usable),
          .gain = (of_levels ? gain : std::max(gain, 0.0)) * cost_unit(search),
          .strength = claim.strength,
          .jump = per_channel<Reported>(channels, jump),
          .slope_change = per_channel<Reported>(channels, turn),
          .channels = attribution.channels,
          .kind = attribution.kind,
          .what = what};
}

template <int Reported, int Channels>
std::vector<Evidence<Reported>> evidence_of(const TrendSearch<Channels>& search, const Ruling& ruling,
                                            const UsableRows& usable, double confidence) {
  std::vector<Evidence<Reported>> all;
  for (Index i = 0; i < std::ssize(ruling.borders); ++i) {
    const Span window = span_around(search.cuts(), i, usable.size());
    all.push_back(evidence_for<Reported>(search, ruling.borders[i], window, usable, confidence));
  }
  return all;
}

/// The model's fit, with the plain variance of the residuals. A channel with no value in the segment has
/// none.
template <int Reported, int Channels>
LineFit<Reported> line_fit(const TrendProblem<Channels>& problem, Span span) {
  const Cleaned& series = problem.series();
  const auto summary = problem.summarize(span);
  LineFit<Reported> fit = problem.model().template fit<Reported>(summary);
  fit.variance = per_channel<Reported>(series.cols(), [&](Index col) {
    const Trend trend = problem.model().trend(summary, col);
    double squares = 0, count = 0;
    for (Index row = span.begin; row < span.end; ++row) {
      if (!series.channels[col].has(row)) continue;
      squares += std::pow(series.residual(row, col, trend), 2);
      count += 1;
    }
    return squares / count;
  });
  if constexpr (Reported != 1) {
    for (Index col = 0; col < series.cols(); ++col) {
      if (std::isnan(fit.variance[col])) fit.slope[col] = fit.mean[col] = fit.variance[col];
    }
  }
  return fit;
}

template <int Channels>
std::vector<Noise> noise_of(const RawChannels& columns, const Decomposition<Channels>& parts) {
  const double step =
      std::ranges::all_of(parts.prepared.seasons, std::ranges::empty) ? 1 : median_step(columns);
  std::vector<Noise> all;
  for (Index col = 0; col < columns.cols(); ++col) {
    const ChannelNoise& left = parts.search.noise(col);
    Noise& noise =
        all.emplace_back(Noise{std::sqrt(left.variance), left.correlation, {}, parts.prepared.seasons[col]});
    for (const Season& season : noise.seasons) noise.periods.push_back(season.period / step);
  }
  return all;
}

template <int Reported, int Channels>
Changes<Reported> changes_of(const RawChannels& columns, const Decomposition<Channels>& parts,
                             const Review<Channels>& review, const Ruling& ruling,
                             const std::optional<Shapes>& shapes, const SegmentOptions& options,
                             std::optional<double> penalty) {
  const auto& search = parts.search;
  const auto& problem = search.problem();
  auto evidence = evidence_of<Reported>(search, ruling, columns.usable, options.confidence);
  std::optional<Evidence<Reported>> runner_up;
  if (const auto& next = ruling.runner_up) {
    const Index piece = std::ranges::upper_bound(search.cuts(), next->claim.at) - search.cuts().begin();
    const Span window = span_between(search.cuts(), piece, problem.size());
    runner_up = evidence_for<Reported>(search, *next, window, columns.usable, options.confidence);
  }

  const auto summarize = [&](Span span) { return problem.summarize(span); };
  const auto squares = [&](const auto& summary) {
    return problem.model().squares(summary) * cost_unit(search);
  };
  const auto fit = [&](const auto&, Span span) { return line_fit<Reported>(problem, span); };
  auto pieces =
      pieces_between<LineFit<Reported>>(columns, columns.usable, search.cuts(), summarize, squares, fit);
  // A border's gain counts the prices of slopes and short segments, which a piece's cost leaves out.
  for (std::size_t i = 0; i < evidence.size(); ++i) pieces[i + 1].gain = evidence[i].gain;

  std::vector<std::vector<Departure>> departures;
  for (Index col = 0; col < columns.cols(); ++col) {
    std::vector<Departure>& all =
        departures.emplace_back(departures_from_fits(search, col, !ruling.is_of_levels()));
    for (const Departure& brief : review.departures(col)) {
      const auto is_cut = [&](Index row) { return std::ranges::binary_search(search.cuts(), row); };
      if (!is_cut(brief.rows.begin) || !is_cut(brief.rows.end)) all.push_back(brief);
    }
  }
  std::vector<Noise> noise = noise_of(columns, parts);
  std::vector<double> floors;
  for (const CleanChannel& channel : parts.prepared.channels) floors.push_back(channel.floor);
  StateSpace space = fit_space(pieces, evidence, noise, floors);
  if (const auto changed = ruling.pattern_borders(); !changed.empty())
    add_patterns(space, *shapes, search.cuts(), problem.size(), changed, options.seed);
  Segmentation result(std::move(pieces), penalty);
  NearMisses near_misses{excursions_of(departures, columns.usable)};
  if (runner_up) near_misses.runner_up = {runner_up->border, runner_up->gain, runner_up->strength};
  result.annotate(std::move(near_misses));
  return {std::move(result), std::move(evidence), std::move(runner_up), std::move(noise), std::move(space)};
}

}  // namespace tseg::detail
