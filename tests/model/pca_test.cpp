#include <tseg/analysis/modes.hpp>
#include <tseg/core/weights.hpp>
#include <tseg/model/pca.hpp>
#include <tseg/monitor/control_charts.hpp>
#include <tseg/search/refit.hpp>
#include <tseg/search/swab.hpp>

#include "../../examples/process_series.hpp"
#include "support/search_laws.hpp"

using namespace tseg;
using namespace simulated;

namespace {

MatrixXd covariance_of(const MatrixXd& x) {
  const MatrixXd centred = x.rowwise() - x.colwise().mean();
  return centred.transpose().lazyProduct(centred) / static_cast<double>(x.rows());
}

std::vector<Index> borders_of(const MatrixXd& x) {
  return bottom_up(x, Pca<>{.components = 2}, Count{5}).borders();
}

}  // namespace

TEST_CASE("a PCA fit diagonalises the covariance") {
  const Index sensors = GENERATE(2, 3, 8, 9, 20, 70);
  const Index rows = GENERATE(12, 300);
  MatrixXd x = noise_series(1, {.rows = rows, .sensors = sensors});
  if (sensors > 3) x.col(2) = x.col(0);
  const PcaFit fit = fit_pca(x, {.components = sensors - 1, .standardize = false});
  const MatrixXd covariance = covariance_of(x);
  const MatrixXd stretched = fit.loadings * fit.eigenvalues.head(sensors - 1).asDiagonal();
  CHECK((covariance.lazyProduct(fit.loadings) - stretched).norm() < 1e-11);
  CHECK(fit.loadings.transpose().lazyProduct(fit.loadings).isIdentity(1e-12));
  CHECK(fit.eigenvalues.sum() == Approx(covariance.trace()).epsilon(1e-12));
  CHECK(fit.mean[1] == Approx(x.col(1).mean()));
}

TEST_CASE("the PCA costs are sums of the per-row statistics") {
  const MatrixXd x = regime_series(2, {.rows = 400});
  const PcaFit fit = fit_pca(x, {.components = 2});
  const PcaMonitor charts = monitor(x, fit);
  CHECK(bottom_up(x, Pca<Q>{.components = 2}, Rules{.count = 1}).cost() == Approx(charts.q.values.sum()));
  CHECK(charts.t2.values.mean() == Approx(2));
  CHECK(charts.t2.contributions.row(7).sum() == Approx(charts.t2.values[7]));
  CHECK(charts.q.contributions.row(7).sum() == Approx(charts.q.values[7]));
  const double log_determinant =
      std::log(fit.variance(0) * fit.variance(1)) + 4 * std::log(fit.noise_variance);
  CHECK(bottom_up(x, Pca<>{.components = 2}, Rules{.count = 1}).cost() ==
        Approx(400 * (log_determinant + 6)));

  PcaFit normal = fit_pca(x.topRows(60), {.components = 2});
  const auto whole = bottom_up(x, Pca<T2>{.reference = normal}, Rules{.count = 1});
  normal.mean = x.colwise().mean();
  CHECK(whole.cost() == Approx(monitor(x, normal).t2.values.sum()));
  CHECK(whole[0].fit.mean.isApprox(normal.mean));
}

TEST_CASE("the PCA models keep the laws of the searches") {
  testing::Random random(3);
  const MatrixXd x = regime_series(3, {.rows = 90, .sensors = 3});
  testing::check_searches(x, Pca<Q>{.components = 1}, 5, random);
  testing::check_searches(x, Pca<T2>{.components = 2}, 2, random);
  testing::check_searches(with_gaps(x, 0.01, 1), Pca<>{.components = 1}, 6, random);
}

TEST_CASE("PCA finds regimes through faults in the data") {
  MatrixXd x = regime_series(4);
  const auto clean = borders_of(x);
  REQUIRE(f1(clean, Plant{}.borders()) == 1);
  SECTION("units and offsets") {
    x.col(0) = x.col(0) * 1e100;
    x.col(1).array() += 1e9;
    CHECK(borders_of(x) == clean);
  }
  SECTION("dead and stuck sensors") {
    x.conservativeResize(Eigen::NoChange, 8);
    x.col(6).setConstant(NAN);
    x.col(7).setConstant(0.1);
    CHECK(borders_of(x) == clean);
    CHECK(!pca_columns(x)[6].varies());
  }
  SECTION("spikes") {
    x(100, 1) = 1e12;
    x(1400, 3) = -9999;
    CHECK(borders_of(x) == clean);
  }
  SECTION("gaps") {
    const auto result = bottom_up(with_gaps(x, 0.05, 1), Pca<>{.components = 2}, Count{5});
    CHECK(f1(result.borders(), clean) == 1);
    CHECK(result.skipped_rows() < 3);
  }
  SECTION("a stream whose first gaps come after the warm-up") {
    x.bottomRows(1000) = with_gaps(x.bottomRows(1000), 0.01, 1);
    CHECK(hits(swab(x, Pca<>{.components = 2}, Penalty{150}, {.warm_up = 300}).borders(), {330, 770}) == 2);
  }
}

TEST_CASE("scree data, similarities and control limits") {
  const MatrixXd x = regime_series(5);
  CHECK(scree(x).components(0.9) == 2);
  CHECK(scree(with_gaps(x, 0.1, 1)).components(0.9) == 2);
  CHECK(scree(x).components(1) == 5);
  const MatrixXd alike = similarities(x, Plant{}.borders(), {.components = 2});
  CHECK(alike(0, 1) > 0.99);
  CHECK(alike(1, 2) < 0.9);

  CHECK(detail::f_quantile(0.95, 2, 10) == Approx(5 * (std::pow(20, 0.2) - 1)));
  CHECK(detail::f_quantile(0.99, 1, 1e7) == Approx(6.634897));
  MatrixXd steady = regime_series(6, {.rows = 8000, .changes = false});
  const PcaFit normal = fit_pca(steady.topRows(4000), {.components = 2});
  steady(7999, 4) += 3;
  const PcaMonitor charts = monitor(steady, normal, 0.95);
  CHECK(static_cast<double>(charts.t2.alarms().size()) == Approx(400).margin(80));
  CHECK(static_cast<double>(charts.q.alarms().size()) == Approx(400).margin(80));
  CHECK(charts.q.contributions(7999, 4) == charts.q.contributions.row(7999).maxCoeff());
}

TEST_CASE("the limit of Q holds for new rows when many components are kept") {
  const double memory = GENERATE(0.0, 0.8);
  double validated = 0, shrunk = 0;
  constexpr int draws = 4;
  for (int seed = 0; seed < draws; ++seed) {
    testing::Random random(seed);
    const MatrixXd mixing = signals(testing::Shape::noise, 3, 24, 1, random);
    MatrixXd sources = signals(testing::Shape::noise, 1700, 27, 1, random);
    for (Index row = 1; row < sources.rows(); ++row) sources.row(row) += memory * sources.row(row - 1);
    const MatrixXd x = sources.leftCols(3) * mixing + sources.rightCols(24);
    const auto share_above = [&](const PcaFit& fit) {
      return static_cast<double>(monitor(x.bottomRows(1500), fit).q.alarms().size()) / 1500 / draws;
    };
    validated += share_above(fit_pca(x.topRows(200), {.components = 16}));
    shrunk += share_above(fit_pca_segments(x.topRows(200), {}, {.components = 16})[0]);
  }
  CHECK((validated > 0.002 && validated < 0.025));
  if (memory == 0) CHECK((shrunk > 0.002 && shrunk < 0.03));
}

TEST_CASE("a run of garbage in normal operation does not widen the limits") {
  MatrixXd x = regime_series(6, {.rows = 1000, .changes = false});
  const auto limit = [&] { return monitor(x, fit_pca(x, {.components = 2})).q.limit; };
  const double clean = limit();
  x.col(2).segment(100, GENERATE(5, 30)).setConstant(-9999);
  CHECK(limit() == Approx(clean).epsilon(0.15));
}

TEST_CASE("PCA refuses impossible settings") {
  const MatrixXd x = regime_series(7, {.rows = 100});
  CHECK_THROWS_WITH(fit_pca(x, {.components = 6}), Says("fewer than the 6 columns; got 6"));
  CHECK_THROWS_WITH(fit_pca(x, {.accuracy = 95}), Says("accuracy"));
  CHECK_THROWS_WITH(fit_pca(x.leftCols(1)), Says("at least 2 columns"));
  CHECK_THROWS_WITH(fit_pca(x.topRows(0)), Says("rows"));
  CHECK_THROWS_WITH(monitor(x.leftCols(3), fit_pca(x)), Says("6 columns"));
}

TEST_CASE("a weight repeats a row, and threads change nothing") {
  const MatrixXd x = regime_series(3, {.rows = 600});
  const Eigen::VectorXd weights =
      Eigen::VectorXd::NullaryExpr(600, [](Index row) { return row < 200 ? 2 : 1; });
  MatrixXd repeated(800, x.cols());
  repeated << x.topRows(200), x;
  const Pca<Q> raw{.components = 2, .standardize = false};
  CHECK(refit(weighted(weights, x), raw, {}).cost() == Approx(refit(repeated, raw, {}).cost()));
  CHECK(bottom_up(x, Pca<>{.components = 2, .threads = 3}, Count{5}).cost() ==
        bottom_up(x, Pca<>{.components = 2}, Count{5}).cost());
}

TEST_CASE("modes of T2 segments follow their operating points") {
  MatrixXd x = noise_series(1, {.rows = 400, .sensors = 4});
  x.middleRows(100, 100).array() += 6;
  x.bottomRows(100).array() += 6;
  const auto labels = find_modes(x, refit(x, Pca<T2>{.components = 2}, {100, 200, 300})).labels;
  CHECK((labels[0] == labels[2] && labels[1] == labels[3] && labels[0] != labels[1]));
}
