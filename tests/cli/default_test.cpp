#include <string>

#include "support/catch.hpp"
#include "support/program.hpp"
#include "support/scenes.hpp"

using namespace tseg;
using namespace tseg::testing;

namespace {

/// Two hundred years with a loud channel of noise, and a quiet one that steps up by 3 in 1920.
struct WithTable : Program {
  WithTable() {
    Random random(1);
    std::string table = "year,loud,quiet\n";
    for (int row = 0; row < 200; ++row) {
      table += std::to_string(1800 + row) + ',' + std::to_string(500 * random.normal()) + ',' +
               std::to_string((row < 120 ? 0 : 3) + 0.2 * random.normal()) + '\n';
    }
    write("y.csv", table);
  }
};

}  // namespace

TEST_CASE("a bare segment command gives borders and their evidence") {
  const WithTable tseg;
  const auto json = tseg.run({"segment", "y.csv", "--json"}).json();
  CHECK(json["borders"] == nlohmann::json{120});
  CHECK(json["penalty"] > 0);
  const auto& evidence = json["evidence"].at(0);
  CHECK(evidence["channels"] == nlohmann::json{"quiet"});
  CHECK(evidence["interval"] == nlohmann::json{120, 120});
  CHECK(evidence["time"] == "1920");
  CHECK(evidence["jump"][1].get<double>() == Approx(3).margin(0.1));
  CHECK(json["segments"][1]["fit"]["slope"][1] == 0);

  CHECK_THAT(tseg.run({"segment", "y.csv", "--plot", "y.svg"}).out, Says("120 to 120"));
  CHECK_THAT(tseg.read("y.svg"), Says("quiet"));
  CHECK_THAT(tseg.run({"segment", "y.csv", "--columns", "loud"}).out, Says("No border."));
}

TEST_CASE("stop rules and options act on the default") {
  const WithTable tseg;
  const auto run = [&](const std::string& options) {
    return tseg.shell("tseg segment y.csv --columns quiet " + options);
  };
  for (const std::string options : {"--segments 2", "--min-size 10", "--penalty 5", "--sensitivity 0.5",
                                    "--min-change 2", "--season none"}) {
    const auto json = run(options + " --json").json();
    CHECK(json["model"] == "auto");
    CHECK(json["borders"] == nlohmann::json{120});
  }
  CHECK(run("--sensitivity 20 --json").json()["borders"].size() > 1);
  CHECK(run("--min-change 4 --json").json()["borders"].empty());
  CHECK(run("--season 12 --json").json()["noise"][0]["periods"] == nlohmann::json{12});
  CHECK(run("--max-error 50 --json").json()["model"] == "linear");

  CHECK_THAT(run("--season 1d").refusal(), Says("needs a column of dates"));
  CHECK_THAT(run("--season 1m").refusal(), Says("s, min, h, d, w or y"));
  CHECK_THAT(run("--min-change lots").refusal(), Says("such as 5%"));
  CHECK_THAT(run("--model mean --season 12").refusal(), Says("needs the default"));
  CHECK_THAT(run("--sensitivity 2 --segments 3").refusal(), Says("needs the automatic rule"));
}

TEST_CASE("the default shows kinds, what changed and states, and --changes narrows it") {
  const Program tseg;
  Random random(1);
  const Eigen::VectorXd shake = joined({white(300, random), 4 * white(300, random), white(300, random)});
  std::string table = "a,b,c,d,e,f,g,h,i,shake\n";
  for (const double value : shake) {
    for (int col = 0; col < 9; ++col) table += std::to_string(random.normal()) + ',';
    table += std::to_string(value) + '\n';
  }
  tseg.write("y.csv", table);
  const auto json = tseg.shell("tseg segment y.csv --json --seed 3").json();
  REQUIRE(json["segments"].size() == 3);
  CHECK(json["segments"][1]["state"] == 2);
  CHECK(json["segments"][2]["state"] == 1);
  CHECK(json["evidence"][0]["kind"] == "spread");
  CHECK(json["evidence"][0]["measure"] == "deviation");
  CHECK(json["evidence"][0]["after"].get<double>() == Approx(4).margin(0.5));
  CHECK(json["evidence"][0]["channels"] == nlohmann::json{"shake"});
  CHECK_THAT(tseg.shell("tseg segment y.csv --plot y.svg").out,
             Says("state") && Says("spread") && Says("deviation"));
  CHECK_THAT(tseg.read("y.svg"), Says("shake") && Says("state") && Says("deviation"));

  CHECK(tseg.shell("tseg segment y.csv --changes level,trend --json").json()["borders"].empty());
  CHECK_THAT(tseg.shell("tseg segment y.csv --changes level,noise").refusal(), Says("got \"noise\""));
  CHECK_THAT(tseg.shell("tseg segment y.csv --changes level --model mean").refusal(),
             Says("needs the default"));
  CHECK(tseg.shell("tseg segment y.csv --columns shake --model pattern --json").json()["borders"].size() ==
        2);
  CHECK_THAT(tseg.shell("tseg segment y.csv --model pattern --search swab").refusal(),
             Says("no online search"));
}

TEST_CASE("every automatic answer names its excursions and its runner-up") {
  const Program tseg;
  Random random(1);
  std::string table = "time,flow\n";
  for (int hour = 0; hour < 24 * 9; ++hour) {
    const std::string stamp = "2026-03-0" + std::to_string(1 + hour / 24) + (hour % 24 < 10 ? " 0" : " ") +
                              std::to_string(hour % 24) + ":00";
    table += stamp + ',' + std::to_string(100 + random.normal() + (hour == 50 ? 40 : 0)) + '\n';
  }
  tseg.write("flow.csv", table);
  for (const std::string options : {"", "--model mean", "--season 1d --min-change 1%"}) {
    const auto json = tseg.shell("tseg segment flow.csv --json " + options).json();
    CHECK(json["borders"].empty());
    CHECK(json["runner_up"]["strength"] < 1);
    REQUIRE(json["excursions"].size() == 1);
    CHECK(json["excursions"][0]["begin_time"] == "2026-03-03 02:00");
    CHECK(json["excursions"][0]["channels"] == nlohmann::json{"flow"});
  }
  const std::string text = tseg.shell("tseg segment flow.csv --season 1d --plot flow.svg").out;
  CHECK_THAT(text, Says("Runner-up") && Says("1 excursion") && Says("1 day (24 rows)"));
  CHECK_THAT(tseg.read("flow.svg"), Says("excursion"));
}

TEST_CASE("a model with no rule gets the automatic penalty") {
  const WithTable tseg;
  const std::string model = GENERATE("mean", "linear", "gaussian", "median", "kernel");
  const auto json = tseg.run({"segment", "y.csv", "--columns", "quiet", "--model", model, "--json"}).json();
  CHECK(json["borders"] == nlohmann::json{120});
  CHECK(json["penalty"] > 0);
}

TEST_CASE("the penalty path is printed and plotted") {
  const WithTable tseg;
  const std::string command = "tseg segment y.csv --columns quiet --model mean ";
  const auto path = tseg.shell(command + "--path-range 5 --json").json()["penalty_path"];
  REQUIRE(path.size() == 2);
  CHECK(path[0]["highest"].is_null());
  CHECK(path[1]["borders"] == nlohmann::json{120});
  CHECK(path[1]["lowest"] == 5);
  CHECK_THAT(tseg.shell(command + "--penalty-path --plot path.svg").out, Says("penalty from"));
  CHECK_THAT(tseg.read("path.svg"), Says("Penalty path"));
  CHECK_THAT(tseg.shell(command + "--path-range 3,2").refusal(), Says("got 3 and 2"));
  CHECK_THAT(tseg.shell(command + "--penalty-path --search swab").refusal(), Says("not online"));
}
