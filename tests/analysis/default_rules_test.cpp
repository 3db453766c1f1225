// What a caller can ask of `segment`, what it reports besides borders, and the laws that it keeps.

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

/// Steps of 8 at row 200 and of 4 at row 400, from a level of 100, under a season and with two spikes.
Y two_steps() {
  Random random(1);
  Y y = white(600, random) + wave(600, 24, 4) + step_at(600, 200, 8) + step_at(600, 400, 4);
  y[100] += 60;
  y[450] += 60;
  return y.array() + 100;
}

bool has_near(const Borders& borders, Index row, Index margin) {
  return std::ranges::any_of(borders, [&](Index border) { return std::abs(border - row) <= margin; });
}

/// Noise of several kinds, by the seed.
Y any_noise(Index rows, Index seed, Random& random) {
  return seed % 4 == 3 ? heavy_tailed(rows, random)
                       : correlated(rows, 0.4 * static_cast<double>(seed % 4), random);
}

}  // namespace

TEST_CASE("stop rules act on the default, which still sets seasons and spikes aside") {
  const Y y = two_steps();
  const auto found = segment(y);
  REQUIRE(found.borders() == Borders{200, 400});
  CHECK(segment(y, Count{3}).borders() == found.borders());
  CHECK(segment(y, Count{2}).borders() == Borders{200});
  CHECK(segment(y, Count{1}).borders().empty());
  CHECK(segment(y, Count{7}).size() == 7);
  CHECK(segment(y, MinSize{3}).borders() == found.borders());
  CHECK(segment(y, Penalty{*found.penalty()}).borders() == found.borders());
  CHECK(segment(y, Penalty{1.5 * found[2].gain}).borders() == Borders{200});
  CHECK(segment(y, Penalty{50}).penalty().value() == Approx(50));
  CHECK(segment(y, all_of(Automatic{}, Count{2})).borders() == Borders{200});
  CHECK(segment(y, all_of(Automatic{}, Count{9})).borders() == found.borders());
  for (const auto& piece : segment(y, MinSize{250})) CHECK(piece.samples >= 250);

  CHECK_THROWS_AS(segment(y, Count{201}), Infeasible);
  CHECK_THROWS_WITH(segment(y, MaxCost{1}), Says("needs a model"));
  CHECK_THROWS_WITH(segment(y, {.sensitivity = 0}), Says("got 0"));
  CHECK_THROWS_WITH(segment(y, {.min_change = -1}), Says("got -1"));
}

TEST_CASE("every count and minimum size that the rows allow is met") {
  Random random(2);
  const Y y = signal(Shape::steps, 60, 10, random);
  for (const Index min_size : {1, 3, 7}) {
    for (Index count = 1; count * min_size <= 60; count += 1 + count / 3) {
      const auto found = segment(y, Rules{.count = count, .min_size = min_size});
      CHECK(found.size() == count);
      for (const auto& piece : found) CHECK(piece.samples >= min_size);
    }
  }
}

TEST_CASE("a least change leaves smaller ones out") {
  const Y y = two_steps();
  CHECK(segment(y, {.min_change = 3}).borders() == Borders{200, 400});
  CHECK(segment(y, {.min_change = 6}).borders() == Borders{200});
  CHECK(segment(y, {.min_change_share = 0.06}).borders() == Borders{200});
  CHECK(segment(y, {.min_change_share = 0.5}).borders().empty());
}

TEST_CASE("seasons can be stated or turned off, and follow the time stamps") {
  const Y y = two_steps();
  CHECK(segment(y, {.seasons = {.periods = std::vector{24.0}}}).noise()[0].periods == std::vector{24.0});
  CHECK(segment(y, {.seasons = {.periods = std::vector<double>{}}}).noise()[0].periods.empty());

  Random random(3);
  const Y times = curve(1500, [](double row) { return 600 * (row < 700 ? row : row + 50); });
  const Y daily = white(1500, random) + 5 * (2 * std::numbers::pi / 86'400 * times).array().sin().matrix();
  const auto found = segment(timed(times, daily), {.seasons = {.dated = true}});
  CHECK(found.borders().empty());
  CHECK(found.noise()[0].seasons.at(0).period == 86'400);
  CHECK(found.noise()[0].periods.at(0) == 144);
}

TEST_CASE("spikes, brief departures and a jump in the last two rows are listed as excursions") {
  Random random(4);
  Y y = white(300, random);
  y[40] += 30;
  y.segment(150, 5).array() -= 20;
  y.tail(2).array() += 30;
  const auto found = segment(y);
  CHECK(found.borders().empty());
  REQUIRE(found.excursions().size() == 3);
  const std::vector<Span> rows{{40, 41}, {150, 155}, {298, 300}};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Excursion& excursion = found.excursions()[i];
    CHECK(Span{excursion.begin, excursion.end} == rows[i]);
    CHECK(excursion.size == Approx(i == 1 ? -20 : 30).margin(4));
    CHECK(excursion.channels == Borders{0});
  }
  y.segment(150, 20).array() = white(20, random).array() - 20;
  CHECK(segment(y).borders() == Borders{150, 170});
}

TEST_CASE("the runner-up says how close a border was") {
  int near_misses = 0;
  for (int seed = 1; seed <= 20; ++seed) {
    Random random(seed);
    const Y y = white(400, random) + step_at(400, 200, 0.35);
    const auto found = segment(y);
    REQUIRE(found.runner_up());
    const double strength = found.runner_up()->strength;
    CHECK(strength < 1);
    if (found.size() > 1 || strength < 0.5) continue;
    ++near_misses;
    CHECK(segment(y, {.sensitivity = 1.05 / strength}).size() > 1);
  }
  CHECK(near_misses >= 5);
  CHECK_FALSE(segment(std::vector{1.0, 2.0, 4.0}).runner_up());
}

TEST_CASE("a larger change is never found less often") {
  for (Index kind = 0; kind < 4; ++kind) {
    int before = 0;
    for (const double size : {0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 1e3, 1e9}) {
      int found = 0;
      for (int seed = 1; seed <= 15; ++seed) {
        Random random(seed);
        found +=
            has_near(segment(Y(any_noise(300, kind, random) + step_at(300, 130, size))).borders(), 130, 10)
                ? 1
                : 0;
      }
      CAPTURE(kind, size);
      CHECK(found >= std::exchange(before, found));
    }
    CHECK(before == 15);
  }
}

TEST_CASE("appending more of the same keeps the strong borders") {
  for (Index seed = 1; seed <= 12; ++seed) {
    Random random(seed);
    const Y y = any_noise(6400, seed, random) +
                4 * signal(seed % 3 == 0 ? Shape::jumps : Shape::steps, 6400, 80, random);
    const Borders all = segment(y).borders();
    for (const Index rows : {400, 1600}) {
      const auto first = segment(y.head(rows));
      for (const auto& evidence : first.evidence()) {
        CAPTURE(seed, rows, evidence.border);
        if (evidence.strength > 8) CHECK(has_near(all, evidence.border, 5));
      }
    }
  }
}

TEST_CASE("a higher sensitivity never gives fewer levels and lines, and seldom fewer borders of all kinds") {
  int falls = 0;
  for (Index seed = 1; seed <= 100; ++seed) {
    Random random(seed);
    const Y y = any_noise(500, seed, random) + signal(static_cast<Shape>(seed % 5), 500, 60, random);
    Index lines_before = 0, all_before = 0;
    for (const double sensitivity : {0.1, 0.25, 0.5, 0.8, 1.0, 1.25, 2.0, 4.0, 10.0}) {
      CAPTURE(seed, sensitivity);
      const Index lines =
          segment(y, {.sensitivity = sensitivity, .kinds = {ChangeKind::level, ChangeKind::trend}}).size();
      CHECK(lines >= std::exchange(lines_before, lines));
      const Index all = segment(y, {.sensitivity = sensitivity}).size();
      falls += all < std::exchange(all_before, all) ? 1 : 0;
    }
  }
  CHECK(falls <= 2);
}
