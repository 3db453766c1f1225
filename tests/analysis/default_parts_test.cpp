// The parts of `segment`, each alone.

#include <cmath>
#include <vector>

#include <tseg/analysis/prepare.hpp>
#include <tseg/model/level_or_line.hpp>
#include <tseg/model/linear.hpp>
#include <tseg/model/mean.hpp>
#include <tseg/noise/detail/chance.hpp>
#include <tseg/noise/detail/held_readings.hpp>
#include <tseg/search/bottom_up.hpp>
#include <tseg/search/refit.hpp>

#include "support/catch.hpp"
#include "support/scenes.hpp"

using namespace tseg;
using namespace tseg::testing;
using Y = Eigen::VectorXd;
using Borders = std::vector<Index>;

namespace {

detail::Readings readings(const Y& y) {
  return detail::readings_of({y.data(), static_cast<std::size_t>(y.size())});
}

/// What two levels gain over one at the middle of a window.
detail::HalvingGain halving_gain(const Y& y) {
  return [&y](Span window) {
    const Index side = length(window) / 2;
    const double step = y.segment(window.begin, side).mean() - y.segment(window.begin + side, side).mean();
    return step * step * static_cast<double>(side) / 2;
  };
}

}  // namespace

TEST_CASE("prepare takes seasons and excursions out, and weighs loud rows down") {
  Random random(1);
  Y noise = white(1000, random);
  noise.segment(700, 100) *= 5;
  const Y plain = noise + step_at(1000, 300, 6);
  Y y = plain + wave(1000, 25, 4);
  y[10] = missing;
  y[500] = 1e6;
  const Prepared prepared = prepare(y);
  CHECK(prepared.seasons.at(0).at(0).period == Approx(25));
  REQUIRE(prepared.excursions.size() == 1);
  CHECK(prepared.excursions[0].begin == 500);
  CHECK(prepared.values.array().isNaN().count() == 2);
  CHECK(prepared.weights(500) == 0);
  CHECK((prepared.values.col(0) - plain).segment(11, 480).cwiseAbs().maxCoeff() < 0.7);
  CHECK(prepared.weights.col(0).segment(720, 60).mean() == Approx(1.0 / 25).epsilon(0.5));
  CHECK(prepared.weights.col(0).head(250).mean() > 0.95);
  CHECK(prepare(Y()).values.rows() == 0);
}

TEST_CASE("the parts join into a pipeline of one's own") {
  Random random(2);
  Y y = white(600, random) + wave(600, 24, 4) + curve(600, [](double t) { return t < 300 ? 0 : 0.02 * t; });
  y[100] = 50;
  const Prepared prepared = prepare(y);
  const auto pieces = bottom_up(prepared.values, LevelOrLine{.slope_price = 20}, Automatic{});
  REQUIRE(pieces.borders() == Borders{300});
  CHECK(pieces[0].fit.slope[0] == 0);
  CHECK(pieces[1].fit.slope[0] == Approx(0.02).margin(0.003));
}

TEST_CASE("a level or a line costs the less of the two, with the slope's price") {
  Random random(3);
  for (const double slope : {0.0, 0.01, 0.1}) {
    const Y y = white(80, random) + curve(80, [=](double t) { return slope * t; });
    const auto level = refit(y, Mean{}, {})[0];
    const auto line = refit(y, Linear{}, {})[0];
    const auto either = refit(y, LevelOrLine{15}, {})[0];
    CHECK(either.cost == Approx(std::min(level.cost, line.cost + 15)));
    CHECK(either.fit.slope == Approx(level.cost < line.cost + 15 ? 0 : line.fit.slope));
  }
  CHECK_THROWS_WITH(refit(white(9, random), LevelOrLine{-1}, {}), Says("got -1"));
}

TEST_CASE("chance at each scale agrees with the closed forms") {
  Random random(4);
  const auto chance = [&](const Y& y, double side) {
    const detail::Chance found =
        detail::chance_within(halving_gain(y), {500, 1000, 1500, 2000}, y.size(), 1, 1, side);
    return found.scale * found.freedom;
  };
  CHECK(chance(white(20'000, random), 64) == Approx(1).epsilon(0.35));
  CHECK(chance(correlated(20'000, 0.5, random), 64) == Approx(4).epsilon(0.35));  // 1 / (1 - 0.5)²
  CHECK(chance(correlated(20'000, 1, random), 64) == Approx((2 * 64 * 64 + 1) / 6.0).epsilon(0.35));
  // Noise that oscillates is strongly correlated, yet its long sums cancel.
  const Y swinging = 0.1 * white(20'000, random) + wave(20'000, 16, 1);
  CHECK(chance(swinging, 256) < chance(swinging, 8) / 10);
}

TEST_CASE("held and coarsely rounded readings are told from states") {
  Random random(5);
  CHECK(readings(white(100, random)).hold == 1);
  CHECK(readings(held(white(50, random), 12)).hold == 12);
  CHECK(readings(curve(1000, [](double t) { return std::round(t / 40); })).hold == 40);
  CHECK(readings(held(white(50, random), 40)).hold == 1);
  CHECK(readings(curve(300, [](double t) { return std::fmod(std::floor(t / 5), 2); })).hold == 1);
  Y switching = curve(900, [](double t) { return std::fmod(std::floor(t / 30), 2); });
  switching[100] = 500;
  CHECK(readings(switching).hold == 1);
  CHECK(readings(Y{{3.25, 7.01, 9.5, 12.77}}).floor == Approx(1e-4 / 12));
}
