#pragma once

#include <limits>
#include <vector>

#include <tseg/core/index.hpp>

namespace tseg {

/// A stored sequence, by its position, and how far it is from the query.
struct Neighbour {
  Index index = 0;
  double distance = 0;

  friend bool operator==(const Neighbour&, const Neighbour&) = default;
};

/// Nearest first. Among distances that differ only by rounding, the lowest index comes first.
using Neighbours = std::vector<Neighbour>;

/// Which neighbours are wanted: the `count` nearest of those within `radius`.
struct Wanted {
  Index count = std::numeric_limits<Index>::max();
  double radius = infinity;
  Index except = -1;  ///< A stored sequence to pass over.
};

}  // namespace tseg
