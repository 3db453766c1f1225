// Every method that fits your series, side by side:
//
//   benchmarks/run own_series FILE [TRUE_BORDER...] [--segments=K] [--time=COLUMN] [--columns=A,B]
//   [--benchmark_...]
//
// Without --segments, each method chooses its own count. Without a file, it takes a simulated series.

#include <cstdio>
#include <exception>
#include <functional>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include <tseg/io/series_file.hpp>
#include <tseg/tseg.hpp>

#include "../tests/support/signals.hpp"

namespace {

using namespace tseg;

struct Task {
  Eigen::MatrixXd values;
  std::vector<double> times;
  std::optional<std::vector<Index>> truth;
  Rules rules;

  auto series() const { return timed(times, values); }
};

Index whole_number(const std::string& text) {
  detail::require(
      !text.empty() && text.size() < 19 && text.find_first_not_of("0123456789") == std::string::npos,
      "expected a row number or --segments=, --time= or --columns=; got ", text);
  return std::stoll(text);
}

Task read_task(const std::vector<std::string>& arguments) {
  Task task;
  std::optional<std::string> path;
  io::SeriesColumns columns;
  for (const std::string& argument : arguments) {
    const std::string value = argument.substr(argument.find('=') + 1);
    if (argument.starts_with("--segments=")) {
      task.rules.count = whole_number(value);
    } else if (argument.starts_with("--time=")) {
      columns.time = value;
    } else if (argument.starts_with("--columns=")) {
      std::istringstream names(value);
      for (std::string name; std::getline(names, name, ',');) columns.columns.push_back(name);
    } else if (!path) {
      path = argument;
    } else {
      (task.truth ? *task.truth : task.truth.emplace()).push_back(whole_number(argument));
    }
  }
  if (path) {
    io::SeriesFile file = io::read_series(*path, columns);
    task.values = std::move(file.values);
    task.times = std::move(file.times);
  } else {
    testing::Random random(1);
    const testing::Staircase stairs(10'000, 1003, 2, random);
    task.values = stairs.values;
    task.truth = stairs.borders;
  }
  for (auto row = std::ssize(task.times); row < task.values.rows(); ++row)
    task.times.push_back(static_cast<double>(row));
  if (task.truth) covering(*task.truth, {}, task.values.rows());  // rejects borders beyond the series
  return task;
}

/// Of the channels that the model predicts, where both sides have a value.
template <class Result>
std::optional<double> rms_error(const Task& task, const Result& result) {
  if constexpr (requires { result.front().fit.predict(task.series(), 0); }) {
    const Eigen::ArrayXXd fitted = result.fitted(task.series());
    const Eigen::ArrayXXd squares = (fitted - task.values.leftCols(fitted.cols()).array()).square();
    return std::sqrt(squares.isNaN().select(0, squares).sum() /
                     static_cast<double>((!squares.isNaN()).count()));
  }
  return {};
}

template <class Run>
void add(const Task& task, const std::string& name, Run run) {
  benchmark::RegisterBenchmark(
      name.c_str(),
      [&task, run](benchmark::State& state) {
        decltype(run()) result;
        for (auto _ : state) {
          try {
            result = run();
          } catch (const Error& error) {
            state.SkipWithError(error.what());
            state.SetLabel(error.what());
            return;
          }
        }
        state.counters["segments"] = static_cast<double>(result.size());
        if (const auto error = rms_error(task, result)) state.counters["error"] = *error;
        if (!task.truth) return;
        state.counters["covering"] = covering(*task.truth, result.borders(), task.values.rows());
        state.counters["F1"] = detection(*task.truth, result.borders(), task.values.rows()).f1;
      })
      ->Unit(benchmark::kMillisecond)
      ->MinTime(0.1);
}

template <class M>
void add_searches(const Task& task, const std::string& name, M model) {
  add(task, name + ", bottom-up", [&task, model] { return bottom_up(task.series(), model, task.rules); });
  add(task, name + ", top-down", [&task, model] { return top_down(task.series(), model, task.rules); });
  add(task, name + ", optimal", [&task, model] { return optimal(task.series(), model, task.rules); });
}

void add_methods(const Task& task) {
  add(task, "no settings", [&task] { return segment(task.series()); });
  add_searches(task, "mean", Mean{});
  add_searches(task, "linear", Linear{});
  if (!task.rules.count)
    add(task, "linear, swab", [&task] { return swab(task.series(), Linear{}, task.rules); });
  add(task, "continuous", [&task] {
    return continuous_lines(task.series(), bottom_up(task.series(), Linear{}, task.rules).borders());
  });
  add_searches(task, "gaussian", Mean<Likelihood>{});
  add_searches(task, "median", Median{});
  add_searches(task, "kernel", Kernel{});
  add_searches(task, task.values.cols() == 1 ? "ar(2)" : "arx(2,2,1)", Arx{});
  const auto values = task.values.array();
  if (!(values < 0 || values.floor() < values).any()) add_searches(task, "poisson", Poisson{});
  if (task.values.cols() == 1) return;
  add_searches(task, "pca-q", Pca<Q>{});
  add_searches(task, "pca-t2", Pca<T2>{});
  add_searches(task, "ppca", Pca<Likelihood>{});
}

class SideBySide : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context&) override {
    std::printf("%-24s %10s %10s %10s %10s %10s\n", "method", "CPU ms", "segments", "RMS error", "covering",
                "F1");
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    const Run& run = runs.front();
    std::printf("%-24s", run.run_name.function_name.c_str());
    if (run.counters.contains("segments")) {
      std::printf(" %10.3f %10.0f", run.GetAdjustedCPUTime(), run.counters.at("segments").value);
      for (const char* key : {"error", "covering", "F1"}) {
        run.counters.contains(key) ? std::printf(" %10.4g", run.counters.at(key).value)
                                   : std::printf(" %10s", "-");
      }
    } else {
      std::printf(" not run: %s", run.report_label.c_str());
    }
    std::printf("\n");
    std::fflush(stdout);
  }
};

}  // namespace

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  const Task task = read_task({argv + 1, argv + argc});
  add_methods(task);
  SideBySide reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
} catch (const std::exception& error) {
  std::fprintf(stderr, "bench_own_series: %s\n", error.what());
  return 1;
}
