// The order of rows, local clocks, stretches of time and groups.

#include <algorithm>
#include <numeric>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include <tseg/io/run_file.hpp>
#include <tseg/io/series_groups.hpp>

#include "sheet.hpp"
#include "support/catch.hpp"
#include "support/stamps.hpp"

using namespace tseg;
using namespace tseg::testing;
using std::to_string;

namespace {

/// Summer time in 2026, from and until these instants of UTC.
struct Zone {
  std::int64_t winter_offset, from, until;

  std::int64_t local(std::int64_t utc) const {
    const bool summer = from < until ? utc >= from && utc < until : utc >= from || utc < until;
    return utc + winter_offset + (summer ? hour : 0);
  }
};

const std::vector<Zone> zones{{hour, 1'774'746'000, 1'792'890'000},        // Berlin
                              {0, 1'774'746'000, 1'792'890'000},           // London
                              {2 * hour, 1'774'746'000, 1'792'890'000},    // Athens
                              {-5 * hour, 1'772'953'200, 1'793'512'800},   // New York
                              {10 * hour, 1'791'043'200, 1'775'318'400}};  // Sydney

std::vector<double> evenly(int rows, std::int64_t step) {
  std::vector<double> times;
  for (int i = 0; i < rows; ++i) times.push_back(static_cast<double>(i * step));
  return times;
}

std::vector<double> streamed_times(const std::string& text) {
  std::istringstream stream(text);
  std::vector<double> times;
  for (io::SeriesReader reader(stream); reader.next();) times.push_back(reader.time());
  return times;
}

std::vector<io::SeriesGroup> groups_of(const std::string& text, const io::SeriesColumns& columns,
                                       const io::SeriesRows& rows = {}) {
  std::istringstream stream(text);
  return io::read_groups({stream, "f.csv"}, columns, {}, rows);
}

}  // namespace

TEST_CASE("Even rows stay even through both changes of the clock") {
  const std::int64_t step =
      GENERATE(as<std::int64_t>{}, minute, 10 * minute, 30 * minute, hour, 3 * hour, day);
  for (const Zone& zone : zones) {
    for (const std::int64_t change : {zone.from, zone.until}) {
      const auto row = [&](int i) { return stamp(zone.local(change + (i - 100) * step)) + ",1"; };
      INFO(step << " s, at " << row(100));
      const std::string text = table_of("time,y", 200, row);
      CHECK(series_of(text).times == evenly(200, step));
      CHECK(series_of(text, {}, {}, {.sort = true}).times == evenly(200, step));
      CHECK(series_of(table_of("time,y", 200, [&](int i) { return row(199 - i); })).times ==
            evenly(200, step));
      CHECK(streamed_times(text) == evenly(200, step));
      CHECK_THAT(series_of(text).notes.at(0), Says("--utc"));
      std::istringstream stream(text);
      CHECK(io::read_runs(stream).runs.at(0).curves.at(0).times == evenly(200, step));
    }
  }
  const auto year = [](int i) { return stamp(zones[0].local(start_of_2026 + i * hour)) + ",1"; };
  CHECK(series_of(table_of("time,y", 8760, year)).times == evenly(8760, hour));
}

TEST_CASE("Other gaps and falls are no change of the clock") {
  const auto jumping = [](std::int64_t at, std::int64_t jump, const char* format = "%Y-%m-%d %H:%M") {
    return table_of("time,y", 40, [=](int i) {
      return stamp(at + (i - 20) * 10 * minute + (i < 20 ? 0 : jump), format) + ",1";
    });
  };
  const std::int64_t spring = zones[0].from + hour, autumn = zones[0].until + 2 * hour, span = 390 * minute;
  CHECK(series_of(jumping(spring + day, hour)).times.back() == span + hour);
  CHECK(series_of(jumping(spring + 10 * hour, hour)).times.back() == span + hour);
  CHECK(series_of(jumping(spring, 2 * hour)).times.back() == span + 2 * hour);
  CHECK(series_of(jumping(spring, hour, "%Y-%m-%dT%H:%MZ")).times.back() == span + hour);
  CHECK(series_of(jumping(spring, hour), {}, {}, {.utc = true}).times.back() == span + hour);
  CHECK(series_of("utc_" + jumping(spring, hour)).times.back() == span + hour);
  CHECK_THROWS_WITH(series_of(jumping(autumn - 90 * day, -hour)), Says("line 22") && Says("--sort"));
  CHECK_THROWS_WITH(series_of(jumping(autumn, -2 * hour)), Says("line 22"));
}

TEST_CASE("A clock without a date runs on past midnight") {
  const std::string text =
      table_of("time,y", 300, [](int i) { return stamp(23 * hour + i * 20 * minute, "%H:%M") + ",1"; });
  std::vector<double> expected = evenly(300, 20 * minute);
  for (double& time : expected) time += 23 * hour;
  CHECK(series_of(text).times == expected);
  CHECK(streamed_times(text) == expected);
  CHECK(series_of(text, {}, {}, {.from = "00:20", .to = "01:00"}).first_row == 4);
}

TEST_CASE("Sorting gives the sorted file's result, and each row knows its line") {
  std::vector<int> order(500);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, std::mt19937(GENERATE(1, 2, 3, 4)));
  const auto row = [](int i) { return stamp(start_of_2026 + i * minute) + ',' + to_string(scatter(i)); };
  const std::string shuffled = table_of("time,y", 500, [&](int i) { return row(order[i]); });
  CHECK_THROWS_WITH(series_of(shuffled), Says("give --sort"));
  const auto sorted = series_of(shuffled, {}, {}, {.sort = true});
  CHECK(digest(sorted) == digest(series_of(table_of("time,y", 500, row))));
  CHECK(sorted.origin == start_of_2026);
  CHECK(sorted.stamp(7) == "2026-01-01 00:07:00");
  CHECK(sorted.line(order[123]) == 125);
  CHECK(digest(series_of("time,y\n2,1\n1,2\n2,3\n1,4\n", {}, {}, {.sort = true})) ==
        "1: 2 | 1: 4 | 2: 1 | 2: 3");
  CHECK_THROWS_WITH(series_of("y\n2\n1\n", {}, {}, {.sort = true}), Says("no time column"));
  CHECK(series_of("Title\n\ny\n1\n\n# note\n2\n3\n").line(2) == 8);
}

TEST_CASE("A stretch of time keeps whole days, months and years") {
  const char* format = GENERATE("%Y-%m-%d %H:%M", "%d/%m/%Y %H:%M", "%Y%m%d%H", "%Y-%m-%dT%H:%M+09:00");
  const std::string text = table_of("time,y", 800, [&](int i) {
    return stamp(start_of_2026 + i * 12 * hour, format) + ',' + to_string(i);
  });
  const auto rows = [&](const std::string& from, const std::string& to) {
    const auto file = series_of(text, {}, {}, {.from = from, .to = to});
    CHECK(file.values(0, 0) == file.first_row);
    CHECK(file.line(0) == file.first_row + 2);
    CHECK(file.times.front() == 0);
    return std::vector{file.first_row, file.first_row + file.values.rows()};
  };
  using Rows = std::vector<Index>;
  CHECK(rows("2026-01-02", "2026-01-03") == Rows{2, 6});
  CHECK(rows("2026-01-02 00:01", "2026-01-03 00:00") == Rows{3, 5});
  CHECK(rows("2026-02", "2026-02") == Rows{62, 118});
  CHECK(rows("", "2026Q1") == Rows{0, 180});
  CHECK(rows("", "2026") == Rows{0, 730});
  CHECK(rows("2027", "") == Rows{730, 800});
  CHECK_THROWS_WITH(rows("2030", ""), Says("leave none"));
  CHECK_THROWS_WITH(rows("soon", ""), Says("--from: \"soon\""));
  CHECK(digest(series_of("t,y\n1,5\n2.5,6\n4,7\n", {}, {}, {.from = "2", .to = "4"})) == "2.5: 6 | 4: 7");
  const std::string epoch =
      table_of("time,y", 9, [](int i) { return to_string(start_of_2026 + i * day) + "000,1"; });
  CHECK(series_of(epoch, {}, {}, {.from = "2026-01-03", .to = "20260104"}).values.rows() == 2);
  CHECK(digest(series_of("y\n5\n6\n7\n", {}, {}, {.from = "1", .to = "1"})) == "6");
}

TEST_CASE("A long table is refused as one series, and read as several") {
  const auto [key, first, second] =
      GENERATE(table<std::string, std::string, std::string>({{"sensor", "inlet", "outlet"},
                                                             {"what", "inlet", "outlet"},
                                                             {"k", "7", "3"},
                                                             {"device_id", "7", "3"}}));
  const int rows = GENERATE(4, 1500);
  const bool in_blocks = GENERATE(false, true), shared_stamps = GENERATE(false, true),
             newest_first = GENERATE(false, true);
  const std::string text = table_of("time," + key + ",value", 2 * rows, [&, a = first, b = second](int line) {
    if (newest_first) line = 2 * rows - 1 - line;
    const int group = in_blocks ? line / rows : line % 2, i = in_blocks ? line % rows : line / 2;
    return stamp(start_of_2026 + i * minute + (shared_stamps ? 0 : group)) + ',' + (group == 0 ? a : b) +
           ',' + to_string(100 * group + scatter(i));
  });
  INFO(text.substr(0, 200) << rows);
  // Turns with stamps of their own look just like one series with a label, unless the key is named as one.
  if (in_blocks || shared_stamps || key == "sensor" || key == "device_id") {
    CHECK_THROWS_WITH(series_of(text), Says("give --by " + key) && !Says("--sort"));
    CHECK_THROWS_WITH(series_of(text, {.columns = {"value"}}, {}, {.sort = true}), Says("give --by " + key));
    CHECK_THROWS_WITH(streamed_times(text), Says("--by"));
  }
  CHECK(series_of(text, {.by = {"none"}}, {}, {.sort = true}).values.rows() == 2 * rows);

  const auto groups = groups_of(text, {.by = {key}});
  REQUIRE(groups.size() == 2);
  const io::SeriesGroup& last = groups[newest_first ? 0 : 1];
  CHECK(last.name == second);
  CHECK(last.series.value().names == std::vector<std::string>{"value"});
  CHECK(last.series->times == evenly(rows, minute));
  CHECK(last.series->values(3, 0) == Approx(100 + scatter(3)));
}

TEST_CASE("Long tables with two keys, with very many series and with no time") {
  const std::string two = table_of("t,site,sensor,y", 80, [](int i) {
    return to_string(i / 4) + (i % 4 < 2 ? ",north," : ",south,") + "ab"[i % 2] + ',' + to_string(scatter(i));
  });
  CHECK_THROWS_WITH(series_of(two), Says("--by site,sensor"));
  CHECK_THAT(groups_of(two, {.by = {"site"}}).at(0).error, Says("--by site,sensor"));
  CHECK_THROWS_WITH(
      series_of(table_of(
          "t,depth,y", 40,
          [](int i) { return to_string(i / 2) + ',' + "01"[i % 2] + ".5," + to_string(scatter(i)); })),
      Says("--by depth"));
  CHECK(groups_of(two, {.by = {"site", "none"}}).at(0).error.empty());
  CHECK(groups_of(two, {.by = {"site", "sensor"}}).at(3).name == "south/b");

  for (const bool in_blocks : {false, true}) {
    const std::string many = table_of("t,shop,y", 8000, [&](int i) {
      return to_string(in_blocks ? i % 4 : i / 2000) + ",s" + to_string(in_blocks ? i / 4 : i % 2000) +
             ",1.5";
    });
    CHECK_THROWS_WITH(series_of(many), Says("--by shop"));
    CHECK(groups_of(many, {.by = {"shop"}}).at(1999).series.value().times == evenly(4, 1));
  }
  CHECK_THROWS_WITH(
      series_of(table_of("sensor,y", 20, [](int i) { return "ab"[i % 2] + std::string(",1.5"); })),
      Says("--by sensor"));
}

TEST_CASE("One series with labels or repeated stamps is no long table") {
  const auto rows = [](const std::string& header, const auto& row) {
    return series_of(table_of(header, 600, row)).values.rows();
  };
  const auto status = [](int i) { return scatter(i) < 0.5 ? ",ok," : ",warn,"; };
  CHECK(rows("time,status,y", [&](int i) { return to_string(i) + status(i) + "1.5"; }) == 600);
  CHECK(rows("time,status,y", [&](int i) { return to_string(i / 3) + status(i) + "1.5"; }) == 600);
  CHECK(rows("time,note,y", [&](int i) { return to_string(i / 3) + ",n" + to_string(i) + ",1.5"; }) == 600);
  CHECK(rows("time,machine,y", [&](int i) { return to_string(i) + ",m" + to_string(i / 50 % 2) + ",1.5"; }) ==
        600);
  CHECK(rows("time,count,y", [&](int i) {
          return to_string(i / 2) + ',' + to_string(std::lround(90 * scatter(i))) + ",1.5";
        }) == 600);
}

TEST_CASE("Each group is sorted and cut by itself") {
  std::istringstream input("date,sensor,y\n2026-01-02,a,1\n2025-12-31,a,2\n2026-01-03,a,3\n2026-01-01,b,4\n");
  const auto groups = io::read_groups(input, {.by = {"sensor"}}, {}, {.sort = true, .from = "2026-01-01"});
  CHECK(digest(groups.at(0).series.value()) == "0: 1 | 86400: 3");
  CHECK(groups[0].series->first_row == 1);
  CHECK(digest(groups.at(1).series.value()) == "0: 4");
}

TEST_CASE("Each group has a notation of its own") {
  const auto groups =
      groups_of("t,k,y\n0,a,9.5 °C\n0,b,10 %\n0,c,True\n1,a,9 °C\n1,b,20 %\n1,c,False\n", {.by = {"k"}});
  CHECK(digest(groups.at(0).series.value()) == "0: 9.5 | 1: 9");
  CHECK(digest(groups.at(1).series.value()) == "0: 0.1 | 1: 0.2");
  CHECK(digest(groups.at(2).series.value()) == "0: 1 | 1: 0");
}

TEST_CASE("A fault stops only its own group") {
  const std::string text =
      "time,sensor,a,b\n0,p,1 °C,\n0,q,2 bar,5\n0,r,AUTO,1\n0,s,1,1\n1,p,3 °C,\n1,q,4 bar,6\nx,s,1,1\n"
      "2,p,5 °C,\n2,q,6 bar,7\n";
  const auto groups = groups_of(text, {.by = {"sensor"}});
  REQUIRE(groups.size() == 4);
  CHECK(digest(groups[0].series.value()) == "0: 1 | 1: 3 | 2: 5");
  CHECK(digest(groups[1].series.value()) == "0: 2 5 | 1: 4 6 | 2: 6 7");
  CHECK(groups[1].series->line(1) == 7);
  CHECK_THAT(groups[2].error, Says("line 4, column 3"));
  CHECK_THAT(groups[3].error, Says("line 8, column 1"));
  CHECK_THROWS_WITH(groups_of(text, {.by = {"site"}}), Says("no column \"site\""));
  CHECK_THROWS_WITH(series_of(text, {.by = {"sensor"}}), Says("read_groups"));
}
