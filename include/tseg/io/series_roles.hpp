#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include <tseg/io/column_names.hpp>
#include <tseg/io/table.hpp>

// Which column of a table is the time, and which are values.
namespace tseg::io::detail {

/// What a column holds in the first rows.
struct Profile {
  Index numbers = 0, dates = 0, clocks = 0, words = 0;
  Index rises = 0, falls = 0;
  bool has_time_of_day = false;

  bool is_empty() const { return numbers + dates + clocks + words == 0; }
  bool is_numeric() const { return numbers > 0 && numbers >= dates + clocks + words; }
  bool is_dated() const { return !is_numeric() && dates > 0 && dates >= clocks + words; }
  bool is_clock() const { return !is_numeric() && clocks > dates + words; }

  /// Nearly, so that a stamp out of place is an error and does not turn the time into a value.
  bool is_ordered() const {
    return rises + falls > 0 && 9 * std::min(rises, falls) <= std::max(rises, falls);
  }
};

inline Profile profile_of(const Table& head, Index col) {
  Profile profile;
  TimeParser parser = head.time_parser(col);
  std::optional<Time> last;
  for (Index row = 0; row < head.rows(); ++row) {
    const std::string_view cell = head.text(row, col);
    const CellKind kind = kind_of(cell);
    profile.words += kind == CellKind::word;
    if (kind == CellKind::stamp) {
      const auto [date, clock] = split_stamp(cell);
      ++(date.empty() ? profile.clocks : profile.dates);
      profile.has_time_of_day = profile.has_time_of_day || !clock.empty();
    }
    profile.numbers += kind == CellKind::number;
    Time time;
    if (kind != CellKind::number || parser.read(cell, time) != nullptr) continue;
    profile.rises += last && time.since(*last) > 0;
    profile.falls += last && time.since(*last) < 0;
    last = time;
  }
  return profile;
}

struct Roles {
  enum class Role { value, time, other_time, row_numbers, not_chosen, text, empty };

  std::vector<Role> of;
  std::vector<Index> values;  ///< In the order asked for, with the inputs last.
  std::optional<Index> time;
  /// Columns that complete the time, such as a clock beside a date, and the character that joins each to it.
  std::vector<std::pair<Index, char>> time_parts;

  Roles(const Table& head, const SeriesColumns& asked)
      : of(static_cast<std::size_t>(head.cols()), Role::not_chosen) {
    std::vector<Index> inputs;
    for (const auto& name : asked.columns) values.push_back(claim(head, head.column(name), Role::value));
    for (const auto& name : asked.inputs) inputs.push_back(claim(head, head.column(name), Role::value));
    for (Index col = 0; col < head.cols(); ++col) profiles_.push_back(profile_of(head, col));

    const bool timeless = same_letters(asked.time, "none");
    if (!timeless) time = asked.time.empty() ? find_time(head, !values.empty()) : head.column(asked.time);
    if (time) {
      claim(head, *time, Role::time);
      if (asked.time.empty()) find_month_and_day(head);
      find_clock(head);
    }
    for (Index col = 0; col < head.cols() && asked.columns.empty(); ++col) {
      if (role(col) == Role::not_chosen) role(col) = default_role(head, col);
      if (role(col) == Role::value && std::ranges::count(inputs, col) == 0) values.push_back(col);
    }
    values.insert(values.end(), inputs.begin(), inputs.end());
  }

  Role& role(Index col) { return of[static_cast<std::size_t>(col)]; }

 private:
  const Profile& profile(Index col) const { return profiles_[static_cast<std::size_t>(col)]; }

  Index claim(const Table& head, Index col, Role as) {
    require(role(col) == Role::not_chosen, head.file(), ": ", in_quotes(head.name(col)),
            " is named twice among --time, --columns and --inputs");
    role(col) = as;
    return col;
  }

  bool counts_rows(const Table& head, Index col) const {
    return head.has_header() && names_row_numbers(head.header(col)) && profile(col).is_numeric() &&
           (col == 0 || !head.header(col).empty()) && profile(col).is_ordered();
  }

  /// 0 if the column is not a time.
  int rank_as_time(const Table& head, Index col) const {
    const Profile& holds = profile(col);
    const TimeName name = time_name(head.header(col));
    const int named = name == TimeName::surely ? 2 : name == TimeName::maybe ? 1 : 0;
    if (holds.is_dated()) return 8 + named;
    // The year goes before its month and day, even if it never changes.
    if (same_letters(head.header(col), "year") && holds.is_numeric() && holds.falls * holds.rises == 0 &&
        has_month_)
      return 7;
    if (holds.is_clock()) return 5 + std::min(named, 1);
    // Even with stamps that cannot be read, which is then an error.
    if (name == TimeName::surely && !holds.is_empty()) return holds.is_numeric() ? 6 : 3;
    if (name == TimeName::maybe && holds.is_numeric() && holds.is_ordered())
      return head.header(col) == "T" && col > 0 ? 0 : 4;
    if (head.has_header()) return counts_rows(head, col) ? 2 : 0;
    return col == 0 && holds.is_numeric() && holds.rises == holds.numbers - 1 && holds.rises > 0 ? 1 : 0;
  }

  std::optional<Index> find_time(const Table& head, bool has_values) {
    std::optional<Index> best;
    has_month_ = unclaimed(head, "month").has_value();
    Index candidates = 0;
    int best_rank = 0;
    for (Index col = 0; col < head.cols(); ++col) {
      if (role(col) != Role::not_chosen) continue;
      candidates += profile(col).numbers > 0 || (profile(col).is_empty() && !head.header(col).empty());
      if (const int rank = rank_as_time(head, col); rank > best_rank) best = col, best_rank = rank;
    }
    // The only numbers are the values, whatever their name.
    const bool alone = best && profile(*best).is_numeric() && candidates == 1 && !has_values;
    return alone && (head.cols() == 1 || (best_rank == 4 && *best > 0)) ? std::nullopt : best;
  }

  std::optional<Index> unclaimed(const Table& head, std::string_view name) {
    for (Index col = 0; col < head.cols(); ++col) {
      if (role(col) == Role::not_chosen && same_letters(head.header(col), name)) return col;
    }
    return {};
  }

  void find_month_and_day(const Table& head) {
    if (!same_letters(head.header(*time), "year") || !profile(*time).is_numeric()) return;
    for (const char* name : {"month", "day"}) {
      const auto col = unclaimed(head, name);
      if (!col) return;
      time_parts.emplace_back(claim(head, *col, Role::time), '-');
    }
  }

  void find_clock(const Table& head) {
    if (time_parts.size() < 2 && (!profile(*time).is_dated() || profile(*time).has_time_of_day)) return;
    for (Index col = 0; col < head.cols(); ++col) {
      const bool belongs = head.has_header()
                               ? time_name(head.header(col)) == TimeName::surely ||
                                     is_one_of(head.header(col), "zeit uhrzeit heure hora hour clock")
                               : col == *time + 1;
      if (!belongs || role(col) != Role::not_chosen || !profile(col).is_clock()) continue;
      time_parts.emplace_back(claim(head, col, Role::time), ' ');
      return;
    }
  }

  Role default_role(const Table& head, Index col) const {
    const Profile& holds = profile(col);
    if (holds.is_empty()) return Role::empty;
    if (!holds.is_numeric()) return Role::text;
    if (time && counts_rows(head, col)) return Role::row_numbers;
    const bool second_time = time && time_name(head.header(col)) == TimeName::surely && holds.is_ordered();
    return second_time ? Role::other_time : Role::value;
  }

  std::vector<Profile> profiles_;
  bool has_month_ = false;
};

}  // namespace tseg::io::detail
