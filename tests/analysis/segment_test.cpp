#include <algorithm>
#include <cmath>
#include <vector>

#include <tseg/analysis/segment.hpp>

#include "support/catch.hpp"
#include "support/scenes.hpp"

using namespace tseg;
using namespace tseg::testing;
using Y = Eigen::VectorXd;
using Borders = std::vector<Index>;

namespace {

Y one_step(Index seed = 1) {
  Random random(seed);
  return white(200, random) + step_at(200, 100, 8);
}

}  // namespace

TEST_CASE("segment reads series without noise exactly") {
  CHECK(segment(step_at(35, 22, 1)).borders() == Borders{22});
  CHECK(segment(std::vector<float>{0, 0, 0, 9, 9, 9}).borders() == Borders{3});
  CHECK(segment(std::vector<double>(50, 1)).borders().empty());
  CHECK(segment(curve(5000, [](double t) { return 1e9 + 0.1 * t; })).borders().empty());
  CHECK(segment(wave(500, 23.7, 1)).borders().empty());
  CHECK(segment(curve(120, [](double t) { return std::fmod(std::floor(t / 30), 2); })).borders() ==
        Borders{30, 60, 90});
  for (const double unit : {1.0, 0.1, 7e-9}) {
    const auto v = segment(curve(100, [=](double t) { return unit * std::abs(t - 50); }));
    REQUIRE(v.borders() == Borders{50});
    CHECK(v[0].fit.slope == Approx(-unit));
    CHECK(v.evidence()[0].slope_change == Approx(2 * unit));
  }
}

TEST_CASE("segment ignores unit and offset") {
  const auto plain = segment(one_step());
  REQUIRE(plain.borders() == Borders{100});
  CHECK(segment(Y(one_step().array() + 1e9)).borders() == Borders{100});
  for (const double unit : {1e-100, 0.01, -100.0, 1e100}) {
    const auto scaled = segment(Y(one_step() * unit));
    CHECK(scaled.borders() == Borders{100});
    CHECK(scaled.penalty().value() / (unit * unit) == Approx(plain.penalty().value()));
  }
}

TEST_CASE("segment's pieces are least-squares levels and lines") {
  Random random(2);
  const Y y = curve(200, [&](double t) { return random.uniform(-1, 1) + (t < 100 ? 0 : 0.1 * t); });
  const auto found = segment(y);
  REQUIRE(found.borders() == Borders{100});
  CHECK(found[0].fit.slope == 0);
  CHECK(found[0].fit.mean == Approx(y.head(100).mean()));
  CHECK(found[1].fit.slope == Approx(0.1).margin(0.01));
  CHECK(found.cost() == Approx((y - found.fitted(y)).squaredNorm()));
  CHECK(found[1].gain > found.penalty().value());
  CHECK(found.evidence()[0].jump == Approx(10).margin(0.5));
}

TEST_CASE("segment passes over spikes and missing values") {
  Y y = one_step();
  y[0] = y[30] = y[99] = missing;
  y[60] = 1e6;
  y[150] = y[151] = y[199] = -50;
  const auto found = segment(y);
  REQUIRE(found.borders() == Borders{100});
  CHECK(found.skipped_rows() == 3);
  CHECK(found.evidence()[0].location == Location{99, 100});
  CHECK(found[0].fit.mean == Approx(0).margin(0.4));

  Y flat = Y::Zero(100);
  flat[40] = 5;
  CHECK(segment(flat).borders().empty());
}

TEST_CASE("gross values hide no change from segment") {
  Random random(1);
  const double gross = GENERATE(30.0, -9999.0, 1e9, 1e37);
  const Y plain = white(300, random) + step_at(300, 120, 8);
  const auto borders = [&](Y y, const Borders& rows) {
    for (const Index row : rows) y[row] = gross;
    return segment(y).borders();
  };
  for (const Borders& rows : {Borders{50, 51}, {50, 52}, {50, 55}, {50, 52, 54}, {0, 1}, {115, 116}, {122}})
    CHECK(borders(plain, rows) == Borders{120});
  CHECK(borders(plain, {50, 51, 52}) == Borders{120});
  CHECK(borders(plain + wave(300, 12, 3), {50, 51, 62, 63}) == Borders{120});

  Y garbled = plain;
  garbled.segment(50, 8) = gross * white(8, random);
  CHECK(std::ranges::count(segment(garbled).borders(), 120) == 1);
}

TEST_CASE("segment takes an even staircase for changes, not for a line and a season") {
  Random random(1);
  for (const Index run : {8, 10, 12, 15, 20}) {
    const Y stairs = curve(360, [=](double t) { return std::floor(t / static_cast<double>(run)); });
    Borders expected;
    for (Index row = run; row < 360; row += run) expected.push_back(row);
    // Without noise, many equal steps are a line that was rounded.
    CHECK(segment(stairs).borders().empty());
    CHECK(segment(stairs.head(8 * run)).borders() == Borders(expected.begin(), expected.begin() + 7));
    CHECK(segment(Y(15 * stairs + white(360, random))).borders() == expected);
  }
}

TEST_CASE("segment scales each channel by its own noise") {
  Random random(4);
  Eigen::MatrixXd x(200, 5);
  x << 1e3 * white(200, random), one_step(), Y::Ones(200), Y::Constant(200, missing),
      50 * correlated(200, 0.8, random);
  for (Index row = 0; row < 200; row += 2) x(row, 0) = missing;
  const auto found = segment(x);
  REQUIRE(found.borders() == Borders{100});
  CHECK(found.evidence()[0].channels == Borders{1});
  CHECK(found.skipped_rows() == 0);
  CHECK(std::isnan(found[0].fit.mean[3]));
  CHECK(segment(Eigen::MatrixXd(one_step())).borders() == Borders{100});
}

TEST_CASE("segment allows for channels that share their noise or hold their readings") {
  Random random(9);
  const Y common = correlated(400, 0.5, random);
  Eigen::MatrixXd x(400, 10);
  for (Index col = 0; col < x.cols(); ++col) x.col(col) = common + 0.3 * white(400, random);
  CHECK(segment(x).borders().empty());

  const Y readings = white(80, random);
  const Y held = curve(400, [&](double t) { return readings[static_cast<Index>(t) / 5]; });
  CHECK(segment(held).borders().empty());
  CHECK(segment(Y(held + step_at(400, 200, 8))).borders() == Borders{200});
}

TEST_CASE("segment fits slopes against uneven times") {
  Random random(5);
  double now = 1.7e9;
  const Y times = curve(300, [&](double) { return now += random.uniform(0.1, 3); });
  Y y = white(300, random) + 2 * (times.array() - times[0]).matrix();
  CHECK(segment(timed(times, y)).borders().empty());
  y += step_at(300, 120, 15);
  const auto found = segment(timed(times, y));
  REQUIRE(found.borders() == Borders{120});
  CHECK(found[1].begin_time == times[120]);
  CHECK(found[1].fit.slope == Approx(2).margin(0.01));
}

TEST_CASE("segment takes any length, and names what it cannot take") {
  Random random(6);
  for (Index rows = 0; rows < 40; ++rows) {
    const auto found = segment(correlated(rows, 1, random));
    CHECK((found.empty() ? 0 : found.back().end) == rows);
  }
  CHECK_THROWS_WITH(segment(std::vector{1.0, infinity}), Says("row 1"));
  CHECK_THROWS_WITH(segment(std::vector{missing, missing}), Says("every value is missing"));
  CHECK_THROWS_WITH(segment(one_step(), {.confidence = 95}), Says("got 95"));
  CHECK_THROWS_AS(segment(one_step(), {.progress = [](double) { return false; }}), Cancelled);
}

TEST_CASE("segment finds the right count in each basic scene") {
  for (const Scene& scene : basic_scenes()) {
    int right = 0;
    for (int seed = 1; seed <= 20; ++seed) {
      Random random(seed);
      right += segment(scene.draw(random)).size() == scene.borders + scene.of_other_kinds + 1 ? 1 : 0;
    }
    INFO(scene.name);
    CHECK(right >= (scene.borders == 0 ? 19 : 16));
  }
}

TEST_CASE("segment copes with what instruments and processes really make") {
  for (const Scene& scene : awkward_scenes()) {
    int right = 0;
    for (int seed = 1; seed <= 10; ++seed) {
      Random random(seed);
      right += scene.allows(segment(scene.draw(random)).size() - 1) ? 1 : 0;
    }
    INFO(scene.name);
    CHECK(right >= 8);
  }
}

TEST_CASE("segment reads short series of few digits as a person would") {
  Y halfway = step_at(19, 9, 30);
  halfway[9] = 15;
  const Borders found = segment(halfway).borders();
  CHECK(found.size() <= 2);
  CHECK(std::ranges::count(found, 9) + std::ranges::count(found, 10) == 1);
  const Y lines =
      curve(20, [](double t) { return std::round(t < 8 ? 300 * t : 2100 + 699.93 * (t - 7)) / 100; });
  CHECK(segment(lines).size() == 2);
}

TEST_CASE("no line is drawn through an overshoot that was set aside") {
  Random random(1);
  Y y = 0.01 * white(300, random) + step_at(300, 151, 4);
  y[150] = 2;
  y[151] = y[152] = 5;
  const auto found = segment(y);
  CHECK(found.size() == 2);
  CHECK(found.fitted(y).maxCoeff() < 4.1);
}

TEST_CASE("a step during a long pause is no ramp") {
  Random random(1);
  const Y times = curve(50, [](double row) { return row < 25 ? row / 3 : 300 + row / 3; });
  const Y step = 3 * white(50, random) + step_at(50, 25, 45), ramp = 0.1 * white(50, random) + times;
  CHECK(segment(timed(times, step)).borders() == Borders{25});
  CHECK(segment(timed(times, ramp)).borders().empty());
}

TEST_CASE("a smooth curve is cut into a few lines, and many real turns are all kept", "[large]") {
  CHECK(segment(wave(20'000, 9000, 1)).size() < 40);
  Random random(1);
  CHECK(segment(signal(Shape::kinks, 100'000, 200, random)).size() > 350);
}

TEST_CASE("segment has no cap on the count") {
  Random random(7);
  const Staircase steps(50'000, 50, 12, random);
  CHECK(segment(steps.values).borders() == steps.borders);
}

TEST_CASE("long even steps are not taken for the swings of a slow cycle", "[large]") {
  Random random(7);
  CHECK(segment(Staircase(130'000, 1000, 4, random).values).size() == 130);
}

TEST_CASE("switching at nearly even intervals is no season") {
  for (int seed = 1; seed <= 8; ++seed) {
    Random random(seed);
    std::vector<Y> runs;
    for (int i = 0; i < 50; ++i) runs.emplace_back(Y::Constant(random.integer(48, 72), 6 * (i % 2)));
    const Y y = joined(runs);
    CHECK(segment(Y(y + correlated(y.size(), 0.5, random))).size() == 50);
  }
}

TEST_CASE("segment reports a season, and a walk's leap but not its turns") {
  Random random(8);
  const auto seasonal = segment(Y(white(600, random) + wave(600, 30.4, 5) + step_at(600, 350, 6)));
  CHECK(seasonal.borders() == Borders{350});
  CHECK(seasonal.noise()[0].periods.at(0) == Approx(30.4).margin(0.1));
  CHECK(segment(Y(correlated(500, 1, random) + step_at(500, 200, 20))).borders() == Borders{200});
}

TEST_CASE("location intervals cover a faint step about as often as they claim") {
  int covered = 0;
  for (int seed = 1; seed <= 400; ++seed) {
    Random random(seed);
    const auto found = segment(Y(white(200, random) + step_at(200, 100, 1)));
    if (found.size() != 2) continue;
    covered += found.evidence()[0].location.contains(100) ? 1 : 0;
    CHECK(found.evidence()[0].location.contains(found.borders()[0]));
  }
  CHECK(covered > 340);
}

TEST_CASE("evidence tells a real border from a forced one") {
  const auto both = evidence(one_step(), {50, 100});
  REQUIRE(both.size() == 2);
  CHECK(both[0].strength < 1);
  CHECK(both[0].channels.empty());
  CHECK(both[0].location.last - both[0].location.first > 50);
  CHECK(both[1].strength > 20);
  CHECK(both[1].location == Location{100, 100});
  CHECK(evidence(one_step(), {1, 199}).size() == 2);
  CHECK_THROWS_WITH(evidence(one_step(), {100, 50}), Says("must ascend"));
}
