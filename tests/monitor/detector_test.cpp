#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include <tseg/model.hpp>
#include <tseg/monitor/detector.hpp>
#include <tseg/search/refit.hpp>

#include "alarms.hpp"
#include "support/catch.hpp"

using namespace tseg;
using namespace tseg::testing;

namespace {

/// A user's model with nothing optional: no weights, no count of parameters, no prediction.
struct Waits {
  struct Summary {
    double samples = 0, total = 0;

    Summary& operator+=(const Summary& next) {
      samples += next.samples;
      total += next.total;
      return *this;
    }
  };

  static Summary summarize(const Series auto& waits, Index row) { return {1, waits(row, 0)}; }
  static double fit(const Summary& s) { return s.total / s.samples; }
  static double cost(const Summary& s) { return 2 * s.samples * std::log(fit(s)); }
};

}  // namespace

TEST_CASE("an alarm's fits are those of the rows on each side of its start") {
  // No row of this noise is far enough to lose weight.
  Draws draws(GENERATE(1, 2, 3));
  Eigen::VectorXd y = Eigen::VectorXd::NullaryExpr(1500, [&] { return draws.uniform(); });
  y.tail(500).array() += 0.2;
  const auto alarm = alarms_of(Detector(Mean{}, rare), y).at(0);
  CHECK((alarm.row > 1000 && alarm.row < 1120 && std::abs(alarm.start - 1000) < 40));
  const auto pieces = refit(y.head(alarm.row + 1), Mean{}, {static_cast<Index>(alarm.start)});
  CHECK(alarm.before.mean == Approx(pieces[0].fit.mean));
  CHECK(alarm.before.variance == Approx(pieces[0].fit.variance));
  CHECK(alarm.after.mean == Approx(pieces[1].fit.mean));
  CHECK((alarm.kind == ChangeKind::level && alarm.from == alarm.before.mean && alarm.to == alarm.after.mean));
  CHECK(
      (alarm.time == static_cast<double>(alarm.row) && alarm.start_time == static_cast<double>(alarm.start)));
}

TEST_CASE("a huge step is reported within a few rows, whatever the unit, the offset and the model") {
  const double unit = GENERATE(1e-60, 1.0, 1e100);
  const Index at = GENERATE(300, 1021);
  Eigen::VectorXd y = noise(1500, 4).array() + 1e6;
  y.tail(1500 - at).array() += 1000;
  y *= unit;
  const auto check = [&](const auto& model, Index delay) {
    const auto alarms = alarms_of(Detector(model, rare), y);
    REQUIRE(alarms.size() == 1);
    CAPTURE(delay, alarms[0].start, alarms[0].row, alarms[0].kind);
    CHECK((alarms[0].start == at && alarms[0].row < at + delay && alarms[0].kind == ChangeKind::level));
    CHECK((alarms[0].to - alarms[0].from) / unit == Approx(1000).margin(5));
  };
  check(Mean{}, 5);
  check(Linear{}, 5);
  check(Mean<Likelihood>{}, 8);
}

TEST_CASE("each model reports the change that it fits") {
  const Eigen::VectorXd calm = noise(2000, 5);
  Eigen::VectorXd y = calm;
  SECTION("spread") {
    y.tail(1000) *= 10;
    const auto alarms = alarms_of(Detector(Mean<Likelihood>{}, rare), y);
    REQUIRE(is_one_near(alarms, 1000, 10));
    CHECK((alarms[0].kind == ChangeKind::spread && alarms[0].from == Approx(1).margin(0.1) &&
           alarms[0].to > 4));
  }
  SECTION("trend") {
    y.tail(1000) += Eigen::VectorXd::LinSpaced(1000, 0, 100);
    y += Eigen::VectorXd::LinSpaced(2000, 0, 500);
    const auto alarms = alarms_of(Detector(Linear{}, rare), y);
    CHECK((!alarms.empty() && alarms[0].row > 1000 && alarms[0].row < 1035 && alarms[0].to > alarms[0].from));
  }
  SECTION("dynamics") {
    for (Index row = 1; row < 2000; ++row) y[row] += (row < 1000 ? 0.8 : -0.2) * y[row - 1];
    CHECK(is_one_near(alarms_of(Detector(Arx{.na = 1}, rare), y), 1000, 60));
    CHECK(is_one_near(alarms_of(Detector(Spliced{Arx{.na = 1}}, rare), y), 1000, 60));
  }
  SECTION("distribution") {
    y.tail(1000) = y.tail(1000).cwiseSign();
    CHECK(is_one_near(alarms_of(Detector(Kernel{}, rare), y), 1000, 400));
  }
  SECTION("counts, and a user's own model") {
    Draws draws(6);
    for (Index row = 0; row < 2000; ++row) y[row] = poisson_draw(draws, row < 1000 ? 0.05 : 0.5);
    CHECK(is_one_near(alarms_of(Detector(Poisson{}, rare), y), 1000, 100));
    for (Index row = 0; row < 2000; ++row) y[row] = (row < 1000 ? 1 : 4) * exponential_noise(draws, 0);
    const auto alarms = alarms_of(Detector(Waits{}, rare), y);
    REQUIRE(is_one_near(alarms, 1000, 40));
    CHECK((alarms[0].before == Approx(1).margin(0.1) && alarms[0].after > 2 && std::isnan(alarms[0].to)));
    CHECK_THROWS_WITH(Detector(Waits{}, {.direction = Direction::up}), Says("predict"));
  }
}

TEST_CASE("a sudden change of spread is seldom taken for one of level, nor the reverse") {
  int spreads = 0, levels = 0;
  for (int seed = 0; seed < 200; ++seed) {
    const auto kind_of = [](const Eigen::VectorXd& y) {
      return alarms_of(Detector(Mean<Likelihood>{}, rare), y).at(0).kind;
    };
    Eigen::VectorXd y = noise(400, seed);
    levels += kind_of(y + stairs({0, 0, 0, 3.0 + seed % 5}, 100)) == ChangeKind::level ? 1 : 0;
    y.tail(100) *= 20;
    spreads += kind_of(y) == ChangeKind::spread ? 1 : 0;
  }
  CHECK(spreads >= 160);
  CHECK(levels >= 180);
}

TEST_CASE("channels count alike in any units, and the alarm names those that changed") {
  Eigen::MatrixXd x(2000, 4);
  for (Index col = 0; col < 4; ++col) x.col(col) = noise(2000, 10 + col);
  x.col(1).tail(1000).array() += 3;
  x = x * Eigen::Vector4d(1e6, 1e-4, 1, 0).asDiagonal();
  const auto check = [&]<class M>(const M& model, Index delay) {
    const auto alarms = alarms_of(Detector<M, Eigen::Dynamic>(model, rare), x);
    REQUIRE(is_one_near(alarms, 1000, delay));
    CHECK((alarms[0].channels[0] == 1 && alarms[0].channels.size() <= 2));
    CHECK((alarms[0].to > 1e-4 && alarms[0].to < 4e-4));
  };
  check(Mean{}, 12);
  check(Mean<Likelihood>{}, 40);
  check(Pca{}, 60);
  check(on_columns({1}, Mean{}), 8);
  const auto both = sum_of(on_columns({0}, Mean<Likelihood>{}), on_columns({1}, Mean<Likelihood>{}));
  CHECK(is_one_near(alarms_of(Detector<decltype(both), Eigen::Dynamic>(both, rare), x), 1000, 16));
}

TEST_CASE("one direction is reported, and the other moves the level in silence") {
  const Eigen::VectorXd y = noise(2000, 7) + stairs({0, -5, 0, 5}, 500);
  const auto starts = [&](Direction direction) {
    return starts_of(alarms_of(Detector(Mean{}, {.run_length = 1e6, .direction = direction}), y));
  };
  CHECK(starts(Direction::both) == Rows{500, 1000, 1500});
  CHECK(starts(Direction::up) == Rows{1000, 1500});
  CHECK(starts(Direction::down) == Rows{500});
}

TEST_CASE("changes under the least size raise no alarm until they add up") {
  const Eigen::VectorXd y = noise(3000, GENERATE(1, 2, 3, 4)) + stairs({100, 102, 104, 106, 106, 120}, 500);
  for (const DetectorOptions& options : {DetectorOptions{.min_change = 5}, {.min_change_share = 0.05}}) {
    const auto alarms = alarms_of(Detector(Mean{}, options), y);
    REQUIRE(alarms.size() == 2);
    CHECK((alarms[0].row > 1500 && alarms[0].row < 1560 && alarms[0].from == Approx(100).margin(0.3)));
    CHECK((alarms[1].start == 2500 && alarms[1].row == 2502));
  }
}

TEST_CASE("a stated season raises no alarm and hides none") {
  const double period = GENERATE(24.0, 288.0, 100.5);
  const bool square = GENERATE(false, true);
  CAPTURE(period, square);
  Eigen::VectorXd y = noise(6000, 8);
  for (Index row = 0; row < y.size(); ++row) {
    const double wave = std::sin(2 * std::numbers::pi * (static_cast<double>(row) + 0.25) / period);
    y[row] += 10 * (square ? std::tanh(5 * wave) : wave) + (row < 4000 ? 0 : 3);
  }
  CHECK(is_one_near(alarms_of(Detector(Mean{}, {.run_length = 1e6, .seasons = {period}}), y), 4000, 12));
}

TEST_CASE("a season takes in a nightly job, and leaves out an early outage") {
  static constexpr Index day = 288;
  Eigen::VectorXd y = noise(20 * day, GENERATE(1, 2));
  for (Index row = 0; row < y.size(); ++row)
    y[row] += 20 * std::sin(2 * std::numbers::pi * static_cast<double>(row) / day) +
              (row % day / 6 == 4 ? 180 : 100);
  y.tail(2 * day).array() += 10;
  const bool outage = GENERATE(false, true);
  if (outage) y.segment(350, 100).setZero();
  const auto check = [&](const auto& model) {
    auto alarms = alarms_of(Detector(model, {.run_length = 1e6, .seasons = {day}}), y);
    // After the outage the shape is wrong, and the spread really falls as it mends.
    if (outage) std::erase_if(alarms, [](const auto& alarm) { return alarm.row / day < 18; });
    CHECK(is_one_near(alarms, 18 * day, 12));
  };
  check(Mean{});
  check(Mean<Likelihood>{});
  CHECK_THROWS_WITH(Detector(Poisson{}, {.seasons = {day}}), Says("counts"));
}

TEST_CASE("a primed detector watches from its first sample, and shows its open segment") {
  const Eigen::VectorXd history = noise(1000, 9) + stairs({0, 50}, 500);
  Detector detector(Mean{}, rare);
  CHECK_FALSE(detector.open_segment());
  detector.prime(history);
  const auto open = detector.open_segment();
  CHECK((open && open->begin == -500 && open->samples == 496 && open->fit.mean == Approx(50).margin(0.2)));
  CHECK_THROWS_WITH(detector.prime(history), Says("before the first sample"));
  const auto alarms = alarms_of(detector, Eigen::VectorXd::Constant(5, 60));
  CHECK((alarms.size() == 1 && alarms[0].start == 0 && alarms[0].row == 3));
}

TEST_CASE("a change within the warm-up is reported when that ends") {
  const Eigen::VectorXd y = noise(240, 1) + stairs({0, 100, 100, 100, 100, 103}, 40);
  const auto alarms = alarms_of(Detector(Mean{}, rare), y);
  REQUIRE(alarms.size() == 2);
  CHECK((alarms[0].start == 40 && alarms[0].row == 63 && std::abs(alarms[1].start - 200) <= 2));
}

TEST_CASE("frequent changes are all found") {
  Eigen::VectorXd y = noise(10'000, 2);
  for (Index row = 200; row < y.size(); ++row) y[row] += row / 100 % 2 == 0 ? 2 : 0;
  const auto alarms = alarms_of(Detector(Mean{}), y);
  const auto is_prompt = [](const auto& alarm) { return alarm.row % 100 < 30; };
  CHECK(std::ranges::count_if(alarms, is_prompt) >= 96);
  CHECK(alarms.size() <= 101);
}

TEST_CASE("options out of range are refused") {
  CHECK_THROWS_WITH(Detector(Mean{}, {.run_length = 5}), Says("run length"));
  CHECK_THROWS_WITH(Detector(Mean{}, {.min_change = -1}), Says("got -1"));
  CHECK_THROWS_WITH(Detector(Mean{}, {.seasons = {0}}), Says("period"));
  CHECK_THROWS_WITH(Detector(Mean{}, {.warm_up = 3}), Says("warm-up"));
}
