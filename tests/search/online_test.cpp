#include <vector>

#include <tseg/model/arx.hpp>
#include <tseg/model/linear.hpp>
#include <tseg/model/mean.hpp>
#include <tseg/search/refit.hpp>
#include <tseg/search/sliding_window.hpp>
#include <tseg/search/swab.hpp>

#include "support/catch.hpp"
#include "support/signals.hpp"

using namespace tseg;
using namespace tseg::testing;
using Borders = std::vector<Index>;

namespace {

/// The pieces keep the limit, and are what fitting the whole series on their borders gives.
template <class Input, class M>
void check_online(const Input& series, const M& model, double limit) {
  for (const auto& found :
       {sliding_window(series, model, MaxCost{limit}), swab(series, model, MaxCost{limit}, {.window = 64})}) {
    const auto expected = refit(series, model, found.borders());
    REQUIRE(found.size() == expected.size());
    for (Index i = 0; i < found.size(); ++i) {
      REQUIRE(found[i].cost <= limit);
      REQUIRE(found[i].cost == Approx(expected[i].cost).margin(1e-9));
      REQUIRE(found[i].gain == Approx(expected[i].gain).margin(1e-9));
      REQUIRE((found[i].end == expected[i].end && found[i].samples == expected[i].samples));
      REQUIRE((found[i].begin_time == expected[i].begin_time && found[i].end_time == expected[i].end_time));
    }
  }
}

}  // namespace

TEST_CASE("every online segment keeps its limit, the last one too") {
  const int seed = GENERATE(range(0, 15));
  Random random(seed);
  Eigen::VectorXd y = signal(static_cast<Shape>(seed % 5), random.integer(2000, 2500), 150, random);
  for (int i = 0; i < seed % 3 * 20; ++i) y[random.integer(0, y.size() - 1)] = missing;
  if (seed % 4 == 0) y.segment(700, 1300).setConstant(missing);
  y[y.size() - 1] = 50;
  const double limit = std::exp(random.uniform(-3, 6));
  check_online(y, Mean{}, limit);
  check_online(y, Linear{}, limit);
  check_online(switching_arx(1200, {300, 800}, random), Arx{}, limit / 10);
}

TEST_CASE("a sliding window gives a segment as soon as a sample breaks its limit") {
  SlidingWindow stream(Mean{}, MaxCost{1});
  for (int i = 0; i < 5; ++i) CHECK(stream.push(10.0 * i, 2.0).empty());
  CHECK_THROWS_WITH(stream.push(50, infinity), Says("row 5"));
  CHECK_THROWS_WITH(stream.push(39, 2.0), Says("row 5: time runs backwards"));
  const auto first = stream.push(50, 9.0);
  CHECK((first.size() == 1 && first[0].end == 5 && first[0].end_time == 50 && first[0].fit.mean == 2));
  const auto last = stream.finish();
  CHECK((last.size() == 1 && last[0].begin == 5 && last[0].end_time == 60));
  CHECK_THROWS_WITH(stream.push(60, 1.0), Says("finished"));
  CHECK_THROWS_WITH(SlidingWindow(Mean{}, Count{2}).push(1.0), Says("no meaning online"));
}

TEST_CASE("SWAB finds exact borders under a penalty, in bounded memory however long a segment is") {
  Random random(1);
  const Staircase stairs(60'000, 20'001, 9, random);
  Swab stream(Mean{}, Penalty{40}, {.window = 512});
  Borders found;
  Index most_kept = 0;
  for (Index row = 0; row < 60'000; ++row) {
    for (const auto& piece : stream.push(stairs.values[row])) {
      found.push_back(piece.end);
      CHECK(row - piece.end <= 2 * 512);
    }
    most_kept = std::max(most_kept, row - stream.oldest_row());
  }
  CHECK(found == stairs.borders);
  CHECK(most_kept < 2048);
  CHECK(stream.finish()[0].samples == 60'000 - 40'002);
}

TEST_CASE("a stream of several channels binds to a warm-up or to a reference") {
  Random random(2);
  Eigen::MatrixXd x = signals(Shape::noise, 900, 2, 1, random);
  x.bottomRows(400).col(1) *= 30;
  Swab<Mean<Likelihood>, Penalty, Eigen::Dynamic> stream(Mean<Likelihood>{}, Penalty{60});
  if (GENERATE(true, false)) stream.bind(x.topRows(100));
  Borders ends;
  for (Index row = 0; row < x.rows(); ++row) {
    for (const auto& piece : stream.push(x.row(row))) ends.push_back(piece.end);
  }
  CHECK_THROWS_WITH(stream.push(1.0), Says("has 2 channels"));
  for (const auto& piece : stream.finish()) ends.push_back(piece.end);
  CHECK(ends == Borders{500, 900});
}

TEST_CASE("an automatic penalty outgrows a flat or short warm-up") {
  Random random(GENERATE(range(0, 6)));
  const Index flat = random.integer(260, 700);
  Eigen::VectorXd y = signal(Shape::noise, 2000, 1, random).array() + 8;
  y.head(flat).setZero();
  CHECK(swab(y, Mean{}, Automatic{}, {.warm_up = 256}).borders() == Borders{flat});
  CHECK(swab(y.tail(1000), Linear{}, Automatic{}, {.warm_up = 1}).borders().empty());
  CHECK(swab(y.tail(3), Linear{}).size() == 1);
}

TEST_CASE("an automatic penalty comes down again after a burst of garbage, and from a flat start") {
  Random random(GENERATE(range(0, 3)));
  Eigen::VectorXd y = signal(Shape::noise, 5000, 1, random).array() + 20;
  y.tail(2000).array() += 8;
  SECTION("garbage") {
    for (double& value : y.segment(2000, 400)) value = random.uniform() < 0.25 ? -9999 : value;
    const Borders found = swab(y, Mean{}, Automatic{}, {.warm_up = 256}).borders();
    CHECK((found.back() == 3000 && found.size() < 30));
  }
  SECTION("small units") {
    y.head(400).setConstant(20);
    y *= 1e-4;
    CHECK(swab(y, Mean{}, Automatic{}, {.warm_up = 256}).borders() == Borders{3000});
    CHECK(swab(y, Mean{}, all_of(Automatic{}, Penalty{1}), {.warm_up = 256}).borders().empty());
  }
}

TEST_CASE("errors that begin after a flawless start give no crowd of borders") {
  Random random(GENERATE(range(0, 5)));
  Eigen::VectorXd y(1600);
  for (Index row = 0; row < y.size(); ++row)
    y[row] = random.uniform() < (row < 400 ? 0 : row < 1000 ? 0.2 : 0.6) ? 1 : 0;
  const Borders found = swab(y, Mean{}, Automatic{}, {.warm_up = 256}).borders();
  REQUIRE((found.size() == 2 || found.size() == 3));
  CHECK((std::abs(found.front() - 420) <= 25 && std::abs(found.back() - 1000) <= 40));
}
