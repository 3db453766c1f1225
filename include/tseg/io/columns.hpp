#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tseg/io/detail/table/column_names.hpp>
#include <tseg/io/text.hpp>

namespace tseg::io {

/// A table's columns, counted from 0, and the messages that point into its file.
class Columns {
 public:
  Columns() = default;
  Columns(std::string file, std::vector<std::string> names, bool has_header)
      : file_(std::move(file)), names_(std::move(names)), has_header_(has_header) {}

  const std::string& file() const { return file_; }
  Index cols() const { return std::ssize(names_); }
  bool has_header() const { return has_header_; }

  /// As the header has it; empty if it has none.
  const std::string& header(Index col) const { return names_[static_cast<std::size_t>(col)]; }

  /// The header's name, or else such as "column 3".
  std::string name(Index col) const {
    return header(col).empty() ? "column " + std::to_string(col + 1) : header(col);
  }

  /// The column of that name: exactly, or else in any letter case, or else without its bracketed unit.
  /// Throws if several fit equally well.
  std::optional<Index> find(std::string_view name) const {
    name = detail::trim(name);
    for (int leniency = 0; leniency < 3 && !name.empty(); ++leniency) {
      std::optional<Index> found;
      for (Index col = 0; col < cols(); ++col) {
        const std::string_view own = leniency == 2 ? detail::without_unit(header(col)) : header(col);
        if (leniency == 0 ? own != name : !detail::same_letters(own, name)) continue;
        if (found)
          detail::fail(file_, ": columns ", *found + 1, " and ", col + 1, " are both named ",
                       in_quotes(name));
        found = col;
      }
      if (found) return found;
    }
    return {};
  }

  /// The column of that name, or else of that number from 1. Throws a message that lists the columns.
  Index column(std::string_view name_or_number) const {
    if (const auto found = named_or_numbered(name_or_number)) return *found;
    std::string known = has_header_ ? "" : "numbered 1 to " + std::to_string(cols()) + ", with no header";
    for (Index col = 0; has_header_ && col < std::min<Index>(cols(), 12); ++col) {
      known += (col > 0 ? ", " : "") + in_quotes(name(col)) + (col == 11 && cols() > 12 ? ", ..." : "");
    }
    detail::fail(file_, ": there is no column ", in_quotes(name_or_number), "; the columns are ", known);
  }

  /// The columns of a list of names, numbers and ranges of either, such as "2-9". A name goes before a range.
  std::vector<Index> columns(const std::vector<std::string>& list) const {
    std::vector<Index> all;
    for (const std::string_view entry : list) {
      const auto [first, last] = range(entry);
      detail::require(first <= last, file_, ": the range of columns ", in_quotes(entry), " runs backwards");
      for (Index col = first; col <= last; ++col) all.push_back(col);
    }
    return all;
  }

  /// Such as: data.csv, line 7, column 2 ("flow")
  std::string place(Index line, Index col) const {
    const bool named = col < cols() && !header(col).empty();
    return file_ + ", line " + std::to_string(line) + ", column " + std::to_string(col + 1) +
           (named ? " (" + in_quotes(header(col)) + ')' : "");
  }

 private:
  std::optional<Index> named_or_numbered(std::string_view text) const {
    if (const auto found = find(text)) return found;
    Index number = 0;
    const char* end = text.data() + text.size();
    const bool whole = std::from_chars(text.data(), end, number).ptr == end;
    return whole && number >= 1 && number <= cols() ? std::optional(number - 1) : std::nullopt;
  }

  std::pair<Index, Index> range(std::string_view text) const {
    for (auto dash = text.find('-'); dash != text.npos && !find(text); dash = text.find('-', dash + 1)) {
      const auto first = named_or_numbered(text.substr(0, dash));
      const auto last = named_or_numbered(text.substr(dash + 1));
      if (first && last) return {*first, *last};
    }
    return {column(text), column(text)};
  }

  std::string file_;
  std::vector<std::string> names_;
  bool has_header_ = false;
};

}  // namespace tseg::io
