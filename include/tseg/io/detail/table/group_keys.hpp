#pragma once

#include <algorithm>
#include <string>
#include <unordered_map>
#include <vector>

#include <tseg/io/detail/table/series_table.hpp>

namespace tseg::io::detail {

/// Numbers the groups of a long table from 0, in the order in which they first appear.
class GroupKeys {
 public:
  /// Of the table's current row. Groups come in blocks or in turns, so the next is nearly always the one that
  /// followed last time.
  Index number_of(const SeriesTable& table) {
    key_.clear();
    for (const Index col : table.roles.by) key_.append(table.cells()[static_cast<std::size_t>(col)]) += '\0';
    Index number = groups_.empty() ? 0 : groups_[last_].follower;
    if (groups_.empty() || groups_[number].key != key_) {
      const auto [entry, is_new] = numbers_.try_emplace(key_, std::ssize(groups_));
      if (is_new) groups_.push_back({key_});
      number = entry->second;
    }
    groups_[last_].follower = number;
    last_ = number;
    return number;
  }

  /// The group's cells, joined by a slash.
  std::string name(Index number) const {
    std::string name = groups_[number].key;
    if (!name.empty()) name.pop_back();
    std::ranges::replace(name, '\0', '/');
    return name;
  }

 private:
  struct Group {
    std::string key;
    Index follower = 0;  // the group of the row that last followed one of this group
  };

  std::vector<Group> groups_;
  std::unordered_map<std::string, Index> numbers_;
  std::string key_;
  Index last_ = 0;
};

}  // namespace tseg::io::detail
