#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tseg/io/detail/table/column_names.hpp>
#include <tseg/io/table.hpp>

namespace tseg::io::detail {

/// What a column holds in the first rows.
struct Profile {
  static constexpr std::size_t few_steps = 3;

  Index numbers = 0, dates = 0, clocks = 0, words = 0;
  Index unpacked = 0;  ///< Numbers that are no date such as 20240131.
  Index fractions = 0;
  double least = infinity, most = -infinity;
  Index rises = 0, falls = 0, repeats = 0;  ///< From row to row.
  std::vector<double> steps;                ///< The first few different ones.
  bool has_time_of_day = false;

  bool is_empty() const { return numbers + dates + clocks + words == 0; }
  bool is_numeric() const { return numbers > 0 && numbers >= dates + clocks + words; }
  bool is_whole() const { return is_numeric() && fractions == 0; }
  bool is_dated() const { return !is_numeric() && dates > 0 && dates >= clocks + words; }
  bool is_packed() const { return is_numeric() && are_packed(numbers, unpacked); }
  bool is_clock() const { return !is_numeric() && clocks > dates + words; }
  bool fits(const CalendarField& field) const {
    return is_whole() && least >= field.least && most <= field.most;
  }

  /// Whether it counts up and starts again, as a field of the time does and a measurement does not.
  bool is_cyclic() const { return steps.size() <= few_steps || 4 * std::min(rises, falls) <= numbers; }

  void count_step(double step) {
    if (steps.size() <= few_steps && std::ranges::count(steps, step) == 0) steps.push_back(step);
  }

  /// Nearly, so that a stamp out of place is an error and does not turn the time into a value.
  bool is_ordered() const {
    return rises + falls > 0 && 9 * std::min(rises, falls) <= std::max(rises, falls);
  }

  void count(std::string_view cell, CellKind kind) {
    constexpr std::size_t shortest_date = 8;
    words += kind == CellKind::word;
    numbers += kind == CellKind::number;
    if (!is_data(kind)) return;
    if (kind == CellKind::number && (cell.size() < shortest_date || !is_packed_stamp(cell))) {
      ++unpacked;
      return;
    }
    const auto [date, clock] = split_stamp(cell);
    if (kind == CellKind::stamp) ++(date.empty() ? clocks : dates);
    has_time_of_day = has_time_of_day || !clock.empty();
  }
};

/// `restarts` marks the rows where another series may begin; a fall into one is not counted.
inline Profile profile_of(const Table& head, Index col, const std::vector<bool>& restarts) {
  Profile profile;
  TimeParser parser = head.time_parser(col);
  const Notation notation = head.number_parser(col).notation;
  std::optional<Time> last;
  for (Index row = 0; row < head.rows(); ++row) {
    const std::string_view cell = head.text(row, col);
    const CellKind kind = kind_of(cell, notation);
    profile.count(cell, kind);
    profile.repeats += row > 0 && cell == head.text(row - 1, col);
    Time time;
    if (kind != CellKind::number || parser.read(cell, time) != nullptr) continue;
    profile.fractions += time.rest != std::floor(time.rest);
    profile.least = std::min(profile.least, time.value());
    profile.most = std::max(profile.most, time.value());
    if (last) profile.count_step(time.since(*last));
    profile.rises += last && time.since(*last) > 0;
    profile.falls += last && time.since(*last) < 0 && !restarts[static_cast<std::size_t>(row)];
    last = time;
  }
  return profile;
}

/// 2, 4 or 6 if the column's numbers are times of day such as 9, 930 or 93015; otherwise 0.
inline std::size_t clock_digits(const Table& head, Index col, const Profile& profile) {
  std::size_t digits = 2;
  for (Index row = 0; row < head.rows(); ++row)
    digits = std::max(digits, (head.text(row, col).size() + 1) / 2 * 2);
  for (Index row = 0; row < head.rows(); ++row) {
    const std::string_view cell = head.text(row, col);
    const auto clock = parse_clock(std::string(digits - cell.size(), '0').append(cell));
    if (!cell.empty() && (!is_digits(cell) || !clock || clock->seconds > seconds_per_day)) return 0;
  }
  return profile.is_whole() ? digits : 0;
}

/// The rows where a column changes that stands in blocks, and is one of `keys`, holds words or names a
/// source.
inline std::vector<bool> find_restarts(const Table& head, const std::vector<Index>& keys) {
  std::vector<bool> restarts(static_cast<std::size_t>(head.rows()));
  for (Index col = 0; col < head.cols(); ++col) {
    const bool is_word = kind_of(head.text(0, col), head.number_parser(col).notation) == CellKind::word;
    if (!is_word && !names_key(head.header(col)) && std::ranges::count(keys, col) == 0) continue;
    std::vector<std::size_t> changes;
    for (Index row = 1; row < head.rows(); ++row) {
      if (head.text(row, col) != head.text(row - 1, col)) changes.push_back(static_cast<std::size_t>(row));
    }
    if (3 * std::ssize(changes) >= head.rows()) continue;
    for (const std::size_t row : changes) restarts[row] = true;
  }
  return restarts;
}

}  // namespace tseg::io::detail
