#pragma once

#include <deque>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tseg/io/detail/table/group_keys.hpp>
#include <tseg/io/series_file.hpp>

namespace tseg::io {

/// One series of a long table.
struct SeriesGroup {
  std::string name;                  ///< Its cells in the columns `by`, joined by a slash.
  std::optional<SeriesFile> series;  ///< Nothing if one of its rows is at fault.
  std::string error;                 ///< That fault, with its place.
};

namespace detail {

/// Deals a table's rows out to a collector for each group.
class GroupCollector {
 public:
  explicit GroupCollector(SeriesCollector empty) : empty_(std::move(empty)) {}

  void add(SeriesTable& table) {
    Group& group = group_of(table);
    if (group.result.error.empty()) attempt(group, [&] { group.rows->add(table); });
  }

  std::vector<SeriesGroup> finish(const SeriesTable& table) && {
    std::vector<SeriesGroup> results;
    results.reserve(groups_.size());
    for (Group& group : groups_) {
      if (group.result.error.empty())
        attempt(group, [&] { group.result.series = std::move(*group.rows).finish(table); });
      group.rows.reset();
      results.push_back(std::move(group.result));
    }
    return results;
  }

 private:
  struct Group {
    std::optional<SeriesCollector> rows;
    SeriesGroup result;
  };

  static void attempt(Group& group, const auto& step) {
    try {
      step();
    } catch (const InvalidInput& error) {
      group.result.error = error.what();
    }
  }

  Group& group_of(const SeriesTable& table) {
    const Index number = keys_.number_of(table);
    if (number == std::ssize(groups_)) groups_.push_back({empty_, {keys_.name(number)}});
    return groups_[number];
  }

  SeriesCollector empty_;
  std::deque<Group> groups_;
  GroupKeys keys_;
};

}  // namespace detail

/// Reads a long table as one series for each value of `columns.by`, in the order in which they first appear.
/// A fault in a row's time or values stops only that row's group. A group leaves out the columns that it has
/// no value in. See docs/files.md.
inline std::vector<SeriesGroup> read_groups(Input input, const SeriesColumns& columns,
                                            const ReadOptions& options = {}, const SeriesRows& rows = {}) {
  detail::SeriesTable table(std::move(input), columns, options, true);
  detail::GroupCollector groups({table, columns, rows});
  while (table.next()) groups.add(table);
  return std::move(groups).finish(table);
}

}  // namespace tseg::io
