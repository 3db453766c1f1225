#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include <tseg/io/detail/table/lines.hpp>
#include <tseg/io/limits.hpp>
#include <tseg/io/text.hpp>

namespace tseg::io::detail {

struct Dialect {
  char separator = ',';       ///< As in `ReadOptions`.
  bool joins_clocks = false;  ///< Between blanks, "2024-01-31 12:00" is one field.
};

/// "#N/A", "#1" and a spreadsheet's "####" are cells, so a comment has a blank after its hashes.
inline bool is_comment(std::string_view line) {
  if (line.starts_with("```") || line.starts_with("% ") || line.starts_with("// ")) return true;
  if (!line.starts_with('#')) return false;
  const std::size_t after = line.find_first_not_of('#');
  return after == line.npos ? line.size() == 1 : is_blank(line[after]) && line.size() > after + 1;
}

/// Splits a row into trimmed, unquoted cells, which stay valid until the next row.
class Fields {
 public:
  explicit Fields(Dialect dialect = {}) : dialect_(dialect) {}

  std::vector<std::string_view> cells;

  /// Splits the current line, and those that a quoted field runs on to. Returns false if the last cell opens
  /// a quote that is not closed.
  bool split(Lines& lines) {
    constexpr int most_lines = 1000;
    for (int count = 1; !split(lines.current(), count > 1); ++count) {
      if (count == most_lines || std::ssize(cells.back()) > max_field_bytes || !lines.extend()) return false;
    }
    return true;
  }

  /// Stops one cell past the limit on columns.
  bool split(std::string_view row, bool spans_lines = false) {
    cells.clear();
    const bool blanks = dialect_.separator == ' ';
    const char* at = row.data();
    const char* const end = at + row.size();
    for (bool escapes = false; std::ssize(cells) <= max_columns; ++at) {
      at = past_padding(at, end);
      if (blanks && at == end) break;
      if (at != end && *at == '"') [[unlikely]] {
        const char* close = closing_quote(at, end);
        const char* after = close == end ? end : past_padding(close + 1, end);
        const bool ends_field = after == end || (blanks ? after > close + 1 : *after == dialect_.separator);
        if (close == end || (!ends_field && spans_lines)) {
          cells.emplace_back(at, end);
          return false;
        }
        if (ends_field) {  // otherwise the quotes are just text, as in: "A" pump
          if (!std::exchange(escapes, true)) unescaped_.assign(row.size(), ' '), used_ = 0;
          cells.push_back(trim(unescape({at + 1, close})));
          if (after == end) break;
          at = blanks ? after - 1 : after;
          continue;
        }
      }
      const char* stop = blanks ? std::find_if(at, end, is_blank) : find_separator(at, end);
      if (dialect_.joins_clocks && follows_date({at, stop})) {
        cells.back() = {cells.back().data(), stop};
      } else {
        cells.push_back(trim({at, stop}));
      }
      if ((at = stop) == end) break;
    }
    return true;
  }

 private:
  const char* past_padding(const char* at, const char* end) const {
    while (at != end && (*at == ' ' || (*at == '\t' && dialect_.separator != '\t'))) ++at;
    return at;
  }

  const char* find_separator(const char* at, const char* end) const {
    const char* found =
        std::char_traits<char>::find(at, static_cast<std::size_t>(end - at), dialect_.separator);
    return found != nullptr ? found : end;
  }

  static const char* closing_quote(const char* open, const char* end) {
    const char* at = std::find(open + 1, end, '"');
    while (end - at > 1 && at[1] == '"') at = std::find(at + 2, end, '"');
    return at;
  }

  std::string_view unescape(std::string_view quoted) {
    const std::size_t start = used_;
    for (std::size_t i = 0; i < quoted.size(); i += quoted[i] == '"' ? 2 : 1) unescaped_[used_++] = quoted[i];
    return std::string_view(unescaped_).substr(start, used_ - start);
  }

  /// Whether the cell is a clock, its AM or PM, or a web server's offset, that stands one blank after a date.
  bool follows_date(std::string_view cell) const {
    if (cells.empty() || cells.back().data() + cells.back().size() + 1 != cell.data()) return false;
    if (cells.back().starts_with('[') && cell.size() == 6)
      return cell.ends_with(']') && cells.back().find(':') != cell.npos;
    const auto marks =
        std::ranges::count_if(cells.back(), [](char c) { return c == '-' || c == '/' || c == '.'; });
    const bool after_clock = cells.back().find(':') != cell.npos;
    return after_clock ? is_one_of(cell, "am pm") : marks == 2 && cell.find(':') <= 2;
  }

  Dialect dialect_;
  std::string unescaped_;
  std::size_t used_ = 0;
};

}  // namespace tseg::io::detail
