#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <tseg/io/detail/table/column_names.hpp>
#include <tseg/io/detail/table/numbered_names.hpp>
#include <tseg/io/detail/table/sample.hpp>

namespace tseg::io::detail {

/// A value gone wrong, which is neither a name nor a title: inf, #DIV/0!, 1.5x or full-width digits.
inline bool is_bad_value(std::string_view cell) {
  strip_prefix(cell, "-");
  const std::size_t point = cell.find_first_not_of("0123456789");
  const bool decimal = point > 0 && point != cell.npos && cell[point] == '.' && cell.find(' ') == cell.npos;
  return decimal || is_one_of(cell, "inf +inf infinity") || (cell >= "０" && cell < "：") ||
         (cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?') || cell.ends_with("##")));
}

/// Tells the names, and the first row of data, from titles, export details and units. When in doubt it takes
/// a row for data, where a stray word is an error and not a silent loss.
class HeaderFinder {
 public:
  HeaderFinder(const std::vector<SampleRow>& rows, Dialect dialect, std::optional<bool> told)
      : rows_(rows), width_(usual_width(rows)), blanks_(dialect.separator == ' ') {
    if (told) {
      data = next_row(0);
      if (*told && data < rows.size()) names = data++;
      return;
    }
    find_data_columns();
    std::size_t clean = 0;
    while (clean < rows.size() && !is_clean(rows[clean])) ++clean;
    int best = 0;
    for (std::size_t i = 0; i < clean; ++i) {
      const int score = score_as_names(i);
      const bool new_block = i > 0 && rows[i].line > rows[i - 1].last_line + 1 && !is_units(rows[i]);
      if (score > 0 && score + new_block >= best) best = score, names = i;
    }
    if (!names && clean < rows.size()) {
      const Numbering numbering = judge_numbering(std::span(rows).subspan(clean));
      if (numbering == Numbering::names) names = clean;
      may_be_names = numbering == Numbering::ambiguous;
    }
    data = names ? *names + 1 : 0;
    while (data < clean && is_above_data(rows[data])) ++data;
  }

  std::optional<std::size_t> names;
  std::size_t data = 0;
  bool may_be_names = false;  ///< The first row of data.

 private:
  std::size_t next_row(std::size_t from) const {
    while (from < rows_.size() && rows_[from].comment) ++from;
    return from;
  }

  /// Those with mostly numbers or dates in the later rows.
  void find_data_columns() {
    std::vector<Index> lead(width_);
    std::size_t seen = 0;
    for (auto row = rows_.rbegin(); row != rows_.rend(); ++row) {
      if (row->comment || row->cells.size() != width_ || std::ranges::none_of(row->kinds, is_data)) continue;
      if (++seen > rows_.size() / 2 + 1) break;
      extent_ = std::max(seen == 1 ? 0 : extent_, row->extent());
      for (std::size_t i = 0; i < width_; ++i) {
        lead[i] += is_data(row->kinds[i]) ? 2 : row->kinds[i] == CellKind::word ? -1 : 0;
      }
    }
    for (std::size_t i = 0; i < width_; ++i) {
      if (lead[i] > 0) data_columns_.push_back(i);
    }
  }

  struct Tally {
    std::size_t words = 0, data = 0;
  };

  Tally tally(const SampleRow& row) const {
    Tally result;
    for (const std::size_t i : data_columns_) {
      if (i >= row.kinds.size()) break;
      const bool bad = width_ == 1 && row.kinds[i] == CellKind::word && is_bad_value(row.cells[i]);
      result.words += row.kinds[i] == CellKind::word && !bad;
      result.data += is_data(row.kinds[i]) || bad;
    }
    return result;
  }

  /// Such as "Exported,2024-01-31" or a title, perhaps padded with separators.
  bool is_detail(const SampleRow& row) const {
    if (row.kinds[0] != CellKind::word) return row.cells.size() == 1 && width_ > 2;
    if (blanks_ && row.cells.size() != width_) return true;
    return row.filled() < std::min<std::size_t>(extent_, 3) && (row.filled() == 1 || row.extent() == 2);
  }

  bool is_clean(const SampleRow& row) const {
    const auto [words, values] = tally(row);
    return !row.comment && words == 0 && values > 0 && row.cells.size() + 1 >= width_ &&
           2 * row.cells.size() > width_ && !is_detail(row);
  }

  bool is_units(const SampleRow& row) const {
    const auto units = static_cast<std::size_t>(std::ranges::count_if(row.cells, is_unit_cell));
    return units > 0 && 2 * units >= static_cast<std::size_t>(std::ranges::count(row.kinds, CellKind::word));
  }

  /// 0 if the row cannot be the names. Of equals, the last wins.
  int score_as_names(std::size_t i) const {
    const SampleRow& row = rows_[i];
    const auto [words, values] = tally(row);
    const bool known = std::ranges::any_of(row.cells, is_known_name);
    const bool fits = row.extent() <= width_ && row.cells.size() >= width_;
    if (row.comment) {
      const bool terse =
          !blanks_ && std::ranges::none_of(row.cells, [](auto& name) { return name.find(' ') != name.npos; });
      return fits && values == 0 && width_ > 1 && (known || terse) ? 1 : 0;
    }
    if (data_columns_.empty()) return i == next_row(0) && std::ranges::count(row.kinds, CellKind::word) > 0;
    // Wells, sensors and wavelengths are named by numbers, as in "time,1,2,3".
    if (values > 0) return fits && known && words > 0 && row.filled() + 1 >= width_ ? 2 : 0;
    if (words == 0 || (is_detail(row) && !(known && row.filled() > 1))) return 0;
    // Under a one-word name, a lone word is more likely a bad value than the real name.
    if (width_ == 1 && names && *names + 1 == i && rows_[i - 1].last_line + 1 == row.line && !known &&
        rows_[i - 1].cells[0].find(' ') == std::string::npos) {
      return 0;
    }
    const bool under_names =
        i > 0 && names == i - 1 && !rows_[i - 1].comment && rows_[i - 1].last_line + 1 == row.line;
    if (under_names && is_units(row) && !known) return 0;
    return 3 + (fits ? 2 : 0) + (words == data_columns_.size() ? 4 : 0) + (known ? 1 : 0);
  }

  bool is_above_data(const SampleRow& row) const {
    if (row.comment) return true;
    const auto [words, values] = tally(row);
    // Dashes stand for no unit, or underline the names.
    const auto dashes = [](const std::string& cell) { return cell.find_first_not_of('-') == cell.npos; };
    if (width_ > 1 && std::ranges::all_of(row.cells, dashes)) return names.has_value();
    if (!names) return is_detail(row) && (values == 0 || words > 0 || row.cells.size() != width_);
    return values == 0 && words > 0 && (words > 1 || is_units(row));
  }

  const std::vector<SampleRow>& rows_;
  std::size_t width_;
  std::size_t extent_ = width_;  // of the data, without trailing separators
  bool blanks_;
  std::vector<std::size_t> data_columns_;
};

}  // namespace tseg::io::detail
