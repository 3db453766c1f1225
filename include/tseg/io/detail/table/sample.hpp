#pragma once

#include <algorithm>
#include <cstdlib>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tseg/io/detail/table/fields.hpp>
#include <tseg/io/detail/table/lines.hpp>
#include <tseg/io/detail/table/number.hpp>
#include <tseg/io/detail/table/stamp.hpp>

// The top of a file, and how to tell its separator.
namespace tseg::io::detail {

enum class CellKind { missing, number, stamp, word };

inline CellKind kind_of(std::string_view cell, Notation notation = Notation::plain) {
  cell = bare_number(cell, notation);
  if (cell.size() <= 15 && std::ranges::count(cell, '.') == 3 && is_digit(cell[0]) &&
      cell.find(':') == cell.npos) {
    return CellKind::word;  // such as 192.168.100.200
  }
  if (parse_number(cell, '.') || parse_number(cell, ',')) return CellKind::number;
  if (is_missing_mark(cell)) return CellKind::missing;
  return is_stamp(cell) ? CellKind::stamp : CellKind::word;
}

inline bool is_data(CellKind kind) { return kind == CellKind::number || kind == CellKind::stamp; }

struct SampleRow {
  Index line = 0, last_line = 0;
  bool comment = false, quoted = false;
  std::vector<std::string> cells;
  std::vector<CellKind> kinds;

  std::size_t filled() const {
    return cells.size() - static_cast<std::size_t>(std::ranges::count(cells, ""));
  }

  /// Without the empty cells at its end.
  std::size_t extent() const {
    std::size_t size = cells.size();
    while (size > 0 && cells[size - 1].empty()) --size;
    return size;
  }
};

/// A notation counts if most cells of the column have it, and few others are words. So a name such as "10 m"
/// stays a word, as do the seats "1A" to "9C".
inline Notation notation_of(std::span<const SampleRow> rows, std::size_t col, Index words_above_data = 0) {
  Index truths = 0, quantities = 0, plain = 0, words = 0;
  for (const SampleRow& row : rows) {
    if (row.comment || col >= row.cells.size()) continue;
    const std::string& cell = row.cells[col];
    const auto is_in = [&](Notation notation) {
      const std::string_view number = bare_number(cell, notation);
      return number != cell && kind_of(number) == CellKind::number;
    };
    if (row.kinds[col] == CellKind::missing) continue;
    if (row.kinds[col] == CellKind::stamp || parse_number(cell, '.')) {
      ++plain;
    } else if (is_in(Notation::truth)) {
      ++truths;
    } else if (is_in(Notation::with_unit)) {
      ++quantities;
    } else {
      ++(row.kinds[col] == CellKind::word ? words : plain);
    }
  }
  const Index most = std::max(truths, quantities);
  if (most <= plain || most < words || words > words_above_data + most / 10) return Notation::plain;
  return truths > quantities ? Notation::truth : Notation::with_unit;
}

/// Takes the words that are numbers in their column's notation as numbers.
inline void apply_notations(std::vector<SampleRow>& rows) {
  for (std::size_t col = 0; !rows.empty() && col < rows[rows.size() / 2].cells.size(); ++col) {
    const auto has_word = [col](const SampleRow& row) {
      return col < row.kinds.size() && row.kinds[col] == CellKind::word;
    };
    if (std::ranges::none_of(rows.begin() + std::ssize(rows) / 2, rows.end(), has_word)) continue;
    constexpr Index most_header_rows = 3;
    const Notation notation = notation_of(rows, col, most_header_rows);
    for (SampleRow& row : rows) {
      if (notation != Notation::plain && has_word(row)) row.kinds[col] = kind_of(row.cells[col], notation);
    }
  }
}

/// The rows of `lines` that are not blank. A comment is split too, since it may be the header.
inline std::vector<SampleRow> sample_rows(Lines lines, Dialect dialect,
                                          const std::vector<std::string>& missing) {
  std::vector<SampleRow> rows;
  for (Fields fields(dialect); lines.next();) {
    const std::string_view line = lines.current();
    SampleRow row{.line = lines.number(), .comment = is_comment(line), .quoted = line.starts_with('"')};
    if (row.comment) {
      fields.split(line.substr(std::min(line.find_first_not_of("#%/` "), line.size())));
    } else {
      fields.split(lines);
    }
    row.last_line = lines.number();
    for (const std::string_view cell : fields.cells) {
      const bool is_unit =
          cell.starts_with('[') || (cell.starts_with('(') && kind_of(cell) == CellKind::word);
      if (dialect.separator == ' ' && is_unit && !row.cells.empty() && is_letter(row.cells.back()[0]) &&
          std::ranges::none_of(row.kinds, is_data)) {
        row.cells.back().append(" ").append(cell);  // "Time (s)" is one name
        continue;
      }
      row.cells.emplace_back(cell);
      row.kinds.push_back(std::ranges::count(missing, cell) > 0 ? CellKind::missing : kind_of(cell));
    }
    if (row.filled() > 0 || (row.quoted && row.cells.size() == 1)) rows.push_back(std::move(row));
  }
  apply_notations(rows);
  return rows;
}

/// The commonest number of cells. Later rows count for more, since what is not data stands at the top.
inline std::size_t usual_width(const std::vector<SampleRow>& rows) {
  std::map<std::size_t, double> votes;
  double weight = 10;
  for (const SampleRow& row : rows) {
    const auto values = static_cast<double>(std::ranges::count_if(row.kinds, is_data));
    if (!row.comment) votes[row.cells.size()] += 1 + ++weight * values;
  }
  if (votes.empty()) return 0;
  return std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
}

/// Whether a row of that width, with only words, could name the columns.
inline bool has_names(const std::vector<SampleRow>& rows, std::size_t width) {
  return std::ranges::any_of(rows, [&](const SampleRow& row) {
    return !row.comment && row.cells.size() == width && std::ranges::none_of(row.kinds, is_data) &&
           std::ranges::count(row.kinds, CellKind::word) > 0;
  });
}

/// Such as "1," or "CET,1.5", which is what splitting at blanks leaves of a row with commas.
inline bool is_badly_split(std::string_view cell, CellKind kind) {
  const std::size_t first = cell.find_first_of(",;"), last = cell.find_last_of(",;");
  if (first == cell.npos || (kind != CellKind::word && last + 1 < cell.size())) return false;
  double number = 0;
  return parse_plain(cell.substr(0, first), '.', number) || parse_plain(cell.substr(last + 1), '.', number);
}

/// How much of the text becomes numbers and dates in rows of one width.
inline double fitness(const std::vector<SampleRow>& rows, Dialect dialect) {
  const std::size_t width = usual_width(rows);
  if (width < 2 && dialect.separator != '\n') return 0;
  double bytes = 0.1;
  for (const SampleRow& row : rows) {
    std::size_t size = 0;
    bool counts = !row.comment;
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      if (row.kinds[i] != CellKind::word) size += row.cells[i].size() + 1;
      if (dialect.separator == ' ' && is_badly_split(row.cells[i], row.kinds[i])) counts = false;
    }
    if (counts) bytes += static_cast<double>(size) * (row.cells.size() == width ? 1 : 0.5);
  }
  const double prior = dialect.separator == '\n' ? 0.6 : dialect.separator == ' ' ? 0.7 : 1;
  return bytes * prior * (has_names(rows, width) ? 2 : 1);
}

/// Rows such as 3,25 are two whole numbers, or one number with a decimal comma.
enum class Pairs { columns, decimals, ambiguous };

inline Pairs judge_pairs(const std::vector<SampleRow>& rows) {
  if (has_names(rows, 2)) return Pairs::columns;
  Index count = 0, long_fractions = 0;
  bool increasing = true, leading_zero = false, lone = false;
  double last = -infinity;
  for (const SampleRow& row : rows) {
    if (row.comment || std::ranges::none_of(row.kinds, is_data)) continue;
    double whole = 0;
    if (row.cells.size() > 2 || !parse_plain(row.cells[0], 0, whole)) return Pairs::columns;
    increasing = increasing && whole > std::exchange(last, whole);
    lone = lone || row.cells.size() == 1;
    if (row.cells.size() == 1) continue;
    const std::string& fraction = row.cells[1];
    if (!is_digits(fraction)) return Pairs::columns;
    ++count;
    long_fractions += fraction.size() > 1;
    leading_zero = leading_zero || (fraction.size() > 1 && fraction[0] == '0') || row.cells[0] == "-0";
  }
  if (count == 0) return Pairs::columns;
  if (leading_zero) return Pairs::decimals;
  if (has_names(rows, 1)) return increasing && count > 2 ? Pairs::ambiguous : Pairs::decimals;
  // One fraction in ten begins with a zero.
  if (increasing || (long_fractions >= 100 && !lone)) return Pairs::columns;
  return Pairs::ambiguous;
}

/// The separator under which the sample is most like a table.
inline Dialect find_dialect(const Lines& sample, std::string_view text, const ReadOptions& options) {
  const auto rows_under = [&](Dialect dialect) {
    return sample_rows(Lines(text, sample.name(), sample.number()), dialect, options.missing);
  };
  Dialect best{options.separator.value_or('\n')};
  double best_fitness = 0;
  for (const Dialect dialect : {Dialect{'\t'}, {';'}, {','}, {'|'}, {' ', true}, {' '}, {'\n'}}) {
    const char separator = dialect.separator;
    if (options.separator.value_or(separator) != separator) continue;
    if (text.find_first_of(separator == ' ' ? " \t" : std::string(1, separator)) == text.npos) continue;
    if (dialect.joins_clocks && text.find(':') == text.npos) continue;
    const double score = fitness(rows_under(dialect), dialect);
    if (score > best_fitness) best = dialect, best_fitness = score;
  }
  const bool bare_commas = text.find(',') != text.npos && text.find('"') == text.npos;
  if (options.separator || !bare_commas || (best.separator != ',' && best.separator != '\n')) return best;
  const auto rows = rows_under({','});
  const Pairs pairs = judge_pairs(rows);
  if (pairs == Pairs::columns) return best;
  if (pairs == Pairs::decimals || options.decimal)
    return {options.decimal == '.' && !has_names(rows, 1) ? ',' : '\n'};
  const auto pair =
      std::ranges::find_if(rows, [](auto& row) { return row.cells.size() == 2 && is_data(row.kinds[0]); });
  fail(sample.name(), ", line ", pair->line, ": ", in_quotes(pair->cells[0] + ',' + pair->cells[1]),
       " may be two columns or one number; give --separator comma or --decimal comma");
}

}  // namespace tseg::io::detail
