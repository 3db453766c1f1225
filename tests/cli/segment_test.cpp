#include <cmath>
#include <string>
#include <vector>

#include "support/catch.hpp"
#include "support/program.hpp"
#include "support/public_data.hpp"

using namespace tseg::testing;
using Borders = std::vector<long>;

namespace {

/// Counts near 3, then from row 120 near 23, beside an input that has no effect.
std::string step_file() {
  std::string text = "t,y,u\n";
  for (int i = 0; i < 300; ++i) {
    text += std::to_string(10 * i) + ',' + std::to_string((i < 120 ? 2 : 22) + i * i % 13 % 3) + ',' +
            std::to_string(i * i % 11) + '\n';
  }
  return text;
}

}  // namespace

TEST_CASE("every model and batch search finds a step") {
  const std::string model = GENERATE("mean", "linear", "gaussian", "poisson", "median", "kernel");
  const std::string search = GENERATE("bottom-up", "top-down", "optimal");
  const auto json = Program()
                        .run({"segment", "-", "--columns", "Y", "--model", model, "--search", search,
                              "--segments", "2", "--json"},
                             step_file())
                        .json();
  CAPTURE(model, search);
  CHECK(json["borders"] == Borders{120});
  CHECK((json["segments"][1]["begin_time"] == "1200" && json["segments"][1]["end"] == 300));
  CHECK(json["cost"] ==
        Approx(json["segments"][0]["cost"].get<double>() + json["segments"][1]["cost"].get<double>()));
}

TEST_CASE("fits are reported against time, and missing rows keep their place") {
  const auto json = Program()
                        .run({"segment", "-", "--model", "linear", "--segments", "2", "--json"},
                             "time,y\n0,0\n2,1\n4,\n6,3\n8,20\n10,16\n12,12\n")
                        .json();
  CHECK((json["borders"] == Borders{4} && json["skipped_rows"] == 1));
  CHECK((json["segments"][0]["fit"]["slope"] == Approx(0.5) &&
         json["segments"][1]["fit"]["slope"] == Approx(-2)));
}

TEST_CASE("arx reports the time constant of the response, and the final state") {
  std::string text;
  for (int i = 0; i < 200; ++i)
    text += std::to_string(1 - std::exp(-i / 20.0) + 0.05 * std::sin(i * i)) + '\n';
  const auto json =
      Program()
          .run({"segment", "-", "--model", "arx", "--orders", "1,1,1", "--segments", "1", "--json"}, text)
          .json();
  CHECK(json["segments"][0]["fit"]["time_constant"] == Approx(20).epsilon(0.1));
  CHECK((json["final_state"]["settled"] == true && json["final_state"]["value"] == Approx(1).epsilon(0.02)));
}

TEST_CASE("a stream gives what the same file gives") {
  Program tseg;
  tseg.write("y.csv", step_file());
  const std::string search = GENERATE("swab", "sliding-window");
  const auto run = [&](const std::string& file) {
    return tseg
        .run({"segment", file, "--columns", "y", "--model", "mean", "--search", search, "--max-error", "150",
              "--json"},
             step_file())
        .json();
  };
  CHECK(run("-")["borders"] == Borders{120});
  CHECK(run("-") == run("y.csv"));
}

TEST_CASE("swab prints a segment while its input is still open") {
  Program tseg;
  tseg.write("y.csv", step_file());
  // The writer holds the pipe open until the first segment has appeared, or gives up.
  const auto outcome = tseg.shell(
      ": >seen; (cat y.csv; for i in $(seq 200); do grep -q 1190 seen && echo early >when && break; sleep "
      "0.05; done) |"
      "tseg segment - --columns y --search swab --penalty 50 >seen; cat when");
  CHECK(outcome.out == "early\n");
}

TEST_CASE("requests that cannot be met name their cause") {
  const auto refusal = [](std::vector<std::string> options) {
    options.insert(options.begin(), {"segment", "-"});
    return Program().run(options, step_file()).refusal();
  };
  CHECK_THAT(refusal({"--segments", "500"}), Says("too few rows"));
  CHECK_THAT(refusal({"--segments", "2", "--max-error", "1"}), Says("each segment's error"));
  CHECK_THAT(refusal({"--model", "arx", "--segments", "2"}), Says("--inputs"));
  CHECK_THAT(refusal({"--model", "mean", "--orders", "1,1,1"}), Says("--model arx"));
  CHECK_THAT(refusal({"--model", "median", "--search", "swab", "--penalty", "1"}), Says("no online search"));
  CHECK_THAT(refusal({"--search", "swab", "--segments", "2"}), Says("no meaning online"));
}

TEST_CASE("the gas furnace gets its ten reference segments", "[.public]") {
  const auto json = Program()
                        .run({"segment", public_data("arx/gas_furnace.csv").value().string(), "--time", "1",
                              "--columns", "3", "--model", "linear", "--search", "optimal", "--segments",
                              "10", "--min-size", "3", "--json"})
                        .json();
  CHECK(json["borders"] == Borders{15, 33, 45, 93, 116, 139, 194, 208, 256});
}
