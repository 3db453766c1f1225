// Every way of saving a table, against every kind of file: the clean file's result, or a message.

#include <functional>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include <tseg/io/event_file.hpp>
#include <tseg/io/run_file.hpp>

#include "sheet.hpp"
#include "support/catch.hpp"

using namespace tseg;
using testing::Sheet;

namespace {

/// A kind of file. Its times are 1 to 4, and the forms replace them with other spellings.
struct Kind {
  std::string name;
  Sheet clean;
  std::vector<std::size_t> time_columns;
  std::size_t number_column;
  bool has_order;
  /// Everything that was read, with times counted from the first.
  std::function<std::string(const std::string& text, const io::ReadOptions&)> read;

  std::string operator()(const Sheet& sheet, const io::ReadOptions& options = {}) const {
    UNSCOPED_INFO(name + ":\n" + sheet.text());
    return read(sheet.text(), options);
  }

  Sheet with_times(const std::vector<std::string>& stamps) const {
    Sheet sheet = clean;
    for (std::size_t row = 1; row < sheet.rows.size(); ++row) {
      for (const std::size_t col : time_columns)
        sheet.rows[row][col] = stamps[std::stoul(clean.rows[row][col]) - 1];
    }
    return sheet;
  }
};

std::string read_series(const std::string& text, const io::ReadOptions& options) {
  io::SeriesFile file = testing::series_of(text, {}, options);
  for (auto time = file.times.rbegin(); time != file.times.rend(); ++time) *time -= file.times.front();
  return testing::digest(file);
}

std::string read_events(const std::string& text, const io::ReadOptions& options) {
  std::istringstream stream(text);
  const io::EventFile file = io::read_events({stream, "f.csv"}, {}, options);
  const double start = std::ranges::min(file.sequences.at(0), {}, &Event<std::string>::begin).begin;
  std::multiset<std::string> events;
  for (Index i = 0; i < file.size(); ++i) {
    for (const auto& event : file.sequences[i]) {
      events.insert(file.names[i] + event.label + std::to_string(event.begin - start) + '-' +
                    std::to_string(event.end - start) + Catch::Detail::stringify(file.classes[i]));
    }
  }
  return Catch::Detail::stringify(events);
}

std::string read_runs(const std::string& text, const io::ReadOptions& options) {
  std::istringstream stream(text);
  std::multiset<std::string> curves;
  for (const Run& run : io::read_runs({stream, "f.csv"}, {}, options).runs) {
    for (const Curve& curve : run.curves) {
      std::string description = run.name + ' ' + run.scenario;
      for (std::size_t i = 0; i < curve.values.size(); ++i) {
        description +=
            ' ' + std::to_string(curve.times.at(i) - curve.times[0]) + ':' + std::to_string(curve.values[i]);
      }
      curves.insert(description);
    }
  }
  return Catch::Detail::stringify(curves);
}

const std::vector<Kind> kinds{
    {.name = "series",
     .clean = {{{"time", "flow"}, {"1", "1.5"}, {"2", "-2.25"}, {"3", "1300.5"}, {"4", "4"}}},
     .time_columns = {0},
     .number_column = 1,
     .has_order = true,
     .read = read_series},
    {.name = "e-sequences",
     .clean = {{{"sequence", "label", "begin", "end", "class"},
                {"1", "fever", "1", "3", "a|b"},
                {"1", "cough", "2", "2", "a|b"},
                {"1", "rash", "3", "4", "a|b"},
                {"2", "fever", "2", "4", "b"}}},
     .time_columns = {2, 3},
     .number_column = 3,
     .read = read_events},
    {.name = "e-sequences in four columns of numbers",
     .clean = {{{"sequence", "label", "begin", "end"},
                {"0", "17", "1", "3"},
                {"0", "5", "2", "2"},
                {"1", "5", "3", "4"}}},
     .time_columns = {2, 3},
     .number_column = 3,
     .read = read_events},
    {.name = "runs",
     .clean = {{{"run", "curve", "class", "time", "value"},
                {"r1", "1", "fast", "1", "1.5"},
                {"r1", "1", "fast", "2", "-2.25"},
                {"r1", "1", "fast", "3", "7"},
                {"r1", "1", "fast", "4", "1300.5"},
                {"r2", "1", "slow", "1", "0.5"},
                {"r2", "1", "slow", "4", "4"}}},
     .time_columns = {3},
     .number_column = 4,
     .read = read_runs},
    {.name = "a run with a column for each curve",
     .clean = {{{"time", "A1", "A2"},
                {"1", "0.5", "7"},
                {"2", "1.25", "6.5"},
                {"3", "2", "5"},
                {"4", "3", "4.75"}}},
     .time_columns = {0},
     .number_column = 2,
     .read = read_runs},
};

void use_decimal_comma(Sheet& sheet) {
  sheet.each_cell([](std::string& cell) { std::ranges::replace(cell, '.', ','); });
}

const std::map<std::string, void (*)(Sheet&)> layouts{
    {"semicolons", [](Sheet& s) { s.separator = ";"; }},
    {"tabs", [](Sheet& s) { s.separator = "\t"; }},
    {"runs of blanks", [](Sheet& s) { s.separator = "  \t ", s.line_end = " \n  "; }},
    {"a space after each comma", [](Sheet& s) { s.separator = ", "; }},
    {"quoted fields", [](Sheet& s) { s.quote_all = true; }},
    {"decimal comma, semicolons", [](Sheet& s) { use_decimal_comma(s), s.separator = ";"; }},
    {"decimal comma, tabs", [](Sheet& s) { use_decimal_comma(s), s.separator = "\t"; }},
    {"decimal comma, blanks", [](Sheet& s) { use_decimal_comma(s), s.separator = " "; }},
    {"decimal comma, quoted", use_decimal_comma},
    {"byte-order mark", [](Sheet& s) { s.above = "\xEF\xBB\xBF"; }},
    {"CRLF", [](Sheet& s) { s.line_end = "\r\n"; }},
    {"CR", [](Sheet& s) { s.line_end = "\r"; }},
    {"blank rows", [](Sheet& s) { s.above = "\n", s.line_end = "\n \n", s.below = ",,\n,,\n"; }},
    {"trailing separators", [](Sheet& s) { s.line_end = ",,\n"; }},
    {"a trailing separator on one row", [](Sheet& s) { s.rows[2].emplace_back(); }},
    {"a title", [](Sheet& s) { s.above = "Plant 7, line 2\n\n"; }},
    {"a title, padded", [](Sheet& s) { s.above = "Report" + std::string(s.rows[0].size() - 1, ',') + '\n'; }},
    {"export details", [](Sheet& s) { s.above = "Exported,2024-01-31\nOperator,lab\nRate,100\n\n"; }},
    {"comments", [](Sheet& s) { s.above = "# unit 4; 10 Hz\n#\n", s.below = "# end\n"; }},
    {"a commented header", [](Sheet& s) { s.above = "# ", s.separator = " "; }},
    {"sep=", [](Sheet& s) { s.above = "sep=;\n", s.separator = ";"; }},
    {"units", [](Sheet& s) { s.rows.emplace(s.rows.begin() + 1, s.rows[0].size(), "[s]"); }},
    {"bare units", [](Sheet& s) { s.rows.emplace(s.rows.begin() + 1, s.rows[0].size(), "min"); }},
    {"dashes for units", [](Sheet& s) { s.rows.emplace(s.rows.begin() + 1, s.rows[0].size(), "-"); }},
    {"names in capitals",
     [](Sheet& s) {
       for (auto& name : s.rows[0]) std::ranges::transform(name, name.begin(), toupper);
     }},
    {"columns in reverse", [](Sheet& s) { std::ranges::for_each(s.rows, std::ranges::reverse); }},
    {"a text column", [](Sheet& s) { s.add_column("note", "pump 2; \"A\", ok\n5"); }},
    {"an empty column", [](Sheet& s) { s.add_column("note", ""); }},
};

/// 30 and 31 January and 1 and 2 February 2024.
const std::vector<std::vector<std::string>> days{
    {"2024-01-30", "2024-01-31", "2024-02-01", "2024-02-02"},
    {"2024/1/30", "2024/1/31", "2024/2/1", "2024/2/2"},
    {"20240130", "20240131", "20240201", "20240202"},
    {"30/01/2024", "31/01/2024", "01/02/2024", "02/02/2024"},
    {"30.01.24", "31.01.24", "01.02.24", "02.02.24"},
    {"1/30/2024", "1/31/2024", "2/1/2024", "2/2/2024"},
    {"30 Jan 2024", "31-JAN-24", "February 1, 2024", "Fri, 2nd Feb 2024"},
};

/// An hour apart.
const std::vector<std::vector<std::string>> hours{
    {"1706655600", "1706659200", "1706662800", "1706666400"},
    {"2024-01-30T23:00:00", "2024-01-31 00:00", "2024-01-31 01:00:00.000", "20240131T020000"},
    {"2024-03-31T01:00+01:00", "2024-03-31T03:00:00+0200", "2024-03-31T02:00:00Z", "2024-03-30 22:00 -05"},
    {"1/30/2024 11:00 PM", "1/31/2024 12:00 AM", "1/31/2024 1:00 AM", "1/31/2024 2:00:00 am"},
    {"23:00:00", "24:00:00", "25:00:00", "26:00:00"},
    {"2024013023", "2024013100", "2024013101", "2024013102"},
    {"202401302300", "202401310000", "202401310100", "202401310200"},
    {"20240130230000", "20240131000000", "20240131010000", "20240131020000"},
    {"202401302300.0", "202401310000.0", "202401310100.0", "202401310200.0"},
    {"2024-01-30T23", "2024-01-31T00", "2024-01-31 01", "20240131T02"},
    {"20240130_230000", "20240131-0000", "2024-01-31_01-00-00", "2024-01-31 02.00.00"},
    {"2024-01-30t23:00:00z", "2024-01-31 00:00:00 +0000 UTC", "2024-01-30 18:00:00 -0700 MST",
     "2024-01-31T03:00+01:00[Europe/Paris]"},
    {"30/Jan/2024:23:00:00 +0000", "[31/Jan/2024:00:00:00 +0000]", "31/Jan/2024:02:00:00 +0100",
     "31/Jan/2024:02:00:00 +0000"},
    {"0 days 23:00:00", "1 days 00:00:00", "1 day, 1:00:00", "1 days 02:00:00.000000"},
    {"-1 days +23:00:00", "0:00:00", "0 days 01:00:00", "2:00:00"},
};

}  // namespace

TEST_CASE("Every layout gives the clean file's result") {
  CHECK(kinds[0](kinds[0].clean) == "0: 1.5 | 1: -2.25 | 2: 1300.5 | 3: 4");
  for (const Kind& kind : kinds) {
    const std::string expected = kind(kind.clean);
    for (const auto& [name, change] : layouts) {
      INFO(name);
      Sheet sheet = kind.clean;
      change(sheet);
      CHECK(kind(sheet) == expected);
    }
    std::string text = kind.clean.text();
    text.pop_back();
    CHECK(kind.read(text, {}) == expected);
    for (const char* separator : {",", " ", "\t"}) {
      Sheet sheet{{kind.clean.rows.begin() + 1, kind.clean.rows.end()}, separator};
      CHECK(kind(sheet) == expected);
    }
  }
}

TEST_CASE("Every spelling of time gives the same result") {
  for (const Kind& kind : kinds) {
    for (const char* separator : {",", ";", "\t"}) {
      for (const auto* spellings : {&days, &hours}) {
        for (const auto& stamps : *spellings) {
          Sheet sheet = kind.with_times(stamps);
          sheet.separator = separator;
          CHECK(kind(sheet) == kind(kind.with_times(spellings->front())));
        }
      }
    }
    CHECK(kind(kind.with_times({"2023-11", "2023-12", "Jan 2024", "Feb-24"})) ==
          kind(kind.with_times({"2023-11-01", "2023-12-01", "2024-01-01", "2024-02-01"})));
    const std::string epoch = "170665560000000000";
    CHECK(kind(kind.with_times({epoch + '1', epoch + '2', epoch + '3', epoch + '4'})) == kind(kind.clean));
  }
}

TEST_CASE("A file may be sorted newest first, and repeat a stamp") {
  for (const Kind& kind : kinds) {
    Sheet sheet = kind.with_times(days[3]);
    const std::string expected = kind(sheet);
    std::reverse(sheet.rows.begin() + 1, sheet.rows.end());
    CHECK(kind(sheet) == expected);
    CHECK_NOTHROW(kind(kind.with_times({"1", "2", "2", "4"})));
  }
  CHECK(kinds[0](kinds[0].with_times({"1", "2", "2", "4"})) == "0: 1.5 | 1: -2.25 | 1: 1300.5 | 3: 4");
}

TEST_CASE("Every mark of a missing value is the same as a blank cell") {
  for (const Kind& kind : kinds) {
    Sheet sheet = kind.clean;
    std::string& cell = sheet.rows[2][kind.number_column] = "";
    const std::string expected = kind(sheet);
    CHECK(expected != kind(kind.clean));
    for (const char* mark :
         {"NA", "n/a", "NaN", "nan", "NULL", "None", "#N/A", "-", "?", ".", "<NA>", "-999"}) {
      cell = mark;
      CHECK(kind(sheet, {.missing = {"-999"}}) == expected);
    }
  }
}

TEST_CASE("Another encoding is read when it is named, and refused when it is not") {
  for (const Kind& kind : kinds) {
    Sheet sheet = kind.clean;
    sheet.add_column("note", "at 20 \xB0");
    CHECK(kind(sheet, {.encoding = "windows-1252"}) == kind(kind.clean));
    CHECK_THROWS_WITH(kind(sheet), Says("f.csv, line 2") && Says("--encoding"));
    std::string wide = "\xFF\xFE";
    for (const char c : kind.clean.text()) wide += {c, '\0'};
    CHECK(kind.read(wide, {.encoding = "utf-16"}) == kind(kind.clean));
    CHECK_THROWS_WITH(kind.read(wide, {}), Says("--encoding"));
    CHECK_THROWS_WITH(kind.read(wide.substr(2), {}), Says("--encoding"));
  }
}

TEST_CASE("What is ambiguous or broken gets a message with its place") {
  for (const Kind& kind : kinds) {
    const auto place = [](std::size_t row, std::size_t col) {
      return Says("f.csv, line " + std::to_string(row + 1) + ", column " + std::to_string(col + 1));
    };
    const Sheet ambiguous = kind.with_times({"01/02/2024", "02/02/2024", "03/02/2024", "04/02/2024"});
    CHECK_THROWS_WITH(kind(ambiguous), place(1, kind.time_columns[0]) && Says("--dates day-first"));
    CHECK(kind(ambiguous, {.dates = io::DateOrder::day_first}) == kind(kind.with_times(days[0])));

    for (std::size_t row = 1; row < kind.clean.rows.size(); ++row) {
      for (const char* word : {"oops", "1.5abc", "inf", "1e999", "--5", "#DIV/0!"}) {
        Sheet sheet = kind.clean;
        sheet.rows[row][kind.number_column] = word;
        CHECK_THROWS_WITH(kind(sheet), place(row, kind.number_column) && Says(word));
      }
      Sheet longer = kind.clean, shorter = kind.clean;
      longer.rows[row].emplace_back("7");
      CHECK_THROWS_WITH(kind(longer), place(row, kind.clean.rows[0].size()) && Says("fields"));
      shorter.rows[row].pop_back();
      CHECK_THROWS_WITH(kind(shorter), place(row, shorter.rows[row].size()) && Says("field"));
    }
    if (kind.has_order) {
      CHECK_THROWS_WITH(kind(kind.with_times({"1", "3", "2", "4"})),
                        place(3, kind.time_columns[0]) && Says("order"));
    }
    CHECK_THROWS_WITH(kind.read(kind.clean.text() + "\"5,6\n", {}), Says("column 1") && Says("not closed"));
    Sheet summed = kind.clean;
    summed.rows.emplace_back(summed.rows[0].size(), "9")[0] = "Total";
    CHECK_THROWS_WITH(kind(summed), Says("line " + std::to_string(summed.rows.size())) && Says("otal"));
    CHECK_THROWS_WITH(kind.read("", {}), Says("f.csv") && Says("empty"));
    CHECK_THROWS_WITH(kind.read(" \n\n", {}), Says("empty"));
    CHECK_THROWS_WITH(kind(Sheet{{kind.clean.rows[0]}}), Says("no rows"));
  }
}
