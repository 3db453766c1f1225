#include <random>
#include <string>
#include <vector>

#include <tseg/events/bridge.hpp>
#include <tseg/events/slices.hpp>
#include <tseg/model/linear.hpp>
#include <tseg/model/mean.hpp>
#include <tseg/search/bottom_up.hpp>

#include "support/catch.hpp"

using namespace tseg;

TEST_CASE("lines become trends, whatever the unit and the offset") {
  const double scale = GENERATE(1e-6, 1.0, 1e6);
  std::vector<double> y;
  for (int i = 0; i < 90; ++i) y.push_back(scale * (1000 + (i < 30 ? i : i < 60 ? 50 : 90 - i)));
  const auto lines = bottom_up(y, Linear{}, Count{3});
  CHECK(to_events(lines) ==
        std::vector<Event<Trend>>{{Trend::rising, 0, 30}, {Trend::flat, 30, 60}, {Trend::falling, 60, 90}});
  CHECK(to_events(lines, [](const auto& fit) { return fit.slope < -1e-7 ? "down" : "other"; })[2].label ==
        "down");
  CHECK(to_events(lines, std::vector{4, 7, 4})[1] == Event<int>{7, 30, 60});
  CHECK_THROWS_WITH(to_events(lines, std::vector{4}), Says("each of the 3 pieces; got 1"));
  CHECK_THROWS_WITH(to_events(lines, ByTrend{.channel = 1}), Says("channel"));
}

TEST_CASE("noise and constants are flat") {
  std::mt19937 random(1);
  std::vector<double> y(200, 0.1);
  CHECK(to_events(bottom_up(y, Linear{}, Count{1}))[0].label == Trend::flat);
  for (double& value : y) value = random() % 100;
  CHECK(to_events(bottom_up(y, Linear{}, Count{1}))[0].label == Trend::flat);
}

TEST_CASE("coincidences are a timed series that can be segmented") {
  std::vector<Event<>> events = {{"day", 100, 110}, {"night", 110, 120}};
  for (int i = 0; i < 20; ++i) events.push_back({"tick", 100.0 + i, 100.0 + i});
  const auto series = coincidences(events);
  CHECK(series.labels() == std::vector<std::string>{"day", "night", "tick"});
  CHECK((series.rows() == 20 && series(9, 0) == 1 && series(10, 0) == 0 && series(10, 2) == 0));
  const auto regimes = bottom_up(series, Mean{}, Count{2});
  CHECK((regimes[1].begin_time == 110 && regimes[1].end_time == 120));
}
