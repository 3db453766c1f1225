#include <algorithm>
#include <cmath>
#include <vector>

#include <tseg/model/linear.hpp>
#include <tseg/model/mean.hpp>
#include <tseg/model/poisson.hpp>

#include "alarms.hpp"
#include "support/catch.hpp"

using namespace tseg;
using namespace tseg::testing;

namespace {

const double missing = std::nan("");

Index count_in(const auto& alarms, Index begin, Index end) {
  return std::ranges::count_if(alarms,
                               [&](const auto& alarm) { return alarm.row >= begin && alarm.row < end; });
}

}  // namespace

TEMPLATE_TEST_CASE("spikes raise no alarm and hide none", "", Mean<>, Mean<Likelihood>, Linear<>) {
  const int seed = GENERATE(range(0, 4));
  CAPTURE(seed);
  Eigen::VectorXd y = noise(3000, seed) + stairs({20, 20, 22}, 1000);
  for (Index row = seed; row < y.size(); row += 97)
    y.segment(row, 1 + row % 2).setConstant(seed < 2 ? -9999 : 3e38);
  CHECK(is_one_near(alarms_of(Detector(TestType{}, rare), y), 2000, 60));
}

TEMPLATE_TEST_CASE("a burst of garbage does not blind it", "", Mean<>, Mean<Likelihood>) {
  const double share = GENERATE(0.05, 0.25, 0.6, 1.0);
  const Index begin = GENERATE(0, 1000);
  const Index rows = GENERATE(400, 3000);
  CAPTURE(share, begin, rows);
  const Index end = begin + rows;
  Draws draws(1);
  Eigen::VectorXd y = noise(end + 1000, 2).array() + 20;
  for (Index row = begin; row < end; ++row) y[row] = draws.uniform() < share ? -9999 : y[row];
  y.tail(300).array() += 4;
  const auto alarms = alarms_of(Detector(TestType{}, rare), y);
  CHECK(count_in(alarms, begin, end + 300) <= 8);
  CHECK(count_in(alarms, end + 300, end + 700) == 0);
  CHECK(count_in(alarms, end + 700, end + 730) == 1);
}

TEMPLATE_TEST_CASE("a flat start neither blinds it nor sets it off", "", Mean<>, Mean<Likelihood>, Linear<>) {
  const double unit = GENERATE(1e-4, 1e4);
  const double level = GENERATE(0, 7);
  CAPTURE(unit, level);
  Eigen::VectorXd y = Eigen::VectorXd::Constant(3000, level);
  y[300] += 5 * unit;
  SECTION("a clean step") {
    y.tail(2000).array() += unit;
    const auto alarms = alarms_of(Detector(TestType{}, rare), y);
    CHECK((is_one_near(alarms, 1000, 8) && alarms[0].start == 1000));
  }
  SECTION("noise sets in, and later steps") {
    y.tail(2000) += unit * (noise(2000, 3) + stairs({0, 4}, 1000));
    const auto alarms = alarms_of(Detector(TestType{}, rare), y);
    CHECK((count_in(alarms, 0, 1000) == 0 && count_in(alarms, 1000, 2000) <= 2 &&
           count_in(alarms, 2000, 2015) == 1));
  }
}

TEMPLATE_TEST_CASE("errors that begin after a flawless start are reported", "", Mean<>, Mean<Likelihood>,
                   Poisson) {
  Draws draws(GENERATE(range(0, 6)));
  Eigen::VectorXd y =
      stairs({0, 0.2, 0.2, 0.7}, 500).unaryExpr([&](double p) { return draws.uniform() < p ? 1.0 : 0; });
  const auto alarms = alarms_of(Detector(TestType{}), y);
  CHECK((count_in(alarms, 500, 750) >= 1 && count_in(alarms, 1500, 1650) >= 1 && alarms.size() <= 4));
}

TEST_CASE("a sensor that sticks and recovers, or a clean ramp, raises no storm") {
  Eigen::VectorXd y = noise(22'000, 4);
  y.segment(1000, 20'000).setZero();
  CHECK(alarms_of(Detector(Mean{}, rare), y).size() <= 1);
  CHECK(alarms_of(Detector(Mean<Likelihood>{}, rare), y).size() == 2);
  CHECK(alarms_of(Detector(Linear{}), Eigen::VectorXd::LinSpaced(22'000, 0.1, 977.7)).empty());
}

TEST_CASE("noise that grows or fades is learnt again") {
  const double factor = GENERATE(0.01, 0.2, 0.5, 2.0, 5.0, 100.0);
  CAPTURE(factor);
  Eigen::VectorXd y = noise(5000, 5) + stairs({0, 0, 0, 0, 2}, 1000);
  y.tail(4000) *= factor;
  const auto alarms = alarms_of(Detector(Mean{}, rare), y);
  CHECK((count_in(alarms, 0, 4000) <= 3 && count_in(alarms, 4000, 4030) == 1));
}

TEST_CASE("missing values are passed over, and rows keep their numbers") {
  Eigen::VectorXd y = noise(4000, 6) + stairs({0, 0, 0, 50}, 1000);
  y.head(200).setConstant(missing);
  y.segment(1000, 1000).setConstant(missing);
  for (Index row = 0; row < y.size(); row += 2) y[row] = missing;
  const auto alarms = alarms_of(Detector(Mean{}, rare), y);
  CHECK((is_one_near(alarms, 3007, 1) && alarms[0].start == 3001));
}

TEST_CASE("a dead sensor does not hide the others, and is watched again when it is back") {
  Eigen::MatrixXd x(4000, 2);
  x << noise(4000, 7) + stairs({0, 0, 9, 9, 9, 9, 9, 9}, 500),
      noise(4000, 8) + stairs({5, 5, 5, 5, 5, 5, 5, -4}, 500);
  x.col(1).segment(GENERATE(0, 500), 2000).setConstant(missing);
  CHECK(starts_of(alarms_of(Detector<Mean<>, Eigen::Dynamic>(Mean{}, rare), x)) == Rows{1000, 3500});
}

TEST_CASE("channels that move together raise no more false alarms", "[large]") {
  const double shared = GENERATE(0.0, 1.0, 5.0);
  CAPTURE(shared);
  constexpr Index rows = 200'000;
  Eigen::MatrixXd x(rows, 6);
  for (Index col = 0; col < 6; ++col) x.col(col) = noise(rows, col + 1) + shared * noise(rows, 0);
  CHECK(alarms_of(Detector<Mean<>, Eigen::Dynamic>(Mean{}, {.run_length = 2000}), x).size() < rows / 1000);
  CHECK(alarms_of(Detector<Mean<Likelihood>, Eigen::Dynamic>({}, {.run_length = 2000}), x).size() <
        rows / 1000);
}
