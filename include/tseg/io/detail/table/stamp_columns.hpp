#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <tseg/io/table_reader.hpp>

namespace tseg::io::detail {

/// The column that holds a row's time, and those that complete it, such as a clock beside a date.
struct StampColumns {
  struct Part {
    Index col;
    char joint;
    std::size_t digits = 0;  ///< If not 0, it is padded to so many, and its pairs are fields of a clock.
  };

  Index first = 0;
  std::vector<Part> parts;
  bool ends_with_hour = false;

  /// The row's stamp, which is put together in `room` if it has parts.
  std::string_view stamp(Cells cells, std::string& room) const {
    const std::string_view cell = cells[static_cast<std::size_t>(first)];
    if (parts.empty() || cell.empty()) return cell;
    room = cell;
    for (const auto& [col, joint, digits] : parts) {
      const std::string_view part = cells[static_cast<std::size_t>(col)];
      room += joint;
      const std::size_t start = room.size();
      if (!part.empty() && part.size() < digits) room.append(digits - part.size(), '0');
      room += part;
      for (std::size_t pair = digits / 2; pair > 1 && !part.empty(); --pair)
        room.insert(start + 2 * (pair - 1), ":");
    }
    if (ends_with_hour) room += ":00";
    return room;
  }

  std::string name(const Columns& columns) const {
    std::string text = columns.name(first);
    for (const auto& [col, joint, digits] : parts) text += (joint == 'Q' ? '-' : joint) + columns.name(col);
    return text;
  }
};

}  // namespace tseg::io::detail
