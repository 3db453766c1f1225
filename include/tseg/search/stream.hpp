#pragma once

#include <optional>

#include <tseg/core/index.hpp>

namespace tseg {

struct StreamOptions {
  /// The rows that the model and the stop rule look at before the search starts. By default, what they need.
  std::optional<Index> warm_up;
  Index window = 4096;  ///< How many of the latest rows SWAB can still place a border in.
};

}  // namespace tseg
