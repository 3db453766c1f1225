#pragma once

#include <algorithm>
#include <deque>
#include <filesystem>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include <tseg/io/detail/plot/panel_painter.hpp>
#include <tseg/io/output.hpp>
#include <tseg/io/panel.hpp>
#include <tseg/io/text.hpp>

namespace tseg::io {

/// Panels stacked from top to bottom.
struct Figure {
  std::string title;
  double width = 900;     ///< In pixels.
  bool shared_x = false;  ///< Every panel spans the same range of x.
  std::deque<Panel> panels;

  /// The reference stays valid when more panels are added.
  Panel& add(Panel panel = {}) { return panels.emplace_back(std::move(panel)); }

  std::string svg() const {
    detail::Scale shared;
    for (const Panel& panel : panels) {
      if (shared_x) shared.include(panel, &Point::x);
    }
    std::vector<detail::PanelPainter> painters;
    double left = 0, bottom = title.empty() ? 8 : 34;
    for (const Panel& panel : panels) {
      detail::Scale x = shared;
      x.include(panel, &Point::x);
      left = std::max(left, painters.emplace_back(panel, x).left_margin());
    }
    for (auto& painter : painters) bottom = painter.place(left, width - 24, bottom);

    detail::Svg svg(width, bottom);
    svg.element("rect", {{"width", width}, {"height", bottom}, {"fill", "white"}});
    svg.open("g", {{"fill", "#222"}, {"stroke-linecap", "round"}, {"stroke-linejoin", "round"}});
    if (!title.empty()) {
      svg.text(shortened(title, static_cast<Index>((width - left) / 8)),
               {{"x", left}, {"y", 22}, {"font-size", 15}, {"font-weight", "bold"}});
    }
    for (const auto& painter : painters) painter.draw(svg);
    svg.close("g");
    return svg.str();
  }

  /// Writes the SVG file, whole or not at all. It replaces no file of another kind.
  void save(const std::filesystem::path& path) const { write_file(path, svg(), svg_file); }
};

}  // namespace tseg::io
