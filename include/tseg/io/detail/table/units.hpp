#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include <tseg/io/text.hpp>

// The units that are known as such, in a row of their own or after each number.
namespace tseg::io::detail {

inline constexpr std::int64_t seconds_per_day = 86'400;

inline constexpr std::string_view time_units =
    "s sec secs second seconds ms us µs ns millis min mins minute minutes h hr hrs hour hours d day days "
    "year years";

inline constexpr std::string_view other_units =
    "m mm cm km nm um ft mi m2 m3 m² m³ l ml gal g mg kg lb lbs n kn v mv kv ma va kva w kw mw gw wh kwh mwh "
    "gwh "
    "mah kj kcal hz khz mhz ghz rpm bpm fps mph kph kt pa kpa mpa hpa bar mbar psi atm mmhg inhg c k degc "
    "degf "
    "deg rad ppm ppb ntu db dba dbm lx lux ohm Ω kΩ ℃ ℉ bytes kb mb gb tb kib mib gib kbps mbps gbps usd eur "
    "gbp "
    "chf a.u. au";

inline bool is_unit(std::string_view text) {
  if (text.size() > 12) return false;
  const auto begins = [text](std::string_view sign) { return text.starts_with(sign); };
  return text.find_first_of("/%") != text.npos || any_word("° º µ μ", begins) ||
         is_one_of(text, time_units) || is_one_of(text, other_units);
}

/// "20.1 °C" as "20.1" and "°C".
struct Quantity {
  std::string_view number, unit;
};

/// Both parts are empty unless something like a number stands before a known unit.
inline Quantity split_unit(std::string_view cell) {
  for (std::size_t i = 1; i < cell.size() && !is_letter(cell[i - 1]); ++i) {
    if (!is_digit(cell[i - 1])) continue;
    std::string_view rest = cell.substr(i);
    // An exponent is part of the number.
    if (rest.size() > 1 && to_lower(rest[0]) == 'e' && !is_letter(rest[1])) {
      rest.remove_prefix(std::min(rest.find_first_not_of("0123456789", 2), rest.size()));
    }
    const std::string_view number = cell.substr(0, cell.size() - rest.size());
    const bool spaced =
        strip_prefix(rest, " ") || strip_prefix(rest, "\u00A0") || strip_prefix(rest, "\u202F");
    const bool goes_on = rest.empty() || (rest[0] >= ',' && rest[0] <= ':') || rest[0] == '\'' || rest == "%";
    if (goes_on) continue;
    // "5 A" is a current, but "5A" is a seat or a well.
    if (is_unit(rest) || (spaced && is_one_of(rest, "a b f j t in"))) return {number, rest};
  }
  return {};
}

}  // namespace tseg::io::detail
