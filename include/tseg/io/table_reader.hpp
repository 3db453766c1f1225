#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tseg/io/columns.hpp>
#include <tseg/io/detail/table/fields.hpp>
#include <tseg/io/detail/table/header.hpp>
#include <tseg/io/detail/table/lines.hpp>
#include <tseg/io/detail/table/sample.hpp>
#include <tseg/io/read_options.hpp>

namespace tseg::io {
namespace detail {

/// How many rows are looked at before the first is given out: of a whole file, and of a live stream.
inline constexpr Index file_lookahead = 1000, stream_lookahead = 16;

/// A parser for each column. A column whose numbers do not show their decimal mark takes the others'.
inline std::vector<NumberParser> number_parsers(std::span<const SampleRow> rows, std::size_t width,
                                                char separator, std::optional<char> decimal) {
  std::vector<NumberParser> parsers(width, NumberParser{decimal.value_or(0)});
  for (std::size_t i = 0; i < width; ++i) parsers[i].notation = notation_of(rows, i);
  if (decimal) return parsers;
  struct Evidence {
    Index points = 0, commas = 0;
    bool whole = false;
  };
  std::vector<Evidence> columns(width);
  Evidence file;
  for (const SampleRow& row : rows) {
    for (std::size_t i = 0; i < std::min(width, row.cells.size()) && !row.comment; ++i) {
      if (row.kinds[i] != CellKind::number) continue;
      const std::string_view number = bare_number(row.cells[i], parsers[i].notation);
      const auto by_point = parse_number(number, '.'), by_comma = parse_number(number, ',');
      for (Evidence* evidence : {&columns[i], &file}) {
        evidence->points += !by_comma;
        evidence->commas += !by_point;
        evidence->whole = evidence->whole || by_point == by_comma;
      }
    }
  }
  for (std::size_t i = 0; i < width; ++i) {
    const Evidence& own = columns[i];
    const Evidence& best = own.points + own.commas > 0 ? own : file;
    parsers[i].decimal = best.commas > best.points ? ',' : best.points > 0 ? '.' : '\0';
    // Semicolons go with a decimal comma, but 900 beside 1,234 suggests thousands all the same.
    parsers[i].doubts_point = separator == ';';
    parsers[i].doubts_comma = separator != ';' || own.whole;
  }
  return parsers;
}

}  // namespace detail

using Cells = std::span<const std::string_view>;

/// Reads a table row by row, in bounded memory. It works out the separator and the header from the first
/// rows, and passes over titles, units, comments and blank rows. See docs/files.md.
class TableReader {
 public:
  explicit TableReader(Input input, const ReadOptions& options = {}, Index lookahead = detail::file_lookahead)
      : lines_(std::move(input), options), options_(options) {
    detail::require(options.skip >= 0, "--skip must be at least 0; got ", options.skip);
    detail::require(options.decimal.value_or('.') == '.' || options.decimal == ',',
                    "--decimal must be a point or a comma");
    while (lines_.number() < options.skip && lines_.next()) continue;
    const std::string text = look_ahead(lookahead);
    const detail::Dialect dialect = detail::find_dialect(lines_, text, options_);
    fields_ = detail::Fields(dialect);
    find_columns(detail::sample_rows({text, lines_.name(), lines_.number()}, dialect, options.missing),
                 dialect);
  }

  const Columns& columns() const { return columns_; }
  const ReadOptions& options() const { return options_; }
  const std::vector<detail::NumberParser>& number_parsers() const { return parsers_; }

  /// Moves to the next row; false at the end. Throws if the row is ragged.
  [[gnu::flatten]] bool next() {
    while (lines_.next()) {
      line_ = lines_.number();
      const std::string_view text = lines_.current();
      if (detail::is_comment(text)) {
        ++comments_;
        continue;
      }
      const bool quoted = text.starts_with('"');  // "" is how a single column writes an empty cell
      const bool closed = fields_.split(lines_);
      auto& cells = fields_.cells;
      if (!closed || std::ssize(lines_.current()) > max_field_bytes) check_fields(closed);
      if (std::ranges::all_of(cells, &std::string_view::empty) && !(quoted && columns_.cols() == 1)) {
        blanks_pending_ += started_;
        continue;
      }
      if (std::ssize(cells) != columns_.cols()) fit_width();
      for (const std::string& mark : options_.missing) std::ranges::replace(cells, mark, std::string_view());
      blank_rows_ += std::exchange(blanks_pending_, 0);
      return started_ = true;
    }
    return false;
  }

  /// One for each column, trimmed and unquoted. Valid until `next`.
  Cells cells() const { return fields_.cells; }

  /// Where the row starts in the file, from 1.
  Index line() const { return line_; }

  /// The share of the input that has been read; 0 if its size is unknown.
  double done() const { return lines_.done(); }

  /// What has been passed over so far, in sentences for the user.
  std::vector<std::string> notes() const {
    std::vector<std::string> notes = notes_;
    if (comments_ > 0)
      notes.push_back("Comment lines among the rows are not counted (" + std::to_string(comments_) + ").");
    if (blank_rows_ > 0) {
      notes.push_back("Blank lines between the rows are not counted (" + std::to_string(blank_rows_) +
                      "); write NA for a missing value.");
    }
    return notes;
  }

 private:
  /// The next lines, until `rows` of them look like data, or four times as many that begin with a letter.
  /// It follows a spreadsheet's "sep=;" line.
  std::string look_ahead(Index rows) {
    Index start = lines_.number(), credit = 0;
    bool more = lines_.next();
    std::string_view first = more ? lines_.current() : "";
    detail::strip_prefix(first, "\"");
    if (detail::strip_prefix(first, "sep=") && !first.empty() && first.size() < 3) {
      options_.separator = options_.separator.value_or(first[0]);
      ++start;
      more = lines_.next();
    }
    for (std::size_t seen = 0; more; more = lines_.extend()) {
      const std::string_view text = lines_.current(),
                             line = text.substr(std::exchange(seen, text.size() + 1));
      if (!detail::trim(line).empty() && !detail::is_comment(line))
        credit += detail::is_letter(line[0]) ? 1 : 4;
      const bool plenty = (text.size() > 1 << 18 && credit > 16) || std::ssize(text) > 2 * max_line_bytes;
      const bool many_lines = lines_.number() - start >= 20 * detail::file_lookahead;
      if (credit > 0 && (credit >= 4 * rows || plenty || many_lines)) break;
      if (plenty || many_lines) {  // all of them comments or blank
        start = lines_.number();
        seen = 0;
        lines_.forget();
      }
    }
    const std::string text = lines_.number() > start ? std::string(lines_.current()) + '\n' : "";
    lines_.rewind(start);
    return text;
  }

  void find_columns(const std::vector<detail::SampleRow>& rows, detail::Dialect dialect) {
    const std::size_t usual = detail::usual_width(rows);
    detail::require(usual > 0, lines_.name(),
                    options_.skip > 0 ? ": nothing is left after --skip" : ": the file is empty");
    if (usual > max_columns) {
      detail::fail<TooLarge>(lines_.name(), ": a table is limited to ", max_columns,
                             " columns; put each sample in a row of its own");
    }
    const detail::HeaderFinder found(rows, dialect, options_.header);
    if (found.may_be_names) {
      detail::fail(lines_.name(), ", line ", rows[found.data].line,
                   ": this row may be data, or the numbers that pandas gives its columns as names; give "
                   "--header yes or "
                   "--header no");
    }
    const auto data = std::span(rows).subspan(found.data);
    std::vector<std::string> names;
    required_ = 1;
    for (const auto& row : data) {
      if (!row.comment && row.cells.size() == usual) required_ = std::max(required_, row.extent());
    }
    if (found.names) {
      const detail::SampleRow& header = rows[*found.names];
      names = header.cells;
      // R leaves its column of quoted row names out of the header.
      if (names.size() + 1 == usual && header.quoted && !data.empty() && data[0].quoted)
        names.emplace(names.begin());
      required_ = std::max(std::min(required_, names.size()), header.extent());
    } else {
      names.resize(usual);
    }
    parsers_ = detail::number_parsers(data, names.size(), dialect.separator, options_.decimal);
    // An unnamed, empty last column is a trailing separator, unless a later row may yet fill it.
    if (rows.size() < detail::stream_lookahead / 2 || names.size() == required_ + 1) names.resize(required_);
    columns_ = Columns(lines_.name(), std::move(names), found.names.has_value());

    for (std::size_t i = 0; i < found.data; ++i) {
      if (i == found.names || rows[i].comment) continue;
      const std::string_view cell =
          *std::ranges::max_element(rows[i].cells, {}, [](auto& c) { return !c.empty(); });
      if (notes_.size() < 3)
        notes_.push_back("Line " + std::to_string(rows[i].line) + " is not data: it begins " +
                         in_quotes(cell) + '.');
    }
    const Index above = found.data > 0 ? rows[found.data - 1].last_line : 0;
    while (lines_.number() < above && lines_.next()) continue;
  }

  [[gnu::noinline]] void check_fields(bool closed) const {
    const auto& cells = fields_.cells;
    detail::require(closed, columns_.place(line_, std::ssize(cells) - 1),
                    ": the quote that opens this field is not closed");
    for (Index col = 0; col < std::ssize(cells); ++col) {
      if (std::ssize(cells[static_cast<std::size_t>(col)]) <= max_field_bytes) continue;
      detail::fail<TooLarge>(columns_.place(line_, col), ": a field is limited to ", max_field_bytes >> 20,
                             " MB; shorten it, or check --separator");
    }
  }

  /// Trailing separators may come and go.
  [[gnu::noinline]] void fit_width() {
    auto& cells = fields_.cells;
    const Index count = std::ssize(cells);
    while (std::ssize(cells) > columns_.cols() && cells.back().empty()) cells.pop_back();
    if (cells.size() < required_ || std::ssize(cells) > columns_.cols()) {
      detail::fail(columns_.place(line_, std::min(count, columns_.cols())), ": the row has ", count,
                   count == 1 ? " field" : " fields", " where the ",
                   columns_.has_header() ? "header" : "table", " has ", columns_.cols(),
                   "; correct it, or check --separator and --skip");
    }
    cells.resize(static_cast<std::size_t>(columns_.cols()));
  }

  detail::Lines lines_;
  ReadOptions options_;
  detail::Fields fields_;
  Columns columns_;
  std::vector<detail::NumberParser> parsers_;
  std::vector<std::string> notes_;
  std::size_t required_ = 0;  // cells in a row
  Index line_ = 0, comments_ = 0, blank_rows_ = 0, blanks_pending_ = 0;
  bool started_ = false;
};

}  // namespace tseg::io
