#include <cmath>
#include <vector>

#include <tseg/core/weights.hpp>
#include <tseg/io/json.hpp>
#include <tseg/io/series_file.hpp>
#include <tseg/model/arx.hpp>
#include <tseg/model/linear.hpp>
#include <tseg/model/spliced.hpp>
#include <tseg/numeric/resample.hpp>
#include <tseg/search/refit.hpp>

#include "support/public_data.hpp"
#include "support/search_laws.hpp"

using namespace tseg;
using namespace tseg::testing;
using Borders = std::vector<Index>;

namespace {

ArxFit fit_whole(const Eigen::MatrixXd& io, const Arx<>& model) { return refit(io, model, {})[0].fit; }

/// y(t) = 1 + 1.2 y(t-1) - 0.4 y(t-2) + 0.5 u(t-1) + 0.3 u(t-2) + noise, with poles 0.6 ± 0.2i and gain 4.
Eigen::MatrixXd known_system(const Eigen::VectorXd& u, double noise, Random& random) {
  Eigen::MatrixXd io(u.size(), 2);
  io << Eigen::VectorXd::Zero(u.size()), u;
  for (Index t = 2; t < u.size(); ++t) {
    io(t, 0) = 1 + 1.2 * io(t - 1, 0) - 0.4 * io(t - 2, 0) + 0.5 * u[t - 1] + 0.3 * u[t - 2] +
               noise * random.normal();
  }
  return io;
}

}  // namespace

TEST_CASE("ARX searches agree with brute force") {
  const int seed = GENERATE(range(0, 8));
  Random random(seed);
  Eigen::MatrixXd io = switching_arx(160, {50, 110}, random);
  if (seed % 2 == 1) io(random.integer(0, 159), 1) = missing;
  check_searches(io, Arx{.constant = seed < 6}, 6, random);
  if (seed < 3) check_searches(io, Arx<Likelihood>{.na = 1, .nb = 1}, 6, random);
  if (seed < 3) check_searches(io, Spliced{Arx{}}, 9, random);
}

TEST_CASE("a nearly noise-free system gives its coefficients and what follows from them") {
  Random random(1);
  Eigen::MatrixXd io = known_system(signal(Shape::noise, 400, 1, random), 1e-7, random);
  const ArxFit fit = fit_whole(io, {});
  CHECK(
      (fit.a.isApprox(Eigen::Vector2d(1.2, -0.4), 1e-6) && fit.b.isApprox(Eigen::Vector2d(0.5, 0.3), 1e-6)));
  CHECK(fit.constant == Approx(1));
  CHECK(std::sqrt(*fit.variance) == Approx(1e-7).epsilon(0.1));
  CHECK(std::abs(fit.poles[0] - std::complex(0.6, 0.2)) < 1e-6);
  CHECK(*fit.gains[0] == Approx(4));
  CHECK(*fit.level == Approx(5 + 4 * io.col(1).mean()).epsilon(0.01));
  CHECK(*fit.time_constant == Approx(-2 / std::log(0.4)));
  CHECK(fit.predict(as_series(io), 9) == Approx(io(9, 0)));
  CHECK(fit.simulate(io, {0, 400}).isApprox(io.col(0), 1e-6));
}

TEST_CASE("what cannot be identified is marked") {
  Random random(2);
  const Eigen::VectorXd jittery =
      Eigen::VectorXd::NullaryExpr(300, [](Index i) { return i % 3 == 0 ? 0.1 + 0.2 : 0.3; });
  for (const Eigen::VectorXd& u : {Eigen::VectorXd::Constant(300, 0.3).eval(), jittery}) {
    const ArxFit fit = fit_whole(known_system(u, 0.1, random), {});
    CHECK(fit.identified == std::vector{true, true, false, false});
    CHECK((fit.b.isZero() && !fit.errors[2] && !fit.gains[0]));
    CHECK(*fit.level == Approx(6.2).epsilon(0.02));
  }

  const Eigen::MatrixXd single = known_system(signal(Shape::noise, 300, 1, random), 0.1, random);
  Eigen::MatrixXd doubled(300, 3);
  doubled << single, 3.7 * single.col(1);
  CHECK(fit_whole(doubled, {}).identified == std::vector{true, true, false, false, false, false});
  CHECK(refit(doubled, Arx{}, {}).cost() == Approx(refit(single, Arx{}, {}).cost()).epsilon(1e-10));

  const ArxFit ramp = fit_whole(known_system(Eigen::VectorXd::LinSpaced(300, 0, 3), 0.1, random), {});
  CHECK((!ramp.identified[2] && *ramp.gains[0] == Approx(4).epsilon(0.05)));

  const ArxFit integrator = fit_whole(Eigen::VectorXd::LinSpaced(300, 0, 29.9), {});
  CHECK((!integrator.level && !integrator.time_constant && integrator.a.allFinite()));
  CHECK(fit_whole(Eigen::VectorXd::Constant(50, 4), {}).constant == 0);
}

TEST_CASE("a near-unit double root and an offset of 1e9 keep the error's digits") {
  Random random(3);
  Eigen::VectorXd y = Eigen::VectorXd::Zero(100'000);
  double squares = 0;
  for (Index t = 2; t < y.size(); ++t) {
    const double noise = random.normal();
    y[t] = 2 * 0.9999 * y[t - 1] - 0.9999 * 0.9999 * y[t - 2] + noise;
    squares += noise * noise;
  }
  const Eigen::MatrixXd shifted = y.array() + 1e9;
  CHECK(refit(shifted, Arx{}, {}).cost() == Approx(squares - 3).margin(8));
}

TEST_CASE("default bottom-up on switching systems is within 0.5% of the optimum and leaves no slivers") {
  double excess = 0;
  for (int seed = 0; seed < 20; ++seed) {
    Random random(seed);
    Borders borders;
    for (Index k = 1; k < 8; ++k) borders.push_back(100 * k + random.integer(-25, 25));
    const Eigen::MatrixXd io = switching_arx(800, borders, random);
    const auto found = bottom_up(io, Arx{}, Count{8});
    excess += found.cost() / optimal(io, Arx{}, Count{8}).cost() - 1;
    for (const auto& piece : found) CHECK(length(piece) > 25);
  }
  CHECK(excess / 20 < 0.005);
}

TEST_CASE("spliced recordings need no extra segments at their joints") {
  Random random(4);
  Eigen::MatrixXd io(600, 2);
  for (Index k = 0; k < 3; ++k)
    io.middleRows(200 * k, 200) = switching_arx(200, {}, random).array() + 50.0 * k;
  CHECK(optimal(io, Spliced{Arx{}}, Penalty{5}).borders() == Borders{200, 400});
  CHECK(optimal(io, Arx{}, Penalty{5}).size() > 3);
}

TEST_CASE("lags take jitter and months as even, and jump no gap") {
  Random random(5);
  const Eigen::MatrixXd io = switching_arx(120, {}, random);
  const auto with_steps = [&](const auto& step) {
    std::vector<double> t{0};
    for (Index row = 1; row < 120; ++row) t.push_back(t.back() + step(row));
    return refit(timed(t, io), Arx{}, {});
  };
  const double even = with_steps([](Index) { return 1; }).cost();
  CHECK(with_steps([&](Index) { return random.uniform(0.85, 1.15); }).cost() == even);
  CHECK(with_steps([](Index row) { return row % 12 == 2 ? 28 : 30 + row % 2; }).cost() == even);
  CHECK(with_steps([](Index row) { return row == 60 ? 5 : 1; }).skipped_rows() == 4);
  CHECK_THROWS_WITH(with_steps([&](Index) { return -std::log(random.uniform()); }), Says("resample"));
  CHECK_THROWS_WITH(refit(io, Arx{.na = -1}, {}), Says("at least 0; got -1"));

  const std::vector<double> t{0, 1.5, 2, 30, 31}, y{0, 3, 8, 1, 2};
  const Resampled grid = resample(timed(t, y), {.step = 1});
  CHECK((grid.values.col(0).head(3) == Eigen::Vector3d(0, 2, 8) && std::isnan(grid.values(3, 0)) &&
         grid.values(31, 0) == 2));
}

TEST_CASE("a regression on lagged or time columns is ARX or a line, and a weight repeats a row") {
  Random random(6);
  const Eigen::MatrixXd io = switching_arx(200, {90}, random);
  Eigen::MatrixXd lagged(199, 3);
  lagged << io.col(0).tail(199), io.topRows(199);
  const auto arx = fit_whole(io, {.na = 1, .nb = 1});
  const auto plain = refit(lagged, Regression{}, {})[0].fit;
  CHECK(plain.coefficients.isApprox(Eigen::Vector2d(arx.a[0], arx.b[0])));
  CHECK((*plain.errors[0] == Approx(*arx.errors[0]) && *plain.constant_error == Approx(*arx.constant_error)));
  const Eigen::VectorXd y = lagged.col(0), x = lagged.col(1);
  CHECK(refit(lagged.leftCols(2), Regression{.constant = false}, {})[0].fit.coefficients[0] ==
        Approx(x.dot(y) / x.dot(x)));

  Eigen::VectorXd weights(199);
  std::vector<Index> repeated;
  for (Index row = 0; row < 199; ++row) {
    weights[row] = static_cast<double>(row % 3);
    repeated.insert(repeated.end(), row % 3, row);
  }
  const Eigen::MatrixXd expanded = lagged(repeated, Eigen::seqN(0, 3));
  CHECK(optimal(weighted(weights, lagged), Regression{}, Count{2}).cost() ==
        Approx(optimal(expanded, Regression{}, Count{2}).cost()));
  weights[7] = -1;
  CHECK_THROWS_WITH(optimal(weighted(weights, lagged), Regression{}, Count{2}), Says("row 7: weights"));
}

TEST_CASE("fits and exact segmentations equal those of statsmodels and ruptures", "[.public]") {
  const auto reference = io::read_json(public_data("arx/reference.json").value().string());
  const auto read = [](const io::Json& entry) {
    const auto path = public_data("arx").value() / entry["file"].get<std::string>();
    return io::read_series(path.string(), {.time = "1", .columns = {"3"}, .inputs = {"2"}}).values;
  };
  const auto close = [](double value) { return Approx(value).epsilon(1e-8); };
  REQUIRE(reference["fits"].size() == 6);
  for (const auto& entry : reference["fits"]) {
    const auto piece =
        refit(read(entry), Arx{.na = entry["na"], .nb = entry["nb"], .nk = entry["nk"]}, {})[0];
    const ArxFit& fit = piece.fit;
    CHECK((piece.samples == entry["rows"] && piece.cost == close(entry["sse"]) &&
           fit.constant == close(entry["c"])));
    CHECK((fit.a.isApprox(io::vector_from(entry["a"], "a"), 1e-8) &&
           fit.b.isApprox(io::vector_from(entry["b"], "b"), 1e-8)));
    CHECK((*fit.constant_error == close(entry["std_errors"][0]) &&
           *fit.gains[0] == close(entry["static_gain"])));
    for (std::size_t j = 0; j < fit.errors.size(); ++j)
      CHECK(*fit.errors[j] == close(entry["std_errors"][j + 1]));
    for (std::size_t j = 0; j < fit.poles.size(); ++j)
      CHECK(std::abs(fit.poles[j]) == close(entry["pole_moduli"][j]));
  }
  for (const auto& entry : reference["optimal_segmentations"]) {
    const Rules rules{.count = entry["segments"].get<Index>(), .min_size = entry["min_rows"].get<Index>()};
    const Eigen::MatrixXd io = read(entry);
    const bool arx = entry["cost"].get<std::string>().starts_with("ARX");
    const Borders found = arx ? optimal(io, Arx{.na = 2, .nb = 3, .nk = 3}, rules).borders()
                              : optimal(io.col(0), Linear{}, rules).borders();
    CHECK(found == entry["borders"].get<Borders>());
  }
}
