#include <cmath>
#include <vector>

#include <tseg/analysis/location.hpp>
#include <tseg/model/arx.hpp>
#include <tseg/model/function.hpp>
#include <tseg/model/linear.hpp>
#include <tseg/model/mean.hpp>
#include <tseg/model/median.hpp>
#include <tseg/model/poisson.hpp>
#include <tseg/search/bottom_up.hpp>
#include <tseg/search/penalty_path.hpp>
#include <tseg/search/top_down.hpp>

#include "support/catch.hpp"
#include "support/scenes.hpp"

using namespace tseg;
using namespace tseg::testing;
using Y = Eigen::VectorXd;
using Borders = std::vector<Index>;

namespace {

/// In how many of ten draws the automatic rule finds that many borders.
int right_counts(const auto& model, Index borders, const auto& draw) {
  int right = 0;
  for (int seed = 1; seed <= 10; ++seed) {
    Random random(seed);
    right += bottom_up(draw(random), model).size() == borders + 1 ? 1 : 0;
  }
  return right;
}

void check_quiet_and_alert(const auto& model) {
  for (const double coefficient : {0.0, 0.5, 0.9})
    CHECK(right_counts(model, 0, [&](Random& r) { return correlated(400, coefficient, r); }) >= 9);
  CHECK(right_counts(model, 7, [](Random& r) -> Y { return white(400, r) + uneven_steps(400, 7, 5, r); }) >=
        9);
}

}  // namespace

TEST_CASE("the automatic rule is quiet on noise and finds clear steps") {
  SECTION("mean") { check_quiet_and_alert(Mean{}); }
  SECTION("line") { check_quiet_and_alert(Linear{}); }
  SECTION("likelihood") { check_quiet_and_alert(Mean<Likelihood>{}); }
  SECTION("median") { check_quiet_and_alert(Median{}); }
}

TEST_CASE("the automatic rule sees what each model sees") {
  const auto counts = [](double second_rate) {
    return [=](Random& r) {
      return curve(
          400, [&](double t) { return std::poisson_distribution(t < 200 ? 2 : second_rate)(r.engine()); });
    };
  };
  CHECK(right_counts(Poisson{}, 0, counts(2)) >= 9);
  CHECK(right_counts(Poisson{}, 1, counts(4)) >= 9);

  const auto dynamics = [](double second_pole) {
    return [=](Random& r) {
      return (Y(400) << correlated(200, 0.8, r), correlated(200, second_pole, r)).finished();
    };
  };
  CHECK(right_counts(Arx{.na = 1, .nb = 0}, 0, dynamics(0.8)) >= 9);
  CHECK(right_counts(Arx{.na = 1, .nb = 0}, 1, dynamics(-0.5)) >= 9);
}

TEST_CASE("the automatic penalty stays near chance when a segment has many parameters") {
  Random random(1);
  Eigen::MatrixXd x = signals(Shape::noise, 200, 200, 200, random);
  CHECK(bottom_up(x, Mean{}).borders().empty());
  x.bottomRows(100).array() += 0.25;  // gains about 800, where chance gains about 200
  CHECK(bottom_up(x, Mean{}).borders() == Borders{100});
}

TEST_CASE("the automatic rule needs nothing of a model but its cost") {
  const CostFunction squares{[](const auto& rows) {
    double sum = 0, cost = 0;
    for (Index row = 0; row < rows.rows(); ++row) sum += rows(row, 0);
    for (Index row = 0; row < rows.rows(); ++row)
      cost += std::pow(rows(row, 0) - sum / static_cast<double>(rows.rows()), 2);
    return 1e-7 * cost;
  }};
  CHECK(right_counts(squares, 0, [](Random& r) { return correlated(200, 0.5, r); }) >= 9);
  CHECK(right_counts(squares, 3, [](Random& r) { return Staircase(200, 50, 4, r).values; }) >= 9);
}

TEST_CASE("the automatic penalty follows the unit, and every search takes and reports it") {
  Random random(3);
  const Staircase steps(300, 100, 8, random);
  const double penalty = bottom_up(steps.values, Mean{}).penalty().value();
  for (const double unit : {1e-6, 1e6}) {
    const Y y = steps.values.array() * unit + 1e9 * unit;
    for (const auto& found : {bottom_up(y, Mean{}), top_down(y, Mean{}), optimal(y, Mean{}),
                              optimal(y, Mean{}, MinSize{5}), optimal(y, Mean{}, Rules{})}) {
      CHECK(found.borders() == steps.borders);
      CHECK(found.penalty().value() / (unit * unit) == Approx(penalty).epsilon(1e-3));
    }
  }
  CHECK(optimal(steps.values, Mean{}, all_of(Automatic{}, Count{2})).size() == 2);
  CHECK(optimal(steps.values, Mean{}, all_of(Automatic{}, Count{9})).size() == 3);
}

TEST_CASE("the automatic rule copes without noise, with a spike and with few rows") {
  CHECK(optimal(Y(Y::Ones(50)), Mean{}).borders().empty());
  CHECK(bottom_up(Y(Y::Ones(50)), Mean<Likelihood>{}).borders().empty());
  CHECK(optimal(step_at(35, 22, 1), Mean{}).borders() == Borders{22});
  CHECK(optimal(step_at(6, 3, 9), Mean{}).borders() == Borders{3});
  CHECK(bottom_up(Y(Y::LinSpaced(1000, 1e6, 1e6 + 33.3)), Linear{}).borders().empty());
  Random random(1);
  Y spiked = white(200, random);
  spiked[70] = 40;
  CHECK(optimal(spiked, Mean{}).borders().empty());
  CHECK(bottom_up(spiked, Linear{}).borders().empty());
  for (Index rows = 0; rows < 4; ++rows) CHECK(bottom_up(white(rows, random), Linear{}).borders().empty());
}

TEST_CASE("the automatic rule takes sparse events for noise, but keeps clean steps") {
  const auto each_row = [](auto value) {
    return [=](Random& r) { return curve(900, [&](double t) { return value(r, t); }); };
  };
  const auto rare = [](Random& r, double) { return std::poisson_distribution(0.02)(r.engine()); };
  const auto rounded = [](Random& r, double) { return std::round(0.25 * r.normal()); };
  const auto showers = [](Random& r, double) { return r.uniform() < 0.8 ? 0 : -std::log(1 - r.uniform()); };
  CHECK(right_counts(Poisson{}, 0, each_row(rare)) >= 9);
  CHECK(right_counts(Mean<Likelihood>{}, 0, each_row(rounded)) == 10);
  CHECK(right_counts(Mean{}, 0, each_row(showers)) == 10);
  CHECK(right_counts(Poisson{}, 1, each_row([=](Random& r, double t) {
                       return t < 450 ? rare(r, t) : std::poisson_distribution(0.5)(r.engine());
                     })) == 10);

  const Y square = curve(300, [](double t) { return std::fmod(std::floor(t / 5), 2); });
  CHECK(bottom_up(square, Mean{}).size() == 60);
  Random random(1);
  Y spiked = white(300, random) + step_at(300, 120, 8);
  spiked[30] = spiked[200] = 80;
  CHECK(bottom_up(spiked, Mean{}).borders() == Borders{120});
}

TEST_CASE("the automatic rule neither collapses under many changes nor runs away on held readings") {
  const auto check = [](const auto& model) {
    Random random(1);
    const Index levels = bottom_up(random_levels(60, random), model).size();
    CHECK(levels > 45);
    CHECK(levels <= 62);
    CHECK(bottom_up(held(white(100, random), 8), model).borders().empty());
    CHECK(bottom_up(Y((100 * white(120, random)).array().round()), model).borders().empty());
  };
  check(Mean{});
  check(Linear{});
  check(Mean<Likelihood>{});
  check(Median{});
}

TEST_CASE("the automatic rule sets aside the spikes that surprise a model, and says so") {
  Random random(1);
  Y y = Staircase(600, 150, 8, random).values;
  y[77] += 50;
  const auto found = bottom_up(y, Mean<Likelihood>{});
  CHECK(found.borders() == Borders{150, 300, 450});
  REQUIRE(found.excursions().size() == 1);
  CHECK(found.excursions()[0].begin == 77);
  CHECK(found.skipped_rows() == 1);
  CHECK(found.runner_up().value().strength < 1);
  CHECK(bottom_up(y, Mean<Likelihood>{}, Count{4}).skipped_rows() == 0);

  // Pulses in an input are what the model learns from.
  Eigen::MatrixXd io = Eigen::MatrixXd::Zero(600, 2);
  for (Index row = 1; row < 600; ++row) {
    io(row, 1) = 0.1 * random.normal() + (row % 97 == 0 ? 20 : 0);
    io(row, 0) = 0.8 * io(row - 1, 0) + 2 * io(row - 1, 1) + 0.1 * random.normal();
  }
  io(250, 0) += 30;
  const auto plant = bottom_up(io, Arx{.na = 1, .nb = 1, .nk = 1});
  REQUIRE(plant.size() == 1);
  CHECK(plant[0].fit.b[0] == Approx(2).margin(0.02));
  CHECK(plant[0].fit.variance == Approx(0.01).epsilon(0.2));
}

TEST_CASE("a sensitivity divides the automatic penalty") {
  Random random(1);
  const Y y = white(300, random);
  const double usual = bottom_up(y, Mean{}).penalty().value();
  CHECK(bottom_up(y, Mean{}, Automatic{4}).penalty().value() == Approx(usual / 4));
  CHECK(optimal(y, Mean{}, Rules{.sensitivity = 0.5}).penalty().value() == Approx(2 * usual));
  CHECK_THROWS_WITH(bottom_up(y, Mean{}, Automatic{-1}), Says("got -1"));
}

TEST_CASE("a penalty equal to a border's gain ends the search") {
  Random random(1);
  const Y y = white(200, random);
  CHECK(bottom_up(y, Median{}, Penalty{0}).back().end == 200);
  for (const auto& piece : bottom_up(y, Median{}, Count{20})) {
    if (piece.gain > 0) CHECK(bottom_up(y, Median{}, Penalty{piece.gain}).back().end == 200);
  }
}

TEST_CASE("the penalty path holds exactly the optimal segmentations") {
  Random random(GENERATE(1, 2, 3));
  Y y = signal(Shape::steps, 120, 20, random);
  y[17] = missing;
  const double highest = GENERATE(40.0, infinity);
  const PenaltyPath path = penalty_path(y, Mean{}, {.lowest = 1.5, .highest = highest});
  REQUIRE(path.size() > 5);
  CHECK(path.front().highest == highest);
  CHECK(path.back().lowest == 1.5);
  for (std::size_t i = 0; i < path.size(); ++i) {
    if (i > 0) CHECK(path[i].highest == path[i - 1].lowest);
    for (const double penalty : {path[i].lowest * (1 + 1e-7), std::min(path[i].highest * (1 - 1e-7), 1e9)}) {
      const auto best = optimal(y, Mean{}, Penalty{penalty});
      CHECK(best.borders() == path[i].borders);
      CHECK(best.cost() == Approx(path[i].cost));
    }
  }
}

TEST_CASE("the penalty path has a range by default, and checks a given one") {
  Random random(1);
  const Y y = Staircase(300, 100, 5, random).values;
  const PenaltyPath path = penalty_path(y, Mean{});
  CHECK(path.front().segments() == 1);
  CHECK(path.back().lowest == Approx(optimal(y, Mean{}).penalty().value() / 4));
  CHECK(penalty_path(y, Mean{}, {.lowest = 30, .highest = 30}).size() == 1);
  CHECK(penalty_path(Y(), Mean{}).empty());
  CHECK_THROWS_WITH(penalty_path(y, Mean{}, {.lowest = 3, .highest = 2}), Says("got 3 and 2"));
}

TEST_CASE("location intervals under another model cover the true border") {
  int covered = 0;
  Index rows = 0;
  for (int seed = 1; seed <= 100; ++seed) {
    Random random(seed);
    Y y = white(200, random);
    y.tail(100) *= 3;
    const Location location =
        locations(y, Mean<Likelihood>{}, bottom_up(y, Mean<Likelihood>{}, Count{2}).borders()).at(0);
    covered += location.contains(100) ? 1 : 0;
    rows += location.last - location.first + 1;
  }
  CHECK(covered >= 92);
  CHECK(rows < 100 * 25);
}
