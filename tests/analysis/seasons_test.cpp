#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>
#include <numbers>
#include <span>
#include <vector>

#include <tseg/core/time.hpp>
#include <tseg/noise/seasons.hpp>

#include "support/catch.hpp"
#include "support/scenes.hpp"

using namespace tseg;
using namespace tseg::testing;
using Eigen::VectorXd;

namespace {

constexpr double hour = 3600, day = 24 * hour, year = 365.2425 * day;

VectorXd even_times(Index rows, double step = 1, double first = 0) {
  return curve(rows, [=](double row) { return first + row * step; });
}

VectorXd sine_at(const VectorXd& times, double period, double amplitude) {
  return amplitude * (2 * std::numbers::pi / period * times.array()).sin();
}

/// The sum of the seasons less the true pattern, whose mean does not count.
VectorXd misfit(const std::vector<Season>& seasons, const VectorXd& times, const VectorXd& truth) {
  VectorXd errors = -truth;
  for (const Season& season : seasons)
    errors += times.unaryExpr([&](double time) { return season.at(time); });
  return errors.array() - errors.mean();
}

double root_mean_square(const VectorXd& values) { return std::sqrt(values.array().square().mean()); }

/// Checks that the pattern is found in `pattern + rest`, and returns its seasons.
std::vector<Season> check_found(const VectorXd& times, const VectorXd& pattern, const VectorXd& rest,
                                double tolerance, const SeasonOptions& options = {}) {
  const VectorXd y = pattern + rest;
  const std::vector<Season> seasons = find_seasons(timed(times, y), 0, options);
  REQUIRE_FALSE(seasons.empty());
  CHECK(root_mean_square(misfit(seasons, times, pattern)) < tolerance);
  return seasons;
}

std::span<double> span_of(VectorXd& values) {
  return {values.data(), static_cast<std::size_t>(values.size())};
}

}  // namespace

TEST_CASE("A season has its period and shape") {
  Random random(1);
  const VectorXd y = wave(500, 24, 3) + white(500, random);
  const std::vector<Season> seasons = find_seasons(y);
  REQUIRE(seasons.size() == 1);
  CHECK(seasons[0].period == 24);
  CHECK(seasons[0].range() == Approx(6).margin(0.4));
  CHECK(seasons[0].at(6) == Approx(3).margin(0.3));
  CHECK(seasons[0].at(6 - 2400) == Approx(seasons[0].at(6)));
  CHECK(curve(240, [&](double t) { return seasons[0].at(t / 10); }).mean() == Approx(0).margin(1e-3));
  CHECK_FALSE(seasons[0].angular);
}

TEST_CASE("The manual's example takes a season out") {
  const VectorXd times = even_times(240, hour, 1.7e9);
  VectorXd y = sine_at(times, day, 1);
  const std::vector<Season> seasons = find_seasons(timed(times, y), 0, {.dated = true});
  for (const Season& season : seasons) {
    for (Index row = 0; row < y.size(); ++row) y[row] -= season.at(times[row]);
  }
  CHECK(y.cwiseAbs().maxCoeff() < 0.02);
}

TEST_CASE("Seasons without noise leave under 1% of their range") {
  const VectorXd times = even_times(500);
  const auto check = [&](const VectorXd& pattern) {
    const std::vector<Season> seasons = find_seasons(pattern);
    CHECK(misfit(seasons, times, pattern).cwiseAbs().maxCoeff() <
          0.01 * (pattern.maxCoeff() - pattern.minCoeff()));
    return seasons;
  };
  for (const double period : {2.0, 2.7, 7.0, 12.5, 37.31, 124.0}) {
    CAPTURE(period);
    const std::vector<Season> seasons = check(wave(500, period, 1, 0.2));
    REQUIRE(seasons.size() == 1);
    CHECK(seasons[0].period == Approx(period).epsilon(1e-3));
  }
  CHECK(check(wave(500, 11.3, 3) + wave(500, 83.1, 2)).size() == 2);
  CHECK(check(curve(500, [](double t) { return std::fmod(t, 53); })).at(0).angular);
  CHECK(check(curve(500, [](double t) { return std::fmod(t, 40) < 15 ? 1 : 0; })).at(0).angular);
}

TEST_CASE("A season's phase follows the time stamps") {
  Random random(2);
  VectorXd times = even_times(1500, 600);
  VectorXd noise = white(1500, random);
  SECTION("across a short outage") { times.tail(900).array() += 50 * 600; }
  SECTION("across an outage as long as the series") { times.tail(900).array() += 1530 * 600; }
  SECTION("at random times") {
    for (double& time : times) time = random.uniform(0, 10 * day);
    std::ranges::sort(times);
  }
  SECTION("with ties") { times = (times / hour).array().floor() * hour; }
  SECTION("with a stray stamp") { times[0] = -50 * year; }
  SECTION("with missing values") {
    for (double& value : noise) value = random.uniform() < 0.3 ? missing : value;
  }
  const std::vector<Season> seasons = check_found(times, sine_at(times, day, 5), noise, 0.25);
  CHECK(seasons.size() == 1);
  CHECK(seasons[0].period == Approx(day).epsilon(2e-3));
}

TEST_CASE("Shifts, trends, wander and spikes leave a season alone") {
  Random random(3);
  VectorXd rest = white(600, random);
  SECTION("one shift") { rest += step_at(600, 333, 5); }
  SECTION("a huge shift") { rest += step_at(600, 333, 1e6); }
  SECTION("ten shifts") { rest += uneven_steps(600, 10, 10, random); }
  SECTION("a steep trend") { rest += even_times(600, 5); }
  SECTION("wander") { rest += 0.5 * correlated(600, 1, random); }
  SECTION("heavy tails") { rest = heavy_tailed(600, random); }
  SECTION("many spikes") {
    for (double& value : rest) value += random.uniform() < 0.03 ? 1000 : 0;
  }
  SECTION("fill codes") { rest[17] = rest[300] = 1e36; }
  CHECK(check_found(even_times(600), wave(600, 30.4, 4), rest, 0.35).size() == 1);
}

TEST_CASE("Four cycles make a season") {
  Random random(4);
  const VectorXd rest = correlated(1460, 0.7, random) + step_at(1460, 800, 20);
  check_found(even_times(1460), wave(1460, 365.25, 7), rest, 0.5);
}

TEST_CASE("One outlier does not hide five weeks") {
  Random random(5);
  VectorXd rest = 0.3 * white(35, random);
  rest[9] += 41;
  const VectorXd pattern = curve(35, [](double t) { return 4 * std::fmod(t, 7); });
  CHECK(check_found(even_times(35), pattern, rest, 0.3)[0].period == 7);
}

TEST_CASE("A day is found within a week") {
  Random random(6);
  const Index rows = 6 * 168;
  const VectorXd times = even_times(rows, hour, 1.7e9);
  const VectorXd workday = wave(rows, 24, 5), weekend = wave(rows, 24, 2, 0.2);
  VectorXd pattern(rows);
  for (Index row = 0; row < rows; ++row) pattern[row] = row / 24 % 7 < 5 ? workday[row] : weekend[row] - 1;
  const bool dated = GENERATE(false, true);
  const std::vector<Season> seasons =
      check_found(times, pattern, white(rows, random), 0.45, {.dated = dated});
  REQUIRE(seasons.size() == 2);
  CHECK(seasons[0].period == day);
  CHECK(seasons[1].period == 7 * day);
}

TEST_CASE("Monthly dates give a year") {
  using namespace std::chrono;
  Random random(7);
  VectorXd times(96), pattern(96);
  for (int i = 0; i < 96; ++i) {
    const sys_days date = (2001y / January + months(i)) / 1;
    times[i] = static_cast<double>(date.time_since_epoch().count()) * ::day;
    pattern[i] = i % 12 == 11 ? 10 : i % 12 / 4.0;
  }
  const VectorXd rest = white(96, random) + even_times(96, 0.3);
  const std::vector<Season> seasons = check_found(times, pattern, rest, 0.6, {.dated = true});
  CHECK(seasons.size() == 1);
  CHECK(seasons[0].period == ::year);
}

TEST_CASE("A period that is not of the calendar stays as it is") {
  Random random(8);
  const double tide = 24.84 * hour;
  const VectorXd times = even_times(1000, hour);
  const auto seasons = check_found(times, sine_at(times, tide, 4), white(1000, random), 0.2, {.dated = true});
  CHECK(seasons[0].period == Approx(tide).epsilon(1e-3));
}

TEST_CASE("A period holds over a long series") {
  Random random(9);
  check_found(even_times(100'000), wave(100'000, 17.123, 1), white(100'000, random), 0.03);
}

TEST_CASE("Seasons do not depend on units") {
  Random random(10);
  const VectorXd y = wave(400, 19.3, 3) + white(400, random);
  const Season plain = find_seasons(y).at(0);
  for (const double unit : {1e-100, 1e-3, 1e200}) {
    const VectorXd times = even_times(400, 0.25, 1.7e9);
    const VectorXd scaled = unit * (y.array() + 1e6);
    const Season season = find_seasons(timed(times, scaled)).at(0);
    CHECK(season.period == Approx(plain.period / 4));
    CHECK(season.at(times[7]) / unit == Approx(plain.at(7)));
  }
}

TEST_CASE("Noise, steps and rounding are not seasons") {
  const std::vector<std::function<VectorXd(Index, Random&)>> kinds{
      white,
      heavy_tailed,
      [](Index n, Random& r) { return correlated(n, 0.5, r); },
      [](Index n, Random& r) { return correlated(n, 0.9, r); },
      [](Index n, Random& r) { return correlated(n, 1, r); },
      [](Index n, Random& r) { return signal(Shape::steps, n, 20, r); },
      [](Index n, Random& r) -> VectorXd { return white(n / 5, r).transpose().replicate(5, 1).reshaped(); },
      [](Index n, Random& r) -> VectorXd { return even_times(n, r.uniform(0.02, 0.5)).array().round(); }};
  Random random(11);
  Index seasonal = 0;
  for (const auto& draw : kinds) {
    for (int i = 0; i < 100; ++i)
      seasonal += find_seasons(draw(i % 2 == 0 ? 60 : 400, random)).empty() ? 0 : 1;
  }
  CHECK(seasonal < 8);
}

TEST_CASE("Series with nothing to go on have no season") {
  CHECK(find_seasons(std::vector<double>{}).empty());
  CHECK(find_seasons(std::vector{1.0, 2.0, 1.0}).empty());
  CHECK(find_seasons(std::vector(100, 3.0)).empty());
  CHECK(find_seasons(std::vector(100, missing)).empty());
  const VectorXd one_time = VectorXd::Zero(100), y = wave(100, 10, 1);
  CHECK(find_seasons(timed(one_time, y)).empty());
}

TEST_CASE("Periods can be stated or turned off") {
  Random random(12);
  const VectorXd y = wave(250, 100, 3) + wave(250, 7, 2) + white(250, random);
  const std::vector<Season> stated = find_seasons(y, 0, {.periods = std::vector{7.0, 100.0}});
  REQUIRE(stated.size() == 2);
  CHECK(stated[0].period == 7);
  CHECK(stated[1].period == 100);
  CHECK(root_mean_square(misfit(stated, even_times(250), wave(250, 100, 3) + wave(250, 7, 2))) < 0.4);
  CHECK(find_seasons(y, 0, {.periods = std::vector<double>{}}).empty());
}

TEST_CASE("Bad periods, channels and rows are refused") {
  VectorXd y = wave(100, 10, 1);
  const auto with = [&](double period) { return find_seasons(y, 0, {.periods = std::vector{period}}); };
  for (const double period : {0.0, -1.0, missing, infinity})
    CHECK_THROWS_WITH(with(period), Says("finite and positive"));
  CHECK_THROWS_WITH(with(60), Says("at most half"));
  CHECK_THROWS_WITH(with(1.5), Says("at least twice"));
  CHECK_THROWS_AS(find_seasons(y, 1), InvalidInput);
  const VectorXd backwards = even_times(100, -1);
  CHECK_THROWS_WITH(find_seasons(timed(backwards, y)), Says("row 1"));
  y[3] = infinity;
  CHECK_THROWS_WITH(find_seasons(y), Says("row 3"));
}

TEST_CASE("Seasons are subtracted from the values that are there") {
  Random random(13);
  VectorXd times = even_times(400);
  const VectorXd pattern = wave(400, 80, 4), levels = step_at(400, 130, 3) - step_at(400, 290, 2);
  VectorXd y = pattern + levels + white(400, random);
  y[50] = missing;
  VectorXd adjusted = y;
  std::vector<Season> seasons = detail::seasonal::remove_seasons(span_of(times), span_of(adjusted), 0, {});
  REQUIRE(seasons.size() == 1);
  CHECK(std::isnan(adjusted[50]));
  CHECK(adjusted[51] == Approx(y[51] - seasons[0].at(51)));
}
