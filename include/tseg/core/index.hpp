#pragma once

#include <cstddef>
#include <limits>

namespace tseg {

/// Rows, columns and counts. The same type as `Eigen::Index`.
using Index = std::ptrdiff_t;

inline constexpr double infinity = std::numeric_limits<double>::infinity();

}  // namespace tseg
