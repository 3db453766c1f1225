// Each hand-written kernel beside the standard one that it replaces. One that is not well ahead should go.

#include <algorithm>
#include <functional>
#include <queue>
#include <unordered_map>
#include <utility>
#include <vector>

#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <benchmark/benchmark.h>

#include <tseg/events/detail/tally.hpp>
#include <tseg/model/mean.hpp>
#include <tseg/numeric/detail/gram_schmidt.hpp>
#include <tseg/numeric/detail/random.hpp>
#include <tseg/numeric/detail/selection.hpp>
#include <tseg/numeric/detail/tridiagonal.hpp>
#include <tseg/search/bottom_up.hpp>

namespace {

using namespace tseg;
using namespace tseg::detail;

std::vector<double> draws(Index count) {
  Random random(1);
  std::vector<double> values(static_cast<std::size_t>(count));
  for (double& value : values) value = random.normal();
  return values;
}

/// Inputs change from call to call, or the processor would learn their branches.
constexpr Index variants = 512;

std::vector<CoMoments> scatters(Index size) {
  std::vector<CoMoments> all(variants, CoMoments(size));
  const std::vector<double> values = draws(variants * 2 * size * size);
  for (Index i = 0; i < variants * 2 * size; ++i) all[i % variants].add(1, &values[i * size]);
  return all;
}

void eigenvalues_ours(benchmark::State& state) {
  const auto all = scatters(state.range(0));
  std::vector<double> values(static_cast<std::size_t>(state.range(0)));
  for (Index i = 0; state.KeepRunning(); ++i) {
    Tridiagonal(all[i % variants]).eigenvalues(values.data());
    benchmark::DoNotOptimize(values[0]);
  }
}

void eigenvalues_standard(benchmark::State& state) {
  const Index size = state.range(0);
  std::vector<Eigen::MatrixXd> all;
  for (const CoMoments& scatter : scatters(size)) {
    all.emplace_back(
        Eigen::MatrixXd::NullaryExpr(size, size, [&](Index i, Index j) { return scatter(i, j); }));
  }
  Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(size);
  for (Index i = 0; state.KeepRunning(); ++i) {
    benchmark::DoNotOptimize(solver.compute(all[i % variants], Eigen::EigenvaluesOnly).eigenvalues()[0]);
  }
}

void median_ours(benchmark::State& state) {
  const Index size = state.range(0);
  const std::vector<double> values = draws(variants * size);
  const auto series = as_series(values);
  const UsableRows usable({0, series.rows()});
  for (Index i = 0; state.KeepRunning(); i = (i + 1) % variants) {
    benchmark::DoNotOptimize(Selection(Stretch(series, usable, {i * size, (i + 1) * size}), 0).nth(size / 2));
  }
}

void median_standard(benchmark::State& state) {
  const Index size = state.range(0);
  const std::vector<double> values = draws(variants * size);
  std::vector<double> copy;
  for (Index i = 0; state.KeepRunning(); i = (i + 1) % variants) {
    copy.assign(values.begin() + i * size, values.begin() + (i + 1) * size);
    std::nth_element(copy.begin(), copy.begin() + size / 2, copy.end());
    benchmark::DoNotOptimize(copy[size / 2]);
  }
}

/// Numbers keys of which each comes about four times, as the cells of one embedding do.
void number_keys(benchmark::State& state, const auto& number_all) {
  Random random(1);
  std::vector<std::uint64_t> keys(static_cast<std::size_t>(4 * state.range(0)));
  for (std::uint64_t& key : keys) key = static_cast<std::uint64_t>(random.below(state.range(0))) << 20;
  for (auto _ : state) benchmark::DoNotOptimize(number_all(keys));
}

void keys_ours(benchmark::State& state) {
  number_keys(state, [](const auto& keys) {
    KeyTable table;
    for (const std::uint64_t key : keys) table.add(key);
    return table.size();
  });
}

void keys_standard(benchmark::State& state) {
  number_keys(state, [](const auto& keys) {
    std::unordered_map<std::uint64_t, std::size_t> table;
    for (const std::uint64_t key : keys) table.try_emplace(key, table.size());
    return table.size();
  });
}

/// A binary heap that leaves outdated keys in place, and skips them as they surface.
class LazyHeap {
 public:
  explicit LazyHeap(Index size) : keys_(static_cast<std::size_t>(size), infinity) {}

  void set(Index index, double key) {
    keys_[index] = key;
    if (key < infinity) heap_.emplace(key, index);
  }

  double least() {
    while (!heap_.empty() && heap_.top().first != keys_[heap_.top().second]) heap_.pop();
    return heap_.empty() ? infinity : heap_.top().first;
  }

  /// After `least`.
  Index winner() const { return heap_.top().second; }

 private:
  std::vector<double> keys_;
  std::priority_queue<std::pair<double, Index>, std::vector<std::pair<double, Index>>, std::greater<>> heap_;
};

/// Bottom-up merging of that many blocks of noise.
template <class Queue>
void merge_order(benchmark::State& state) {
  const std::vector<double> y = draws(8 * state.range(0));
  with_problem(y, Mean{}, {}, [&](const auto& problem) {
    const Cuts blocks = equal_blocks(problem.size(), 8);
    for (auto _ : state)
      benchmark::DoNotOptimize(merge_neighbours<Queue>(problem, {.penalty = 30}, blocks, CostIncrease{}, {}));
  });
}

/// What that many columns of 1,000 rows leave of another, as `FirstOrder` asks for each time constant that it
/// tries.
void residuals(benchmark::State& state, const auto& regress) {
  constexpr Index rows = 1000;
  const std::vector<double> values = draws(rows * (state.range(0) + 1));
  Eigen::MatrixXd columns;
  Eigen::VectorXd residual;
  for (auto _ : state) {
    columns = Eigen::MatrixXd::Map(values.data() + rows, rows, state.range(0));
    residual = Eigen::VectorXd::Map(values.data(), rows);
    regress(columns, residual);
    benchmark::DoNotOptimize(residual[0]);
  }
}

void residuals_ours(benchmark::State& state) {
  residuals(state, [](auto& columns, auto& residual) { regress_out(columns, residual); });
}

void residuals_standard(benchmark::State& state) {
  Eigen::ColPivHouseholderQR<Eigen::MatrixXd> qr;
  residuals(state, [&](auto& columns, auto& residual) {
    residual -= columns * qr.compute(columns).solve(residual);
  });
}

BENCHMARK(eigenvalues_ours)->Arg(6)->Arg(50);
BENCHMARK(eigenvalues_standard)->Arg(6)->Arg(50);
BENCHMARK(median_ours)->Arg(100)->Arg(10'000);
BENCHMARK(median_standard)->Arg(100)->Arg(10'000);
BENCHMARK(residuals_ours)->Arg(1)->Arg(3);
BENCHMARK(residuals_standard)->Arg(1)->Arg(3);
BENCHMARK(keys_ours)->Arg(100)->Arg(100'000);
BENCHMARK(keys_standard)->Arg(100)->Arg(100'000);
BENCHMARK(merge_order<Tournament>)->Arg(2048)->Arg(100'000);
BENCHMARK(merge_order<LazyHeap>)->Arg(2048)->Arg(100'000);

}  // namespace
