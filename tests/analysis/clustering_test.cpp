#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include <tseg/analysis/modes.hpp>
#include <tseg/analysis/segment.hpp>
#include <tseg/model/arx.hpp>
#include <tseg/model/linear.hpp>
#include <tseg/model/mean.hpp>
#include <tseg/model/pca.hpp>
#include <tseg/search/refit.hpp>

#include "support/catch.hpp"
#include "support/signals.hpp"

using namespace tseg;
using Labels = std::vector<Index>;

namespace {

Eigen::MatrixXd matrix_of(Index items, const auto& distance) {
  Eigen::MatrixXd distances = Eigen::MatrixXd::Zero(items, items);
  for (Index j = 0; j < items; ++j) {
    for (Index i = 0; i < j; ++i) distances(i, j) = distances(j, i) = static_cast<double>(distance(i, j));
  }
  return distances;
}

Eigen::MatrixXd on_a_line(const std::vector<double>& at) {
  return matrix_of(std::ssize(at), [&](Index i, Index j) { return std::abs(at[i] - at[j]); });
}

/// From each linkage's definition, for points on a line.
double between(const std::vector<double>& a, const std::vector<double>& b, Linkage linkage) {
  double least = infinity, most = 0, mean = 0, shift = 0;
  const auto pairs = static_cast<double>(a.size() * b.size());
  for (const double x : a) {
    for (const double y : b) {
      least = std::min(least, std::abs(x - y));
      most = std::max(most, std::abs(x - y));
      mean += std::abs(x - y) / pairs;
      shift += (x - y) / pairs;
    }
  }
  if (linkage == Linkage::ward)
    return std::abs(shift) * std::sqrt(2 * pairs / static_cast<double>(a.size() + b.size()));
  return linkage == Linkage::single ? least : linkage == Linkage::complete ? most : mean;
}

const Labels modes = {0, 1, 0, 2, 1, 0, 2, 1};
constexpr Index mode_rows = 150;

/// The modes that are found when each row is `fill(series, row, mode)`, and the borders are known.
Labels modes_found(const auto& model, Index cols, const auto& fill) {
  Eigen::MatrixXd series = Eigen::MatrixXd::Zero(mode_rows * std::ssize(modes), cols);
  std::vector<Index> borders;
  for (Index row = 0; row < series.rows(); ++row) {
    fill(series, row, static_cast<double>(modes[row / mode_rows]));
    if (row > 0 && row % mode_rows == 0) borders.push_back(row);
  }
  series(77, 0) = NAN;
  return find_modes(series, refit(series, model, borders)).labels;
}

}  // namespace

TEST_CASE("Merges equal SciPy's, ties included") {
  // From scipy.cluster.hierarchy.linkage on the same matrix.
  const std::map<Linkage, std::vector<Dendrogram::Join>> expected = {
      {Linkage::single,
       {{2, 6, 2, 2}, {3, 5, 2, 2}, {4, 8, 3, 3}, {1, 7, 4, 3}, {9, 10, 4, 6}, {0, 11, 6, 7}}},
      {Linkage::complete,
       {{2, 6, 2, 2}, {3, 5, 2, 2}, {1, 4, 4, 2}, {0, 9, 16, 3}, {8, 10, 23, 5}, {7, 11, 23, 7}}},
      {Linkage::average,
       {{2, 6, 2, 2}, {3, 5, 2, 2}, {1, 4, 4, 2}, {8, 9, 12.75, 4}, {0, 7, 14, 3}, {10, 11, 16.083333, 7}}},
      {Linkage::weighted,
       {{2, 6, 2, 2}, {3, 5, 2, 2}, {1, 4, 4, 2}, {8, 9, 12.75, 4}, {0, 7, 14, 3}, {10, 11, 15.75, 7}}},
      {Linkage::ward,
       {{2, 6, 2, 2},
        {3, 5, 2, 2},
        {1, 4, 4, 2},
        {0, 9, 16.165808, 3},
        {8, 10, 20.925264, 5},
        {7, 11, 26.037336, 7}}}};
  const double unit = GENERATE(1.0, 0x1p-900, 0x1p900);
  const Eigen::MatrixXd distances =
      unit * matrix_of(7, [](Index i, Index j) { return (37 * i + 11 * j * j + 5 * i * j) % 23 + 1; });
  for (const auto& [linkage, merges] : expected) {
    const Dendrogram tree = agglomerate(distances, linkage);
    for (std::size_t i = 0; i < merges.size(); ++i) {
      const auto [first, second, height, size] = tree.merges.at(i);
      CHECK((first == merges[i].first && second == merges[i].second && size == merges[i].size));
      CHECK(height / unit == Approx(merges[i].height));
    }
  }
}

TEST_CASE("Every merge is of the closest two groups") {
  const Linkage linkage = GENERATE(Linkage::single, Linkage::complete, Linkage::average, Linkage::ward);
  testing::Random random(GENERATE(1, 2));
  std::vector<double> points;
  std::map<Index, std::vector<double>> groups;
  for (Index i = 0; i < 30; ++i) groups[i] = {points.emplace_back(random.normal())};
  const Dendrogram tree = agglomerate(on_a_line(points), linkage);
  for (Index made = 30; const auto& join : tree.merges) {
    double least = infinity;
    for (const auto& a : groups) {
      for (const auto& b : groups)
        least = std::min(least, a.first < b.first ? between(a.second, b.second, linkage) : infinity);
    }
    CHECK(join.height == Approx(least));
    CHECK(between(groups.at(join.first), groups.at(join.second), linkage) == Approx(least));
    for (const Index part : {join.first, join.second}) {
      groups[made].insert(groups[made].end(), groups[part].begin(), groups[part].end());
      groups.erase(part);
    }
    ++made;
  }
}

TEST_CASE("A tree is cut by count, by height or by the silhouette") {
  const Eigen::MatrixXd distances = on_a_line({10, 0, 11, 100, 1, 101});
  CHECK(cluster(distances).labels == Labels{0, 1, 0, 2, 1, 2});
  CHECK(cluster(distances, {.count = 2}).labels == Labels{0, 0, 0, 1, 0, 1});
  CHECK(cluster(distances, {.height = 1}).count == 3);
  CHECK(cluster(distances, {.height = 0.5}).count == 6);
  CHECK(cluster(on_a_line({0, 2, 10}), {.count = 2}).silhouette == Approx((0.8 + 0.75 + 0) / 3));
  CHECK(agglomerate(distances).order() == Labels{3, 5, 0, 2, 1, 4});
}

TEST_CASE("No items, one item and equal items are fine; a bad matrix is named") {
  CHECK(cluster(on_a_line({})).count == 0);
  CHECK(cluster(on_a_line({1})).labels == Labels{0});
  CHECK(cluster(on_a_line({4, 4, 4, 4})).count == 1);
  CHECK_THROWS_WITH(cluster(on_a_line({1, 2}), {.count = 3}), Says("from 1 to 2; got 3"));
  CHECK_THROWS_WITH(cluster(on_a_line({1, NAN})), Says("(0, 1)"));
  CHECK_THROWS_WITH(cluster(Eigen::MatrixXd::Zero(2, 3)), Says("square"));
  CHECK_THROWS_WITH(cluster(Eigen::MatrixXd::Ones(2, 2)), Says("zero diagonal"));
}

TEST_CASE("Recurring modes are found under each kind of model") {
  testing::Random random(1);
  CHECK(modes_found(Mean{}, 2, [&](auto& x, Index row, double mode) {
          x(row, 0) = 1e-3 * (2 * mode + random.normal());
          x(row, 1) = 1e6 * random.normal();  // loud, and the same in every mode
        }) == modes);
  double level = 0;
  CHECK(modes_found(Linear{}, 1, [&](auto& x, Index row, double mode) {
          x(row, 0) = (level += 0.05 * (mode - 1)) + random.normal();
        }) == modes);
  CHECK(modes_found(Arx{.na = 1, .nb = 1}, 2, [&](auto& x, Index row, double mode) {
          x(row, 1) = random.normal();
          if (row > 0) x(row, 0) = (0.2 + 0.3 * mode) * x(row - 1, 0) + x(row - 1, 1) + 0.1 * random.normal();
        }) == modes);
  CHECK(modes_found(Pca<>{.components = 1}, 3, [&](auto& x, Index row, double mode) {
          const double hidden = random.normal();
          for (Index k = 0; k < 3; ++k)
            x(row, k) = hidden * (static_cast<double>(k) == mode ? -1 : 1) + 0.1 * random.normal();
        }) == modes);
}

TEST_CASE("Levels that recur are modes, although their slopes are all the same") {
  testing::Random random(1);
  const testing::Staircase stairs(400, 100, 10, random);
  CHECK(find_modes(stairs.values, segment(stairs.values)).labels == Labels{0, 1, 0, 1});
  CHECK(find_modes(stairs.values, refit(stairs.values, Linear{}, stairs.borders)).labels ==
        Labels{0, 1, 0, 1});
}
