#pragma once

#include <array>
#include <cstdint>
#include <numeric>
#include <utility>

#include <tseg/noise/detail/live/live_chance.hpp>

namespace tseg::detail {

/// The latest rows of a segment, and the rows before them.
template <class Summary>
struct Window {
  Summary rows, before;
  double cost = 0, cost_before = 0;
  LongIndex first_row = 0;
  double first_time = 0;

  /// Of a border between the two, given the cost of the whole segment.
  double gain(double whole) const { return whole - cost_before - cost; }
};

/// Forms the window of the last 2^k rows every 2^(k-1) rows, or every 2^k if it has 2 or 4. That takes 1.25
/// merges for each row.
///
/// Level k holds the last block of 2^k rows that ended on a multiple of 2^k. The next block joins it to make
/// a window, which on every other occasion is the next block of the level above.
template <class Summary>
class WindowGrid {
 public:
  explicit WindowGrid(const Summary& any)
      : windows_([&]<std::size_t... I>(std::index_sequence<I...>) {
          return std::array{(static_cast<void>(I), Window<Summary>{any, any})...};
        }(std::make_index_sequence<live_levels + 1>())) {
    std::iota(places_.begin(), places_.end(), 0);
  }

  void clear() { rows_ = 0; }

  /// To be filled with the next row.
  Window<Summary>& newest() { return windows_[places_.back()]; }

  /// How many rows have come since the level's block ended.
  LongIndex age(int level) const { return static_cast<LongIndex>(rows_ & ((std::uint64_t{1} << level) - 1)); }

  /// Takes in the newest row. `visit(level, window, halves)` gets each window that ends with it, with the
  /// cost of its two halves, and sets the window's cost.
  void advance(const auto& visit) {
    const std::uint64_t rows = ++rows_;
    std::size_t second = places_.back();
#pragma GCC unroll 12
    for (int level = 0; level < live_levels; ++level) {
      const std::size_t first = std::exchange(places_[level], static_cast<std::uint32_t>(second));
      const std::uint64_t blocks = rows >> level;
      const bool is_aligned = blocks % 2 == 0;
      if (is_aligned || (level >= overlapping_from && blocks > 1)) {
        Window<Summary>& window = windows_[first];
        const double halves = window.cost + windows_[second].cost;
        window.rows += windows_[second].rows;
        visit(level + 1, window, halves);
      }
      second = first;
      if (!is_aligned) break;
    }
    places_.back() = static_cast<std::uint32_t>(second);
  }

 private:
  std::array<Window<Summary>, live_levels + 1> windows_;
  std::array<std::uint32_t, live_levels + 1> places_;  // of each level's block, then of the newest window
  std::uint64_t rows_ = 0;
};

}  // namespace tseg::detail
