#include <algorithm>
#include <cmath>
#include <vector>

#include <tseg/analysis/modes.hpp>
#include <tseg/model/pattern.hpp>
#include <tseg/search/bottom_up.hpp>
#include <tseg/search/optimal.hpp>

#include "support/catch.hpp"
#include "support/scenes.hpp"

using namespace tseg;
using namespace tseg::testing;
using Y = Eigen::VectorXd;

namespace {

void check_near(const std::vector<Index>& found, const std::vector<Index>& expected, Index margin) {
  REQUIRE(found.size() == expected.size());
  for (std::size_t i = 0; i < found.size(); ++i) CHECK(std::abs(found[i] - expected[i]) <= margin);
}

/// A rising sawtooth, a falling one and the first again. All have one spectrum and one distribution.
Y sawteeth(Random& random) {
  const Y rising = curve(600, [](double t) { return std::fmod(t, 15) / 15; });
  return joined({rising, rising.reverse(), rising}) + 0.05 * white(1800, random);
}

}  // namespace

TEST_CASE("Pattern sees a change of shape under every rule") {
  Random random(1);
  const Y y = sawteeth(random);
  const auto regimes = bottom_up(y, Pattern{}, Count{3});
  check_near(regimes.borders(), {600, 1200}, 15);
  check_near(bottom_up(y, Pattern{}).borders(), {600, 1200}, 15);
  check_near(bottom_up(y, Pattern{.seed = 5}, Count{3}).borders(), {600, 1200}, 15);
  CHECK(optimal(y, Pattern{}, Count{3}).cost() <= regimes.cost() * (1 + 1e-9));
  CHECK(bottom_up(y, Pattern{}, Count{3}).cost() == regimes.cost());
  CHECK(find_modes(y, regimes).labels == std::vector<Index>{0, 1, 0});
}

TEST_CASE("Pattern sees variance and correlation, around missing values") {
  Random random(2);
  Y louder = joined({white(700, random), 3 * white(500, random)});
  louder.segment(100, 30).setConstant(missing);
  const auto found = bottom_up(louder, Pattern{});
  check_near(found.borders(), {700}, 15);
  CHECK(found.skipped_rows() == 30);

  Eigen::MatrixXd x(1200, 3);
  x << white(1200, random), white(1200, random), Y::Constant(1200, missing);
  x.col(1).tail(600) = 0.95 * x.col(0).tail(600) + 0.3 * x.col(1).tail(600);
  for (Index row = 0; row < 1200; row += 17) x(row, 0) = missing;
  check_near(bottom_up(x, Pattern{}, Count{2}).borders(), {600}, 25);
}

TEST_CASE("Pattern leaves steady series whole") {
  Random random(3);
  for (const Y& y : {white(1000, random), correlated(1000, 0.8, random), correlated(1000, 1, random),
                     Y(wave(1000, 23, 3) + white(1000, random)), Y(Y::Ones(300)), step_at(300, 299, 1)})
    CHECK(bottom_up(y, Pattern{}).borders().empty());
  for (Index rows = 0; rows < 30; ++rows) {
    const auto found = bottom_up(white(rows, random), Pattern{});
    CHECK((found.empty() ? 0 : found.back().end) == rows);
  }
}

TEST_CASE("a tree's cells are about equally full, and a flat window has none") {
  Random random(4);
  Y y = white(4000, random);
  y.segment(1000, 100).setZero();
  const detail::Shapes shapes(detail::pattern_channels(as_series(y)), 4000);
  detail::Random seeded(0);
  const detail::Cells cells =
      detail::Forest(shapes.groups(4000, seeded), 16, {0, 4000}, seeded).cells({0, 4000});
  CHECK((cells.middleRows(1016, 68).array() == detail::no_cell).all());
  CHECK((cells.topRows(4).array() == detail::no_cell).all());
  double entropy = 0;
  for (Index tree = 0; tree < cells.cols(); ++tree) {
    const Eigen::ArrayXd shares = detail::cell_counts(cells, tree, {2000, 3900}).cast<double>() / 1900;
    CHECK(shares.sum() == Approx(1));
    entropy -= (shares * (shares + 1e-12).log()).sum() / static_cast<double>(cells.cols());
  }
  CHECK(std::exp(entropy) > 10);
}
