#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include <tseg/io/detail/plot/svg.hpp>
#include <tseg/io/detail/plot/ticks.hpp>
#include <tseg/io/panel.hpp>
#include <tseg/io/text.hpp>

namespace tseg::io::detail {

inline constexpr Index longest_label = 28;

inline double pixels_of(std::string_view text) { return 6.8 * static_cast<double>(text_width(text)); }

/// Maps an axis's values onto pixels.
struct Scale {
  double low = infinity, high = -infinity;
  double from = 0, to = 1;

  double operator()(double value) const {
    if (std::isinf(value)) return value < 0 ? from : to;
    return from + (value / 2 - low / 2) / (high / 2 - low / 2) * (to - from);  // halves cannot overflow
  }

  void include(const Panel& panel, double Point::* coordinate) {
    for (const Mark& mark : panel.marks) {
      for (const Point& point : mark.points) {
        const double value = point.*coordinate;
        if (std::isfinite(value)) low = std::min(low, value), high = std::max(high, value);
      }
    }
  }

  /// Leaves a share of the range free at each end that the axis does not fix.
  void fit(const Axis& axis, double margin) {
    if (low > high) low = 0, high = 1;
    const double spare = margin * high - margin * low;
    const bool named = !axis.categories.empty();
    low = axis.min.value_or(named ? -0.5 : low - spare);
    high = axis.max.value_or(named ? static_cast<double>(axis.categories.size()) - 0.5 : high + spare);
    low = std::clamp(low, -1e307, 1e307);
    high = std::clamp(high, -1e307, 1e307);
    if (high - low > 1e-14 * std::abs(low) + 1e-290) return;
    const double half = low == 0 ? 1 : std::max(std::abs(low) / 20, 1e-290);
    high = low + half;
    low -= half;
  }
};

/// Draws one panel: its title and legend, then its axes and marks.
class PanelPainter {
 public:
  PanelPainter(const Panel& panel, Scale x) : panel_(panel), x_(x) {
    x_.fit(panel.x, 0.01);
    y_.include(panel, &Point::y);
    y_.fit(panel.y, 0.05);
    y_ticks_ = ticks_of(panel.y, y_.low, y_.high, std::max(3.0, panel.height / (named_rows() ? 13 : 32)));
  }

  double left_margin() const { return widest(y_ticks_) + (panel_.y.label.empty() ? 20 : 40); }

  /// Settles the panel's place, and returns where the next one starts.
  double place(double left, double right, double top) {
    top_ = top;
    x_.from = left;
    x_.to = right;
    const double area_top = top + place_legend();
    y_.from = area_top + panel_.height;
    y_.to = area_top;
    if (named_rows()) std::swap(y_.from, y_.to);
    place_x_ticks();
    return bottom() + x_ticks_height() + (panel_.x.label.empty() ? 6 : 24);
  }

  void draw(Svg& svg) const {
    const double top = bottom() - panel_.height, width = x_.to - x_.from;
    if (!panel_.title.empty()) {
      svg.text(shortened(panel_.title, static_cast<Index>(width / 7)),
               {{"x", x_.from}, {"y", top_ + 14}, {"font-size", 13}, {"font-weight", "bold"}});
    }
    for (const auto& [mark, at] : legend_) draw_legend_entry(svg, *mark, at);
    draw_axes(svg);
    // A nested viewport clips the marks.
    const auto n = Svg::number;
    svg.open("svg", {{"x", x_.from},
                     {"y", top},
                     {"width", width},
                     {"height", panel_.height},
                     {"viewBox", n(x_.from) + ' ' + n(top) + ' ' + n(width) + ' ' + n(panel_.height)}});
    for (const Mark& mark : panel_.marks) {
      std::vector<Point> at;
      for (const Point& p : mark.points) at.push_back({x_(p.x), y_(p.y)});
      if (mark.shape == Mark::Shape::text) at[0].y = std::min(std::max(at[0].y, top + 9), bottom() - 9);
      draw_mark(svg, mark, at);
    }
    svg.close("svg");
  }

 private:
  bool named_rows() const { return !panel_.y.categories.empty(); }
  double bottom() const { return std::max(y_.from, y_.to); }
  double x_ticks_height() const { return upright_ ? widest(x_ticks_) + 12 : 20; }

  static double widest(const std::vector<Tick>& ticks) {
    double width = 0;
    for (const Tick& tick : ticks) width = std::max(width, pixels_of(shortened(tick.label, longest_label)));
    return width;
  }

  /// The legend follows the title and wraps. Returns the height of both.
  double place_legend() {
    constexpr std::size_t most_entries = 40;
    Point at{x_.from + (panel_.title.empty() ? 0 : 1.15 * pixels_of(panel_.title) + 24), top_ + 10};
    std::unordered_set<std::string> seen{""};
    for (const Mark& mark : panel_.marks) {
      if (legend_.size() == most_entries || !seen.insert(mark.style.label).second) continue;
      const double width = pixels_of(shortened(mark.style.label, longest_label)) + 36;
      if (at.x + width > x_.to + 14) at = {x_.from, at.y + 17};
      legend_.emplace_back(&mark, at);
      at.x += width;
    }
    return panel_.title.empty() && legend_.empty() ? 4 : at.y - top_ + 12;
  }

  /// Numbers and dates are spaced out until they fit; names are turned upright instead.
  void place_x_ticks() {
    const double width = x_.to - x_.from;
    const auto crowded = [&] {
      return (widest(x_ticks_) + 8) * static_cast<double>(x_ticks_.size()) > width;
    };
    const bool named = !panel_.x.categories.empty();
    for (const double spacing : {named ? 13 : 70, 100, 140, 200}) {
      x_ticks_ = ticks_of(panel_.x, x_.low, x_.high, std::max(2.0, width / spacing));
      upright_ = named && crowded();
      if (named || !crowded()) break;
    }
  }

  static void draw_label(Svg& svg, std::string_view text, Point at, const char* anchor,
                         bool upright = false) {
    if (text.empty()) return;
    const auto turn = "rotate(-90 " + Svg::number(at.x) + ' ' + Svg::number(at.y) + ')';
    svg.text(text, {{"x", at.x}, {"y", at.y}, {"text-anchor", anchor}, {"transform", upright ? turn : ""}});
  }

  void draw_axes(Svg& svg) const {
    const auto n = Svg::number;
    std::string grid,
        frame = 'M' + n(x_.from) + ' ' + n(bottom() - panel_.height) + 'V' + n(bottom()) + 'H' + n(x_.to);
    for (const auto& [at, label] : y_ticks_) {
      grid += 'M' + n(x_.from) + ' ' + n(y_(at)) + 'H' + n(x_.to);
      draw_label(svg, shortened(label, longest_label), {x_.from - 7, y_(at) + 4}, "end");
    }
    for (const auto& [at, label] : x_ticks_) {
      frame += 'M' + n(x_(at)) + ' ' + n(bottom()) + "v4";
      const auto text = shortened(label, longest_label);
      const double half = pixels_of(text) / 2;
      if (upright_) {
        draw_label(svg, text, {x_(at) + 4, bottom() + 8}, "end", true);
      } else {
        draw_label(svg, text, {std::max(half, std::min(x_(at), x_.to + 22 - half)), bottom() + 17}, "middle");
      }
    }
    svg.element("path", {{"d", grid}, {"stroke", "#e8e8e8"}});
    svg.element("path", {{"d", frame}, {"stroke", "#555"}, {"fill", "none"}});
    draw_label(svg, shortened(panel_.x.label, 100), {(x_.from + x_.to) / 2, bottom() + x_ticks_height() + 14},
               "middle");
    draw_label(svg, shortened(panel_.y.label, static_cast<Index>(panel_.height / 6) + 4),
               {18, bottom() - panel_.height / 2}, "middle", true);
  }

  static void draw_legend_entry(Svg& svg, const Mark& mark, Point at) {
    const double rise = mark.shape == Mark::Shape::rectangle ? 5 : 0;
    std::vector<Point> sample{{at.x, at.y - rise}, {at.x + 16, at.y + rise}};
    if (mark.shape == Mark::Shape::points) sample = {{at.x + 8, at.y}};
    if (mark.shape != Mark::Shape::text) draw_mark(svg, mark, sample);
    draw_label(svg, shortened(mark.style.label, longest_label), {at.x + 21, at.y + 4}, "start");
  }

  /// Each piece starts with a dot, so that a lone point between gaps shows.
  static std::string path_through(const std::vector<Point>& points, bool joined) {
    std::string path;
    std::unordered_set<std::string> dots;
    bool drawing = false;
    for (const auto& [x, y] : points) {
      const bool present = !std::isnan(x) && !std::isnan(y);
      const double grain = joined ? 10 : 1;
      const auto at =
          Svg::number(std::round(x * grain) / grain) + ' ' + Svg::number(std::round(y * grain) / grain);
      if (present && drawing) path += 'L' + at;
      if (present && !drawing && (joined || dots.insert(at).second)) path += 'M' + at + "h0";
      drawing = present && joined;
    }
    return path;
  }

  static void draw_mark(Svg& svg, const Mark& mark, const std::vector<Point>& at) {
    const Style& style = mark.style;
    const Svg::Attribute opacity("opacity", style.opacity < 1 ? Svg::number(style.opacity) : "");
    if (mark.shape == Mark::Shape::text) {
      if (std::isnan(at[0].x + at[0].y)) return;
      const char* anchor = style.anchor == Anchor::start ? ""
                           : style.anchor == Anchor::end ? "end"
                                                         : "middle";
      svg.text(mark.text,
               {{"x", at[0].x}, {"y", at[0].y + 4}, {"text-anchor", anchor}, {"fill", style.color}, opacity});
    } else if (mark.shape == Mark::Shape::rectangle) {
      if (std::isnan(at[0].x + at[0].y + at[1].x + at[1].y)) return;
      svg.element("rect", {{"x", std::min(at[0].x, at[1].x)},
                           {"y", std::min(at[0].y, at[1].y)},
                           {"width", std::max(1.0, std::abs(at[1].x - at[0].x))},
                           {"height", std::max(1.0, std::abs(at[1].y - at[0].y))},
                           {"fill", style.color},
                           opacity});
    } else {
      const bool joined = mark.shape != Mark::Shape::points;
      const auto point = [&](Index i) { return at[static_cast<std::size_t>(i)]; };
      svg.element("path", {{"d", path_through(joined ? thinned(std::ssize(at), point, 1) : at, joined)},
                           {"fill", "none"},
                           {"stroke", style.color},
                           {"stroke-width", style.width * (joined ? 1 : 4)},
                           {"stroke-dasharray", style.dashed && joined ? "5 4" : ""},
                           opacity});
    }
  }

  const Panel& panel_;
  Scale x_, y_;
  std::vector<Tick> x_ticks_, y_ticks_;
  std::vector<std::pair<const Mark*, Point>> legend_;
  double top_ = 0;
  bool upright_ = false;
};

}  // namespace tseg::io::detail
