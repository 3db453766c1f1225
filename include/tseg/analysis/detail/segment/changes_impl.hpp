#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/analysis/detail/segment/changes.hpp>
#include <tseg/analysis/detail/segment/seasonal_choice.hpp>
#include <tseg/core/detail/pieces.hpp>

// From a finished search to pieces and their evidence.
namespace tseg::detail {

/// Costs are in units of each channel's noise, but with one channel they are given in its own unit, squared.
template <int Channels>
double cost_unit(const TrendSearch<Channels>& search) {
  return search.scale().precision.size() == 1 ? 1 / search.scale().precision[0] : 1;
}

/// The channels whose own gain is beyond chance at a known place. If the border holds, at least the clearest.
inline std::vector<Index> changed_channels(const std::vector<double>& gains, bool holds) {
  const double limit = chi_square_bound(1, 3 + std::log(static_cast<double>(gains.size())));
  const Index clearest = std::max_element(gains.begin(), gains.end()) - gains.begin();
  std::vector<Index> changed;
  for (Index col = 0; col < std::ssize(gains); ++col) {
    if (gains[col] <= limit && !(holds && col == clearest)) continue;
    changed.insert(std::ranges::find_if(changed, [&](Index other) { return gains[other] < gains[col]; }),
                   col);
  }
  return changed;
}

template <int Reported, int Channels>
std::vector<Evidence<Reported>> evidence_of(const TrendSearch<Channels>& search, const UsableRows& usable,
                                            double confidence) {
  const auto& problem = search.problem();
  const auto& model = problem.model();
  const Index channels = problem.series().cols();
  std::vector<Evidence<Reported>> all;
  for (Index i = 0; i + 1 < search.segments(); ++i) {
    const Index cut = search.cuts()[i];
    const auto before = problem.summarize(search.span(i)), after = problem.summarize(search.span(i + 1));
    auto both = before;
    both += after;
    std::vector<double> gains;
    for (Index col = 0; col < channels; ++col)
      gains.push_back(model.cost(both, col) - model.cost(before, col) - model.cost(after, col));
    const double gain = model.cost(both) - model.cost(before) - model.cost(after);
    const double time = problem.series().time(cut);
    const auto jump = [&](Index col) {
      return model.trend(after, col).at(time) - model.trend(before, col).at(time);
    };
    const auto turn = [&](Index col) {
      return model.trend(after, col).slope - model.trend(before, col).slope;
    };
    all.push_back(
        {.border = usable.row(cut),
         .location = location_of(plausible_cuts(search.oracle(), search.cuts(), i, 1, confidence), usable),
         .gain = gain * cost_unit(search),
         .strength = gain / search.penalty(),
         .jump = per_channel<Reported>(channels, jump),
         .slope_change = per_channel<Reported>(channels, turn),
         .channels = changed_channels(gains, gain >= search.penalty())});
  }
  return all;
}

/// `use(parts)` for the best decomposition, with the search compiled for one channel if there is only one.
template <int Reported>
auto with_decomposition(const RawChannels& columns, const std::optional<Cuts>& cuts, const Progress& progress,
                        const auto& use) {
  if constexpr (Reported != 1) {
    if (columns.values.size() != 1) return use(*best_decomposition<Eigen::Dynamic>(columns, cuts, progress));
  }
  return use(*best_decomposition<1>(columns, cuts, progress));
}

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
Changes<Reported> changes_of(const RawChannels& columns, const Decomposition<Channels>& parts,
                             double confidence) {
  const auto& search = parts.search;
  const auto& problem = search.problem();
  auto evidence = evidence_of<Reported>(search, columns.usable, confidence);
  const auto summarize = [&](Span span) { return problem.summarize(span); };
  const auto squares = [&](const auto& summary) {
    return problem.model().squares(summary) * cost_unit(search);
  };
  const auto fit = [&](const auto&, Span span) { return line_fit<Reported>(problem, span); };
  auto pieces =
      pieces_between<LineFit<Reported>>(columns, columns.usable, search.cuts(), summarize, squares, fit);
  // A border's gain counts the penalties of slopes and short segments, which a piece's cost leaves out.
  for (std::size_t i = 0; i < evidence.size(); ++i) pieces[i + 1].gain = evidence[i].gain;

  std::vector<Noise> noise;
  for (Index col = 0; col < columns.cols(); ++col) {
    const ResidualNoise& left = search.noise(col);
    noise.push_back({std::sqrt(left.variance()), left.rows.correlation(),
                     distinct_periods(parts.seasons[col], columns.rows())});
  }
  return {Segmentation(std::move(pieces), search.penalty() * cost_unit(search)), std::move(evidence),
          std::move(noise)};
}

template <int Reported>
Changes<Reported> find_changes(const RawChannels& columns, const SegmentOptions& options) {
  const auto describe = [&](const auto& parts) {
    return changes_of<Reported>(columns, parts, options.confidence);
  };
  Changes<Reported> changes = with_decomposition<Reported>(columns, {}, options.progress, describe);
  report(options.progress, 1);
  return changes;
}

template <int Reported>
std::vector<Evidence<Reported>> evidence_at(const RawChannels& columns, const Cuts& cuts, double confidence) {
  const auto describe = [&](const auto& parts) {
    return evidence_of<Reported>(parts.search, columns.usable, confidence);
  };
  return with_decomposition<Reported>(columns, cuts, {}, describe);
}

}  // namespace tseg::detail
