#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include <tseg/io/chart.hpp>
#include <tseg/scenario/database.hpp>

namespace tseg::io {
namespace detail {

inline std::string percent(double share) { return std::to_string(std::lround(100 * share)) + '%'; }

inline Panel curves_panel(const Frame& frame, std::string title) {
  return {.title = std::move(title),
          .x = {.label = frame.alignment == Alignment::as_given ? "time" : "time from the start"},
          .y = {.label = !frame.baseline_end       ? "value"
                         : frame.subtract_baseline ? "value less baseline"
                                                   : "value / baseline"},
          .height = 280};
}

/// The median, and if asked for the 10th and 90th percentiles.
inline void draw_scenario(Panel& panel, const Frame& frame, const Scenario& scenario,
                          const std::string& color, bool with_range) {
  const auto draw = [&](const std::vector<double>& values, const Style& style) {
    const double step = (frame.end - frame.begin) / static_cast<double>(std::ssize(values) - 1);
    panel.line(
        std::ssize(values),
        [&](Index i) { return Point{frame.begin + step * static_cast<double>(i), values[i]}; }, style);
  };
  draw(scenario.median, {.color = color, .width = 2.4, .label = scenario.name});
  if (!with_range) return;
  draw(scenario.low, {.color = color, .dashed = true, .label = "its 10% and 90%"});
  draw(scenario.high, {.color = color, .dashed = true});
}

}  // namespace detail

/// The run's curves, up to 60 of them, against the medians of the three most probable scenarios, and below
/// them its probabilities.
template <class Features, class D>
Figure plot_verdict(const ScenarioDatabase<Features, D>& database, const Run& run, const Verdict& verdict) {
  Figure figure{.title = "Run " + shortened(run.name, 24) + ": " +
                         (verdict.unknown ? "unknown, nearest to " : "") + shortened(verdict.best(), 24) +
                         (verdict.calibrated ? " (typicality " + detail::percent(verdict.typicality) + ')'
                                             : " (not calibrated)")};
  Panel& curves = figure.add(detail::curves_panel(database.frame, {}));
  const std::vector<Curve> framed = detail::put_in_frame(run, database.frame).curves;
  for (std::size_t i = 0; i < framed.size(); i += (framed.size() + 59) / 60) {
    curves.line(framed[i].times, framed[i].values,
                {.color = framed.size() > 3 ? grey : "#222",
                 .width = 1,
                 .opacity = framed.size() > 3 ? 0.4 : 1,
                 .label = "this run"});
  }
  const Index shown = std::min<Index>(std::ssize(verdict.matches), 12), drawn = std::min<Index>(shown, 3);
  for (Index rank = 0; rank < drawn; ++rank) {
    const auto scenario =
        std::ranges::find(database.scenarios, verdict.matches[rank].scenario, &Scenario::name);
    detail::draw_scenario(curves, database.frame, *scenario, palette(rank), rank == 0);
  }

  Panel& bars =
      figure.add({.x = {.label = verdict.unknown ? "probability, if it were a known scenario" : "probability",
                        .min = 0,
                        .max = 1},
                  .height = 22.0 * static_cast<double>(shown)});
  for (Index rank = 0; rank < shown; ++rank) {
    const double probability = verdict.matches[rank].probability, y = static_cast<double>(rank);
    bars.y.categories.push_back(verdict.matches[rank].scenario);
    bars.rectangle({0, y - 0.36}, {probability, y + 0.36}, {.color = rank < drawn ? palette(rank) : grey});
    const bool inside = probability > 0.9;
    bars.text({probability + (inside ? -0.008 : 0.008), y}, detail::percent(probability),
              {.color = inside ? "white" : "#222", .anchor = inside ? Anchor::end : Anchor::start});
  }
  return figure;
}

/// The median curve of each scenario.
template <class Features, class D>
Figure plot_scenarios(const ScenarioDatabase<Features, D>& database) {
  Figure figure{.title = "Median curve of each scenario"};
  Panel& panel = figure.add(detail::curves_panel(database.frame, {}));
  for (Index c = 0; c < std::ssize(database.scenarios); ++c)
    detail::draw_scenario(panel, database.frame, database.scenarios[c], palette(c), false);
  return figure;
}

}  // namespace tseg::io
