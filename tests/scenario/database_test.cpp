#include <cmath>
#include <sstream>
#include <string>
#include <vector>

#include <tseg/io/database_file.hpp>
#include <tseg/scenario.hpp>

#include "../../examples/support/cell_runs.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

using namespace tseg;

namespace {

const std::string fixture = TSEG_TESTS "/scenario/database-v1.json";

ScenarioDatabase<> database_of(const std::string& text) {
  std::istringstream stream(text);
  return io::read_database({stream, "db.json"});
}

/// Five curves of 24 samples that rise by about that much, with a ripple in place of noise.
Run rising(double rise) {
  Run run{.name = "new"};
  for (int c = 0; c < 5; ++c) {
    Curve& curve = run.curves.emplace_back();
    for (int i = 0; i < 24; ++i)
      curve.values.push_back(10 + (rise + 0.1 * c) * std::max(0, i - 8) / 15 + 0.1 * std::sin(i * i + 7 * c));
  }
  return run;
}

}  // namespace

TEST_CASE("A database reads back to exactly the same answers") {
  const int kind = GENERATE(range(0, 5));
  const std::vector<AnyFeatures> features = {SharedBorders{}, FromOnset{}, OwnVertices{3, false},
                                             SegmentParameters{Linear{}, 2},
                                             SegmentParameters{Arx{.na = 2}, 2}};
  const std::vector<AnyClusterDistance> distances = {Bhattacharyya{}, SymmetricKl{}, Mahalanobis{}};
  simulated::CellExperiment lab(1, {.cells = kind == 2 ? 1 : 6});
  std::vector<Run> runs = draw_runs(lab, std::span(simulated::known_agents).last(3), 4);
  runs[0].scenario = runs[1].scenario = "a \"b\"\n</c> µ";
  runs[2].curves[0].values.resize(120), runs[2].curves[0].times.resize(120);
  const auto database =
      calibrate(runs, {.preparation = {.baseline = 20}}, features[kind], distances[kind % 3]);
  const testing::Scratch folder;
  io::write_database(folder.path("db.json"), database);
  const auto stored = io::read_database(folder.path("db.json"));
  CHECK(io::json_text(io::json_of(stored)) == folder.read("db.json"));

  for (Run& run : draw_runs(lab, simulated::unknown_agents, 1)) {
    if (run.scenario == "biphasic") run.curves.resize(1);
    const Verdict before = database.classify(run), after = stored.classify(run);
    CHECK(after.typicality == before.typicality);
    for (const auto& [scenario, distance, probability] : before.matches)
      CHECK((after[scenario].distance == distance && after[scenario].probability == probability));
  }
}

// Every release must pass this with the file as it is.
TEST_CASE("A version-1 file gives the answers that it gave when it was written") {
  const auto database = io::read_database(fixture);
  const Verdict verdict = database.classify(rising(2.2));
  CHECK(verdict.best() == "strong");
  CHECK(verdict["strong"].distance == Approx(1.3820872));
  CHECK(verdict["strong"].probability == Approx(0.9004771));
  CHECK(verdict.typicality == Approx(0.4677598));
  CHECK(database.classify(rising(-3)).unknown);
}

TEST_CASE("Keys from a later release are passed over") {
  io::Json json = io::read_json(fixture);
  json["operator"] = json["frame"]["unit"] = "new";
  CHECK(database_of(json.dump()).classify(rising(1)).best() == "weak");
}

TEST_CASE("A truncated, foreign or newer file gets a clear error") {
  io::Json json = io::read_json(fixture);
  const std::string text = json.dump();
  CHECK_THROWS_WITH(database_of(text.substr(0, text.size() / 2)),
                    Says("db.json: not valid JSON") && Says("end of input"));
  for (const char* foreign : {"{}", "[1]", "7", R"({"format": 3, "version": 1})"})
    CHECK_THROWS_WITH(database_of(foreign), Says("db.json: not a scenario database"));
  CHECK_THROWS_WITH(database_of(R"({"format": "tseg scenarios", "version": 2})"),
                    Says("version 2") && Says("newer"));
  json["features"] = {{"kind", "custom"}};
  CHECK_THROWS_WITH(database_of(json.dump()), Says("\"custom\", which is not built in"));
}

TEST_CASE("Damage to any value gives an error or a sound verdict") {
  const io::Json sound = io::read_json(fixture), leaves = sound.flatten();
  for (const auto& leaf : leaves.items()) {
    if (leaf.key().find_first_of("123456789") != std::string::npos)
      continue;  // the first of each array will do
    for (const io::Json& wrong : {io::Json(), io::Json("x"), io::Json(-1), io::Json(0), io::Json(1e308)}) {
      io::Json json = sound;
      json[io::Json::json_pointer(leaf.key())] = wrong;
      INFO(leaf.key() << " = " << wrong);
      try {
        const Verdict verdict = database_of(json.dump()).classify(rising(2));
        CHECK(verdict.matches[0].probability + verdict.matches[1].probability == Approx(1));
      } catch (const InvalidInput& error) {
        CHECK_THAT(error.what(), Says("db.json") || Says("run \"new\"") || Says("covariance"));
      }
    }
  }
}

TEST_CASE("A user's own features are passed again to read their database") {
  const auto ends = [](const Curve& curve) { return std::vector{curve.values.front(), curve.values.back()}; };
  std::vector<Run> runs = {rising(1), rising(2)};
  runs[0].scenario = "weak", runs[1].scenario = "strong";
  const testing::Scratch folder;
  io::write_database(folder.path("db.json"), calibrate(runs, {}, ends));
  CHECK(io::read_database(folder.path("db.json"), ends).classify(rising(1.9)).best() == "strong");
  CHECK_THROWS_WITH(io::read_database(fixture, ends), Says("it uses \"shared\""));
}
