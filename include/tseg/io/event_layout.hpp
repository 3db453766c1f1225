#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <tseg/events/event.hpp>

namespace tseg::io {

struct EventLayout {
  /// The sequence, label, begin, end and optionally class columns: names, or numbers from 1. By default they
  /// are found.
  std::vector<std::string> columns;
  /// When observation stopped, written as the file's times are. By default, at each sequence's last time.
  std::string until;
};

/// The e-sequences of a file: by number if all their names are whole numbers, and otherwise as they first
/// appear.
struct EventFile {
  std::vector<std::string> names;
  std::vector<std::vector<Event<std::string>>> sequences;
  std::vector<std::vector<std::string>> classes;  ///< Of each sequence: none, one or several.
  bool dates = false;                             ///< Then times are in seconds since 1970.
  double origin = 0;               ///< Subtracted from the times. 0 unless a double could not hold them.
  std::vector<std::string> notes;  ///< What was passed over or assumed, in sentences for the user.

  Index size() const { return std::ssize(sequences); }
  Index with_class() const { return size() - std::ranges::count(classes, std::vector<std::string>{}); }
};

}  // namespace tseg::io
