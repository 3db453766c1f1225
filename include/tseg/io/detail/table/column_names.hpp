#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include <tseg/io/detail/table/units.hpp>
#include <tseg/io/text.hpp>

// What a header's words say about their columns.
namespace tseg::io::detail {

/// "Time" for "Time (s)" or "Time [s]".
inline std::string_view without_unit(std::string_view name) {
  return trim(name.substr(0, name.find_first_of("([")));
}

/// Whether the cell could stand in a row of units under the names.
inline bool is_unit_cell(std::string_view cell) {
  if (cell.starts_with('(') || cell.starts_with('[')) return true;
  return (is_unit(cell) && without_unit(cell) == cell) ||
         is_one_of(cell, "unit units yyyy-mm-dd hh:mm:ss utc");
}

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

/// The name's words, with a blank between them: "Sensor Id" for "SensorId" or "Sensor_Id (old)".
inline std::string words_of(std::string_view name) {
  std::string words;
  char last = 0;
  for (const char c : without_unit(name)) {
    const bool capital_after_small = c != to_lower(c) && is_letter(last) && last == to_lower(last);
    if (capital_after_small) words += ' ';
    words += c == '_' || c == '-' || c == '.' ? ' ' : c;
    last = c;
  }
  return words;
}

/// Whether each word of the name is in one of the lists, and at least one is in the first.
inline bool is_made_of(std::string_view name, std::string_view heads, std::string_view others) {
  const std::string words = words_of(name);
  const auto is_head = [&](std::string_view word) { return is_one_of(word, heads); };
  const auto is_foreign = [&](std::string_view word) {
    return !word.empty() && !is_head(word) && !is_one_of(word, others);
  };
  return any_word(words, is_head) && !any_word(words, is_foreign);
}

/// Such as "end", "TIMESTAMP_START" or "period_to".
inline bool names_start_or_end(std::string_view name) {
  return is_made_of(name, "start begin from end stop finish to until",
                    "time timestamp datetime date t ts epoch utc at period interval window s ms us ns");
}

/// What a series may run along in place of time.
inline bool names_axis(std::string_view name) {
  return is_one_of(without_unit(name), "x depth wavelength wavenumber chainage");
}

/// A number that stands for a thing, such as "id", "StationId" or "serial_no".
inline bool names_identifier(std::string_view name) {
  const std::string words = words_of(name);
  return is_one_of(words.substr(words.rfind(' ') + 1), "id uid") ||
         is_made_of(name, "serial", "no nr number");
}

/// What a row's readings come from. A column of that name may tell series apart, or hold the readings.
inline bool names_source(std::string_view name) {
  return is_made_of(
      name,
      "sensor device station site plant machine meter logger probe channel tag node host instance "
      "asset turbine location series variable metric parameter measurement topic benchmark symbol "
      "ticker store subject patient entity group key name",
      "id no nr number code");
}

/// Such as "time_utc" or "Date (GMT+01:00)".
inline bool names_fixed_zone(std::string_view name) {
  const auto is_in_name = [name](std::string_view zone) {
    return !std::ranges::search(name, zone, {}, to_lower).empty();
  };
  return any_word("utc gmt", is_in_name);
}

inline bool names_key(std::string_view name) { return names_source(name) || same_letters(name, "id"); }

/// A field of a date or a clock that has a column of its own.
struct CalendarField {
  std::string_view names;
  double least = 0, most = 0;
};

inline constexpr CalendarField year_field{"year yr yy #yy yyyy jahr", 0, 9999};
inline constexpr CalendarField quarter_field{"quarter qtr", 1, 4};
inline constexpr CalendarField month_field{"month mon mo monat", 0, 12};
inline constexpr CalendarField day_field{"day dd dy dom dayofmonth", 1, 31};
inline constexpr CalendarField hour_field{"hour hr hh hourofday hourending he stunde", 0, 24};
inline constexpr CalendarField minute_field{"minute", 0, 59};

// These are fields only after the one before: alone, "min" is a minimum, and a tag is a sensor.
inline constexpr CalendarField day_after_month{"day dd dy dom dayofmonth tag", 1, 31};
inline constexpr CalendarField month_after_year{"month mon mo mm monat", 0, 12};
inline constexpr CalendarField minute_after_hour{"min mm", 0, 59};

inline constexpr CalendarField second_field{"second sec", 0, 60};
inline constexpr std::array calendar_fields{
    year_field,
    quarter_field,
    month_field,
    day_field,
    hour_field,
    minute_field,
    second_field,
    CalendarField{"ms msec millis us usec ns nsec nsecs nanosec", 0, 1e9},
    CalendarField{"settlementperiod halfhour", 0, 50},
    CalendarField{"week weekofyear isoweek", 0, 53},
    CalendarField{"weekday dayofweek dow wday", 0, 7},
    CalendarField{"day dayofyear doy yday", 0, 366}};

/// Whether the name is the field's, in one word or several: "dayofweek" or "Day of week".
inline bool names_field(std::string_view name, const CalendarField& field) {
  std::string joined = words_of(name);
  std::erase(joined, ' ');
  return is_one_of(joined, field.names);
}

inline bool is_known_name(std::string_view name) {
  return time_name(name) == TimeName::surely || name == "t" ||
         is_one_of(without_unit(name), "sequence label begin end run curve value");
}

}  // namespace tseg::io::detail
