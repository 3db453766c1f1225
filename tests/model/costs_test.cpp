// Poisson, Median, Kernel and FirstOrder.

#include <cmath>
#include <vector>

#include <tseg/core/many.hpp>
#include <tseg/model/first_order.hpp>
#include <tseg/model/kernel.hpp>
#include <tseg/model/median.hpp>
#include <tseg/model/poisson.hpp>
#include <tseg/search/refit.hpp>

#include "support/search_laws.hpp"

using namespace tseg;
using namespace tseg::testing;
using Values = std::vector<double>;

TEST_CASE("searches agree with brute force: counts, median and kernel") {
  const int seed = GENERATE(range(0, 6));
  Random random(seed);
  Eigen::VectorXd y = signal(Shape::steps, 150, 40, random);
  y[random.integer(0, 149)] = missing;
  check_searches(y.array().max(0).round().eval(), Poisson{}, 1 + seed % 3, random);
  check_searches(y, Median{}, 1 + seed % 3, random);
  if (seed < 2) check_searches(y, Kernel{.frequencies = 4}, 2, random);
}

TEST_CASE("the Poisson cost is the deviance, and invalid counts name their row") {
  const auto found = refit(Values{0, 0, 0, 2, 4}, Poisson{}, {3});
  CHECK((found[0].cost == 0 && found[1].cost == Approx(12 * (1 - std::log(3))) && found[1].fit.rate == 3));
  CHECK_THROWS_WITH(refit(Values{1, 2, -1}, Poisson{}, {}), Says("row 2"));
  CHECK_THROWS_WITH(refit(Values{1, 0.5}, Poisson{}, {}), Says("row 1"));
}

TEST_CASE("the median equals that of the sorted values") {
  Random random(GENERATE(range(0, 20)));
  Eigen::VectorXd y = signal(static_cast<Shape>(random.integer(0, 4)), random.integer(1, 3000), 500, random);
  if (y.size() % 3 == 0) y = y.array().round();
  y[0] = 1e9;
  Eigen::VectorXd sorted = y;
  std::sort(sorted.begin(), sorted.end());
  const double median = (sorted[(y.size() - 1) / 2] + sorted[y.size() / 2]) / 2;
  const auto piece = refit(y, Median{}, {})[0];
  CHECK(piece.fit.median == median);
  CHECK(piece.cost == Approx((y.array() - median).abs().sum()).epsilon(1e-12));
}

TEST_CASE("the kernel cost approaches that of the Gram matrix, in any unit") {
  Random random(1);
  const Eigen::VectorXd y = signal(Shape::noise, 200, 1, random);
  Values squares;
  for (const double a : y) {
    for (const double b : y) squares.push_back((a - b) * (a - b));
  }
  std::ranges::sort(squares);
  double gram = 0;
  for (const double square : squares) gram += std::exp(-square / squares[(squares.size() + 200) / 2]);
  CHECK(refit(y, Kernel{.frequencies = 2000}, {}).cost() == Approx(200 - gram / 200).epsilon(0.03));
  const Eigen::VectorXd moved = 1e4 * y.array() + 1e9;
  CHECK(refit(moved, Kernel{}, {}).cost() == Approx(refit(y, Kernel{}, {}).cost()));
}

TEST_CASE("the kernel finds a change of shape that keeps the mean and variance") {
  Random random(GENERATE(1, 2, 3));
  Eigen::VectorXd y = signal(Shape::noise, 1200, 1, random);
  y.tail(500) = y.tail(500).array().sign();
  CHECK(std::abs(bottom_up(y, Kernel{}, Count{2}).borders()[0] - 700) <= 15);
}

TEST_CASE("a first-order time constant is unbiased by noise, and empty if there is none") {
  Random random(1);
  const Eigen::VectorXd clean = 1 + 0.6 * (Eigen::ArrayXd::LinSpaced(150, 0, 149) / -20).exp();
  const FirstOrderFit exact = refit(clean, FirstOrder{}, {})[0].fit;
  CHECK((exact.tau == Approx(20) && exact.level == Approx(1) && exact.amplitude == Approx(0.6)));
  double sum = 0;
  for (int draw = 0; draw < 100; ++draw) {
    sum += refit((clean + 0.05 * signal(Shape::noise, 150, 1, random)).eval(), FirstOrder{}, {})[0]
               .fit.time_constant()
               .value();
  }
  CHECK(sum / 100 == Approx(20).epsilon(0.02));
  CHECK(!refit(signal(Shape::noise, 150, 1, random), FirstOrder{}, {})[0].fit.time_constant());
  CHECK(!refit(Eigen::VectorXd::LinSpaced(50, 0, 1).eval(), FirstOrder{}, {})[0].fit.time_constant());
  CHECK(refit(Values(9, 2), FirstOrder{}, {})[0].fit.at(3) == 2);
}

TEST_CASE("many series give the same results on any number of threads") {
  Random random(1);
  std::vector<Eigen::VectorXd> many;
  for (int i = 0; i < 20; ++i) many.push_back(signal(Shape::steps, 200, 50, random));
  const auto analyse = [](const Eigen::VectorXd& y) { return bottom_up(y, Median{}, Count{4}).borders(); };
  const auto found = for_each_series(many, analyse, {.threads = 4});
  for (int i = 0; i < 20; ++i) CHECK(found[i] == analyse(many[i]));
  many[7][3] = many[12][0] = infinity;
  CHECK_THROWS_WITH(for_each_series(many, analyse), Says("series 7: row 3"));
}

TEST_CASE("an exact search that would take too long is refused before any work") {
  const Values y(100'001, infinity);
  CHECK_THROWS_WITH(optimal(y, Median{}), Says("at most 100000 rows") && Says("bottom-up"));
  CHECK_THROWS_WITH(optimal(y, Median{}, Count{2}, {.allow_slow = true}), Says("row 0"));
}
