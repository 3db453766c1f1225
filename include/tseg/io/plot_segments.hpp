#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include <tseg/core/segmentation.hpp>
#include <tseg/io/chart.hpp>

namespace tseg::io {

struct SegmentPlot {
  std::string title;
  std::vector<std::string> names;  ///< Of the channels.
  Axis time{.label = "time"};
  Index max_panels = 8;
  std::vector<Excursion> excursions;  ///< Are shaded. Those of a result are, if this is empty.
};

/// One panel for each channel, with its data, the borders and, for the channels that `fitted` has, the fitted
/// curve. The file's size does not grow with the rows or the borders.
template <SeriesInput Input>
Figure plot_segments(const Input& input, const std::vector<Index>& borders, const Eigen::MatrixXd& fitted,
                     const SegmentPlot& options = {}) {
  const auto series = as_series(input);
  const Index shown = std::min(series.cols(), options.max_panels);
  Figure figure{.title = options.title, .shared_x = true};
  if (shown < series.cols()) {
    figure.title +=
        " (the first " + std::to_string(shown) + " of " + std::to_string(series.cols()) + " channels)";
  }
  const double duration = series.rows() == 0 ? 0 : time_of(series, series.rows() - 1) - time_of(series, 0);
  const bool crowded = borders.size() > 150;
  for (Index col = 0; col < shown; ++col) {
    const std::string name = col < std::ssize(options.names) ? options.names[col] : "value";
    Panel& panel = figure.add({.x = options.time, .y = {.label = name}, .height = shown > 2 ? 110.0 : 240.0});
    if (col + 1 < shown) panel.x.label.clear();
    const auto legend = [&](const char* label) { return col == 0 ? label : ""; };

    double shaded_to = -infinity;
    for (const Excursion& excursion : options.excursions) {
      const double from = time_of(series, excursion.begin), to = time_of(series, excursion.end - 1);
      if (to - shaded_to < duration / 200 || std::ranges::count(excursion.channels, col) == 0) continue;
      panel.band(from, shaded_to = to, {.color = palette(2), .opacity = 0.3, .label = legend("excursion")});
    }
    double last_rule = -infinity;
    for (const Index border : borders) {
      const double time = time_of(series, border);
      if (time - last_rule < duration / 800) continue;
      panel.vertical_rule(
          last_rule = time,
          {.color = palette(1), .width = 1, .opacity = crowded ? 0.2 : 0.8, .label = legend("border")});
    }
    panel.line(series.rows(), [&](Index row) { return Point{time_of(series, row), series(row, col)}; },
               {.color = grey, .width = 1, .label = legend("data")});
    if (col >= fitted.cols()) continue;

    const Style style{.width = crowded ? 1.0 : 2.0, .label = legend("fit")};
    const auto draw = [&](Index begin, Index end) {
      panel.line(
          end - begin, [&](Index i) { return Point{time_of(series, begin + i), fitted(begin + i, col)}; },
          style);
    };
    // Each piece is a line of its own, so that jumps stay open, unless the pieces are too narrow to tell
    // apart.
    Index begin = 0;
    for (std::size_t i = 0; i < borders.size() && !crowded; begin = borders[i++]) draw(begin, borders[i]);
    draw(begin, series.rows());
  }
  return figure;
}

/// The same for a search's result.
template <SeriesInput Input, class Fit>
Figure plot_segments(const Input& series, const Segmentation<Fit>& result, SegmentPlot options = {}) {
  if (options.excursions.empty()) options.excursions = result.excursions();
  Eigen::MatrixXd fitted;
  if constexpr (PredictingFit<Fit, SeriesOf<Input>>) fitted = result.fitted(series);
  return plot_segments(series, result.borders(), fitted, options);
}

}  // namespace tseg::io
