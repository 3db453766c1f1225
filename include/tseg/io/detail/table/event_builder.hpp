#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <tseg/events/detail/alphabet.hpp>
#include <tseg/io/detail/table/event_columns.hpp>
#include <tseg/io/event_layout.hpp>
#include <tseg/io/table.hpp>

namespace tseg::io::detail {

/// "b|a" gives a and b. Words such as "none" and "-" are plausible classes, so few marks mean no class.
inline std::vector<std::string> split_classes(std::string_view cell) {
  std::vector<std::string> classes;
  for (std::size_t begin = 0, end = 0; begin < cell.size(); begin = end + 1) {
    end = std::min(cell.find('|', begin), cell.size());
    const std::string_view name = trim(cell.substr(begin, end - begin));
    if (!name.empty() && !is_one_of(name, "na n/a #n/a <na> nan null ? \\n")) classes.emplace_back(name);
  }
  std::sort(classes.begin(), classes.end(), LabelOrder{});
  classes.erase(std::unique(classes.begin(), classes.end()), classes.end());
  return classes;
}

/// A date with no time of day lasts until the next midnight.
inline Time end_of(Time time) {
  return time.kind == Time::Kind::date ? Time{Time::Kind::date_time, time.whole + seconds_per_day} : time;
}

class EventFileBuilder {
 public:
  EventFileBuilder(const Table& table, const EventLayout& layout)
      : table_(table),
        roles_(find_event_roles(table, layout.columns)),
        begins_(table.times(roles_.begin, {roles_.end})),
        ends_(table.times(roles_.end, {roles_.begin})) {
    if (layout.until.empty()) return;
    TimeParser parser = table.time_parser(roles_.end);
    for (Index row = 0; row < table.rows(); ++row) parser.learn(table.text(row, roles_.begin));
    parser.learn(layout.until);
    const Fault fault = parser.read(layout.until, until_);
    if (fault != nullptr || until_.missing()) {
      fail("--until: ", in_quotes(layout.until), ' ', fault != nullptr ? fault : "is not a time");
    }
  }

  EventFile build() && {
    file_.notes = table_.notes;
    choose_origin();
    for (const std::vector<Index>& rows : group_rows()) {
      file_.sequences.push_back(events_of(rows));
      file_.classes.push_back(classes_of(rows));
    }
    if (ongoing_ > 0 && until_.missing()) {
      file_.notes.push_back("Intervals with no end (" + std::to_string(ongoing_) +
                            ") last until their sequence's last time; --until sets another.");
    }
    note_near_twins(roles_.label);
    if (roles_.classes) note_near_twins(*roles_.classes);
    return std::move(file_);
  }

 private:
  void choose_origin() {
    Time earliest;
    bool exact = true;
    for (Index row = 0; row < table_.rows(); ++row) {
      const Time& begin = begins_[row];
      if (!begin.missing() && (earliest.missing() || begin.since(earliest) < 0)) earliest = begin;
      for (const Time& time : {begin, ends_[row]}) {
        exact = exact && (time.whole == 0 || (time.rest == 0 && time.kind != Time::Kind::number));
      }
    }
    file_.dates = earliest.is_date();
    if (!exact) origin_ = earliest;
    file_.origin = origin_.missing() ? 0 : origin_.value();
  }

  /// Sets the names, and returns the rows of each.
  std::vector<std::vector<Index>> group_rows() {
    Alphabet<std::string> names;
    std::vector<int> codes;
    for (Index row = 0; row < table_.rows(); ++row) {
      const std::string name(roles_.sequence ? table_.text(row, *roles_.sequence) : "1");
      if (name.empty()) table_.fail(row, *roles_.sequence, "the row names no sequence");
      codes.push_back(names.add(name));
    }
    if (std::ranges::all_of(names.labels(), is_whole_number)) {
      const std::vector<int> renumbered = names.sort();
      for (int& code : codes) code = renumbered[code];
    }
    file_.names = names.labels();
    std::vector<std::vector<Index>> groups(names.size());
    for (Index row = 0; row < table_.rows(); ++row) groups[codes[row]].push_back(row);
    return groups;
  }

  /// False for a row that only names a sequence, which is how an empty one is written.
  bool has_interval(Index row) const {
    const Time& begin = begins_[row];
    const Time& end = ends_[row];
    if (begin.missing() && end.missing() && table_.missing(row, roles_.label)) return false;
    if (table_.text(row, roles_.label).empty()) table_.fail(row, roles_.label, "the interval has no label");
    if (begin.missing()) table_.fail(row, roles_.begin, "the interval has no begin");
    if (!end.missing() && end.kind != begin.kind && !(end.is_date() && begin.is_date())) {
      table_.fail(row, roles_.end, quoted(row, roles_.end), " is not the same kind of time as its begin, ",
                  quoted(row, roles_.begin));
    }
    return true;
  }

  std::vector<Event<std::string>> events_of(std::vector<Index> rows) {
    std::erase_if(rows, [&](Index row) { return !has_interval(row); });
    Time last = until_;
    for (const Index row : rows) {
      const Time& time = ends_[row].missing() ? begins_[row] : ends_[row];
      if (until_.missing() && (last.missing() || end_of(time).since(end_of(last)) > 0)) last = time;
    }
    std::vector<Event<std::string>> events;
    events.reserve(rows.size());
    for (const Index row : rows) {
      const bool ongoing = ends_[row].missing();
      const Time& end = ongoing ? last : ends_[row];
      const double duration = end_of(end).since(begins_[row]);
      if (duration < 0 || (duration == 0 && end.kind == Time::Kind::date)) {
        table_.fail(row, roles_.end, "the interval ", quoted(row, roles_.label),
                    " ends before it begins: ", ongoing ? "--until" : quoted(row, roles_.end), " is before ",
                    quoted(row, roles_.begin));
      }
      ongoing_ += ongoing;
      events.push_back({std::string(table_.text(row, roles_.label)), begins_[row].since(origin_),
                        end_of(end).since(origin_)});
    }
    return events;
  }

  /// Any of a sequence's rows may give its classes, but those that do must agree.
  std::vector<std::string> classes_of(const std::vector<Index>& rows) const {
    std::vector<std::string> classes;
    Index given_at = rows.front();
    for (std::size_t i = 0; roles_.classes && i < rows.size(); ++i) {
      const Index col = *roles_.classes;
      if (i > 0 && table_.text(rows[i], col) == table_.text(rows[i - 1], col)) continue;
      auto own = split_classes(table_.text(rows[i], col));
      if (own.empty() || own == classes) continue;
      if (!classes.empty()) {
        table_.fail(rows[i], col, "the class ", quoted(rows[i], col), " differs from this sequence's ",
                    quoted(given_at, col), " on line ", table_.line(given_at),
                    "; join several classes with |");
      }
      classes = std::move(own);
      given_at = rows[i];
    }
    return classes;
  }

  /// "Fever" and "fever" are kept apart, as "a" and "A" may need to be, but are more often a slip.
  void note_near_twins(Index col) {
    std::unordered_map<std::string, Index> first_rows;
    for (Index row = 0; row < table_.rows(); ++row) {
      std::string lower(table_.text(row, col));
      std::ranges::transform(lower, lower.begin(), to_lower);
      const Index first = first_rows.try_emplace(std::move(lower), row).first->second;
      if (table_.text(first, col) == table_.text(row, col)) continue;
      file_.notes.push_back(quoted(first, col) + " and " + quoted(row, col) + " (line " +
                            std::to_string(table_.line(row)) +
                            ") differ only in letter case, and are kept apart.");
      return;
    }
  }

  std::string quoted(Index row, Index col) const { return in_quotes(table_.text(row, col)); }

  const Table& table_;
  EventRoles roles_;
  std::vector<Time> begins_, ends_;
  Time until_, origin_;
  Index ongoing_ = 0;
  EventFile file_;
};

}  // namespace tseg::io::detail
