// Every search with every kind of model, against brute force.

#include <algorithm>
#include <cmath>

#include <tseg/model/function.hpp>
#include <tseg/model/linear.hpp>
#include <tseg/model/mean.hpp>

#include "support/search_laws.hpp"

using namespace tseg;
using namespace tseg::testing;

namespace {

/// A user's model whose summary depends on the order of its rows, and that declares nothing.
struct Roughness {
  struct Summary {
    double first, last, steps = 0, squares = 0;

    Summary& operator+=(const Summary& next) {
      steps += next.steps + 1;
      squares += next.squares + (next.first - last) * (next.first - last);
      last = next.last;
      return *this;
    }
  };

  Summary summarize(const Series auto& series, Index row) const { return {series(row, 0), series(row, 0)}; }
  double cost(const Summary& s) const { return s.squares * std::log1p(s.steps); }
};

const CostFunction spread{[](const auto& rows) {
  double sum = 0;
  for (Index i = 0; i < rows.rows(); ++i) sum += std::abs(rows(i, 0) - rows(0, 0));
  return sum;
}};

static_assert(MergeableModel<Mean<>> && MergeableModel<Linear<Likelihood>> && MergeableModel<Roughness>);
static_assert(Model<decltype(spread)> && !MergeableModel<decltype(spread)> && !Model<int>);

template <class M>
void check_on_random_series(const M& model, Index least_min_size, int draws) {
  for (int seed = 0; seed < draws; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Index rows = random.integer(130, 220);
    Eigen::MatrixXd x =
        signals(static_cast<Shape>(seed % 5), rows, 1 + seed % 2, random.integer(10, 100), random);
    for (Index i = 0; i < seed % 3 * 8; ++i) x(random.integer(0, rows - 1), 0) = missing;
    Eigen::VectorXd t(rows);
    for (Index row = 0; row < rows; ++row) t[row] = (row == 0 ? 0 : t[row - 1]) + random.uniform(0.2, 2);
    check_searches(timed(t, x), model, least_min_size + random.integer(0, 3), random);
  }
}

}  // namespace

TEST_CASE("searches agree with brute force: mean") { check_on_random_series(Mean{}, 1, 40); }
TEST_CASE("searches agree with brute force: lines") { check_on_random_series(Linear{}, 2, 30); }
TEST_CASE("searches agree with brute force: Gaussian") { check_on_random_series(Mean<Likelihood>{}, 2, 20); }
TEST_CASE("searches agree with brute force: Gaussian lines") {
  check_on_random_series(Linear<Likelihood>{}, 4, 10);
}
TEST_CASE("searches agree with brute force: a user's summary") { check_on_random_series(Roughness{}, 2, 10); }
TEST_CASE("searches agree with brute force: a function") { check_on_random_series(spread, 1, 5); }

TEST_CASE("bundled starts lose nothing on long segments") {
  const auto check = [](const Eigen::MatrixXd& x, const auto& model, double penalty, Index min_size) {
    const Eigen::VectorXd t = Eigen::VectorXd::LinSpaced(x.rows(), 0, 1);
    const auto found = optimal(timed(t, x), model, Rules{.penalty = penalty, .min_size = min_size});
    const double expected = detail::with_problem(timed(t, x), model, {}, [&](const auto& problem) {
      std::vector<double> best(x.rows() + 1, infinity);
      best[0] = -penalty;
      for (Index begin = 0; begin < x.rows(); ++begin) {
        auto summary = problem.summarize(begin);
        for (Index end = begin + 1; end <= x.rows(); ++end) {
          if (end - begin >= min_size)
            best[end] = std::min(best[end], best[begin] + problem.cost(summary) + penalty);
          if (end < x.rows()) problem.append(summary, end);
        }
      }
      return best.back();
    });
    REQUIRE(found.cost() + penalty * static_cast<double>(found.size() - 1) ==
            Approx(expected).epsilon(1e-10).margin(1e-12));
  };
  const int seed = GENERATE(range(0, 18));
  Random random(seed);
  Eigen::MatrixXd x = signals(static_cast<Shape>(seed % 5), 1500, 1, 400, random);
  if (seed >= 15) x.col(0) = Eigen::VectorXd::LinSpaced(1500, 0, seed - 14) + 0.01 * (seed - 15) * x.col(0);
  const double penalty = random.uniform(4, 20);
  const Index min_size = seed % 4 == 3 ? 40 : 1 + seed % 4;
  check(x, Mean{}, penalty, min_size);
  check(x, Linear{}, penalty, min_size);
  check(x, Mean<Likelihood>{}, penalty, min_size + 2);
}

TEST_CASE("the exact mean equals the textbook recursion over thousands of changes", "[large]") {
  Random random(GENERATE(1, 2));
  const Shape shape = GENERATE(Shape::walk, Shape::steps);
  const Eigen::VectorXd y = signal(shape, 20'000, 60, random);
  constexpr double penalty = 23;
  constexpr Index longest = 600;
  std::vector<double> best(y.size() + 1, infinity);
  best[0] = -penalty;
  for (Index begin = 0; begin < y.size(); ++begin) {
    double sum = 0, squares = 0;
    for (Index end = begin + 1; end <= std::min(y.size(), begin + longest); ++end) {
      sum += y[end - 1] - y[begin];
      squares += (y[end - 1] - y[begin]) * (y[end - 1] - y[begin]);
      best[end] =
          std::min(best[end], best[begin] + squares - sum * sum / static_cast<double>(end - begin) + penalty);
    }
  }
  const auto found = optimal(y, Mean{}, Penalty{penalty});
  CHECK(found.cost() + penalty * static_cast<double>(found.size() - 1) == Approx(best.back()).epsilon(1e-10));
}
