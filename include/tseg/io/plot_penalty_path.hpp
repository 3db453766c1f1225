#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include <tseg/io/chart.hpp>
#include <tseg/search/penalty_path.hpp>

namespace tseg::io {

struct PenaltyPathPlot {
  std::string title = "Penalty path";
  std::optional<double> penalty;  ///< The step that it selects is marked.
};

/// Cost against the number of segments, and below it the range of penalties that selects each number. A bend
/// above and a tall bar below both mark a count that holds up.
inline Figure plot_penalty_path(const PenaltyPath& path, const PenaltyPathPlot& options = {}) {
  Figure figure{.title = options.title, .shared_x = true};
  Panel& costs = figure.add({.x = {.integers = true}, .y = {.label = "cost"}});
  Panel& ranges = figure.add(
      {.x = {.label = "segments", .integers = true}, .y = {.label = "log₁₀ penalty"}, .height = 160});
  std::vector<Point> points;
  for (const PathStep& step : path) points.push_back({static_cast<double>(step.segments()), step.cost});
  costs.line(points, {.color = grey});
  costs.points(points, {.width = 1.5, .label = "optimal for some penalty"});
  for (std::size_t i = 0; i < path.size(); ++i) {
    const bool chosen = options.penalty >= path[i].lowest && options.penalty < path[i].highest;
    const std::string color = palette(chosen ? 1 : 0);
    if (chosen) costs.points({points[i]}, {.color = color, .width = 2.5, .label = "at the penalty used"});
    ranges.rectangle({points[i].x - 0.3, std::log10(path[i].lowest)},
                     {points[i].x + 0.3, std::log10(path[i].highest)}, {.color = color});
  }
  if (options.penalty > 0.0)
    ranges.horizontal_rule(std::log10(*options.penalty), {.color = palette(1), .dashed = true});
  return figure;
}

}  // namespace tseg::io
