#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <tseg/fuzzy/result.hpp>
#include <tseg/io/plot_segments.hpp>
#include <tseg/model/pca_scree.hpp>
#include <tseg/monitor/control_charts.hpp>

namespace tseg::io {

/// Each window's eigenvalues, and the share of the variance that the leading components explain.
inline Figure plot_scree(const Scree& scree, double accuracy = 0.95) {
  const Index chosen = scree.components(accuracy);
  Figure figure{.title = "Scree plot: " + std::to_string(chosen) + " of " +
                         std::to_string(scree.cumulative.size()) + " components",
                .width = 640,
                .shared_x = true};
  Panel& values = figure.add({.x = {.integers = true}, .y = {.label = "eigenvalue"}, .height = 170});
  for (Index window = 0; window < scree.eigenvalues.rows(); ++window) {
    values.line(scree.eigenvalues.cols(),
                [&](Index j) { return Point{static_cast<double>(j + 1), scree.eigenvalues(window, j)}; },
                {.opacity = 0.6, .label = "one window"});
  }
  Panel& shares = figure.add(
      {.x = {.label = "components", .integers = true}, .y = {.label = "share explained"}, .height = 130});
  std::vector<Point> points;
  for (const double share : scree.cumulative)
    points.push_back({static_cast<double>(points.size() + 1), share});
  shares.horizontal_rule(accuracy, {.color = grey, .dashed = true, .label = "desired accuracy"});
  shares.line(points);
  shares.points({points[chosen - 1]}, {.color = palette(1), .width = 2, .label = "chosen"});
  return figure;
}

/// The T² and Q charts with their limits, and each variable's mean contribution to Q.
template <SeriesInput Input>
Figure plot_monitor(const Input& input, const PcaMonitor& charts, const SegmentPlot& options = {}) {
  const auto series = as_series(input);
  Figure figure{.title = options.title};
  for (const ControlChart* chart : {&charts.t2, &charts.q}) {
    Panel& panel =
        figure.add({.x = options.time, .y = {.label = chart == &charts.q ? "Q" : "T²"}, .height = 130});
    panel.line(chart->values.size(),
               [&](Index row) { return Point{time_of(series, row), chart->values[row]}; }, {.width = 1});
    panel.horizontal_rule(chart->limit, {.color = palette(1), .dashed = true, .label = "control limit"});
  }
  Panel& bars = figure.add({.y = {.label = "mean part of Q"}, .height = 110});
  for (Index j = 0; j < series.cols(); ++j) {
    bars.x.categories.push_back(j < std::ssize(options.names) ? options.names[j] : std::to_string(j + 1));
    double sum = 0, count = 0;
    for (const double part : charts.q.contributions.col(j)) {
      if (!std::isnan(part)) sum += part, count += 1;
    }
    const auto at = static_cast<double>(j);
    bars.rectangle({at - 0.35, 0}, {at + 0.35, sum / count});
  }
  return figure;
}

/// The channels with the crisp borders, then the memberships, the Gaussians A(t) and the fuzzy segments β(t).
template <SeriesInput Input>
Figure plot_fuzzy(const Input& input, const FuzzySegmentation& result,
                  const SegmentPlot& options = {.max_panels = 4}) {
  const auto series = as_series(input);
  Figure figure = plot_segments(series, result.borders(), Eigen::MatrixXd(), options);
  const auto add = [&](const char* label, Index count, const auto& point) {
    if (!figure.panels.empty()) figure.panels.back().x.label.clear();
    Panel& panel =
        figure.add({.x = options.time, .y = {.label = label, .min = -0.03, .max = 1.03}, .height = 100});
    for (Index i = 0; i < result.size(); ++i)
      panel.line(count, [&](Index k) { return point(i, k); }, {.color = palette(i), .width = 1.5});
  };
  // Means over short runs, since single rows' memberships jump about.
  const Index runs = std::min<Index>(series.rows(), 400);
  const auto run = [&](Index k) { return tseg::detail::equal_part(series.rows(), runs, k); };
  add("membership", runs, [&](Index i, Index k) {
    return Point{time_of(series, (run(k).begin + run(k).end) / 2),
                 result.memberships.col(i).segment(run(k).begin, length(run(k))).mean()};
  });
  constexpr Index steps = 500;
  const auto time = [&](Index k) {
    return std::lerp(time_of(series, 0), time_of(series, series.rows() - 1), static_cast<double>(k) / steps);
  };
  add("A(t)", steps + 1, [&](Index i, Index k) { return Point{time(k), result.gaussians(time(k))[i]}; });
  add("β(t)", steps + 1, [&](Index i, Index k) { return Point{time(k), result.beta(time(k))[i]}; });
  return figure;
}

}  // namespace tseg::io
