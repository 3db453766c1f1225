#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <fast_float/fast_float.h>

#include <tseg/io/detail/table/units.hpp>
#include <tseg/io/text.hpp>

namespace tseg::io::detail {

inline bool is_missing_mark(std::string_view cell) {
  if (cell.empty() || cell.size() > 7 || is_digit(cell.back())) return cell.empty();
  if (is_letter(cell[0]) && to_lower(cell[0]) != 'n') return same_letters(cell, "missing");
  return is_one_of(cell, "na n/a n.a. nan -nan nat null none nil - -- --- – — ? . #n/a #na <na> \\n");
}

/// A finite number as programs write it. Flattening fits fast_float to the one format.
[[gnu::flatten, gnu::noinline]] inline bool parse_plain(std::string_view cell, char decimal, double& value) {
  if (cell.empty()) return false;
  // The sign is taken without a branch, which noise around zero would mispredict every other time.
  const bool negative = cell[0] == '-';
  const char* end = cell.data() + cell.size();
  double size = 0;
  const auto result =
      fast_float::from_chars_advanced(cell.data() + negative, end, size,
                                      fast_float::parse_options(fast_float::chars_format::general, decimal));
  const auto bits = std::bit_cast<std::uint64_t>(size);
  value = std::bit_cast<double>(bits | std::uint64_t{negative} << 63);
  return result.ec == std::errc{} && result.ptr == end && bits < std::bit_cast<std::uint64_t>(infinity);
}

/// Removes the marks between thousands, if each stands where it should.
inline std::string without_groups(std::string_view cell, char decimal) {
  const auto take_digits = [&cell] {
    const std::string_view digits = cell.substr(0, leading_digits(cell));
    cell.remove_prefix(digits.size());
    return digits;
  };
  std::string result(take_digits());
  if (!result.empty() && result.size() <= 3 && result[0] != '0') {
    for (const char* mark : {decimal == '.' ? "," : ".", " ", "\u00A0", "\u202F", "'", "’"}) {
      if (!cell.starts_with(mark)) continue;
      while (strip_prefix(cell, mark)) {
        const std::string_view group = take_digits();
        if (group.size() != 3) return {};
        result += group;
      }
      break;
    }
  }
  return result.append(cell);
}

/// A finite number, also as spreadsheets show it: +5, (5), 5-, −5, 1,234.5, $5, 5 € or 5%, which is 0.05.
inline std::optional<double> parse_number(std::string_view cell, char decimal) {
  double value = 0;
  if (parse_plain(cell, decimal, value)) return value;
  if (cell.empty() || is_letter(cell[0])) return {};
  const auto strip_minus = [&cell] { return strip_prefix(cell, "-") || strip_prefix(cell, "−"); };
  bool negative = cell.starts_with('(')
                      ? strip_suffix(cell, ")") && strip_prefix(cell, "(")
                      : !strip_prefix(cell, "+") && (strip_minus() || strip_suffix(cell, "-"));
  const bool percent = strip_suffix(cell, "%");
  for (const char* sign : {"$", "€", "£", "¥"}) {
    if (strip_prefix(cell, sign) || strip_suffix(cell, sign)) negative = negative || strip_minus();
  }
  strip_suffix(cell, "\u00A0");
  strip_prefix(cell, "\u00A0");
  cell = trim(cell);
  if (cell.empty() || !(is_digit(cell[0]) || cell[0] == decimal)) return {};
  if (!parse_plain(without_groups(cell, decimal) + (percent ? "e-2" : ""), decimal, value)) return {};
  return negative ? -value : value;
}

/// How a column writes its numbers: 20.1, 20.1 °C, or True and False for 1 and 0. In a long table each group
/// may have `any`.
enum class Notation { plain, with_unit, truth, any };

/// The cell without what the notation adds to a number.
inline std::string_view bare_number(std::string_view cell, Notation notation) {
  if (notation == Notation::plain) return cell;
  if (notation != Notation::with_unit && same_letters(cell, "true")) return "1";
  if (notation != Notation::with_unit && same_letters(cell, "false")) return "0";
  const Quantity quantity = notation == Notation::truth ? Quantity{} : split_unit(cell);
  return quantity.unit.empty() ? cell : quantity.number;
}

/// Why a cell could not be read: the rest of a sentence that begins with the cell. Null if it could.
using Fault = const char*;

/// Reads one column's numbers. The first that shows a decimal mark, or a unit, settles it for the rest.
struct NumberParser {
  char decimal = 0;           ///< 0 until it is known.
  bool doubts_point = false;  ///< Whether 1.234 may well be over a thousand.
  bool doubts_comma = true;   ///< The same for 1,234.
  Notation notation = Notation::plain;
  std::string unit;

  static constexpr Fault not_a_number =
      "is not a number; correct it, name it with --missing, or leave its column out with --exclude";

  /// Gives NaN for a missing value.
  Fault read(std::string_view cell, double& value) {
    if (parse_plain(cell, decimal, value)) [[likely]] {
      return nullptr;
    }
    return read_unusual(cell, value);
  }

 private:
  /// Returns false if the cell has another unit than those before it. "1 day" and "2 days" have the same.
  bool take_off_notation(std::string_view& cell) {
    std::string_view own = notation == Notation::truth ? "" : split_unit(cell).unit;
    if (own.size() > 3) strip_suffix(own, "s");
    if (unit.empty()) unit = own;
    cell = bare_number(cell, notation);
    return own.empty() || own == unit;
  }

  [[gnu::noinline]] Fault read_unusual(std::string_view cell, double& value) {
    value = NAN;
    if (is_missing_mark(cell)) return nullptr;
    if (notation != Notation::plain && !take_off_notation(cell)) {
      return "has another unit than its column; convert it, or leave the column out with --exclude";
    }
    const auto by_point = parse_number(cell, '.'), by_comma = parse_number(cell, ',');
    if (!by_point && !by_comma) return not_a_number;
    if (decimal == 0 && by_point != by_comma) {
      const bool has_comma = cell.find(',') != cell.npos;
      if (by_point && by_comma && (has_comma ? doubts_comma : doubts_point)) {
        return "may have decimals or thousands; give --decimal point or --decimal comma";
      }
      decimal = by_comma && (!by_point || has_comma) ? ',' : '.';
    }
    const auto& number = decimal == ',' ? by_comma : by_point;
    if (!number) return "has another decimal mark than its column; correct it, or give --decimal";
    value = *number;
    return nullptr;
  }
};

}  // namespace tseg::io::detail
