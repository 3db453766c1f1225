#include <cmath>
#include <functional>
#include <sstream>
#include <string>
#include <vector>

#include "support/alarm_trials.hpp"
#include "support/catch.hpp"
#include "support/program.hpp"
#include "support/public_data.hpp"

using namespace tseg;
using namespace tseg::testing;
using nlohmann::json;
using std::to_string;

namespace {

/// `line(row, noise)` is a row's text.
std::string sheet(const std::string& header, int rows, const std::function<std::string(int, Draws&)>& line) {
  Draws draws(1);
  std::string text = header + '\n';
  for (int row = 0; row < rows; ++row) text += line(row, draws) + '\n';
  return text;
}

std::string minute(int row) {
  const auto two = [](int value) { return to_string(100 + value).substr(1); };
  return "2026-02-" + two(1 + row / 1440) + ' ' + two(row / 60 % 24) + ':' + two(row % 60);
}

/// A step of 50 deviations at row 300.
std::string stepping(int row, Draws& draws) { return to_string(draws.normal() + (row < 300 ? 10 : 60)); }

std::vector<json> alarms_in(const Outcome& outcome) {
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  std::vector<json> alarms;
  std::istringstream lines(outcome.out);
  for (std::string line; std::getline(lines, line);) alarms.push_back(json::parse(line));
  return alarms;
}

std::vector<int> starts_in(const Outcome& outcome) {
  std::vector<int> starts;
  for (const json& alarm : alarms_in(outcome)) starts.push_back(alarm["start"]);
  return starts;
}

}  // namespace

TEST_CASE("watch tells a change of level from one of spread, with its column and its times") {
  const Program tseg;
  const std::string text = sheet("time,flow,heat", 900, [](int row, Draws& draws) {
    const std::string flow = stepping(row, draws);
    return minute(row) + ',' + flow + ',' + to_string(draws.normal() * (row < 600 ? 0.001 : 0.02));
  });
  const auto alarms = alarms_in(tseg.run({"watch", "-", "--json", "--run-length", "1e6"}, text));
  REQUIRE(alarms.size() == 2);
  CHECK((alarms[0]["kind"] == "level" && alarms[0]["columns"] == json{"flow"} && alarms[0]["start"] == 300));
  CHECK((alarms[0]["start_time"] == minute(300) && alarms[0]["time"] == minute(alarms[0]["row"])));
  CHECK(alarms[0]["after"].get<double>() == Approx(60).margin(2));
  CHECK((alarms[1]["kind"] == "spread" && alarms[1]["channels"] == json{1} && alarms[1]["row"] < 610));
  CHECK_THAT(tseg.run({"watch", "-", "--run-length", "1e6"}, text).out,
             Says("since row 300 (2026-02-01 05:00)") && Says("2 alarms."));
  CHECK(alarms_in(tseg.run({"watch", "-", "--json", "--direction", "down", "--run-length", "1e6"}, text))
            .empty());
  CHECK(starts_in(tseg.run({"watch", "-", "--json", "--min-change", "5"}, text)) == std::vector{300});
}

TEST_CASE("every model of watch finds a plain step") {
  const Program tseg;
  const std::string model =
      GENERATE("mean", "linear", "poisson", "gaussian", "arx", "regression", "kernel", "ppca");
  CAPTURE(model);
  const std::string text = sheet("y,u", 500, [](int row, Draws& draws) {
    const std::string y = to_string(poisson_draw(draws, row < 400 ? 20 : 200));
    return y + ',' + to_string(poisson_draw(draws, 20));
  });
  std::vector<std::string> arguments{"watch", "-", "--json", "--model", model, "--run-length", "1e6"};
  if (model == "arx" || model == "regression")
    arguments.insert(arguments.end(), {"--columns", "y", "--inputs", "u"});
  const json first = alarms_in(tseg.run(arguments, text)).at(0);
  CHECK((first["row"] >= 400 && first["row"] < 430 && first["columns"][0] == "y"));
}

TEST_CASE("watch prints an alarm while its input is still open") {
  const Program tseg;
  tseg.write("y.csv", sheet("y", 320, stepping));
  // The writer ends only once the alarm has arrived, or gives up after 20 seconds.
  const auto outcome = tseg.shell(
      "(cat y.csv; i=0; while [ ! -s seen ] && [ $i -lt 200 ]; do sleep 0.1; i=$((i+1)); done; cp seen "
      "early) |"
      " tseg watch - --json > seen; cat early");
  CHECK(starts_in(outcome) == std::vector{300});
}

TEST_CASE("watch follows each series of a long table, and goes on from a history") {
  const Program tseg;
  const auto rows_from = [](int first) {
    return [first](int line, Draws& draws) {
      const int row = first + line / 2;
      return minute(row) +
             (line % 2 == 0 ? ",calm," + to_string(draws.normal()) : ",pump," + stepping(row, draws));
    };
  };
  tseg.write("all.csv", sheet("time,sensor,value", 800, rows_from(0)));
  const auto alarms = alarms_in(tseg.run({"watch", "all.csv", "--by", "sensor", "--json"}));
  REQUIRE(alarms.size() == 1);
  CHECK(
      (alarms[0]["group"] == "pump" && alarms[0]["start"] == 300 && alarms[0]["start_time"] == minute(300)));
  CHECK_THAT(tseg.run({"watch", "all.csv"}).refusal(), Says("--by sensor"));

  tseg.write("old.csv", sheet("time,sensor,value", 600, rows_from(0)));
  tseg.write("new.csv", sheet("time,sensor,value", 40, rows_from(300)));
  CHECK(starts_in(tseg.run({"watch", "new.csv", "--history", "old.csv", "--by", "sensor", "--json"})) ==
        std::vector{0});
  tseg.write("other.csv", sheet("time,sensor,heat", 40, rows_from(300)));
  CHECK_THAT(tseg.run({"watch", "other.csv", "--history", "old.csv", "--by", "sensor"}).refusal(),
             Says("same"));
}

TEST_CASE("watch takes out a season in rows or in time") {
  const Program tseg;
  const std::string text = sheet("time,load", 1000, [](int row, Draws& draws) {
    const int now = row < 500 ? row : row + 25;  // a gap
    return minute(now) + ',' + to_string(draws.normal() + (now % 60 < 20 ? 40 : 0) + (row < 800 ? 0 : 12));
  });
  for (const std::string season : {"60", "1h"})
    CHECK(starts_in(tseg.run({"watch", "-", "--json", "--model", "mean", "--season", season}, text)) ==
          std::vector{800});
  CHECK_THAT(tseg.run({"watch", "-", "--season", "1h"}, "1\n2\n").refusal(), Says("dates"));
  CHECK_THAT(tseg.run({"watch", "-", "--season", "1d"}, text).err, Says("too few rows"));
}

TEST_CASE("watch warns of a bad row and goes on, but refuses a feed that is mostly bad") {
  const Program tseg;
  const auto outcome = tseg.run(
      {"watch", "-", "--json"}, sheet("time,y", 400, [](int row, Draws& draws) {
        const std::string stamp = row == 100 ? "2099-01-01 00:00" : row == 120 ? "never" : minute(row);
        return stamp + ',' + (row == 150 ? "1.2.3" : stepping(row, draws));
      }));
  CHECK(starts_in(outcome) == std::vector{300});
  CHECK_THAT(outcome.err, Says("line 103") && Says("line 122") && Says("line 152"));

  const std::string newest_first =
      sheet("time,y", 400, [](int row, Draws&) { return minute(400 - row) + ",1.5"; });
  CHECK_THAT(tseg.run({"watch", "-"}, newest_first).refusal(), Says("oldest first"));
  CHECK_THAT(tseg.run({"watch", "-", "--model", "poisson"}, sheet("y", 99, stepping)).refusal(),
             Says("whole number"));
  CHECK_THAT(tseg.run({"watch", "-", "--run-length", "3"}).refusal(), Says("run length"));
  CHECK_THAT(tseg.run({"watch", "-", "--model", "arx", "--direction", "up"}).refusal(),
             Says("--direction needs"));
}

TEST_CASE("monitor charts a file against normal operation, whatever the order of its columns") {
  const Program tseg;
  const auto sensors = [](Draws& draws, double fault) {
    const double load = 5 * draws.normal();
    std::vector<std::string> cells;
    for (int col = 0; col < 4; ++col)
      cells.push_back(to_string(load + draws.normal() + (col == 2 ? fault : 0)));
    return cells;
  };
  tseg.write("normal.csv", sheet("a,b,c,d", 500, [&](int, Draws& draws) {
               const auto x = sensors(draws, 0);
               return x[0] + ',' + x[1] + ',' + x[2] + ',' + x[3];
             }));
  tseg.write("new.csv", sheet("d,c,b,a", 600, [&](int row, Draws& draws) {
               const auto x = sensors(draws, row < 500 ? 0 : 12);
               return x[3] + ',' + x[2] + ',' + x[1] + ',' + x[0];
             }));
  const json q = tseg.run({"monitor", "normal.csv", "new.csv", "--components", "1", "--json"}).json()["q"];
  CHECK((q["alarms"].size() >= 100 && q["alarms"].size() < 115 && q["values"].size() == 600));
  CHECK(q["contributions"][0]["column"] == "c");
  CHECK_THAT(tseg.run({"monitor", "normal.csv", "new.csv", "--plot", "q.svg"}).out, Says("  500  "));
  CHECK_THAT(tseg.read("q.svg"), Says("control limit"));
  CHECK_THAT(tseg.run({"monitor", "normal.csv", "-"}, "a,b,c\n1,2,3\n4,5,7\n").refusal(),
             Says("no column \"d\""));
}

TEST_CASE("the clear level shifts of NAB are reported within ten rows", "[.public]") {
  const Program tseg;
  const auto [name, shift] = GENERATE(table<std::string, int>({{"ec2_cpu_utilization_825cc2", 1767},
                                                               {"ec2_cpu_utilization_825cc2", 1897},
                                                               {"grok_asg_anomaly", 3753},
                                                               {"rds_cpu_utilization_cc0c53", 3080}}));
  const std::string file = public_data("monitoring/nab/" + name + ".csv").value().string();
  const auto is_prompt = [at = shift](const json& alarm) {
    return alarm["row"] >= at && alarm["row"] < at + 10;
  };
  CHECK(std::ranges::count_if(alarms_in(tseg.run({"watch", file, "--json"})), is_prompt) == 1);
  CHECK(std::ranges::count_if(alarms_in(tseg.run({"watch", file, "--json", "--model", "mean"})), is_prompt) ==
        1);
}
