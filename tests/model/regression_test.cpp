#include <cmath>
#include <vector>

#include <Eigen/LU>

#include <tseg/model/linear.hpp>
#include <tseg/model/mean.hpp>
#include <tseg/search/optimal.hpp>

#include "support/catch.hpp"
#include "support/signals.hpp"

using namespace tseg;
using namespace tseg::testing;

TEST_CASE("merged summaries give the textbook costs and fits") {
  Random random(GENERATE(range(0, 12)));
  const Index rows = random.integer(20, 300);
  const Eigen::MatrixXd x = signals(Shape::walk, rows, random.integer(1, 4), 1, random);
  Eigen::VectorXd t(rows);
  for (Index row = 0; row < rows; ++row) t[row] = static_cast<double>(row) + random.uniform();
  const auto n = static_cast<double>(rows);
  const Eigen::MatrixXd centred = x.rowwise() - x.colwise().mean();
  const Eigen::VectorXd time = t.array() - t.mean();
  const Eigen::VectorXd slope = centred.transpose() * time / time.squaredNorm();
  const Eigen::MatrixXd off_line = centred - time * slope.transpose();
  const auto covariance = [&](const Eigen::MatrixXd& r) -> Eigen::MatrixXd { return r.transpose() * r / n; };

  // The two sides of a random cut are themselves merged from blocks.
  const Index cut = random.integer(1, rows - 1);
  const auto merged = [&](const auto& model) {
    return detail::with_problem(timed(t, x), model, {}, [&](const auto& problem) {
      auto summary = problem.summarize({0, cut});
      summary += problem.summarize({cut, rows});
      return std::pair(problem.cost(summary), problem.model().fit(summary));
    });
  };
  CHECK(merged(Mean{}).first == Approx(centred.squaredNorm()).epsilon(1e-12));
  CHECK(merged(Linear{}).first == Approx(off_line.squaredNorm()).epsilon(1e-12));
  CHECK(merged(Mean<Likelihood>{}).first ==
        Approx(n * std::log(covariance(centred).determinant())).epsilon(1e-9));
  CHECK(merged(Linear<Likelihood>{}).first ==
        Approx(n * std::log(covariance(off_line).determinant())).epsilon(1e-9));
  CHECK(merged(Mean{}).second.mean.isApprox(x.colwise().mean().transpose()));
  CHECK(merged(Mean{}).second.variance.isApprox(covariance(centred).diagonal()));
  CHECK(merged(Mean<Likelihood>{}).second.covariance.isApprox(covariance(centred)));
  CHECK(merged(Linear{}).second.slope.isApprox(slope));
  CHECK(merged(Linear<Likelihood>{}).second.variance.isApprox(covariance(off_line).diagonal()));
  CHECK(merged(Linear{}).second.at(t[3]).isApprox((x - off_line).row(3).transpose()));
}

TEST_CASE("a near-perfect line keeps the digits of its error") {
  Random random(1);
  const Eigen::VectorXd noise = 1e-3 * signal(Shape::noise, 100'000, 1, random);
  const Eigen::VectorXd steep = noise + Eigen::VectorXd::LinSpaced(100'000, 0, 99'999);
  CHECK(optimal(steep, Linear{}, Count{1}).cost() ==
        Approx(optimal(noise, Linear{}, Count{1}).cost()).epsilon(1e-7));
}

TEST_CASE("rows that share one time have no slope") {
  const std::vector<double> t{5, 5, 5}, y{1, 2, 3};
  const auto piece = optimal(timed(t, y), Linear{}, Count{1})[0];
  CHECK((piece.fit.slope == 0 && piece.fit.mean == 2 && piece.cost == Approx(2)));
}

TEST_CASE("a likelihood stays finite and quiet on flat or rounded data") {
  Random random(GENERATE(1, 2, 3));
  Eigen::VectorXd y = signal(Shape::noise, 600, 1, random);
  const double unit = GENERATE(1e-6, 1.0, 1e6);
  const Eigen::VectorXd rounded = unit * (0.6 * y).array().round();
  CHECK(optimal(rounded, Mean<Likelihood>{}, Penalty{30}).size() == 1);
  y.segment(200, 100).setZero();
  const auto found = optimal((unit * y).eval(), Mean<Likelihood>{}, Penalty{30});
  CHECK(std::isfinite(found.cost()));
  CHECK(found.borders() == std::vector<Index>{200, 300});
}

TEST_CASE("a huge fill code does not raise the variance floor") {
  Random random(1);
  Eigen::VectorXd y = signal(Shape::noise, 300, 1, random);
  y[50] = 1e37;
  CHECK(variance_floor(as_series(y), 0) < 1e-10);
}
