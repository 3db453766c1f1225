// Which columns are measurements, and what their cells may hold.

#include <cmath>
#include <string>
#include <vector>

#include "sheet.hpp"
#include "support/catch.hpp"
#include "support/stamps.hpp"

using namespace tseg;
using namespace tseg::testing;
using Names = std::vector<std::string>;
using std::to_string;

namespace {

std::string left_out(const io::SeriesFile& file) {
  std::string text;
  for (const auto& [name, reason] : file.left_out) text += name + ": " + reason + "; ";
  return text;
}

std::string noise(int i) { return to_string(scatter(i)); }

}  // namespace

TEST_CASE("Fields of the date, second stamps and identifiers are no measurements") {
  const auto file =
      series_of(table_of("time,year,month,day,hour,Day of week,end,station_id,site,y", 100, [](int i) {
        const auto at = start_of_2026 + 20 * minute * i;
        return stamp(at, "%Y-%m-%d %H:%M,%Y,%m,%d,%H,%w,") + stamp(at + minute) + ",4711,3," + noise(i);
      }));
  CHECK(file.names == Names{"y"});
  CHECK(left_out(file) ==
        "year: part of the date; month: part of the date; day: part of the date; hour: part of the date; "
        "Day of week: part of the date; end: another time; station_id: an identifier; site: an identifier; ");

  for (const char* format : {"%Y%m%d%H%M", "%Y-%m-%d %H:%M"}) {
    const auto flux = series_of(table_of("TIMESTAMP_START,TIMESTAMP_END,flux", 60, [&](int i) {
      return stamp(start_of_2026 + hour * i, format) + ',' + stamp(start_of_2026 + hour * (i + 1), format) +
             ',' + noise(i);
    }));
    CHECK(flux.names == Names{"flux"});
    CHECK(flux.times.back() == 59 * hour);
  }
  CHECK(digest(series_of("start,end,y\n0,5,7\n5,9,3\n")) == "0: 7 | 5: 3");
  CHECK(digest(series_of("x,y\n0.5,7\n0.5,3\n2,4\n")) == "0.5: 7 | 0.5: 3 | 2: 4");
}

TEST_CASE("Measurements keep their place, whatever they are called") {
  CHECK(series_of("x,y\n1,7\n3,3\n2,4\n").names == Names{"x", "y"});
  CHECK(series_of("time,x,y\n0,1,7\n1,2,3\n").names == Names{"x", "y"});
  CHECK(series_of("x,note\n1,a\n2,b\n").names == Names{"x"});
  CHECK(series_of("date,min,max\n2026-01-01,1,7\n2026-01-02,2,3\n").names == Names{"min", "max"});
  CHECK(series_of("time,day,night\n0,420,7\n1,440,3\n").names == Names{"day", "night"});
  CHECK(series_of("time,Id,Vd\n0,0.5,7\n1,0.6,3\n").names == Names{"Id", "Vd"});
  CHECK(series_of("time,sensor,setpoint\n0,512,7\n1,530,7\n").names == Names{"sensor", "setpoint"});
  CHECK(series_of("time,id,y\n0,1,7\n1,1,3\n", {.columns = {"id", "y"}}).names == Names{"id", "y"});
}

TEST_CASE("A time in several columns is joined") {
  CHECK(digest(series_of("date,hour,y\n2026-01-01,23,5\n2026-01-01,24,6\n2026-01-02,1,7\n")) ==
        "0: 5 | 3600: 6 | 7200: 7");
  CHECK(digest(series_of("year,month,day,hour,min,y\n2026,1,1,9,5,5\n2026,1,1,9,15,6\n")) == "0: 5 | 600: 6");
  CHECK(digest(series_of("year,quarter,y\n2023,4,5\n2024,1,6\n")) == "0: 5 | 7948800: 6");
  CHECK(digest(series_of("date,time,y\n20260101,23:59,5\n20260102,00:00,6\n")) == "0: 5 | 60: 6");
}

TEST_CASE("A name alone does not make a measurement part of the time") {
  const auto names = [](const std::string& header, std::int64_t step, const char* format, const auto& cells) {
    return series_of(
               table_of(header, 60,
                        [&](int i) { return stamp(start_of_2026 + step * i, format) + ',' + cells(i); }))
        .names;
  };
  const auto counts = [](int i) { return to_string(9 + std::lround(11 * scatter(i))) + ',' + noise(i + 99); };
  CHECK(names("date,hour,min,max", hour, "%Y-%m-%d,%H", counts) == Names{"min", "max"});
  CHECK(names("date,day,night", day, "%Y-%m-%d", counts) == Names{"day", "night"});
  CHECK(names("date,sensor,temp", day, "%Y-%m-%d", counts) == Names{"sensor", "temp"});
  CHECK(names("date,Id,Iq", day, "%Y-%m-%d", counts) == Names{"Id", "Iq"});
  CHECK(names("date,start,end", day, "%Y-%m-%d", [](int i) {
          return to_string(10 * i) + ',' + to_string(10 * i + 10);
        }) == Names{"start", "end"});
  CHECK(names("date,bytes", day, "%Y-%m-%d", [](int i) { return to_string(2'026'031'400 + i / 3); }) ==
        Names{"bytes"});
}

TEST_CASE("Dates and clocks in several numeric columns") {
  const auto [header, format] =
      GENERATE(table<std::string, std::string>({{"Date,Time", "%Y%m%d,%H%M"},
                                                {"Date,Time", "%Y-%m-%d,%H%M%S"},
                                                {"Date,Hour", "%Y-%m-%d,%k00"},
                                                {"Date,Hour Ending", "%Y-%m-%d,%k"},
                                                {"YEAR,MO,DY,HR", "%Y,%m,%d,%H"},
                                                {"Jahr,Monat,Tag,Stunde", "%Y,%m,%d,%H"}}));
  INFO(header);
  const auto file = series_of(table_of(header + ",y", 200, [form = format](int i) {
    return stamp(start_of_2026 + hour * i, form.c_str()) + ',' + noise(i);
  }));
  CHECK(file.names == Names{"y"});
  CHECK(file.times[199] == 199 * hour);
}

TEST_CASE("Exports that are nearly like another kind") {
  const auto weekly = series_of(table_of(
      "year,week,y", 150, [](int i) { return stamp(start_of_2026 + 7 * day * i, "%Y,%U,") + noise(i); }));
  CHECK(weekly.names == Names{"y"});
  CHECK_FALSE(weekly.has_time());
  CHECK(series_of("Zeit;T;\n14.03.2026 10:00;9,95 °C;\n14.03.2026 10:10;9,5 °C;\n").names == Names{"T"});
  CHECK(series_of("time,y,note\n0,1.5,5 mg\n1,2,10 mg\n2,3,restart\n3,4,\n").names == Names{"y"});
  CHECK(digest(series_of("10.0.0.1 - - [14/Mar/2026:10:00:00 +0000] \"GET /a HTTP/1.1\" 200 995\n"
                         "10.0.0.2 - - [14/Mar/2026:10:00:07 +0000] \"GET /b HTTP/1.1\" 404 12\n")) ==
        "0: 200 995 | 7: 404 12");
}

TEST_CASE("Epoch times stay epoch times, and one wrong packed stamp is an error") {
  for (const std::int64_t first : {1'767'225'600LL, 1'801'010'100LL, 2'026'031'400LL, 1'767'225'600'000LL}) {
    for (const std::int64_t step : {1, 60, 100, 3600}) {
      const auto file =
          series_of(table_of("time,y", 90, [&](int i) { return to_string(first + step * i) + ",1"; }));
      CHECK_FALSE(file.dates);
      CHECK(file.times.back() == static_cast<double>(first + 89 * step));
    }
  }
  const auto row = [](int i) {
    return (i == 30 ? "202601026100" : stamp(start_of_2026 + hour * i, "%Y%m%d%H%M")) + ",1";
  };
  CHECK_THROWS_WITH(series_of(table_of("time,y", 90, row)), Says("line 32, column 1"));
  CHECK(digest(series_of("MESS_DATUM;y\n2026013123;5\n2026020100;6\n")) == "0: 5 | 3600: 6");
  CHECK(digest(series_of("when,y\n2026013123,5\n2026020100,6\n")) == "0: 5 | 3600: 6");
}

TEST_CASE("Units in the cells, and True and False, are numbers") {
  CHECK(digest(series_of("time,a,b\n0,20.1 °C,5kg\n1,-3 °C,NA\n2,1e2 °C,6kg\n")) ==
        "0: 20.1 5 | 1: -3 nan | 2: 100 6");
  CHECK(digest(series_of("time;a\n0 s;1.200,5 m/s\n2 s;3,5 m/s\n")) == "0: 1200.5 | 2: 3.5");
  CHECK(digest(series_of("temperature\n20.1 °C\n20.3 °C\n")) == "20.1 | 20.3");
  CHECK(digest(series_of("20.1°C\n20.3°C\n")) == "20.1 | 20.3");
  CHECK(digest(series_of("running,load\nFalse,0.5\nTRUE,0.7\n,0.1\n")) == "0 0.5 | 1 0.7 | nan 0.1");
  CHECK(digest(series_of("false\ntrue\ntrue\n")) == "0 | 1 | 1");
  CHECK_THROWS_WITH(series_of("time,y\n0,900 ms\n1,1.2 s\n"),
                    Says("line 3, column 2") && Says("another unit"));
  CHECK_THROWS_WITH(series_of("time,y\n0,1.5\n1,2.5\n2,True\n"), Says("line 4, column 2"));
  CHECK(series_of("at,10 m,50 m\n2026-01-01,1.5,2\n2026-01-02,2.5,3\n").names == Names{"10 m", "50 m"});
  CHECK(left_out(series_of("seat,y\n1A,1.5\n1B,2\n1C,3\n")) == "seat: text; ");
}

TEST_CASE("The names that pandas gives by default are no row") {
  const auto level = [](int i) { return to_string(20 + scatter(i)); };
  const auto rows = [](const std::string& header, const auto& row, const io::ReadOptions& options = {}) {
    return series_of(table_of(header, 40, row), {}, options).values.rows();
  };
  CHECK(rows("0", level) == 40);
  CHECK(rows("0,1", [&](int i) { return level(i) + ',' + level(i + 50); }) == 40);
  CHECK(rows("0,1", [&](int i) { return stamp(start_of_2026 + i) + ',' + noise(i); }) == 40);
  CHECK(rows(",0", [&](int i) { return stamp(start_of_2026 + i) + ',' + noise(i); }) == 40);
  CHECK(rows(",0", [&](int i) { return to_string(500 + i) + ',' + noise(i); }) == 40);
  CHECK(rows("0,1,2", [&](int i) { return noise(i) + ',' + noise(i + 50) + ',' + noise(i + 99); }) == 40);

  const auto pair = [&](int i) { return noise(i) + ',' + noise(i + 50); };
  CHECK_THROWS_WITH(rows("0,1", pair), Says("line 1") && Says("--header yes"));
  CHECK_THROWS_WITH(rows("0", noise), Says("--header yes"));
  CHECK(rows("0,1", pair, {.header = true}) == 40);
  CHECK(rows("0,1", pair, {.header = false}) == 41);

  CHECK(rows("0,1", [](int i) {
          return to_string(0.1 * (i + 1)) + ',' + to_string(std::exp(-0.1 * (i + 1)));
        }) == 41);
  CHECK(rows("0", [](int i) { return to_string(i % 3); }) == 41);
  CHECK(rows("0", [](int i) { return std::string(i < 20 ? "0" : "9.5"); }) == 41);
}

TEST_CASE("Columns are chosen by range, and excluded") {
  const std::string text = "time,a,b,c,a-b\n0,1,2,3,4\n1,5,6,7,8\n";
  CHECK(series_of(text, {.columns = {"2-4"}}).names == Names{"a", "b", "c"});
  CHECK(series_of(text, {.columns = {"b-c", "a-b"}}).names == Names{"b", "c", "a-b"});
  CHECK(series_of(text, {.exclude = {"3-4"}}).names == Names{"a", "a-b"});
  CHECK(series_of(text, {.columns = {"2-5"}, .exclude = {"B"}}).names == Names{"a", "c", "a-b"});
  CHECK(series_of(text, {.inputs = {"3-5"}}).inputs == 3);
  CHECK_FALSE(series_of(text, {.exclude = {"time"}}).has_time());
  CHECK_THROWS_WITH(series_of(text, {.columns = {"4-2"}}), Says("backwards"));
  CHECK_THROWS_WITH(series_of(text, {.columns = {"2-9"}}), Says("no column \"2-9\""));
  CHECK_THROWS_WITH(series_of(text, {.exclude = {"z"}}), Says("no column \"z\""));
  CHECK_THROWS_WITH(series_of(text, {.columns = {"a"}, .exclude = {"a"}}), Says("leaves none"));
}

TEST_CASE("A file that is not text is named for what it is, and text loses nothing") {
  const auto read = [](const std::string& bytes, const char* name, const char* encoding = "UTF-8") {
    std::istringstream stream(bytes);
    return io::read_table({stream, name}, {.encoding = encoding});
  };
  const std::string binary("\x1F\x8B\x08\0", 4);
  CHECK_THROWS_WITH(read(binary, "a.csv.gz"), Says("gzip -dc") && !Says("UTF-8"));
  CHECK_THROWS_WITH(read(binary, "a.XLSX"), Says("Excel") && Says("CSV"));
  CHECK_THROWS_WITH(read(binary, "a.xls"), Says("Excel") && Says("CSV"));
  CHECK(read("a\tb\n1\t2\n", "a.xls").text(0, 1) == "2");

  CHECK(read("y,site\n1,Hue", "a.csv", "windows-1258").text(0, 1) == "Hue");
  CHECK(read("y,site\n1,\xE0", "a.csv", "windows-1255").text(0, 1) == "א");
  for (const std::string beyond : {"\xF4\x90\x80\x80", "\xF8\x88\x80\x80\x80", "\xED\xA0\x80", "\xC0\xAF"}) {
    CHECK_THROWS_WITH(read("y,a\n1,2\n3," + beyond + '\n', "a.csv"), Says("line 3") && Says("not UTF-8"));
    CHECK_THAT(io::printable(beyond), Says("\uFFFD") && !Says(beyond.substr(0, 1)));
  }
  CHECK(read("y,a\n1,\xF4\x8F\xBF\xBD\n", "a.csv").text(0, 1) == "\U0010FFFD");
}
