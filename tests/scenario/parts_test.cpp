// Distances, features and calibrated numbers against closed forms.

#include <cmath>
#include <numbers>
#include <vector>

#include <tseg/scenario.hpp>

#include "support/catch.hpp"
#include "support/signals.hpp"

using namespace tseg;

namespace {

Curve curve_of(Index rows, const auto& value_at, double step = 1) {
  Curve curve;
  for (Index row = 0; row < rows; ++row) {
    curve.times.push_back(step * static_cast<double>(row));
    curve.values.push_back(value_at(curve.times.back()));
  }
  return curve;
}

/// Flat until time 20, rising until 50, then falling.
double roof(double time) { return time < 20 ? 1 : time < 50 ? 2 + 0.1 * (time - 20) : 9 - 0.05 * time; }

void check_equal(const std::vector<double>& found, const std::vector<double>& expected) {
  REQUIRE(found.size() == expected.size());
  for (std::size_t i = 0; i < found.size(); ++i) CHECK(found[i] == Approx(expected[i]).margin(1e-9));
}

}  // namespace

TEST_CASE("Distances equal their closed forms, in any coordinates") {
  // Three independent coordinates: N(0, 1) against N(2, 4) in the first two, and equal in the third.
  Eigen::MatrixXd turn = Eigen::MatrixXd::Identity(3, 3);
  if (GENERATE(false, true)) turn << 1, 2, 0, -1e-6, 1e-6, 3e-6, 5e5, 0, 1e5;
  const auto gaussian = [&](double mean, double deviation) {
    Eigen::MatrixXd root = turn;
    root.leftCols(2) *= deviation;
    return Gaussian(mean * (turn.col(0) + turn.col(1)), root * root.transpose());
  };
  const Gaussian a = gaussian(0, 1), b = gaussian(2, 2);
  CHECK(Bhattacharyya{}(a, b) == Approx(2 * (0.2 + std::log(1.25) / 2)));
  CHECK(SymmetricKl{}(a, b) == Approx(2 * 3.625));
  CHECK(Mahalanobis{}(a, b) == Approx(2 * 1.6));
  for (const AnyClusterDistance distance :
       {AnyClusterDistance(Bhattacharyya{}), {SymmetricKl{}}, {Mahalanobis{}}}) {
    CHECK(distance(a, b) == Approx(distance(b, a)));
    CHECK(distance(b, b) == Approx(0).margin(1e-9));
  }
  CHECK_THROWS_WITH(Gaussian(Eigen::VectorXd::Zero(2), Eigen::MatrixXd::Ones(2, 2)),
                    Says("positive definite"));
}

TEST_CASE("Student's tail equals the tables") {
  CHECK(detail::student_tail(1, 1) == Approx(0.25));
  CHECK(detail::student_tail(2.919986, 2) == Approx(0.05));
  CHECK(detail::student_tail(-2.353363, 3) == Approx(0.95));
  CHECK(detail::student_tail(2.763769, 10) == Approx(0.01));
  CHECK(detail::student_tail(1.699127, 29) == Approx(0.05));
}

TEST_CASE("A flawless record of N trials gives a probability of (N + 1)/(N + 2)") {
  const std::vector<detail::HeldOut> trials(8, {{{1, 1}, {0.5, 2.5}}, 0});
  CHECK(detail::probabilities_of(trials[0].scores, detail::fit_sharpness(trials))[0] ==
        Approx(0.9).margin(1e-3));
}

TEST_CASE("Shared borders find the corners, and ignore how a curve is sampled") {
  const std::vector<FramedRun> runs = {
      {{curve_of(80, roof), curve_of(80, [](double t) { return 3 * roof(t); })}}};
  const SharedBorders bound = SharedBorders{3, false}.bind(runs, {.begin = 0, .end = 79, .samples = 80});
  check_equal(bound.edges, {-0.5, 19.5, 49.5, 79.5});
  for (const double step : {1, 2})
    check_equal(bound(curve_of(static_cast<Index>(80 / step), roof, step)),
                {1, 0, roof(34.5), 3, roof(64.5), -1.5});
  CHECK(std::isnan(bound(curve_of(60, roof)).back()));
}

TEST_CASE("Roughness is the logarithm of the noise") {
  testing::Random random(1);
  const SharedBorders whole{.segments = 1, .edges = {0, 4000}, .least_roughness = 1e-9};
  CHECK(std::exp(whole(curve_of(4000, [&](double t) { return 1e9 + t + 0.2 * random.normal(); }))[2]) ==
        Approx(0.2).epsilon(0.05));
}

TEST_CASE("Own vertices and per-segment parameters describe a known curve") {
  const Curve curve = curve_of(80, roof);
  check_equal(OwnVertices{3}(curve), {1, 1, std::log(20), 2, roof(49), std::log(30), roof(50), roof(79)});
  check_equal(OwnVertices{3, false}(curve), {1, 1, 2, roof(49), std::log(30), roof(50), roof(79)});
  check_equal(SegmentParameters<Linear<>>{.step = 1}(curve), {1, 0, roof(34.5), 0.1, roof(64.5), -0.05});
  const Curve decay = curve_of(40, [](double t) { return 5 + std::pow(0.9, t); });
  check_equal(SegmentParameters<Arx<>>{{.na = 1}, 1, 1}(decay), {0.5, 0.9});
  CHECK_THROWS_WITH(OwnVertices{50}(curve), Says("at least 100 samples"));
}

TEST_CASE("A delayed run has the same features from its onset") {
  const auto run = [](double delay) {
    return FramedRun{{curve_of(100, [&](double t) { return 1 - std::exp(-std::max(0.0, t - delay) / 6); })}};
  };
  const std::vector<FramedRun> runs = {run(10), run(30)};
  const FromOnset bound = FromOnset{{3}}.bind(runs, {.begin = 0, .end = 99, .samples = 100});
  CHECK(bound.latest - bound.earliest == Approx(20).margin(0.01));
  const auto early = bound(bound.align(run(10).curves)[0]), late = bound(bound.align(run(23).curves)[0]);
  for (std::size_t i = 0; i < early.size(); ++i) CHECK(late[i] == Approx(early[i]).margin(1e-3));
}

TEST_CASE("A baseline is a stretch of time, and curves without one are left out") {
  const auto ramp = [](double t) { return 10 + t; };
  const std::vector<Run> runs = {
      {"r", "", {curve_of(21, ramp), curve_of(21, ramp), curve_of(11, ramp, 2), curve_of(21, [](double) {
                   return 0.0;
                 })}}};
  const FramedRun divided = detail::put_in_frame(runs[0], detail::find_frame(runs, {.baseline = 5}));
  REQUIRE(divided.curves.size() == 3);
  for (const Curve& curve : divided.curves) CHECK(curve.values.back() == Approx(30.0 / 12));
  CHECK_THAT(divided.notes.at(0), Says("curve 4") && Says("baseline"));
  CHECK(detail::put_in_frame(runs[0], detail::find_frame(runs, {5, true})).curves[2].values.back() ==
        Approx(18));
  CHECK_THROWS_WITH(detail::find_frame(runs, {.baseline = 21}), Says("shorter than the curves"));
}

TEST_CASE("Curves are aligned at their starts if they do not overlap, or stretched on request") {
  std::vector<Run> runs = {{"a", "", {curve_of(30, roof)}}, {"b", "", {curve_of(60, roof)}}};
  CHECK(detail::find_frame(runs, {}).alignment == Alignment::as_given);
  for (double& time : runs[1].curves[0].times) time += 1.7e9;
  const Frame frame = detail::find_frame(runs, {});
  CHECK((frame.alignment == Alignment::from_start && frame.begin == 0 && frame.end == 29));
  CHECK_THROWS_WITH(detail::find_frame(runs, {.alignment = Alignment::as_given}), Says("in common"));
  CHECK(detail::put_in_frame(runs[1], detail::find_frame(runs, {.alignment = Alignment::stretched}))
            .curves[0]
            .rows() == 60);
}
