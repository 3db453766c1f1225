#pragma once

#include <deque>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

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
    std::string key;
    std::optional<SeriesCollector> rows;
    SeriesGroup result;
    Group* follower = nullptr;  // the group of the row that last followed one of this group
  };

  static void attempt(Group& group, const auto& step) {
    try {
      step();
    } catch (const InvalidInput& error) {
      group.result.error = error.what();
    }
  }

  /// Groups come in blocks or in turns, so the next is nearly always the one that followed last time.
  Group& group_of(const SeriesTable& table) {
    key_.clear();
    for (const Index col : table.roles.by) key_.append(table.cells()[static_cast<std::size_t>(col)]) += '\0';
    Group* group = last_ != nullptr ? last_->follower : nullptr;
    if (group == nullptr || group->key != key_) {
      Group*& known = by_key_[key_];
      if (known == nullptr) known = &groups_.emplace_back(Group{key_, empty_, {name_of(key_)}});
      group = known;
    }
    if (last_ != nullptr) last_->follower = group;
    last_ = group;
    return *group;
  }

  static std::string name_of(std::string key) {
    if (!key.empty()) key.pop_back();
    std::ranges::replace(key, '\0', '/');
    return key;
  }

  SeriesCollector empty_;
  std::deque<Group> groups_;
  std::unordered_map<std::string, Group*> by_key_;
  std::string key_;
  Group* last_ = nullptr;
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
