#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include <tseg/core/index.hpp>
#include <tseg/io/axis.hpp>

namespace tseg::io {

/// Okabe and Ito's colours, which colour-blind readers can tell apart. They repeat after eight.
inline std::string palette(Index i) {
  static constexpr std::array colors{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                     "#e69f00", "#56b4e9", "#000000", "#f0e442"};
  return colors[static_cast<std::size_t>(i) % colors.size()];
}

/// For data that stands behind a result.
inline constexpr const char* grey = "#8c8c8c";

enum class Anchor { start, middle, end };

struct Style {
  std::string color = palette(0);
  double width = 1.2;  ///< Of a line, in pixels. A point's diameter is four times this.
  double opacity = 1;
  bool dashed = false;
  std::string label;              ///< Its entry in the legend; equal labels share one.
  Anchor anchor = Anchor::start;  ///< Of text.
};

struct Point {
  double x, y;
};

namespace detail {

/// A line through `point(0)` to `point(count - 1)`, with each run of points inside one strip of x cut down
/// to its first, lowest, highest and last. A gap wider than a strip becomes one NaN point.
template <class PointAt>
std::vector<Point> thinned(Index count, const PointAt& point, double strip_width) {
  std::vector<Point> kept;
  std::array<std::pair<Index, Point>, 4> run{};
  auto& [first, lowest, highest, last] = run;
  bool started = false, in_gap = false;
  const auto keep_run = [&] {
    if (run[1].first > run[2].first) std::swap(run[1], run[2]);
    for (std::size_t k = 0; started && k < run.size(); ++k) {
      if (k == 0 || run[k].first != run[k - 1].first) kept.push_back(run[k].second);
    }
  };
  for (Index i = 0; i < count; ++i) {
    const Point p = point(i);
    if (!std::isfinite(p.x) || !std::isfinite(p.y)) {
      in_gap = started;
      continue;
    }
    const bool breaks = std::exchange(in_gap, false) && std::abs(p.x - last.second.x) >= strip_width;
    if (!started || std::abs(p.x - first.second.x) >= strip_width || breaks) {
      keep_run();
      if (breaks) kept.push_back({NAN, NAN});
      run.fill({i, p});
      started = true;
    }
    last = {i, p};
    if (p.y < lowest.second.y) lowest = last;
    if (p.y > highest.second.y) highest = last;
  }
  keep_run();
  return kept;
}

/// An infinite coordinate stands for the panel's edge.
struct Mark {
  enum class Shape { line, rule, points, rectangle, text } shape;
  std::vector<Point> points;
  Style style;
  std::string text;
};

}  // namespace detail

/// One plot of a `Figure`. Marks take the data's coordinates, are copied, and are drawn in the order added.
struct Panel {
  std::string title;
  Axis x, y;
  double height = 220;  ///< Of the plotting area, in pixels.
  std::vector<detail::Mark> marks;

  /// A line through `point(i)` for i below `count`, with a gap at each NaN. A long line keeps only the
  /// extremes in each column of pixels, in memory and in the file.
  template <std::invocable<Index> PointAt>
  void line(Index count, const PointAt& point, Style style = {}) {
    double low = infinity, high = -infinity;
    for (Index i = 0; i < count; ++i) {
      const Point p = point(i);
      if (std::isfinite(p.x)) low = std::min(low, p.x), high = std::max(high, p.x);
    }
    const double shown = std::min(high, x.max.value_or(high)) - std::max(low, x.min.value_or(low));
    add(Shape::line, detail::thinned(count, point, shown / 8192), std::move(style));
  }

  /// A line through two equally long vectors, of Eigen or the standard library.
  template <class Xs, class Ys>
    requires requires(const Xs& xs, const Ys& ys) { xs[0] + ys[0]; }
  void line(const Xs& xs, const Ys& ys, Style style = {}) {
    const auto point = [&](Index i) { return Point{static_cast<double>(xs[i]), static_cast<double>(ys[i])}; };
    line(std::min<Index>(std::ssize(xs), std::ssize(ys)), point, std::move(style));
  }

  void line(std::vector<Point> through, Style style = {}) {
    add(Shape::line, std::move(through), std::move(style));
  }

  void points(std::vector<Point> at, Style style = {}) {
    add(Shape::points, std::move(at), std::move(style));
  }

  void vertical_rule(double at, Style style = {.color = grey}) {
    add(Shape::rule, {{at, -infinity}, {at, infinity}}, std::move(style));
  }

  void horizontal_rule(double at, Style style = {.color = grey}) {
    add(Shape::rule, {{-infinity, at}, {infinity, at}}, std::move(style));
  }

  /// Shades the panel's whole height between two values of x.
  void band(double from, double to, Style style = {.opacity = 0.15}) {
    rectangle({from, -infinity}, {to, infinity}, std::move(style));
  }

  /// A filled rectangle or bar, at least a pixel wide and high.
  void rectangle(Point corner, Point opposite, Style style = {}) {
    add(Shape::rectangle, {corner, opposite}, std::move(style));
  }

  /// Text, centred vertically on a point. An infinite coordinate puts it just inside that edge.
  void text(Point at, std::string content, Style style = {.color = "#222"}) {
    marks.push_back({Shape::text, {at}, std::move(style), std::move(content)});
  }

 private:
  using Shape = detail::Mark::Shape;

  void add(Shape shape, std::vector<Point> at, Style style) {
    marks.push_back({shape, std::move(at), std::move(style), {}});
  }
};

}  // namespace tseg::io
