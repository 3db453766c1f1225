#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include <tseg/io/detail/table/column_names.hpp>
#include <tseg/io/detail/table/column_profile.hpp>
#include <tseg/io/detail/table/stamp_columns.hpp>
#include <tseg/io/table.hpp>

namespace tseg::io::detail {

enum class Role {
  value,
  time,
  group,
  other_time,
  calendar,
  row_numbers,
  identifier,
  not_chosen,
  text,
  empty
};

/// Which column of a table is the time, which are values, and why the rest are neither.
class Roles {
 public:
  std::vector<Index> values;  ///< In the order asked for, with the inputs last.
  Index inputs = 0;
  std::vector<Index> by;
  std::optional<StampColumns> time;

  Roles(const Table& head, const SeriesColumns& asked) : roles_(static_cast<std::size_t>(head.cols())) {
    by = claim_all(head, head.columns(asked.group_columns()), Role::group);
    const bool timeless = same_letters(asked.time, "none");
    if (!timeless && !asked.time.empty()) time = {claim(head, head.column(asked.time), Role::time)};
    const std::vector<Index> excluded = head.columns(asked.exclude);
    values = head.columns(asked.columns);
    std::erase_if(values, [&](Index col) { return std::ranges::count(excluded, col) > 0; });
    require(values.empty() == asked.columns.empty(), head.file(), ": --exclude leaves none of --columns");
    claim_all(head, values, Role::value);
    const std::vector<Index> input_columns = claim_all(head, head.columns(asked.inputs), Role::value);
    for (const Index col : excluded) {
      if (is_free(col)) claim(head, col, Role::not_chosen);
    }

    const std::vector<bool> restarts = find_restarts(head, by);
    for (Index col = 0; col < head.cols(); ++col) profiles_.push_back(profile_of(head, col, restarts));
    if (!timeless && !time) find_time(head);
    if (time) find_time_of_day(head);
    if (asked.columns.empty()) take_the_rest(head);
    if (time && asked.time.empty()) drop_incomplete_time(head);
    values.insert(values.end(), input_columns.begin(), input_columns.end());
    inputs = std::ssize(input_columns);
  }

  Role of(Index col) const { return roles_[static_cast<std::size_t>(col)].value_or(Role::not_chosen); }
  const Profile& profile(Index col) const { return profiles_[static_cast<std::size_t>(col)]; }

 private:
  /// A better sign of the time is greater.
  enum class Rank {
    none,
    axis,
    row_numbers,
    unread,
    hinted,
    clock,
    named,
    year,
    dated,
    dated_hinted,
    dated_named
  };

  bool is_free(Index col) const { return !roles_[static_cast<std::size_t>(col)]; }

  Index claim(const Table& head, Index col, Role as) {
    require(is_free(col), head.file(), ": ", in_quotes(head.name(col)),
            " is named twice among --time, --columns, --inputs and --by");
    roles_[static_cast<std::size_t>(col)] = as;
    return col;
  }

  std::vector<Index> claim_all(const Table& head, std::vector<Index> cols, Role as) {
    for (const Index col : cols) claim(head, col, as);
    return cols;
  }

  std::optional<Index> find_field(const Table& head, const CalendarField& field) const {
    for (Index col = 0; col < head.cols(); ++col) {
      if (is_free(col) && names_field(head.header(col), field)) return col;
    }
    return {};
  }

  bool counts_rows(const Table& head, Index col) const {
    return head.has_header() && names_row_numbers(head.header(col)) && profile(col).is_numeric() &&
           (col == 0 || !head.header(col).empty()) && profile(col).is_ordered();
  }

  Rank rank_as_time(const Table& head, Index col) const {
    const Profile& holds = profile(col);
    const std::string& header = head.header(col);
    const TimeName name = time_name(header);
    if (holds.is_dated() || (holds.is_packed() && name == TimeName::surely)) {
      return name == TimeName::surely  ? Rank::dated_named
             : name == TimeName::maybe ? Rank::dated_hinted
                                       : Rank::dated;
    }
    // The year goes before its month and day, even if it never changes.
    if (names_field(header, year_field) && holds.is_numeric() && holds.falls * holds.rises == 0 &&
        (find_field(head, month_after_year) || find_field(head, quarter_field))) {
      return Rank::year;
    }
    if (holds.is_clock()) return name == TimeName::no ? Rank::clock : Rank::named;
    // Even with stamps that cannot be read, which is then an error.
    if (name == TimeName::surely && !holds.is_empty()) return holds.is_numeric() ? Rank::named : Rank::unread;
    if (!holds.is_numeric()) return Rank::none;

    // The top of a table of very many series shows only their first stamp.
    const bool one_stamp = holds.repeats + 1 >= file_lookahead && col < 2;
    const bool hinted = name == TimeName::maybe && !(header == "T" && col > 0);
    if (hinted && (holds.is_ordered() || one_stamp)) return Rank::hinted;
    if (holds.is_ordered() && (holds.is_packed() || names_start_or_end(header))) return Rank::unread;
    if (counts_rows(head, col)) return Rank::row_numbers;
    const bool is_axis = head.has_header()
                             ? names_axis(header) && holds.is_ordered() && holds.rises * holds.falls == 0
                             : holds.rises == holds.numbers - 1 && holds.rises > 0;
    return is_axis && is_first_number(col) ? Rank::axis : Rank::none;
  }

  bool is_first_number(Index col) const {
    for (Index before = 0; before < col; ++before) {
      if (of(before) != Role::group && (profile(before).is_numeric() || by.empty())) return false;
    }
    return true;
  }

  void find_time(const Table& head) {
    Index best = 0, candidates = 0;
    Rank best_rank = Rank::none;
    for (Index col = 0; col < head.cols(); ++col) {
      if (!is_free(col)) continue;
      candidates += profile(col).numbers > 0 || (profile(col).is_empty() && !head.header(col).empty());
      const Rank rank = rank_as_time(head, col);
      if (rank <= best_rank) continue;
      best = col;
      best_rank = rank;
    }
    if (best_rank == Rank::none) return;
    // The only numbers are the values, whatever their name.
    const bool alone = profile(best).is_numeric() && candidates == 1 && values.empty();
    const bool doubtful = best_rank == Rank::axis || (best_rank <= Rank::hinted && best > 0);
    if (alone && (head.cols() == 1 || doubtful)) return;
    time = {claim(head, best, Role::time)};
    if (!names_field(head.header(best), year_field) || !profile(best).is_numeric()) return;
    if (join(head, find_field(head, month_after_year), '-')) {
      join(head, find_field(head, day_after_month), '-');
    } else if (const auto quarter = find_field(head, quarter_field);
               quarter && profile(*quarter).is_whole()) {
      join(head, quarter, 'Q');
    }
  }

  bool join(const Table& head, std::optional<Index> col, char joint, std::size_t digits = 0) {
    if (col) time->parts.push_back({claim(head, *col, Role::time), joint, digits});
    return col.has_value();
  }

  void find_time_of_day(const Table& head) {
    const Profile& date = profile(time->first);
    const bool is_day =
        time->parts.size() == 2 || ((date.is_dated() || date.is_packed()) && !date.has_time_of_day);
    if (!is_day) return;
    for (Index col = 0; col < head.cols(); ++col) {
      const bool belongs = head.has_header()
                               ? time_name(head.header(col)) == TimeName::surely ||
                                     is_one_of(head.header(col), "zeit uhrzeit heure hora hour clock")
                               : col == time->first + 1;
      if (belongs && is_free(col) && profile(col).is_clock() && join(head, col, ' ')) return;
    }
    // With one row a day, an hour is a fact about that day.
    const Index day = time->parts.empty() ? time->first : time->parts.back().col;
    if (profile(day).repeats > 0) join_numeric_clock(head);
  }

  /// An hour, perhaps with its minute and second beside it, or all in one number such as 930 for 9:30.
  void join_numeric_clock(const Table& head) {
    const auto hour = find_field(head, hour_field);
    const auto clock = hour ? hour : find_field(head, {"time hhmm hhmmss"});
    const std::size_t digits = clock ? clock_digits(head, *clock, profile(*clock)) : 0;
    if (digits == 0) return;
    join(head, clock, ' ', digits > 2 ? digits : 0);
    if (digits > 2) return;
    const auto join_field = [&](const CalendarField& field) {
      const auto col = find_field(head, field);
      return col && profile(*col).fits(field) && join(head, col, ':', 2);
    };
    time->ends_with_hour =
        !join_field(minute_field) && !(profile(*clock).repeats > 0 && join_field(minute_after_hour));
    if (!time->ends_with_hour) join_field(second_field);
  }

  /// Whether the numbers could be on the time column's scale, as the readings of a meter need not be.
  bool is_near_the_time(const Profile& holds) const {
    const Profile& own = profile(time->first);
    const double span = own.most - own.least;
    return own.is_numeric() && holds.least >= own.least - span && holds.least <= own.most + span;
  }

  /// A coarse field such as the year is no time if finer ones, such as the week, could not be joined to it.
  void drop_incomplete_time(const Table& head) {
    const Profile& holds = profile(time->first);
    const auto is_field = [&](const CalendarField& field) {
      return names_field(head.header(time->first), field);
    };
    if (!time->parts.empty() || 2 * holds.repeats < head.rows() ||
        std::ranges::none_of(calendar_fields, is_field) || std::ranges::count(roles_, Role::calendar) == 0) {
      return;
    }
    roles_[static_cast<std::size_t>(time->first)] = Role::calendar;
    time.reset();
  }

  Role default_role(const Table& head, Index col) const {
    const Profile& holds = profile(col);
    const std::string& name = head.header(col);
    if (holds.is_empty()) return Role::empty;
    if (!holds.is_numeric())
      return time && (holds.is_dated() || holds.is_clock()) ? Role::other_time : Role::text;
    // A bare "Id" that goes up and down is a current.
    const bool may_be_current = same_letters(name, "id") && holds.rises * holds.falls > 0;
    if (holds.is_whole() && names_identifier(name) && !may_be_current) return Role::identifier;
    if (!time) return Role::value;
    if (counts_rows(head, col)) return Role::row_numbers;
    const auto is_field = [&](const CalendarField& field) {
      return names_field(name, field) && holds.fits(field);
    };
    if (holds.is_cyclic() && std::ranges::any_of(calendar_fields, is_field)) return Role::calendar;
    const bool named_time =
        time_name(name) == TimeName::surely || is_one_of(name, "epoch unix") ||
        (names_start_or_end(name) && (time_name(name) == TimeName::maybe || is_near_the_time(holds)));
    const bool steady = holds.is_ordered() || (holds.is_packed() && holds.rises + holds.falls == 0);
    return steady && (named_time || holds.is_packed()) ? Role::other_time : Role::value;
  }

  void take_the_rest(const Table& head) {
    std::vector<Index> numeric;
    for (Index col = 0; col < head.cols(); ++col) {
      if (!is_free(col)) continue;
      claim(head, col, default_role(head, col));
      if (of(col) == Role::value) values.push_back(col);
      const bool only_by_look = of(col) == Role::other_time && profile(col).is_numeric() &&
                                time_name(head.header(col)) == TimeName::no;
      if (of(col) == Role::calendar || of(col) == Role::identifier || only_by_look) numeric.push_back(col);
    }
    // The only numbers are the values, whatever their name: Id is also a drain current.
    if (!values.empty() || numeric.size() != 1) return;
    values = numeric;
    roles_[static_cast<std::size_t>(numeric[0])] = Role::value;
  }

  std::vector<std::optional<Role>> roles_;
  std::vector<Profile> profiles_;
};

}  // namespace tseg::io::detail
