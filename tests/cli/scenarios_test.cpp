#include <filesystem>
#include <string>

#include "../../examples/support/cell_experiment.hpp"
#include "support/catch.hpp"
#include "support/program.hpp"

using tseg::testing::Program;

namespace {

/// Three runs each of three agents in runs.csv, and the same runs as one file each, in a folder for each
/// agent.
struct Lab : Program {
  simulated::CellExperiment experiment{1, {.cells = 12, .samples = 120}};

  Lab() {
    std::string text = "run,curve,class,time,value\n";
    for (const int agent : {0, 1, 3}) {
      const std::string name(simulated::known_agents[agent].name);
      std::filesystem::create_directory(path(name));
      for (const char* number : {"1", "2", "3"}) {
        const auto cells = write_plate(name + '/' + number + ".csv", simulated::known_agents[agent]);
        for (Eigen::Index i = 0; i < cells.areas.size(); ++i) {
          text += name + number + ',' + std::to_string(i / 120) + ',' + name + ',' +
                  std::to_string(cells.times[i % 120]) + ',' + std::to_string(cells.areas(i)) + '\n';
        }
      }
    }
    write("runs.csv", text);
  }

  simulated::CellRun write_plate(const std::string& file, const simulated::Agent& agent) {
    const simulated::CellRun cells = experiment.run(agent);
    std::string text = "Time (s)";
    for (int well = 1; well <= 12; ++well) text += ",A" + std::to_string(well);
    for (Eigen::Index row = 0; row < cells.areas.rows(); ++row) {
      text += '\n' + std::to_string(cells.times[row]);
      for (const double area : cells.areas.row(row)) text += ',' + std::to_string(area);
    }
    write(file, text);
    return cells;
  }
};

}  // namespace

TEST_CASE("scenarios calibrate and classify go from curves to verdicts") {
  Lab lab;
  const auto report =
      lab.shell("tseg scenarios calibrate runs.csv --baseline 20 --output db.json --json").json();
  CHECK((report["correct"] == 9 && report["total"] == 9 && report["calibrated"] == true));
  CHECK(report["confusion"][1] == nlohmann::json{0, 3, 0});

  lab.write_plate("a<b.csv", simulated::known_agents[3]);
  lab.write_plate("odd.csv", simulated::unknown_agents[0]);
  const auto runs =
      lab.shell("tseg scenarios classify db.json 'a<b.csv' odd.csv --json --plot v.svg").json()["runs"];
  CHECK((runs[0]["run"] == "a<b" && runs[0]["best"] == "slow" && runs[0]["unknown"] == false));
  CHECK((runs[0]["probabilities"]["slow"] > 0.6 && runs[0]["distances"].size() == 3));
  CHECK((runs[1]["unknown"] == true && runs[1]["best"].is_string()));
  CHECK_THAT(lab.read("v.svg"), Says("Run a&lt;b: slow"));
  CHECK_THAT(lab.shell("tseg scenarios classify db.json - <odd.csv").out, Says("input  unknown"));

  const auto table =
      lab.shell("tseg scenarios calibrate */?.csv --class-from-folder --baseline 20 -o plates.json");
  CHECK_THAT(table.out, Says("3 scenarios from 9 runs") && Says("9 of 9"));
  CHECK(lab.shell("tseg scenarios classify plates.json 'a<b.csv' --json").json()["runs"][0] == runs[0]);
}

TEST_CASE("scenarios says when there are too few runs") {
  const Lab lab;
  CHECK_THAT(
      lab.shell("tseg scenarios calibrate fast/1.csv slow/1.csv --classes f,s --baseline 20 -o db.json").out,
      Says("Too few runs"));
  const auto verdict = lab.shell("tseg scenarios classify db.json slow/2.csv --json").json()["runs"][0];
  CHECK((verdict["best"] == "s" && verdict["calibrated"] == false && verdict["typicality"].is_null()));
}

TEST_CASE("scenarios refuses what cannot work, and loses nothing") {
  const Lab lab;
  const std::string data = lab.read("runs.csv");
  const auto refusal = [&](const std::string& arguments) {
    return lab.shell("tseg scenarios " + arguments).refusal();
  };
  REQUIRE(lab.shell("tseg scenarios calibrate runs.csv --features arx --distance kl -o db.json").status == 0);
  const std::string database = lab.read("db.json");
  CHECK_THAT(refusal("calibrate runs.csv -o ./runs.csv"), Says("is an input"));
  CHECK_THAT(refusal("calibrate fast/1.csv -o db.json"), Says("--classes"));
  CHECK_THAT(refusal("calibrate runs.csv -o db.json --baseline 500"), Says("baseline"));
  CHECK_THAT(refusal("classify db.json runs.csv --plot db.json"), Says("which is an input"));
  CHECK_THAT(refusal("classify runs.csv db.json"), Says("runs.csv: not valid JSON"));
  lab.write("short.csv", "time,A1\n0,1\n5,1\n10,2\n");
  CHECK_THAT(refusal("classify db.json short.csv"), Says("\"short\" does not fit"));
  CHECK((lab.read("runs.csv") == data && lab.read("db.json") == database));
}

TEST_CASE("scenarios cluster groups runs without their classes") {
  const Lab lab;
  const auto found =
      lab.shell("tseg scenarios cluster */?.csv --baseline 20 --json --distances --plot t.svg").json();
  CHECK((found["clusters"] == 3 && found["merges"].size() == 8 && found["distances"].size() == 9));
  for (int i = 0; i < 9; ++i) CHECK(found["runs"][i]["cluster"] == i / 3 + 1);
  CHECK_THAT(lab.read("t.svg"), Says("slow/3.csv"));
  CHECK_THAT(lab.shell("tseg scenarios cluster runs.csv -k 10").refusal(), Says("from 1 to 9"));
}

TEST_CASE("events cluster groups sequences without their classes") {
  std::string text = "sequence,label,begin,end\n";
  for (int i = 0; i < 6; ++i) {
    const std::string name = std::to_string(i), cut = std::to_string(20 + i);
    text += name + (i % 2 == 0 ? ",fever,0," : ",rash,0,") + cut + '\n';
    text += name + (i % 2 == 0 ? ",cough," : ",fever,") + cut + ",50\n";
  }
  const auto found = Program().run({"events", "cluster", "-", "--json"}, text).json();
  for (int i = 0; i < 6; ++i) CHECK(found["sequences"][i]["cluster"] == i % 2 + 1);
}
