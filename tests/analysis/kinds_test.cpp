// The kinds of change that `segment` tells apart, and the states of its pieces.

#include <algorithm>
#include <cmath>
#include <vector>

#include <tseg/analysis/modes.hpp>
#include <tseg/analysis/segment.hpp>

#include "support/catch.hpp"
#include "support/scenes.hpp"

using namespace tseg;
using namespace tseg::testing;
using Y = Eigen::VectorXd;
using Borders = std::vector<Index>;
using Kinds = std::vector<ChangeKind>;

namespace {

template <int Channels>
Kinds kinds_of(const Changes<Channels>& found) {
  Kinds kinds;
  for (const auto& evidence : found.evidence()) kinds.push_back(evidence.kind);
  return kinds;
}

/// The only border, which must be near the row.
template <int Channels>
Evidence<Channels> only_change(const Changes<Channels>& found, Index row, Index margin) {
  REQUIRE(found.size() == 2);
  CHECK(std::abs(found.borders()[0] - row) <= margin);
  CHECK(found.evidence()[0].location.contains(found.borders()[0]));
  CHECK(found.evidence()[0].strength >= 1);
  return found.evidence()[0];
}

void check_what(const WhatChanged& what, Measure measure, double before, double after, double margin) {
  CHECK(what.measure == measure);
  CHECK(what.before == Approx(before).margin(margin));
  CHECK(what.after == Approx(after).margin(margin));
}

/// A step at row 400, more noise from 800, and a quicker rhythm from 1200.
Y three_kinds() {
  Random random(1);
  const Y noise = joined({white(800, random), 6 * white(800, random)});
  return 0.1 * noise + step_at(1600, 400, 4) + joined({wave(1200, 20, 1), wave(400, 7, 1)});
}

Eigen::MatrixXd noise_in(Index rows, Index cols, double memory, Random& random) {
  Eigen::MatrixXd x(rows, cols);
  for (Index col = 0; col < cols; ++col) x.col(col) = correlated(rows, memory, random);
  return x;
}

}  // namespace

TEST_CASE("each border says its kind, and what changed") {
  Random random(1);
  SECTION("level") {
    const auto change = only_change(segment(Y(white(400, random) + step_at(400, 150, 6))), 150, 0);
    CHECK(change.kind == ChangeKind::level);
    check_what(change.what, Measure::level, 0, 6, 0.3);
  }
  SECTION("trend") {
    const Y rise = curve(400, [](double t) { return 0.1 * std::max(t - 200, 0.0); });
    const auto change = only_change(segment(Y(white(400, random) + rise)), 200, 20);
    CHECK(change.kind == ChangeKind::trend);
    check_what(change.what, Measure::slope, 0, 0.1, 0.01);
  }
  SECTION("spread") {
    const auto change = only_change(segment(joined({white(400, random), 2 * white(400, random)})), 400, 15);
    CHECK(change.kind == ChangeKind::spread);
    check_what(change.what, Measure::deviation, 1, 2, 0.2);
  }
  SECTION("rhythm") {
    const Y y = joined({wave(600, 20, 1), wave(600, 8.5, 1)}) + 0.2 * white(1200, random);
    const auto change = only_change(segment(y), 600, 12);
    CHECK(change.kind == ChangeKind::pattern);
    check_what(change.what, Measure::period, 20, 8.5, 0.3);
  }
  SECTION("memory") {
    const auto change =
        only_change(segment(joined({white(1000, random), 0.6 * correlated(1000, 0.8, random)})), 1000, 30);
    CHECK(change.kind == ChangeKind::pattern);
    check_what(change.what, Measure::memory, 0, 0.8, 0.1);
  }
  SECTION("correlation") {
    Eigen::MatrixXd x = noise_in(1000, 3, 0, random);
    x.col(2).tail(500) = 0.8 * x.col(1).tail(500) + 0.6 * x.col(2).tail(500);
    const auto change = only_change(segment(x), 500, 25);
    CHECK(change.kind == ChangeKind::pattern);
    CHECK(change.channels == Borders{1, 2});
    check_what(change.what, Measure::correlation, 0, 0.8, 0.15);
  }
}

TEST_CASE("a change of spread is placed to the row, and its loud rows are no excursions") {
  Random random(2);
  Y y = curve(600, [&](double t) {
    return (t < 237 ? 1 : 30) * (random.uniform() < 0.5 ? -1 : 1) * random.uniform(0.5, 1);
  });
  const auto found = segment(y);
  CHECK(found.borders() == Borders{237});
  CHECK(found.excursions().empty());
  y[10] = y[236] = y[400] = missing;
  CHECK(segment(y).borders() == Borders{237});
}

TEST_CASE("a rhythm that stops is a change, and its cycles are none") {
  for (int seed = 1; seed <= 5; ++seed) {
    Random random(seed);
    const Y y =
        joined({wave(180, 36, 4), Y::Constant(170, 12), Y::Constant(150, 3)}) + 0.2 * white(500, random);
    const auto found = segment(y);
    CHECK(found.borders() == Borders{180, 350});
    CHECK(found.noise()[0].seasons.empty());
  }
}

TEST_CASE("only the kinds that are asked for are borders") {
  const Y y = three_kinds();
  const auto all = segment(y);
  REQUIRE(kinds_of(all) == Kinds{ChangeKind::level, ChangeKind::spread, ChangeKind::pattern});
  const auto steps = segment(y, {.kinds = {ChangeKind::level, ChangeKind::trend}});
  CHECK(only_change(steps, 400, 0).kind == ChangeKind::level);
  CHECK(segment(y, {.kinds = {ChangeKind::trend}}).borders().empty());
  for (const ChangeKind kind : {ChangeKind::spread, ChangeKind::pattern}) {
    const Kinds found = kinds_of(segment(y, {.kinds = {kind}}));
    CHECK_FALSE(found.empty());
    CHECK(found == Kinds(found.size(), kind));
  }
  CHECK_THROWS_WITH(segment(y, {.kinds = {}}), Says("at least one kind"));
}

TEST_CASE("stop rules act on every kind") {
  const Y y = three_kinds();
  const auto all = segment(y);
  CHECK(segment(y, Count{4}).borders() == all.borders());
  CHECK(segment(y, Penalty{*all.penalty()}).borders() == all.borders());
  CHECK(segment(y, Penalty{1e6 * *all.penalty()}).borders().empty());
  for (const Index count : {1, 2, 3, 6, 40}) CHECK(segment(y, Count{count}).size() == count);
  CHECK(std::ranges::includes(segment(y, Count{6}).borders(), all.borders()));
  CHECK(std::ranges::includes(all.borders(), segment(y, Count{3}).borders()));
  for (const auto& piece : segment(y, MinSize{450})) CHECK(piece.samples >= 450);
  CHECK(std::ranges::count(kinds_of(segment(y, {.min_change = 5})), ChangeKind::level) == 0);
}

TEST_CASE("changes of every kind ignore unit and offset, and have a seed") {
  const Y y = three_kinds();
  const Borders found = segment(y).borders();
  CHECK(segment(Y(y.array() + 1e6)).borders() == found);
  for (const double unit : {0x1p-300, 0x1p300}) CHECK(segment(Y(unit * y)).borders() == found);
  CHECK(segment(y, {.seed = 7}).size() == 4);
}

TEST_CASE("missing and gross values hide no change of pattern") {
  Random random(3);
  Y y = joined({wave(800, 24, 1), wave(800, 9, 1)}) + 0.2 * white(1600, random);
  for (double& value : y) value = random.uniform() < 0.05 ? missing : value;
  y.segment(300, 60).setConstant(missing);
  y[1200] = 1e37;
  CHECK(only_change(segment(y), 800, 15).kind == ChangeKind::pattern);
}

TEST_CASE("segment finds the right count in each scene of spread or pattern") {
  for (const Scene& scene : kind_scenes()) {
    int right = 0;
    for (int seed = 1; seed <= 10; ++seed) {
      Random random(seed);
      right += segment(scene.draw(random)).size() - 1 == scene.borders + scene.of_other_kinds ? 1 : 0;
    }
    INFO(scene.name);
    CHECK(right >= 8);
  }
}

TEST_CASE("walks and lines in several channels have no border") {
  int walks = 0, lines = 0;
  for (int seed = 1; seed <= 12; ++seed) {
    Random random(seed);
    const Index rows = seed % 2 == 0 ? 200 : 1000;
    walks += segment(noise_in(400, 3, 1, random)).size() > 1 ? 1 : 0;
    lines +=
        segment(Eigen::MatrixXd(noise_in(rows, 2, 0, random).colwise() + Y::LinSpaced(rows, 0, 10))).size() >
                1
            ? 1
            : 0;
  }
  CHECK(walks <= 1);
  CHECK(lines <= 1);
}

TEST_CASE("one sensor of fifty is found and named", "[large]") {
  Random random(4);
  Eigen::MatrixXd x = noise_in(600, 50, 0.6, random);
  CHECK(segment(x).borders().empty());
  SECTION("that steps") {
    x.col(17) += step_at(600, 250, 4);
    const auto change = only_change(segment(x), 250, 5);
    CHECK(change.kind == ChangeKind::level);
    CHECK(change.channels == Borders{17});
  }
  SECTION("that starts to oscillate") {
    x.col(31).tail(300) += wave(300, 9, 3);
    CHECK(only_change(segment(x), 300, 15).channels == Borders{31});
  }
  SECTION("and a thousand of noise give nothing") {
    CHECK(segment(noise_in(200, 1000, 0, random)).borders().empty());
  }
}

TEST_CASE("many regimes in a long series are all found, with progress", "[large]") {
  Random random(5);
  const Y y = curve(70'000, [&](double t) {
    return std::sin(t / (2 + std::fmod(std::floor(t / 700), 2))) + 0.3 * random.normal();
  });
  std::vector<double> shown;
  const auto found = segment(y, {.progress = [&](double done) {
                               shown.push_back(done);
                               return true;
                             }});
  REQUIRE(found.size() == 100);
  const Borders states = found.states();
  for (Index i = 0; i < 100; ++i) {
    CHECK(std::abs(found[i].begin - 700 * i) <= 25);
    CHECK(states[i] == 1 + i % 2);
  }
  CHECK(std::ranges::is_sorted(shown));
  CHECK(shown.size() > 50);
}

TEST_CASE("pieces that are alike share a state") {
  Random random(6);
  const auto level = [](double value) { return Y(Y::Constant(100, value)); };
  const Y levels =
      joined({level(0), level(10), level(0), level(20), level(10), level(0)}) + white(600, random);
  const auto found = segment(levels);
  CHECK(found.states() == Borders{1, 2, 1, 3, 2, 1});
  CHECK(find_modes(levels, found).labels == Borders{0, 1, 0, 2, 1, 0});
  CHECK(find_modes(levels, found, {.count = 2}).count == 2);

  const Y rhythms = joined({wave(600, 20, 1), wave(600, 9, 1), wave(600, 20, 1), wave(600, 14, 1)}) +
                    0.2 * white(2400, random);
  CHECK(segment(rhythms).states() == Borders{1, 2, 1, 3});
  const Y spreads =
      joined({white(300, random), 3 * white(300, random), white(300, random), 9 * white(300, random)});
  CHECK(segment(spreads).states() == Borders{1, 2, 1, 3});
  random = Random(1);
  const Y zigzag =
      curve(400, [](double t) { return 0.3 * std::abs(std::fmod(t, 200) - 100); }) + white(400, random);
  CHECK(segment(zigzag).states() == Borders{1, 2, 1, 2});
  CHECK(segment(white(50, random)).states() == Borders{1});
  CHECK(segment(Y()).states().empty());
}

TEST_CASE("more pieces than can be compared in pairs have states too", "[large]") {
  Random random(7);
  Y y = curve(36'000, [](double t) { return 15 * std::fmod(std::floor(t / 30), 3); }) + white(36'000, random);
  y.segment(3000, 30).array() -= 40;
  const Borders states = segment(y, {.seasons = {.periods = std::vector<double>{}}}).states();
  REQUIRE(states.size() == 1200);
  for (Index i = 0; i < 1200; ++i) CHECK(states[i] == (i == 100 ? 4 : 1 + i % 3));
}
