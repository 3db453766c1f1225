#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tseg/io/detail/table/series_roles.hpp>
#include <tseg/io/run_layout.hpp>

namespace tseg::io::detail {

/// The column that is asked for, or else the first of the usual names that the file has, perhaps with "id".
inline std::optional<Index> find_run_role(const Columns& columns, const std::string& asked,
                                          std::string_view usual) {
  if (same_letters(asked, "none")) return {};
  if (!asked.empty()) return columns.column(asked);
  std::optional<Index> found;
  any_word(usual, [&](std::string_view name) {
    for (const char* suffix : {"", "_id", " id", "id", "_name", " name"}) {
      if (!found) found = columns.find(std::string(name) + suffix);
    }
    return found.has_value();
  });
  return found;
}

struct RunRoles {
  std::optional<Index> run, curve, scenario;
  std::optional<StampColumns> time;
  std::vector<Index> values;
  std::vector<std::string> left_out;

  RunRoles(const Table& table, const RunLayout& layout)
      : run(find_run_role(table, layout.run, "run experiment batch plate")),
        curve(find_run_role(table, layout.curve, "curve cell well replicate")),
        scenario(find_run_role(table, layout.scenario, "class scenario agent label treatment")) {
    SeriesColumns series = layout.series;
    if (is_long_without_header(table) && !run && !curve && series.time.empty() && series.columns.empty()) {
      run = 0, curve = 1, time = {table.cols() - 2}, values = {table.cols() - 1};
      if (table.cols() == 5) scenario = 2;
      return;
    }
    if (const auto value = table.find("value"); value && series.columns.empty())
      series.columns = {table.header(*value)};
    const Roles found(table, series);
    time = found.time;
    for (Index col = 0; col < table.cols(); ++col) {
      if (col == run || col == curve || col == scenario) continue;
      const Role role = found.of(col);
      const bool is_value =
          role == Role::value && (!series.columns.empty() || !is_temperature(table, col, found));
      if (is_value) values.push_back(col);
      if (!is_value && role != Role::time && role != Role::empty) left_out.push_back(table.name(col));
    }
    require(!values.empty(), table.file(),
            ": there is no column of values; the columns must be run, curve, class, ",
            "time and value, or a time and one for each curve");
  }

 private:
  /// In the usual order the first column repeats, as a time would not.
  static bool is_long_without_header(const Table& table) {
    if (table.has_header() || (table.cols() != 4 && table.cols() != 5)) return false;
    Index repeats = 0;
    for (Index row = 1; row < table.rows(); ++row) repeats += table.text(row, 0) == table.text(row - 1, 0);
    return 2 * repeats >= table.rows() || kind_of(table.text(0, 0)) == CellKind::word;
  }

  /// Plate readers put the chamber's temperature before the wells.
  static bool is_temperature(const Table& table, Index col, const Roles& found) {
    const auto is_named = [&](Index other) {
      const std::string_view name = without_unit(table.header(other));
      return name.starts_with("T°") || is_one_of(name, "temp temp. temperature");
    };
    return is_named(col) && std::ranges::count_if(found.values, is_named) == 1 && found.values.size() > 3;
  }
};

}  // namespace tseg::io::detail
