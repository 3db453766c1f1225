// From curves to verdicts, on the simulated experiment and on public data.

#include <cmath>
#include <set>
#include <vector>

#include <tseg/analysis/clustering.hpp>
#include <tseg/io/run_file.hpp>
#include <tseg/scenario.hpp>

#include "../../examples/support/cell_runs.hpp"
#include "support/catch.hpp"
#include "support/public_data.hpp"

using namespace tseg;
using simulated::CellExperiment;
using simulated::known_agents;

namespace {

const CalibrateOptions options{.preparation = {.baseline = 20}};
const std::vector<AnyFeatures> shared = {SharedBorders{}};
const auto distinct_agents = std::span(known_agents).last(4);

struct Shares {
  double correct = 0, unknown = 0, log_loss = 0;
};

Shares judge(const auto& database, const std::vector<Run>& runs) {
  Shares shares;
  const auto count = static_cast<double>(runs.size());
  for (const Run& run : runs) {
    const Verdict verdict = database.classify(run);
    shares.correct += (verdict.best() == run.scenario) / count;
    shares.unknown += verdict.unknown / count;
    for (const auto& match : verdict.matches)
      shares.log_loss -= match.scenario == run.scenario ? std::log(match.probability) / count : 0;
  }
  return shares;
}

void change_curves(std::vector<Run>& runs, const auto& change) {
  for (Run& run : runs) std::ranges::for_each(run.curves, change);
}

void keep_rows(Curve& curve, const auto& wanted) {
  Curve kept;
  for (Index row = 0; row < curve.rows(); ++row) {
    if (wanted(row)) kept.values.push_back(curve.values[row]), kept.times.push_back(curve.times[row]);
  }
  curve = kept;
}

const ScenarioDatabase<>& usual_database() {
  CellExperiment lab(1);
  static const auto database = calibrate(draw_runs(lab, known_agents, 5), options);
  return database;
}

}  // namespace

TEST_CASE("The defaults tell known agents apart and reject unknown ones") {
  const auto& database = usual_database();
  CHECK((database.validation.total == 30 && database.validation.correct >= 28));
  CellExperiment lab(2);
  const Shares known = judge(database, draw_runs(lab, known_agents, 12));
  CHECK(known.correct >= 0.95);
  CHECK(known.unknown <= 0.12);
  CHECK(known.log_loss <= 0.15);
  CHECK(judge(database, draw_runs(lab, simulated::unknown_agents, 7)).unknown >= 0.95);
}

TEST_CASE("The defaults cope with onsets that vary", "[large]") {
  CellExperiment lab(3, {.max_onset_shift = 40});
  const auto database = calibrate(draw_runs(lab, known_agents, 5), options);
  CHECK_THAT(database.features.name(), Says("onset"));
  CHECK(judge(database, draw_runs(lab, known_agents, 12)).correct >= 0.9);
}

TEST_CASE("A run with fewer, shorter, sparser or patchy curves is not taken for an unknown") {
  CellExperiment lab(4);
  std::vector<Run> runs = draw_runs(lab, distinct_agents, 5);
  double least_correct = 0.9;
  SECTION("six cells") {
    for (Run& run : runs) run.curves.resize(6);
  }
  SECTION("one cell") {
    for (Run& run : runs) run.curves.resize(1);
    least_correct = 0.65;  // one cell in ten does not respond
  }
  SECTION("shorter") {
    change_curves(runs, [](Curve& c) { keep_rows(c, [](Index row) { return row < 125; }); });
  }
  SECTION("sparser") {
    change_curves(runs, [](Curve& c) { keep_rows(c, [](Index row) { return row % 2 == 0; }); });
  }
  SECTION("a dead cell") {
    for (Run& run : runs) std::ranges::fill(run.curves[3].values, NAN);
  }
  const Shares shares = judge(usual_database(), runs);
  CHECK(shares.correct >= least_correct);
  CHECK(shares.unknown <= 0.2);
}

TEST_CASE("Calibration takes ragged curves, with any number in a run") {
  const Index cells = GENERATE(1, 3, 8);
  CellExperiment lab(5, {.cells = cells});
  std::mt19937 random(1);
  const auto draw = [&](int each) {
    std::vector<Run> runs = draw_runs(lab, distinct_agents, each);
    change_curves(runs, [&](Curve& curve) {
      keep_rows(curve, [end = 140 + random() % 40, step = 1 + random() % 2](std::size_t row) {
        return row < end && row % step == 0;
      });
      for (double& value : curve.values) value = random() % 20 == 0 ? NAN : value;
    });
    return runs;
  };
  const auto database = calibrate(draw(cells == 1 ? 20 : 6), options);
  const Shares shares = judge(database, draw(10));
  CHECK(database.calibrated());
  CHECK(shares.correct >= (cells == 1 ? 0.75 : 0.9));
  CHECK(shares.unknown <= 0.15);
}

TEST_CASE("Verdicts do not depend on the units, the offset or the threads") {
  CellExperiment lab(6, {.cells = 8});
  std::vector<Run> runs = draw_runs(lab, distinct_agents, 3);
  const auto verdict = [&](int threads) {
    return calibrate(std::span(runs).first(11), {.threads = threads}, shared).classify(runs.back());
  };
  const Verdict plain = verdict(1);
  const auto [scale, offset] = GENERATE(std::pair(1e-30, 0.0), std::pair(1e30, 0.0), std::pair(1.0, 1e9));
  change_curves(runs, [scale = scale, offset = offset](Curve& curve) {
    for (double& value : curve.values) value = scale * value + offset;
    for (double& time : curve.times) time = time / 60 + 1e6;
  });
  const Verdict changed = verdict(2);
  for (const auto& match : plain.matches) {
    CHECK(changed[match.scenario].distance == Approx(match.distance).epsilon(1e-4));
    CHECK(changed[match.scenario].probability == Approx(match.probability).margin(1e-2));
  }
}

TEST_CASE("Tight clusters separate scenarios that mix conditions") {
  CellExperiment lab(7, {.cells = 12});
  const auto draw = [&](int each) {
    std::vector<Run> runs = draw_runs(lab, distinct_agents, each);
    for (Run& run : runs)
      run.scenario = run.scenario == "slow" || run.scenario == "transient" ? "middle" : "ends";
    return runs;
  };
  const auto database = calibrate(draw(4), options, shared);
  CHECK(database.matcher.clusters.of_scenario[0].tight.size() == 8);
  CHECK(judge(database, draw(5)).correct >= 0.95);
}

TEST_CASE("Too few runs are reported, and nothing is then called unknown") {
  CellExperiment lab(8, {.cells = GENERATE(1, 10)});
  std::vector<Run> runs = draw_runs(lab, distinct_agents, 1);
  const Verdict verdict = calibrate(runs, options).classify(draw_runs(lab, simulated::unknown_agents, 1)[0]);
  CHECK((!verdict.calibrated && !verdict.unknown && std::isnan(verdict.typicality)));
  CHECK_THAT(verdict.notes.at(0), Says("Too few runs"));

  for (const Run& run : draw_runs(lab, distinct_agents.first(3), 2)) runs.push_back(run);
  const auto partly = calibrate(runs, options, shared);
  CHECK(partly.validation.total == 9);
  CHECK_THAT(partly.notes.at(0), Says("\"disperser\" has too few runs"));
  CHECK((partly.classify(runs[0]).calibrated && !partly.classify(runs[3]).calibrated));
}

TEST_CASE("Features and distances may be the user's own") {
  CellExperiment lab(9);
  const std::vector<Run> runs = draw_runs(lab, distinct_agents, 4);
  const auto early_and_last = [](const Curve& curve) {
    return std::array{curve.values[45], curve.values.back()};
  };
  const auto gap = [](const Gaussian& a, const Gaussian& b) { return (a.mean() - b.mean()).norm(); };
  const auto database = calibrate(runs, options, early_and_last, gap);
  CHECK(judge(database, draw_runs(lab, distinct_agents, 5)).correct >= 0.9);
}

TEST_CASE("Priors weigh the probabilities, and the false-alarm rate sets the verdict") {
  CellExperiment lab(10);
  const Run run = draw_runs(lab, known_agents, 1)[1];
  const auto odds = [](const Verdict& verdict) {
    return verdict["slow"].probability / verdict["fast"].probability;
  };
  const Verdict plain = usual_database().classify(run);
  CHECK(odds(usual_database().classify(run, {.priors = {{"slow", 5}}})) == Approx(5 * odds(plain)));
  CHECK(usual_database().classify(run, {.false_alarm = plain.typicality + 1e-6}).unknown);
  CHECK_THROWS_WITH(usual_database().classify(run, {.priors = {{"slwo", 5}}}), Says("slwo"));
}

TEST_CASE("Bad input is named") {
  CellExperiment lab(11, {.cells = 4});
  std::vector<Run> runs = draw_runs(lab, distinct_agents, 1);
  CHECK_THROWS_WITH(calibrate({}), Says("at least 1 run"));
  CHECK_THROWS_WITH(calibrate(runs, {.false_alarm = 1}), Says("false-alarm"));
  CHECK_THROWS_WITH(calibrate(runs, {.shrinkage = 0}), Says("shrinkage"));
  CHECK_THROWS_AS(calibrate(runs, {.progress = [](double) { return false; }}), Cancelled);
  CHECK_THROWS_WITH(calibrate(std::vector<Run>{{"a", "x", {{{1, 1, 1, 1}}}}, {"b", "y", {{{1, 1, 1, 1}}}}}),
                    Says("do not differ"));
  runs[0].curves[1].values[7] = infinity;
  CHECK_THROWS_WITH(calibrate(runs), Says("\"fast twin 1\", curve 2: row 7"));
  for (const double factor : {1.0 / 60, 1000.0}) {
    std::vector<Run> other_unit = {runs[1]};
    change_curves(other_unit, [&](Curve& curve) {
      for (double& time : curve.times) time *= factor;
    });
    CHECK_THROWS_WITH(usual_database().classify(other_unit[0]), Says("does not fit") && Says("0 to 895"));
  }
  for (Curve& curve : runs[2].curves) std::fill(curve.values.begin() + 100, curve.values.end(), 1e100);
  CHECK(usual_database().classify(runs[2]).unknown);
}

TEST_CASE("Without labels, clustering recovers the agents") {
  CellExperiment lab(GENERATE(12, 13, 14));
  const std::vector<Run> runs = draw_runs(lab, known_agents, 5);
  const Clustering found = cluster(run_distances(runs, options).matrix, {.linkage = Linkage::ward});
  std::set<std::pair<Index, std::string>> pairs;
  for (std::size_t i = 0; i < runs.size(); ++i) pairs.emplace(found.labels[i], runs[i].scenario.substr(0, 4));
  CHECK(found.count == 5);  // the two fast agents share one
  CHECK(pairs.size() == 5);
}

TEST_CASE("The defaults beat nearest neighbour on public curves", "[.public]") {
  for (const auto& [name, least] :
       {std::pair<std::string, double>{"trace", 0.98}, {"gunpoint", 0.94}, {"hydraulic", 0.78}}) {
    const auto train = testing::public_data("curves/" + name + "_train.csv");
    if (!train) return;
    const auto test = io::read_runs(*testing::public_data("curves/" + name + "_test.csv"));
    CHECK(judge(calibrate(io::read_runs(*train).runs), test.runs).correct >= least);
  }
}
