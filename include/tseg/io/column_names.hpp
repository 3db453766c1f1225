#pragma once

#include <algorithm>
#include <string_view>

#include <tseg/io/text.hpp>

// What a header's words say about their columns.
namespace tseg::io::detail {

/// "Time" for "Time (s)" or "Time [s]".
inline std::string_view without_unit(std::string_view name) {
  return trim(name.substr(0, name.find_first_of("([")));
}

inline constexpr std::string_view time_units =
    "s sec secs second seconds ms us µs ns millis min mins minute minutes h hr hrs hour hours d day days "
    "year years";

enum class TimeName { no, maybe, surely };

/// "T" may be a temperature and "days" a count, so such a column must also be in order to be the time.
inline TimeName time_name(std::string_view name) {
  name = without_unit(name);
  while (name.starts_with('@') || name.starts_with('_')) name.remove_prefix(1);
  const std::size_t first_end = name.find_first_of(" _-/."), last_start = name.find_last_of(" _-/.") + 1;
  const std::string_view first = name.substr(0, first_end), last = name.substr(last_start);
  constexpr std::string_view sure = "time timestamp datetime date";
  if (is_one_of(first, sure) &&
      (is_one_of(last, sure) || is_one_of(last, time_units) || is_one_of(last, "utc stamp"))) {
    return TimeName::surely;
  }
  const bool hinted =
      is_one_of(first, sure) || same_letters(name.substr(0, 4), "time") ||
      same_letters(name.substr(name.size() - std::min<std::size_t>(name.size(), 4)), "time") ||
      is_one_of(last, sure) || is_one_of(name, time_units) ||
      is_one_of(first, "t ts epoch unix elapsed zeit datum temps tiempo fecha tempo tijd tid") ||
      is_one_of(name, "month week quarter period");
  return hinted ? TimeName::maybe : TimeName::no;
}

/// As a data frame's or a logger's row numbers are named.
inline bool names_row_numbers(std::string_view name) {
  return name.empty() || name == "Unnamed: 0" || is_one_of(name, "# index idx row record sample step no. nr");
}

inline bool is_known_name(std::string_view name) {
  return time_name(name) == TimeName::surely || name == "t" ||
         is_one_of(without_unit(name), "sequence label begin end run curve value");
}

inline bool is_unit(std::string_view cell) {
  const bool bracketed = cell.starts_with('(') || cell.starts_with('[');
  const bool symbols =
      cell.size() <= 12 && without_unit(cell) == cell &&
      (cell.find_first_of("/%") != cell.npos || cell.starts_with("°") || cell.starts_with("µ"));
  return bracketed || symbols || is_one_of(cell, time_units) ||
         is_one_of(cell,
                   "unit units m mm cm km g mg kg l ml v mv kv ma w kw mw kwh hz khz rpm pa kpa mpa hpa "
                   "bar mbar psi c k degc degf deg rad n nm ppm db usd eur a.u. au yyyy-mm-dd hh:mm:ss utc");
}

}  // namespace tseg::io::detail
