#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <vector>

#include <tseg/io/detail/table/sample.hpp>

// pandas names columns 0, 1, 2, ... by default, and such a row may as well be data.
namespace tseg::io::detail {

/// How the number at the top of a column goes with the cells below it.
struct Continuation {
  bool foreign = false;     ///< It is far from them, or they are dates or have a unit.
  bool smooth = false;      ///< It lies on their curve, as the start of a counter or a sine does.
  bool only_whole = false;  ///< They all have a decimal mark or an exponent, as pandas writes every float.
};

inline Continuation continuation_of(std::span<const SampleRow> rows, std::size_t col) {
  constexpr std::size_t compared = 12, least_for_a_curve = 3, least_for_a_jump = 8;
  constexpr double jump = 3;  // times the largest step below it
  Continuation result{.only_whole = true};
  std::vector<double> values;
  for (const SampleRow& row : rows) {
    if (row.comment || col >= row.cells.size() || !is_data(row.kinds[col])) continue;
    const std::string& cell = row.cells[col];
    const auto by_point = parse_number(cell, '.');
    const auto value = by_point ? by_point : parse_number(cell, ',');
    if (!value) return {.foreign = true};
    if (!values.empty() && cell.find_first_of(".,eE") == cell.npos) result.only_whole = false;
    if (values.size() < compared) values.push_back(*value);
  }
  if (values.size() < least_for_a_curve) return {.smooth = true};
  double largest_step = 0, largest_bend = 0;
  for (std::size_t i = 2; i < values.size(); ++i) {
    largest_step = std::max(largest_step, std::abs(values[i] - values[i - 1]));
    largest_bend = std::max(largest_bend, std::abs(values[i] - 2 * values[i - 1] + values[i - 2]));
  }
  result.smooth = largest_bend <= largest_step / 2;
  result.foreign = values.size() >= least_for_a_jump && std::abs(values[1] - values[0]) > jump * largest_step;
  return result;
}

enum class Numbering { data, names, ambiguous };

/// What the first of the rows is.
inline Numbering judge_numbering(std::span<const SampleRow> rows) {
  const std::vector<std::string>& cells = rows[0].cells;
  const std::size_t unnamed = cells[0].empty() ? 1 : 0;  // the index
  for (std::size_t col = unnamed; col < cells.size(); ++col) {
    if (cells[col] != std::to_string(col - unnamed)) return Numbering::data;
  }
  if (rows.size() < 2 || cells.size() == unnamed) return Numbering::data;
  if (unnamed == 1) return rows[1].cells[0].empty() ? Numbering::data : Numbering::names;

  bool foreign = false, floats = false, rough_floats = false;
  for (std::size_t col = 0; col < cells.size(); ++col) {
    const Continuation column = continuation_of(rows, col);
    foreign = foreign || column.foreign;
    floats = floats || column.only_whole;
    rough_floats = rough_floats || (column.only_whole && !column.smooth);
  }
  // A lone 0 above whole numbers may be a count, or a logger's first reading.
  if (foreign) return cells.size() > 1 || floats ? Numbering::names : Numbering::ambiguous;
  if (floats && cells.size() > 2) return Numbering::names;
  const bool rough_whole = !floats && cells.size() > 1 && !continuation_of(rows, 0).smooth;
  return rough_floats || rough_whole ? Numbering::ambiguous : Numbering::data;
}

}  // namespace tseg::io::detail
