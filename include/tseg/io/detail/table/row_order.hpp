#pragma once

#include <algorithm>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include <tseg/io/detail/table/local_clock.hpp>

namespace tseg::io::detail {

inline void note_clock(const LocalClock& clock, std::vector<std::string>& notes) {
  if (clock.midnights() > 0)
    notes.push_back(message_of("The clock passes midnight (", clock.midnights(), ")."));
  if (clock.changes() > 0) {
    notes.push_back(message_of("The clock changes for summer or winter (", clock.changes(),
                               "), and time runs on evenly; give --utc if it never changes."));
  }
}

/// The time order of rows, whose stamps come oldest first, newest first or out of order.
struct RowOrder {
  std::vector<Index> rows;  ///< From the oldest to the newest; empty if that is how they came.
  bool reversed = false;
  std::optional<Index>
      stray;         ///< A row that is out of order with the one above it, if they had to be sorted.
  LocalClock clock;  ///< After all the rows.

  /// Replaces the stamps with even time, in time order.
  RowOrder(std::vector<double>& stamps, const LocalClock& fresh) : clock(fresh) {
    if (fresh.face() == LocalClock::Face::steady && std::ranges::is_sorted(stamps)) return;
    // Most steps set the direction, so that a message points at the stray stamp.
    Index steps = 0;
    for (std::size_t i = 1; i < stamps.size(); ++i)
      steps += (stamps[i] > stamps[i - 1]) - (stamps[i] < stamps[i - 1]);
    reversed = steps < 0;
    if (reversed) {
      list_all(stamps.size());
      std::ranges::reverse(rows);
      std::ranges::reverse(stamps);
    }
    if (const auto fall = first_fall(stamps, fresh)) {
      stray = reversed ? std::ssize(stamps) - *fall : *fall;
      sort(stamps);
    }
    for (double& stamp : stamps) stamp = clock.next(stamp);
  }

  Index row(Index rank) const { return rows.empty() ? rank : rows[static_cast<std::size_t>(rank)]; }

 private:
  void list_all(std::size_t count) {
    rows.resize(count);
    std::iota(rows.begin(), rows.end(), Index{0});
  }

  static std::optional<Index> first_fall(const std::vector<double>& stamps, LocalClock clock) {
    double last = -infinity;
    for (std::size_t i = 0; i < stamps.size(); ++i) {
      const double time = clock.next(stamps[i]);
      if (time < last) return static_cast<Index>(i);
      last = time;
    }
    return {};
  }

  /// Rows with one stamp keep the file's order.
  void sort(std::vector<double>& stamps) {
    if (reversed) std::ranges::reverse(stamps);
    list_all(stamps.size());
    std::ranges::sort(rows, {},
                      [&](Index row) { return std::pair(stamps[static_cast<std::size_t>(row)], row); });
    std::ranges::sort(stamps);
  }
};

}  // namespace tseg::io::detail
