#pragma once

#include <optional>
#include <string>
#include <vector>

namespace tseg::io {

/// One axis of a chart's panel.
struct Axis {
  std::string label;
  std::optional<double> min, max;       ///< By default the axis spans the marks.
  bool dates = false;                   ///< Coordinates, plus `origin`, are seconds since 1970.
  double origin = 0;                    ///< Added to coordinates in the ticks' labels.
  std::vector<std::string> categories;  ///< Names for coordinates 0, 1, ...; on a y axis, from the top down.
  bool integers = false;                ///< No ticks between whole numbers.
  bool ticks = true;
};

}  // namespace tseg::io
