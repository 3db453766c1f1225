#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tseg/io/columns.hpp>

namespace tseg::io::detail {

/// Which column of an e-sequence file holds what.
struct EventRoles {
  std::optional<Index> sequence;  ///< A file of just label, begin and end is one sequence.
  Index label = 0;
  Index begin = 0;
  Index end = 0;
  std::optional<Index> classes;
};

inline constexpr std::array<const char*, 5> event_role_names = {"sequence", "label", "begin", "end", "class"};

/// The role's own name, or else the one column whose name is, or begins with, a usual word for it.
inline std::optional<Index> find_event_role(const Columns& columns, std::size_t role) {
  constexpr std::array<std::string_view, 5> words = {
      "sequence seq id record case patient subject entity", "label event state activity symbol",
      "begin start from onset", "end stop finish to offset", "class classes"};
  if (const auto exact = columns.find(event_role_names[role])) return exact;
  std::vector<Index> found;
  for (Index col = 0; col < columns.cols(); ++col) {
    std::string name;
    for (const char c : without_unit(columns.header(col))) {
      if (c != ' ' && c != '_' && c != '-' && c != '.') name += to_lower(c);
    }
    std::string_view stem = name;
    for (const char* suffix : {"id", "name", "time", "date"}) {
      if (stem != suffix) strip_suffix(stem, suffix);
    }
    if (is_one_of(stem, words[role])) found.push_back(col);
  }
  return found.size() == 1 ? std::optional(found.front()) : std::nullopt;
}

/// The columns are those `given`, or else those with the usual names, or else in the usual order.
inline EventRoles find_event_roles(const Columns& columns, const std::vector<std::string>& given) {
  require(given.empty() || given.size() == 4 || given.size() == 5,
          "--columns must name the sequence, label, begin, end and optionally class columns; got ",
          given.size());
  std::array<std::optional<Index>, 5> found;
  bool usual_order = given.empty() && (columns.cols() == 4 || columns.cols() == 5);
  for (std::size_t role = 0; role < found.size(); ++role) {
    found[role] = role < given.size() ? columns.column(given[role]) : find_event_role(columns, role);
    usual_order = usual_order && found[role].value_or(role) == static_cast<Index>(role);
  }
  if (usual_order) {
    std::ranges::copy(std::array<Index, 4>{0, 1, 2, 3}, found.begin());
    if (columns.cols() == 5 && !columns.has_header()) found[4] = 4;
  }
  const bool one_sequence = columns.cols() == 3 + found[4].has_value();
  for (std::size_t role = one_sequence ? 1 : 0; role < 4; ++role) {
    require(
        found[role].has_value(), columns.file(), ": there is no column \"", event_role_names[role],
        "\"; the columns must be sequence, label, begin, end and optionally class, or be named by --columns");
    require(std::ranges::count(found, found[role]) == 1, columns.file(), ": ",
            in_quotes(columns.name(*found[role])), " cannot have two roles; see --columns");
  }
  return {found[0], *found[1], *found[2], *found[3], found[4]};
}

}  // namespace tseg::io::detail
