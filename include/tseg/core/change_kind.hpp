#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ostream>

namespace tseg {

enum class ChangeKind : std::uint8_t {
  level,
  trend,
  spread,
  pattern,  ///< Of rhythm, shape, memory, or the correlation between channels.
};

inline constexpr std::array all_change_kinds{ChangeKind::level, ChangeKind::trend, ChangeKind::spread,
                                             ChangeKind::pattern};

constexpr const char* name_of(ChangeKind kind) {
  return std::array{"level", "trend", "spread", "pattern"}[static_cast<std::size_t>(kind)];
}

inline std::ostream& operator<<(std::ostream& stream, ChangeKind kind) { return stream << name_of(kind); }

}  // namespace tseg
