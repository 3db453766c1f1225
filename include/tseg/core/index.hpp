#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace tseg {

/// Rows, columns and counts. The same type as `Eigen::Index`.
using Index = std::ptrdiff_t;

/// The rows of a stream, which have 64 bits on every platform. Where `Index` has as many, it is that type.
using LongIndex = std::conditional_t<sizeof(Index) >= sizeof(std::int64_t), Index, std::int64_t>;

inline constexpr double infinity = std::numeric_limits<double>::infinity();

}  // namespace tseg
