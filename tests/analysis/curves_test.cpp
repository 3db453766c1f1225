// Continuous lines, one ARX for a whole curve, ARX orders, presegmentation and the final state.

#include <cmath>
#include <vector>

#include <Eigen/QR>

#include <tseg/curves/arx_orders.hpp>
#include <tseg/curves/continuous.hpp>
#include <tseg/curves/driven_arx.hpp>
#include <tseg/curves/final_state.hpp>
#include <tseg/curves/presegment.hpp>
#include <tseg/search/refit.hpp>

#include "support/catch.hpp"
#include "support/signals.hpp"

using namespace tseg;
using namespace tseg::testing;
using Borders = std::vector<Index>;

namespace {

/// The dense least-squares residual on a constant, time, a hinge at each border and `lags` earlier values.
Eigen::VectorXd hinge_residual(const Eigen::VectorXd& t, const Eigen::VectorXd& y, const Borders& borders,
                               Index lags = 0) {
  const Index rows = y.size() - lags;
  Eigen::MatrixXd design(rows, 2 + std::ssize(borders) + lags);
  design.col(0).setOnes();
  design.col(1) = t.tail(rows);
  Index col = 2;
  for (const Index border : borders) design.col(col++) = (t.tail(rows).array() - t[border]).max(0);
  for (Index lag = 1; lag <= lags; ++lag) design.col(col++) = y.segment(lags - lag, rows);
  const Eigen::VectorXd target = y.tail(rows);
  return target - design * design.householderQr().solve(target);
}

Eigen::VectorXd indices(Index rows) {
  return Eigen::VectorXd::LinSpaced(rows, 0, static_cast<double>(rows - 1));
}

}  // namespace

TEST_CASE("continuous lines on given knots equal the dense least-squares fit") {
  Random random(GENERATE(1, 2, 3));
  const Eigen::MatrixXd x = signals(Shape::kinks, 200, 2, 50, random);
  const Eigen::VectorXd t = indices(200) + 0.5 * indices(200).array().sin().matrix();
  const Borders borders{40, 43, 150};
  const Eigen::VectorXd epoch = t.array() + 1e6;
  const Eigen::MatrixXd shifted = x.array() + 1e6;
  const auto found = continuous_lines(timed(epoch, shifted), borders, {.move_knots = false});
  Eigen::MatrixXd residual(200, 2);
  residual << hinge_residual(t, x.col(0), borders), hinge_residual(t, x.col(1), borders);
  CHECK((shifted - found.fitted(timed(epoch, shifted))).isApprox(residual, 1e-7));
  CHECK(found[2].cost == Approx(residual.middleRows(43, 107).squaredNorm()));
  const double without = hinge_residual(t, x.col(0), {40, 43}).squaredNorm() +
                         hinge_residual(t, x.col(1), {40, 43}).squaredNorm();
  CHECK(found[3].gain == Approx(without - found.cost()));
}

TEST_CASE("continuous knots are within 1% of an exhaustive search") {
  const int seed = GENERATE(range(0, 16));
  Random random(seed);
  const Index rows = 40;
  const Eigen::VectorXd y = signal(static_cast<Shape>(1 + seed % 4), rows, 10, random);
  double least = infinity;
  for (Index a = 2; a < rows; ++a) {
    for (Index b = a + 2; b < rows; ++b) {
      for (Index c = b + 2; c <= rows - 2; ++c)
        least = std::min(least, hinge_residual(indices(rows), y, {a, b, c}).squaredNorm());
    }
  }
  CAPTURE(seed);
  CHECK(continuous_lines(y, bottom_up(y, Linear{}, Count{4}).borders()).cost() ==
        Approx(least).epsilon(0.01));
}

TEST_CASE("continuous knots land on the kinks, also past missing rows") {
  Random random(1);
  Eigen::VectorXd y =
      (indices(200).array() - 60).max(0).min(80).matrix() + 0.3 * signal(Shape::noise, 200, 1, random);
  y[0] = y[100] = missing;
  CHECK(continuous_lines(y, {20, 170}).borders() == Borders{60, 140});
  y.setZero().tail(80).setConstant(5);
  CHECK(continuous_lines(y, {120}, {.min_size = 1, .penalty = 1}).borders() == Borders{119, 120});
  CHECK(continuous_lines(std::vector<double>{3}, {})[0].fit.at(0) == 3);
}

TEST_CASE("one driven ARX equals the dense least-squares fit") {
  Random random(GENERATE(1, 2));
  const Index na = GENERATE(0, 1, 3);
  const Eigen::VectorXd y = signal(Shape::walk, 150, 1, random).array() + 100;
  const Borders borders = even_borders(150, 4);
  const DrivenArx fit = driven_arx(y, borders, na);
  const Eigen::VectorXd residual = hinge_residual(indices(150), y, borders, na);
  CHECK(fit.cost == Approx(residual.squaredNorm()));
  CHECK(fit.drive_at(90) + fit.a.dot(y.segment(90 - na, na).reverse()) ==
        Approx(y[90] - residual[90 - na]).epsilon(1e-9));
  CHECK(fit.simulate(y)[na] == Approx(y[na] - residual[0]).epsilon(1e-9));
}

TEST_CASE("BIC finds the orders and the delay") {
  Random random(GENERATE(1, 2, 3));
  Eigen::MatrixXd io = signals(Shape::noise, 2000, 2, 1, random);
  for (Index t = 4; t < 2000; ++t)
    io(t, 0) += 1.2 * io(t - 1, 0) - 0.5 * io(t - 2, 0) + (t < 900 ? 1 : -1) * (io(t - 3, 1) + io(t - 4, 1));
  const auto chosen = choose_orders(io, {.borders = {900}});
  CHECK((chosen.na == 2 && chosen.nb == 2 && chosen.nk == 3));
  const auto unaided = choose_orders(io);
  CHECK((unaided.na == 2 && unaided.nb == 2 && unaided.nk == 3));
  CHECK(std::abs(presegmented(io, chosen, Count{2}).borders()[0] - 900) <= 2);
}

TEST_CASE("the final state tells a settled response from a moving one") {
  Random random(1);
  const auto state_after = [&](double tau) {
    Eigen::VectorXd y = 0.01 * signal(Shape::noise, 200, 1, random);
    y.tail(150).array() += 2 * (1 - (indices(150).array() / -tau).exp());
    return final_state(y, refit(y, Arx{.na = 1}, {50}));
  };
  const auto fast = state_after(15);
  CHECK((fast.settled && fast.piece.begin == 50 && fast.value == Approx(2).epsilon(0.005)));
  CHECK((*fast.time_constant == Approx(15).epsilon(0.03) && fast.noise == Approx(0.01).epsilon(0.2)));
  const auto slow = state_after(100);
  CHECK((!slow.settled && *slow.level == Approx(2).epsilon(0.02) &&
         slow.slope == Approx(0.02 * std::exp(-1.49)).epsilon(0.05)));
  const Eigen::VectorXd ramp = indices(300);
  const auto rising = final_state(ramp, refit(ramp, Linear{}, {295}));
  CHECK((!rising.settled && !rising.level && rising.value == Approx(299) && rising.slope == Approx(1)));
}
