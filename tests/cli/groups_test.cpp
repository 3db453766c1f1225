// --by, several files, --from and --to, and the lines that errors name.

#include <string>
#include <vector>

#include "support/catch.hpp"
#include "support/program.hpp"
#include "support/stamps.hpp"

using namespace tseg::testing;
using Json = nlohmann::json;
using std::to_string;

namespace {

/// Two columns, which step at `border`.
std::string values(int i, int border) {
  return to_string(scatter(i) + (i >= border ? 9 : 0)) + ',' +
         to_string(scatter(i + 999) + (i >= border ? 5 : 0));
}

std::string one_series(int border) {
  return table_of("time,a,b", 120,
                  [&](int i) { return stamp(start_of_2026 + i * hour) + ',' + values(i, border); });
}

const std::string long_table = table_of("time,sensor,a,b", 360, [](int line) {
  const int i = line / 3, group = line % 3;
  return stamp(start_of_2026 + i * hour) + ",s" + to_string(group) + ',' + values(i, 40 + 20 * group);
});

}  // namespace

TEST_CASE("A group, or one of several files, gives what it gives alone") {
  const std::string command =
      GENERATE("segment", "segment --model mean --penalty-path", "segment --model linear --search swab",
               "segment --model arx --columns a --inputs b", "segment --model ppca",
               "segment --model continuous --segments 3", "fuzzy --clusters 3");
  INFO(command);
  const Program tseg;
  tseg.write("long.csv", long_table);
  tseg.write("first.csv", one_series(40));
  tseg.write("second.csv", one_series(60));
  const auto json = [&](const std::string& arguments) {
    return tseg.shell("tseg " + command + " --json " + arguments).json();
  };
  Json alone = json("second.csv");
  alone["group"] = "s1";
  const Json grouped = json("long.csv --by sensor");
  CHECK(grouped["groups"][1] == alone);
  CHECK(json("long.csv --by sensor --threads 1") == grouped);
  alone["group"] = alone["file"] = "second.csv";
  CHECK(json("first.csv second.csv")["groups"][1] == alone);
  CHECK_THAT(tseg.shell("tseg " + command + " long.csv").refusal(), Says("--by sensor"));
}

TEST_CASE("A bad group or file is reported beside the others") {
  const Program tseg;
  tseg.write("long.csv", long_table + "2026-02-01 00:00:00,s0,oops,1\n");
  const auto outcome = tseg.shell("tseg segment long.csv absent.csv --by sensor --json");
  const Json groups = outcome.json()["groups"];
  REQUIRE(groups.size() == 4);
  CHECK_THAT(groups[0]["error"], Says("long.csv, line 362, column 3"));
  CHECK(groups[2]["group"] == "long.csv:s2");
  CHECK(groups[2]["borders"] == Json{80});
  CHECK_THAT(groups[3]["error"], Says("cannot read absent.csv"));
  CHECK_THAT(outcome.err, Says("2 of 4 groups failed"));

  const auto table = tseg.shell("tseg segment long.csv --by sensor --plot groups.svg");
  CHECK_THAT(table.out, Says("2026-01-04 08:00:00") && Says("\"s0\" failed"));
  CHECK_THAT(tseg.read("groups.svg"), Says(">s2<"));
  CHECK_THAT(tseg.shell("tseg segment long.csv --by sensor --model poisson").refusal(),
             Says("3 of 3 groups failed"));
}

TEST_CASE("Rows keep their numbers in a stretch of time") {
  const Program tseg;
  tseg.write("y.csv", one_series(60));
  const auto json = [&](const std::string& command) {
    return tseg.shell("tseg " + command + " y.csv --json --from 2026-01-02 --to 2026-01-04").json();
  };
  const Json found = json("segment --final-state");
  CHECK(found["borders"] == Json{60});
  CHECK(found["rows"] == 72);
  CHECK(found["segments"][0]["begin"] == 24);
  CHECK(found["segments"][1]["end"] == 96);
  CHECK(found["evidence"][0]["border"] == 60);
  CHECK(found["evidence"][0]["interval"] == Json{60, 60});
  CHECK(found["evidence"][0]["time"] == "2026-01-03 12:00:00");
  CHECK(found["final_state"]["begin"] == 60);
  CHECK(json("segment --model mean --penalty-path --path-range 100,101")["penalty_path"][0]["borders"] ==
        Json{60});
  CHECK(json("fuzzy --clusters 3")["clusters"][0]["begin"] == 24);
  CHECK_THAT(tseg.shell("tseg segment y.csv --from 2026-01-02").out, Says("Borders: 60") && Says("60 to 60"));
}

TEST_CASE("An error in a model's data names the file's line") {
  const Program tseg;
  const std::string text = "Counts\n\ntime,note,n\n3,a,1\n2,b,-5\n\n1,c,2\n";
  const auto place = Says("standard input, line 5, column 3 (\"n\"): a count must be");
  CHECK_THAT(tseg.shell("tseg segment - --model poisson", text).refusal(), place);
  CHECK_THAT(tseg.shell("tseg segment - --model poisson --from 2", text).refusal(), place);
  CHECK_THAT(tseg.shell("tseg segment - --model poisson --search swab --exclude time", text).refusal(),
             place);
  CHECK_THAT(tseg.shell("tseg segment - --model poisson --by note --json", text).json()["groups"][1]["error"],
             place);
  CHECK_THAT(tseg.shell("tseg segment -", "y\n1\n1e200\n2\n").refusal(), Says("line 3, column 1"));
  CHECK_THAT(tseg.shell("tseg fuzzy -", "a,b\n1,2\n1,1e200\n2,3\n").refusal(), Says("line 3, column 2"));
}
