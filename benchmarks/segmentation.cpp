// Each model with each search, over sizes, channels and kinds of input. `time/row` is the figure to read.

#include <cmath>
#include <functional>
#include <string>

#include <benchmark/benchmark.h>

#include <tseg/curves/continuous.hpp>
#include <tseg/model/arx.hpp>
#include <tseg/model/kernel.hpp>
#include <tseg/model/linear.hpp>
#include <tseg/model/mean.hpp>
#include <tseg/model/median.hpp>
#include <tseg/model/poisson.hpp>
#include <tseg/search/bottom_up.hpp>
#include <tseg/search/optimal.hpp>
#include <tseg/search/sliding_window.hpp>
#include <tseg/search/swab.hpp>
#include <tseg/search/top_down.hpp>

#include "../tests/support/signals.hpp"

namespace {

using namespace tseg;
using namespace tseg::testing;
using Data = Eigen::MatrixXd;

void count_rows(benchmark::State& state, Index rows, Index segments) {
  using benchmark::Counter;
  state.counters["time/row"] =
      Counter(static_cast<double>(rows), Counter::kIsIterationInvariantRate | Counter::kInvert);
  state.counters["segments"] = static_cast<double>(segments);
}

/// `prepare` is not timed. `run` returns a segmentation.
template <class Prepare, class Run>
void add(const std::string& name, Prepare prepare, Run run) {
  benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) {
    const auto data = prepare();
    Index segments = 0;
    for (auto _ : state) segments = run(data).size();
    count_rows(state, data.rows(), segments);
  })->Unit(benchmark::kMillisecond);
}

std::function<Data()> simulated(Shape shape, Index rows, Index cols = 1, Index spacing = 1000) {
  return [=] {
    Random random(7);
    return signals(shape, rows, cols, spacing * cols, random);
  };
}

/// A penalty of `logs` times the log of the rows.
template <class M>
void add_searches(const std::string& name, const M& model, double logs, const std::function<Data()>& data,
                  bool exact = true) {
  const auto rule = [=](const Data& x) { return Penalty{logs * std::log(static_cast<double>(x.rows()))}; };
  add("bottom_up/" + name, data, [=](const Data& x) { return bottom_up(x, model, rule(x)); });
  add("top_down/" + name, data, [=](const Data& x) { return top_down(x, model, rule(x)); });
  if (exact) add("optimal/" + name, data, [=](const Data& x) { return optimal(x, model, rule(x)); });
}

void add_models() {
  for (const Index rows : {100, 10'000, 1'000'000, 10'000'000}) {
    const std::string size = "/rows:" + std::to_string(rows);
    add_searches("mean" + size, Mean{}, 3, simulated(Shape::steps, rows));
    add_searches("linear" + size, Linear{}, 4, simulated(Shape::jumps, rows));
  }
  constexpr Index rows = 100'000;
  for (const Index cols : {1, 3, 6, 20, 50}) {
    const std::string channels = "/channels:" + std::to_string(cols);
    const auto d = static_cast<double>(cols);
    add_searches("mean" + channels, Mean{}, 2 + d, simulated(Shape::steps, rows, cols));
    add_searches("linear" + channels, Linear{}, 2 + 2 * d, simulated(Shape::jumps, rows, cols));
    add_searches("gaussian" + channels, Mean<Likelihood>{}, 2 + d * (d + 3) / 2,
                 simulated(Shape::steps, rows, cols), cols < 50);
  }
  add_searches("arx", Arx{}, 0.6, [] {
    Random random(7);
    std::vector<Index> borders;
    for (Index row = 1003; row < rows; row += 1003) borders.push_back(row);
    return switching_arx(rows, borders, random);
  });
  add_searches("poisson", Poisson{}, 3,
               []() -> Data { return simulated(Shape::steps, rows)().array().abs().round(); });
  add_searches("median", Median{}, 2, simulated(Shape::steps, rows));
  add_searches("kernel", Kernel{}, 0.5, simulated(Shape::steps, rows));
}

void add_inputs() {
  constexpr Index rows = 1'000'000;
  const auto both = [](const std::string& name, const std::function<Data()>& data) {
    add_searches("mean/" + name, Mean{}, 3, data);
    add_searches("linear/" + name, Linear{}, 4, data);
  };
  both("noise", simulated(Shape::noise, rows));
  both("walk", simulated(Shape::walk, rows));
  both("short_segments", simulated(Shape::steps, rows, 1, 20));
  both("constant", []() -> Data { return Data::Ones(rows, 1); });
  both("ramp", []() -> Data { return Eigen::VectorXd::LinSpaced(rows, 0, 1); });
  both("gaps", [] {
    Data x = simulated(Shape::steps, rows)();
    for (Index row = 0; row < rows; row += 37) x(row, 0) = missing;
    return x;
  });
  const auto lines = [](const auto& series) { return bottom_up(series, Linear{}, Penalty{55}); };
  add(
      "bottom_up/linear/float",
      []() -> Eigen::VectorXf { return simulated(Shape::jumps, rows)().cast<float>(); }, lines);
  using RowMajor = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  add(
      "bottom_up/linear/row_major:6", []() -> RowMajor { return simulated(Shape::jumps, rows / 10, 6)(); },
      lines);
  add("bottom_up/linear/timed", simulated(Shape::jumps, rows),
      [=](const Data& x) { return lines(timed(std::views::iota(Index{0}, rows), x)); });
}

void add_rules() {
  const auto jumps = simulated(Shape::jumps, 100'000);
  for (const Index count : {3, 100, 150}) {
    add("optimal/linear/count:" + std::to_string(count), jumps,
        [=](const Data& x) { return optimal(x, Linear{}, Count{count}); });
  }
  add("optimal/linear/max_cost", jumps, [](const Data& x) { return optimal(x, Linear{}, MaxCost{1000}); });
  add("optimal/linear/max_total", jumps, [](const Data& x) { return optimal(x, Linear{}, MaxTotal{1.1e5}); });
  add("bottom_up/linear/max_cost", jumps,
      [](const Data& x) { return bottom_up(x, Linear{}, MaxCost{1000}); });
  add("continuous/knots:100", simulated(Shape::kinks, 1'000'000, 1, 10'000),
      [](const Data& x) { return continuous_lines(x, bottom_up(x, Linear{}, Count{101}).borders()); });
}

/// The stream goes on for as long as the benchmark runs, over and over the same million values.
template <class Stream>
void add_stream(const std::string& name, Shape shape, Stream prototype) {
  benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) {
    const Data y = simulated(shape, 1'000'000)();
    Stream stream = prototype;
    Index segments = 0;
    for (auto _ : state) {
      segments = 0;
      for (const double value : y.reshaped()) segments += std::ssize(stream.push(value));
    }
    count_rows(state, y.rows(), segments);
  })->Unit(benchmark::kMillisecond);
}

void add_streams() {
  add_stream("sliding_window/linear/walk", Shape::walk, SlidingWindow(Linear{}, MaxCost{100}));
  add_stream("sliding_window/linear/jumps", Shape::jumps, SlidingWindow(Linear{}, MaxCost{1500}));
  add_stream("swab/linear/walk", Shape::walk, Swab(Linear{}, MaxCost{100}));
  add_stream("swab/linear/jumps", Shape::jumps, Swab(Linear{}, MaxCost{1500}));
  add_stream("swab/linear/penalty", Shape::jumps, Swab(Linear{}, Penalty{50}));
}

[[maybe_unused]] const bool registered = (add_models(), add_inputs(), add_rules(), add_streams(), true);

}  // namespace
