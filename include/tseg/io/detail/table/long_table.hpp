#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

#include <tseg/io/detail/table/row_order.hpp>
#include <tseg/io/detail/table/series_roles.hpp>

namespace tseg::io::detail {

/// Tells a long table, whose rows belong to several series, from one series with a column of labels. It keeps
/// a hash of each cell in the few columns that could be the key.
class LongTableCheck {
 public:
  LongTableCheck(const Table& head, const Roles& roles, const SeriesColumns& asked) : by_(roles.by) {
    const std::vector<Index> chosen = head.columns(asked.columns), inputs = head.columns(asked.inputs);
    for (Index col = 0; col < head.cols(); ++col) {
      const bool is_asked = std::ranges::count(chosen, col) + std::ranges::count(inputs, col) > 0;
      if (is_asked || !may_be_key(head, roles, col)) continue;
      const bool is_label = !roles.profile(col).is_numeric() ||
                            (names_identifier(head.header(col)) && roles.of(col) != Role::value);
      keys_.push_back(
          {col, names_key(head.header(col)) && (is_label || roles.profile(col).is_whole()), is_label});
    }
    std::ranges::sort(keys_, {},
                      [](const Key& key) { return std::tuple(!key.named, !key.is_label, key.col); });
    keys_.resize(std::min(keys_.size(), most_keys));
  }

  void add(Cells cells) {
    for (Key& key : keys_) {
      const std::size_t hash = std::hash<std::string_view>{}(cells[static_cast<std::size_t>(key.col)]);
      key.cells.push_back(static_cast<std::uint32_t>(hash));
    }
  }

  /// The columns that are named like a source and never change.
  std::vector<Index> constant_keys() const {
    std::vector<Index> cols;
    for (const Key& key : keys_) {
      if (key.named && is_constant(key)) cols.push_back(key.col);
    }
    return cols;
  }

  /// Throws if the rows are several series. `times` are in time order, and empty if there is no time column.
  void check(const Columns& columns, const std::vector<double>& times, const RowOrder& order) const {
    if (keys_.empty()) return;
    Index repeats = 0;
    for (std::size_t i = 1; i < times.size(); ++i) repeats += times[i] == times[i - 1];
    const bool shared_stamps = repeats > 0 && often * repeats >= std::ssize(times);
    // With two keys, such as site and sensor, neither tells the rows of one stamp apart.
    const auto separates = [&](const Key& key) { return separates_stamps(key, times, order, repeats); };
    for (auto key = keys_.begin(); shared_stamps && key != keys_.end(); ++key) {
      if (separates(*key)) refuse(columns, {key->col});
    }
    for (auto first = keys_.begin(); shared_stamps && first != keys_.end(); ++first) {
      for (auto second = first + 1; second != keys_.end(); ++second) {
        if (separates(paired(*first, *second))) refuse(columns, {first->col, second->col});
      }
    }
    for (const Key& key : keys_) {
      if ((key.named || order.stray) && takes_turns(key, order)) refuse(columns, {key.col});
    }
  }

 private:
  static constexpr std::size_t most_keys = 6;
  static constexpr Index often = 5;  // in one row of so many

  struct Key {
    Index col = 0;
    bool named = false;
    bool is_label = false;  ///< It cannot be a measurement.
    std::vector<std::uint32_t> cells;

    Index rows() const { return std::ssize(cells); }
    std::uint32_t operator[](Index row) const { return cells[static_cast<std::size_t>(row)]; }
  };

  static bool may_be_key(const Table& head, const Roles& roles, Index col) {
    const Profile& holds = roles.profile(col);
    const Role role = roles.of(col);
    if (role == Role::time || role == Role::group || role == Role::calendar || role == Role::other_time)
      return false;
    if (!holds.is_numeric()) return holds.words > 0;
    if (role == Role::value && roles.values.size() == 1) return false;
    const bool stamps_repeat = roles.time && roles.profile(roles.time->first).repeats > 0;
    const bool in_blocks = 2 * holds.repeats > head.rows() && holds.rises * holds.falls == 0;
    return stamps_repeat || (holds.is_whole() && (names_key(head.header(col)) || (roles.time && in_blocks)));
  }

  static bool is_constant(const Key& key) {
    return std::ranges::adjacent_find(key.cells, std::not_equal_to{}) == key.cells.end();
  }

  static Key paired(Key first, const Key& second) {
    constexpr std::uint32_t odd_multiplier = 2'654'435'761;
    for (Index row = 0; row < first.rows(); ++row)
      first.cells[row] = first[row] * odd_multiplier + second[row];
    first.named = first.named && second.named;
    first.is_label = (first.is_label || first.named) && (second.is_label || second.named);
    return first;
  }

  static bool recurs(Index values, Index rows) { return values >= 2 && 2 * values <= rows; }

  /// Whether the rows that share a stamp nearly all differ in the key. A noisy measurement does that too, so
  /// bare numbers must also have most of their values at most stamps.
  static bool separates_stamps(const Key& key, const std::vector<double>& times, const RowOrder& order,
                               Index repeats) {
    std::unordered_map<std::uint32_t, double> latest;
    Index own_repeats = 0;
    for (Index rank = 0; rank < key.rows(); ++rank) {
      const auto [entry, is_new] = latest.try_emplace(key[order.row(rank)], times[rank]);
      own_repeats += !is_new && entry->second == times[rank];
      entry->second = times[rank];
    }
    const bool is_panel = 2 * key.rows() >= std::ssize(latest) * (key.rows() - repeats);
    return recurs(std::ssize(latest), key.rows()) && 20 * own_repeats <= repeats &&
           (key.named || key.is_label || is_panel);
  }

  /// Whether the key's values take turns through time, each with stamps of its own. Unless the key is named
  /// as one, the file must also hold each value's rows together.
  static bool takes_turns(const Key& key, const RowOrder& order) {
    Index turns = 0, turns_in_file = 0;
    for (Index rank = 1; rank < key.rows(); ++rank) {
      turns += key[order.row(rank)] != key[order.row(rank - 1)];
      turns_in_file += key[rank] != key[rank - 1];
    }
    if (often * turns < key.rows() || (!key.named && 2 * turns_in_file >= turns)) return false;
    std::vector<std::uint32_t> values = key.cells;
    std::ranges::sort(values);
    const Index distinct = std::ranges::unique(values).begin() - values.begin();
    if (!recurs(distinct, key.rows()) || turns < 2 * distinct) return false;
    // Numbers under a name such as "sensor" may be its readings, and those come in no fixed order.
    Index in_rotation = 0;
    for (Index rank = distinct; rank < key.rows(); ++rank)
      in_rotation += key[order.row(rank)] == key[order.row(rank - distinct)];
    return key.is_label || 2 * turns_in_file < turns || 4 * in_rotation >= 3 * (key.rows() - distinct);
  }

  [[noreturn]] void refuse(const Columns& columns, std::vector<Index> cols) const {
    cols.insert(cols.begin(), by_.begin(), by_.end());
    std::string list;
    for (const Index col : cols) {
      if (!list.empty()) list += ',';
      list += columns.header(col).empty() ? std::to_string(col + 1)
                                          : printable(shortened(columns.header(col), 40));
    }
    if (list.find(' ') != list.npos) list = '"' + list + '"';
    fail(columns.file(), ": the rows are several series, which ", in_quotes(columns.name(cols.back())),
         " tells apart; give --by ", list, " for a result on each, or --by ", by_.empty() ? "" : "...,",
         "none to take them as one");
  }

  std::vector<Index> by_;
  std::vector<Key> keys_;
};

}  // namespace tseg::io::detail
