#include <array>
#include <chrono>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include <tseg/core/parallel.hpp>
#include <tseg/core/segmentation.hpp>
#include <tseg/core/time.hpp>

#include "support/catch.hpp"

using namespace tseg;

namespace {

struct Sensor {
  int rows() const { return 3; }
  int cols() const { return 1; }
  float operator()(Index row, Index) const { return static_cast<float>(row + 1); }
  double time(Index row) const { return 10 * static_cast<double>(row); }
};

static_assert(TimedSeries<Sensor> && Series<Eigen::MatrixXf> && SeriesInput<std::span<float>> &&
              !SeriesInput<double>);
static_assert(Segment<Span> && Segment<Piece<int>> && !Segment<std::vector<int>>);

Eigen::MatrixXd copy_of(const SeriesInput auto& input) {
  const auto series = as_series(input);
  return Eigen::MatrixXd::NullaryExpr(series.rows(), series.cols(),
                                      [&](Index i, Index j) { return series(i, j); });
}

}  // namespace

TEST_CASE("every kind of storage reads as the same series") {
  const Eigen::MatrixXd column{{1}, {2}, {3}};
  const std::vector<float> floats{1, 2, 3};
  CHECK(copy_of(floats) == column);
  CHECK(copy_of(std::span(floats)) == column);
  CHECK(copy_of(std::array{1, 2, 3}) == column);
  CHECK(copy_of(Eigen::RowVector3d(1, 2, 3)) == column);
  CHECK(copy_of(Eigen::Map<const Eigen::VectorXf>(floats.data(), 3)) == column);
  CHECK(copy_of(Sensor{}) == column);

  const Eigen::MatrixXd x{{1, 4, 7}, {2, 5, 8}, {3, 6, 9}};
  const Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> by_rows = x.cast<float>();
  CHECK(copy_of(by_rows) == x);
  CHECK(copy_of(by_rows.col(0)) == column);
  CHECK(copy_of(x.transpose().row(0)) == column);
  CHECK(copy_of(by_rows.block(1, 1, 2, 2)) == x.block(1, 1, 2, 2));
  CHECK(copy_of(x.transpose()) == x.transpose());
  CHECK(copy_of(2 * x) == 2 * x);
}

TEST_CASE("a view reads the caller's memory in place") {
  Eigen::MatrixXd x = Eigen::MatrixXd::Zero(2, 2);
  const auto series = timed(x.col(0), x.col(1));
  x(1, 0) = 4;
  x(1, 1) = 5;
  CHECK((series.time(1) == 4 && series(1, 0) == 5));
}

TEST_CASE("integer and chrono stamps count from the first, exactly") {
  using namespace std::chrono;
  const std::vector<double> y{1, 2, 3};
  const std::int64_t epoch = 1'800'000'000'000'000'000;
  CHECK(timed(std::vector{epoch, epoch + 1, epoch + 3}, y).time(2) == 3);
  CHECK(timed(std::vector{-5 * epoch, epoch, 5 * epoch}, y).time(2) == 1.8e19);
  CHECK(timed(std::vector{5U, 3U, 9U}, y).time(1) == -2);
  CHECK(timed(std::vector{1.5F, 2.F, 3.F}, y).time(0) == 1.5);
  CHECK(timed(std::vector{10ms, 20ms, 510ms}, y).time(2) == 0.5);
  const sys_days old = 1600y / January / 1;
  CHECK(timed(std::vector{old, old + days(1), old + days(2)}, y).time(1) == 86400);
  CHECK(median_step(timed(std::vector{0, 0, 7}, y)) == 7);
  CHECK_THROWS_WITH(timed(std::vector{1, 2}, y), Says("each of the 3 rows; got 2"));
}

TEST_CASE("parallel_for runs each task once and reports the first failure") {
  std::vector<int> runs(1000);
  parallel_for(1000, {3}, [&](Index i) { ++runs[i]; });
  CHECK(runs == std::vector<int>(1000, 1));
  CHECK_THROWS_WITH(parallel_for(100, {3}, [](Index i) { detail::require(i < 40, "task ", i); }), "task 40");
  CHECK_THROWS_AS(parallel_for(9, {1, [](double) { return false; }}, [](Index) {}), Cancelled);
}
