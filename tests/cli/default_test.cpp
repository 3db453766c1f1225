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
