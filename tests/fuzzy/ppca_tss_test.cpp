#include <fstream>

#include <nlohmann/json.hpp>

#include <tseg/fuzzy/ppca_tss.hpp>

#include "../../examples/process_series.hpp"
#include "../../examples/retained_variance.hpp"
#include "support/catch.hpp"
#include "support/public_data.hpp"

using namespace tseg;
using namespace simulated;

namespace {

FuzzySegmentation run(const MatrixXd& x, const PpcaTssOptions& options = {.components = 2}, double origin = 0,
                      double step = 1) {
  const VectorXd times =
      origin + step * VectorXd::LinSpaced(x.rows(), 0, static_cast<double>(x.rows() - 1)).array();
  auto result = ppca_tss(timed(times, x), options);
  REQUIRE((result.memberships.rowwise().sum().array() - 1).abs().maxCoeff<Eigen::PropagateNaN>() < 1e-9);
  return result;
}

MatrixXd read_numbers(const std::filesystem::path& path, Index rows, Index cols, bool csv) {
  std::ifstream file(path);
  if (csv) file.ignore(1000, '\n');
  MatrixXd x(rows, cols);
  for (double& value : x.reshaped<Eigen::RowMajor>()) (file >> value).ignore();
  return x;
}

}  // namespace

TEST_CASE("PPCA-TSS finds the regimes and describes them") {
  const auto result = run(regime_series(4));
  REQUIRE(f1(result.borders(), Plant{}.borders()) == 1);
  CHECK(result.converged);
  CHECK(result.rounds.size() == 6);
  CHECK(result.rounds[0].compatibilities.size() == 9);
  CHECK(!result.rounds.back().merge.pair);
  CHECK(result.clusters[1].centre == Approx(550).margin(25));
  CHECK(result.clusters[1].time_variance == Approx(440 * 440 / 12.0).epsilon(0.3));
  CHECK(result.gaussians(result.clusters[2].centre)[2] == 1);
  CHECK(result.beta(950)[2] > 0.9);
  CHECK(result.beta(1e200).sum() == Approx(1));
}

TEST_CASE("PPCA-TSS is not blind with many sensors", "[large]") {
  CHECK(hits(run(regime_series(1, {.sensors = 50}), {.components = 2, .final_iterations = 3}).borders(),
             Plant{}.borders()) == 4);
}

TEST_CASE("a turn of the subspace shows although the components wander") {
  CHECK(hits(run(demo_series(GENERATE(1, 2, 3))).borders(), {500}) == 1);
}

TEST_CASE("a step in one steady sensor shows among wandering ones") {
  MatrixXd x = noise_series(1, {.rows = 1000, .sensors = 20, .memory = 0.9});
  x.col(3) = noise_series(2, {.rows = 1000, .sensors = 1});
  x.col(3).tail(550).array() += 6;
  CHECK(hits(run(x, {.components = 2, .final_iterations = 0}).borders(), {450}, 50) == 1);
}

TEST_CASE("short pieces with many components make no false border") {
  const double memory = GENERATE(0.0, 0.9);
  CHECK(run(noise_series(1, {.sensors = 30, .memory = memory}), {.final_iterations = 0}).size() == 1);
}

TEST_CASE("stationary data ends as one cluster") {
  const Plant plant{.memory = GENERATE(0.0, 0.9), .changes = false};
  MatrixXd x = regime_series(1, plant);
  CHECK(run(noise_series(1, plant), {}).size() == 1);
  CHECK(run(x).size() == 1);
  CHECK(run(with_gaps(x, 0.1, 1)).size() == 1);
  x(700, 2) += 3;
  x.col(0).segment(1200, 500).setConstant(NAN);
  CHECK(run(x).size() == 1);
}

TEST_CASE("PPCA-TSS copes with faults in the data") {
  MatrixXd x = regime_series(4);
  const auto clean = run(x);
  SECTION("any unit and epoch of time") {
    CHECK(run(x, {.components = 2}, 0, 1e-9).borders() == clean.borders());
    const auto late = run(x, {.components = 2}, 1.7e18, 1e9);
    CHECK((late.clusters[0].centre - 1.7e18) / 1e9 == Approx(clean.clusters[0].centre));
  }
  SECTION("constant, dead and duplicated columns") {
    x.conservativeResize(Eigen::NoChange, 9);
    x.col(6).setConstant(5);
    x.col(7).setConstant(NAN);
    x.col(8) = x.col(0);
    CHECK(f1(run(x).borders(), clean.borders()) == 1);
  }
  SECTION("outliers and missing rows") {
    x(50, 0) = 1e9;
    x.row(900).array() += 4;
    x.middleRows(1300, 20).setConstant(NAN);
    const auto result = run(x, {.components = 2, .fuzziness = 1.3});
    CHECK(f1(result.borders(), clean.borders()) == 1);
    CHECK(result.crisp.skipped_rows() == 20);
  }
  SECTION("tiny, wide and flat series") {
    CHECK(run(x.topRows(5)).size() == 1);
    CHECK(run(noise_series(1, {.rows = 100, .sensors = 40})).size() == 1);
    CHECK(run(MatrixXd::Ones(200, 3)).size() == 1);
  }
}

TEST_CASE("threads do not change the fuzzy result") {
  const MatrixXd x = regime_series(2, {.rows = 14000, .sensors = 10});
  const auto with = [&](int threads) {
    return run(x, {.clusters = 3, .components = 2, .final_iterations = 2, .threads = threads});
  };
  CHECK(with(1).memberships == with(3).memberships);
}

TEST_CASE("a merge rule of one's own, from a given start") {
  const auto down_to_two = [](const OrderedClusters& clusters) {
    return clusters.size() > 2 ? MergeChoice{.pair = 0} : MergeChoice{};
  };
  const MatrixXd x = regime_series(4).middleRows(400, 700);
  const auto result = ppca_tss(x, {.components = 2, .start = std::vector<Index>{100, 350}}, down_to_two);
  CHECK(result.borders() == std::vector<Index>{370});
  CHECK(result.initial_clusters == 3);
}

TEST_CASE("PPCA-TSS refuses impossible settings") {
  const MatrixXd x = regime_series(1, {.rows = 200});
  CHECK_THROWS_WITH(run(x, {.fuzziness = 1}), Says("fuzziness must be above 1"));
  CHECK_THROWS_WITH(run(x, {.components = 6}), Says("fewer than the 6 columns"));
  CHECK_THROWS_WITH(run(x, {.start = std::vector<Index>{50, 20}}), Says("ascend"));
  CHECK_THROWS_AS(run(x, {.progress = [](double) { return false; }}), Cancelled);
}

TEST_CASE("the reference runs on the demo series are reproduced", "[.public]") {
  const auto folder = testing::public_data("ppca");
  if (!folder) return;
  const auto reference = nlohmann::json::parse(std::ifstream(*folder / "reference.json"));
  const MatrixXd table = read_numbers(*folder / "synthetic.csv", 2000, 7, true);
  const auto series = timed(table.col(0), table.rightCols(6));
  for (const auto& expected : reference["specified_ppca_tss"]) {
    const PpcaTssOptions options{.clusters = expected["initial_clusters"],
                                 .components = expected["q"].get<Index>(),
                                 .fuzziness = expected["m"]};
    const auto result = expected["rule"] == "likelihood"
                            ? ppca_tss(series, options, LikelihoodTest{1})
                            : ppca_tss(series, options, Compatibility{expected["threshold"]});
    REQUIRE(result.borders() == expected["borders"].get<std::vector<Index>>());
    for (Index i = 0; i < result.size(); ++i)
      CHECK(result.clusters[i].centre == Approx(expected["centres"][i].get<double>()).margin(0.1));
  }
  int same = 0;
  for (const auto& expected : reference["classic_bottom_up"]) {
    if (expected["cost"] != "T2") continue;
    same += classic_t2(table.rightCols(6), expected["q"], expected["segments"]) ==
                    expected["borders"].get<std::vector<Index>>()
                ? 1
                : 0;
  }
  CHECK(same == 4);
}

TEST_CASE("likelihood bottom-up finds the faults of the Tennessee Eastman plant", "[.public]") {
  const auto folder = testing::public_data("process");
  if (!folder) return;
  const double gaps = GENERATE(0.0, 0.02);
  double found = 0;
  for (const char* name : {"d01_te.dat", "d02_te.dat", "d04_te.dat", "d05_te.dat"}) {
    const MatrixXd x = with_gaps(read_numbers(*folder / name, 960, 52, false), gaps, 1);
    found += hits(bottom_up(x, Pca<>{.components = 5}, Count{5}).borders(), {160}, 20);
  }
  CHECK(found >= 3);
}
