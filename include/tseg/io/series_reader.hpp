#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tseg/io/axis.hpp>
#include <tseg/io/series_roles.hpp>
#include <tseg/io/table.hpp>

namespace tseg::io {

struct SeriesFile;
inline SeriesFile read_series(Input input, const SeriesColumns& columns = {},
                              const ReadOptions& options = {});

/// What was taken from a file, and what was left out.
struct SeriesInfo {
  struct LeftOut {
    std::string name, reason;
  };

  std::vector<std::string> names;  ///< Of the channels.
  Index inputs = 0;                ///< How many of the last channels are inputs.
  std::string time_name;           ///< Empty if there is no time column.
  bool dates = false;              ///< Times are then seconds.
  /// Has been subtracted from the times: the earliest stamp if they are dates (as seconds since 1970) or
  /// integers too large for a double. Otherwise 0.
  double origin = 0;
  bool reversed = false;   ///< The file was sorted newest first.
  Index missing_rows = 0;  ///< Rows with a missing value. They stay in place, with NaN.
  std::vector<LeftOut> left_out;
  std::vector<std::string> notes;  ///< Sentences on lines that were passed over.

  bool has_time() const { return !time_name.empty(); }

  /// For plotting against the times, or against row numbers if there are none.
  Axis time_axis() const {
    return {
        .label = has_time() ? time_name : "row", .dates = dates, .origin = origin, .integers = !has_time()};
  }
};

/// Reads a series row by row as its input arrives, in bounded memory, after looking at the first 16 rows.
///
///     for (SeriesReader reader("-"); reader.next();) use(reader.time(), reader.values());
class SeriesReader {
 public:
  explicit SeriesReader(Input input, const SeriesColumns& columns = {}, const ReadOptions& options = {})
      : SeriesReader(std::move(input), columns, options, false) {}

  /// Moves to the next row; false at the end.
  bool next() {
    if (replayed_ < head_.rows()) {
      const Index row = replayed_++;
      take(head_row(row), head_.line(row));
    } else if (table_.next()) {
      take(table_.cells(), table_.line());
    } else {
      check_end();
      return false;
    }
    return true;
  }

  /// One for each channel, with NaN for a missing one.
  std::span<const double> values() const { return values_; }

  /// The row's stamp less `info().origin`; its index if there is no time column.
  double time() const { return time_; }

  /// As it was written; empty if there is no time column. Valid until `next`.
  std::string_view stamp() const { return stamp_; }

  /// Counts and notes cover the rows so far.
  SeriesInfo info() const {
    SeriesInfo info{.inputs = inputs_,
                    .dates = first_.is_date(),
                    .origin = static_cast<double>(origin_.whole) + origin_.rest,
                    .reversed = direction_ < 0,
                    .missing_rows = missing_rows_,
                    .notes = table_.notes()};
    if (roles_.time) info.time_name = head_.name(*roles_.time);
    for (const auto& [col, glue] : roles_.time_parts) info.time_name += glue + head_.name(col);
    for (const Channel& channel : channels_) {
      if (is_kept(channel)) info.names.push_back(head_.name(channel.col));
    }
    std::vector<const char*> reasons;
    for (const Role role : roles_.of) reasons.push_back(reason_for(role));
    for (const auto* group : {&channels_, &watched_}) {
      for (const Channel& channel : *group) {
        const bool kept = group == &channels_ && is_kept(channel);
        const bool nameless =
            channel.words == 0 && head_.header(channel.col).empty() && channel.col + 1 == head_.cols();
        reasons[static_cast<std::size_t>(channel.col)] = kept || nameless    ? nullptr
                                                         : channel.words > 0 ? "text"
                                                                             : "no values";
      }
    }
    for (Index col = 0; col < head_.cols(); ++col) {
      if (const char* reason = reasons[static_cast<std::size_t>(col)])
        info.left_out.push_back({head_.name(col), reason});
    }
    return info;
  }

 private:
  friend SeriesFile read_series(Input, const SeriesColumns&, const ReadOptions&);
  using Role = detail::Roles::Role;
  using Cells = std::span<const std::string_view>;

  /// A column of values, or one that may prove to be.
  struct Channel {
    Index col;
    detail::NumberParser parser;
    bool sure;
    Index numbers = 0, words = 0;
    std::string first_fault;
  };

  /// For a `whole` file it looks further ahead, lets time run backwards, and lets an empty column start late.
  SeriesReader(Input input, const SeriesColumns& columns, const ReadOptions& options, bool whole)
      : table_(std::move(input), options, whole ? detail::file_lookahead : detail::stream_lookahead),
        head_(read_head(table_, whole ? detail::file_lookahead : detail::stream_lookahead)),
        roles_(head_, columns),
        times_(head_.time_parser(roles_.time.value_or(0))),
        inputs_(std::ssize(columns.inputs)),
        whole_(whole) {
    const auto channel = [&](Index col, bool sure) {
      return Channel{col, table_.number_parsers()[static_cast<std::size_t>(col)], sure};
    };
    for (const Index col : roles_.values) channels_.push_back(channel(col, true));
    for (Index col = 0; col < head_.cols(); ++col) {
      const Role role = roles_.role(col);
      if (role == Role::empty && whole) {
        channels_.insert(
            std::ranges::lower_bound(channels_.begin(), channels_.end() - inputs_, col, {}, &Channel::col),
            channel(col, false));
      } else if (role == Role::empty || role == Role::text) {
        watched_.push_back(channel(col, false));
      }
    }
    values_.resize(channels_.size());
    if (roles_.time) prepare_times();
    if (std::ssize(channels_) == inputs_) fail_without_values();
  }

  static Table read_head(TableReader& reader, Index rows) {
    Table head(reader);
    while (head.rows() < rows && head.append(reader)) continue;
    detail::require_rows(head);
    return head;
  }

  Cells head_row(Index row) {
    replay_.clear();
    for (Index col = 0; col < head_.cols(); ++col) replay_.push_back(head_.text(row, col));
    return replay_;
  }

  std::string_view stamp_in(Cells cells) {
    const std::string_view cell = cells[static_cast<std::size_t>(*roles_.time)];
    if (roles_.time_parts.empty() || cell.empty()) return cell;
    joined_ = cell;
    for (const auto& [col, glue] : roles_.time_parts)
      (joined_ += glue) += cells[static_cast<std::size_t>(col)];
    return joined_;
  }

  void prepare_times() {
    for (Index row = 0; row < head_.rows() || (whole_ && !times_.settled() && head_.append(table_)); ++row) {
      times_.learn(stamp_in(head_row(row)));
    }
    // Most steps set the direction, so that a message points at the stray stamp.
    Index steps = 0;
    Time last;
    for (Index row = 0; row < std::min(head_.rows(), detail::file_lookahead); ++row) {
      const Time time = read_time(head_row(row), head_.line(row));
      if (row == 0) first_ = last = time;
      steps += (time.since(last) > 0) - (time.since(last) < 0);
      last = time;
    }
    direction_ = steps > 0 || !whole_ ? 1 : steps < 0 ? -1 : 0;
    if (has_origin()) origin_ = first_;
  }

  bool has_origin() const {
    return first_.is_date() || (first_.kind == Time::Kind::number && first_.whole != 0);
  }

  Time read_time(Cells cells, Index line) {
    stamp_ = stamp_in(cells);
    Time time;
    const detail::Fault fault = times_.read(stamp_, time);
    if (time.missing()) [[unlikely]] {
      fail_time(line, fault ? in_quotes(stamp_) + ' ' + fault
                            : "the time is missing; fill it in, or give --time none");
    }
    return time;
  }

  [[noreturn, gnu::cold]] void fail_time(Index line, const std::string& cause) const {
    detail::fail(head_.place(line, *roles_.time), ": ", cause);
  }

  void take_time(Cells cells, Index line) {
    const double time = read_time(cells, line).since(origin_);
    const int step = rows_ == 0 ? 0 : (time > time_) - (time < time_);
    if (direction_ == 0) direction_ = step;
    if (step * direction_ < 0) [[unlikely]] {
      fail_time(line, "time is out of order: " + in_quotes(stamp_) + (step < 0 ? " is before" : " is after") +
                          " the time on line " + std::to_string(line_) + "; sort the rows" +
                          (whole_ ? "" : " oldest first") + ", or give another --time or --time none");
    }
    time_ = time;
  }

  [[gnu::cold]] void note_fault(Channel& channel, std::string_view cell, Index line, detail::Fault fault) {
    if (channel.words++ == 0)
      channel.first_fault = head_.place(line, channel.col) + ": " + in_quotes(cell) + ' ' + fault;
    if (channel.sure) detail::fail(channel.first_fault);
    if (detail::is_one_of(cell, "total total: totals sum")) total_line_ = total_line_ == 0 ? line : -1;
  }

  double read(Channel& channel, std::string_view cell, Index line) {
    double value = 0;
    if (const detail::Fault fault = channel.parser.read(cell, value)) note_fault(channel, cell, line, fault);
    channel.numbers += !std::isnan(value);
    return value;
  }

  void take(Cells cells, Index line) {
    if (roles_.time) {
      take_time(cells, line);
    } else {
      time_ = static_cast<double>(rows_);
    }
    bool missing = false;
    for (std::size_t i = 0; i < channels_.size(); ++i) {
      values_[i] = read(channels_[i], cells[static_cast<std::size_t>(channels_[i].col)], line);
      missing |= std::isnan(values_[i]);
    }
    for (Channel& column : watched_) {
      read(column, cells[static_cast<std::size_t>(column.col)], line);
      if (column.numbers == 0 || column.words > 0 || roles_.role(column.col) != Role::empty) continue;
      detail::fail(head_.place(line, column.col),
                   ": this column was empty when the stream began; name the values with --columns");
    }
    missing_rows_ += missing;
    line_ = line;
    ++rows_;
  }

  static bool is_numeric(const Channel& channel) {
    return channel.numbers > 0 && channel.numbers >= channel.words;
  }
  bool is_kept(const Channel& channel) const { return !whole_ || is_numeric(channel); }

  /// A column that proved to be mostly numbers must not vanish because it began with words.
  void check_end() const {
    for (const auto* group : {&channels_, &watched_}) {
      for (const Channel& channel : *group) {
        if (is_numeric(channel) && channel.words > 0) detail::fail(channel.first_fault);
        detail::require(!channel.sure || channel.numbers > 0, head_.file(), ": ",
                        in_quotes(head_.name(channel.col)), " has no values");
      }
    }
    if (std::ranges::count_if(channels_, is_numeric) == inputs_) fail_without_values();
    detail::require(total_line_ != line_, head_.file(), ", line ", line_,
                    ": the last row is a total, not a sample; remove it");
  }

  [[noreturn]] void fail_without_values() const {
    for (const Channel& column : watched_) {
      for (Index row = 0; row < head_.rows(); ++row) {
        if (detail::kind_of(head_.text(row, column.col)) != detail::CellKind::word) continue;
        head_.fail(
            row, column.col, in_quotes(head_.text(row, column.col)),
            " is not a number, and no column of values is numeric; check --separator, --skip and --missing");
      }
    }
    detail::fail(head_.file(), ": no column has values", roles_.time ? " beside the time; see --time" : "");
  }

  static const char* reason_for(Role role) {
    if (role == Role::other_time) return "another time";
    if (role == Role::row_numbers) return "row numbers";
    return role == Role::not_chosen ? "not chosen" : nullptr;
  }

  TableReader table_;
  Table head_;
  detail::Roles roles_;
  detail::TimeParser times_;
  Index inputs_;
  bool whole_;
  std::vector<Channel> channels_, watched_;
  std::vector<std::string_view> replay_;
  std::vector<double> values_;
  Time first_, origin_;
  double time_ = 0;
  std::string_view stamp_;
  std::string joined_;
  int direction_ = 0;
  Index replayed_ = 0, rows_ = 0, missing_rows_ = 0, line_ = 0;
  Index total_line_ = 0;  // the only one that says "total"
};

}  // namespace tseg::io
