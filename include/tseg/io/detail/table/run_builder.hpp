#pragma once

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tseg/io/detail/table/row_order.hpp>
#include <tseg/io/detail/table/run_columns.hpp>
#include <tseg/io/detail/table/time_column.hpp>
#include <tseg/io/table.hpp>

namespace tseg::io::detail {

class RunFileBuilder {
 public:
  RunFileBuilder(const Table& table, const RunLayout& layout)
      : table_(table), roles_(table, layout), utc_(layout.utc) {
    if (!layout.with_classes) roles_.scenario.reset();
    if (roles_.time) read_times();
    for (const Index col : roles_.values) values_.push_back(table.numbers(col));
  }

  RunFile build() && {
    RunFile file{.notes = table_.notes};
    if (!roles_.left_out.empty()) {
      file.notes.push_back("Columns that are not taken as curves (" + std::to_string(roles_.left_out.size()) +
                           ") include " + in_quotes(roles_.left_out[0]) + "; see --columns.");
    }
    std::vector<Index> all(static_cast<std::size_t>(table_.rows()));
    for (Index row = 0; row < table_.rows(); ++row) all[row] = row;
    for (const std::vector<Index>& rows : group(all, roles_.run, "run")) {
      Run& run = file.runs.emplace_back();
      run.name = roles_.run ? table_.text(rows[0], *roles_.run)
                            : std::filesystem::path(table_.file()).stem().string();
      run.scenario = class_of(rows);
      std::vector<std::vector<Index>> curves = group(rows, roles_.curve, "curve");
      for (std::vector<Index>& own : curves) sort_by_time(own);
      const Time origin = origin_of(rows);
      for (const std::vector<Index>& own : curves) add_curves(own, origin, run);
    }
    return file;
  }

 private:
  void read_times() {
    TimeColumn& column = time_column_.emplace(table_, *roles_.time);
    std::vector<std::string_view> cells;
    for (Index row = 0; row < table_.rows(); ++row)
      times_.push_back(column.parse(table_, table_.cells(row, cells), table_.line(row)));
  }

  /// The rows that share each name in the column, in the order in which the names appear.
  std::vector<std::vector<Index>> group(const std::vector<Index>& rows, std::optional<Index> col,
                                        const char* what) const {
    if (!col) return {rows};
    std::vector<std::vector<Index>> groups;
    std::map<std::string_view, std::size_t> known;
    auto last = known.end();
    for (const Index row : rows) {
      const std::string_view name = table_.text(row, *col);
      if (name.empty()) table_.fail(row, *col, "the row names no ", what);
      if (last == known.end() || last->first != name) last = known.try_emplace(name, groups.size()).first;
      if (last->second == groups.size()) groups.emplace_back();
      groups[last->second].push_back(row);
    }
    return groups;
  }

  /// Any of a run's rows may give its class, but those that do must agree. "none" is a plausible class.
  std::string class_of(const std::vector<Index>& rows) const {
    std::string_view found;
    Index found_at = 0;
    for (std::size_t i = 0; roles_.scenario && i < rows.size(); ++i) {
      const std::string_view own = table_.text(rows[i], *roles_.scenario);
      if (own == found || own.empty() || is_one_of(own, "na n/a #n/a <na> nan null ? \\n")) continue;
      if (!found.empty()) {
        table_.fail(rows[i], *roles_.scenario, "the class ", in_quotes(own), " differs from this run's ",
                    in_quotes(found), " on line ", table_.line(found_at),
                    "; give each run a name of its own, or see --run");
      }
      found = own;
      found_at = rows[i];
    }
    return std::string(found);
  }

  void sort_by_time(std::vector<Index>& rows) {
    if (!roles_.time) return;
    const Time origin = times_[rows[0]].kind == Time::Kind::clock ? Time{} : times_[rows[0]];
    std::vector<double> times;
    for (const Index row : rows) times.push_back(times_[row].since(origin));
    const RowOrder order(times, time_column_->clock(utc_, origin));
    const std::vector<Index> given = rows;
    for (Index rank = 0; rank < std::ssize(rows); ++rank) {
      rows[rank] = given[order.row(rank)];
      Time& time = times_[rows[rank]];
      time.whole += std::llround(times[rank] - time.since(origin));  // what the clock jumped
    }
    for (std::size_t i = 1, repeats = 0; i < rows.size(); ++i) {
      if (is_before(rows[i - 1], rows[i]) || 3 * ++repeats <= rows.size()) continue;
      table_.fail(rows[i], roles_.time->first,
                  "this curve has many times twice; if it is several curves, name the columns ",
                  "that tell them apart with --run and --curve");
    }
  }

  bool is_before(Index a, Index b) const { return times_[a].since(times_[b]) < 0; }

  /// Dates, clocks and numbers too large for a double count from their run's first.
  Time origin_of(const std::vector<Index>& rows) const {
    if (!roles_.time) return {};
    const Time& first = times_[std::ranges::min(rows, [&](Index a, Index b) { return is_before(a, b); })];
    return first.kind == Time::Kind::number && first.whole == 0 ? Time{} : first;
  }

  void add_curves(const std::vector<Index>& rows, const Time& origin, Run& run) const {
    std::vector<double> times;
    for (std::size_t i = 0; roles_.time && i < rows.size(); ++i)
      times.push_back(times_[rows[i]].since(origin));
    for (const std::vector<double>& column : values_) {
      Curve curve{.times = times};
      for (const Index row : rows) curve.values.push_back(column[row]);
      const bool blank = std::ranges::all_of(curve.values, [](double value) { return std::isnan(value); });
      if (!blank || values_.size() == 1) run.curves.push_back(std::move(curve));
    }
  }

  const Table& table_;
  RunRoles roles_;
  bool utc_;
  std::optional<TimeColumn> time_column_;
  std::vector<Time> times_;
  std::vector<std::vector<double>> values_;
};

}  // namespace tseg::io::detail
