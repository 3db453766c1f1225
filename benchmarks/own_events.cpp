// Every e-sequence method on your own files, with its time and its leave-one-out accuracy:
//
//   benchmarks/run own_events [FILE [--classes FILE] | FOLDER]... [--benchmark_filter=svm]
//
// A folder stands for its .csv files. Without classes, it times finding every nearest neighbour. Without
// files, it runs on generated sequences.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include <tseg/events.hpp>
#include <tseg/io/event_file.hpp>

#include "event_samples.hpp"

namespace {

using namespace tseg;

struct DataSet {
  std::string name;
  io::EventFile file;
};

DataSet generated() {
  const auto sample = bench::event_sample(400, 40, 30);
  DataSet set{"generated"};
  for (std::size_t i = 0; i < sample.sequences.size(); ++i) {
    set.file.classes.push_back({std::to_string(sample.classes[i])});
    auto& events = set.file.sequences.emplace_back();
    for (const auto& [label, begin, end] : sample.sequences[i])
      events.push_back({std::to_string(label), begin, end});
  }
  return set;
}

std::vector<DataSet> read_sets(const std::vector<std::string>& arguments) {
  std::vector<DataSet> sets;
  for (auto argument = arguments.begin(); argument != arguments.end(); ++argument) {
    if (*argument == "--classes") {
      detail::require(!sets.empty() && ++argument != arguments.end(), "write FILE --classes FILE");
      io::read_classes(*argument, sets.back().file);
      continue;
    }
    std::vector<std::filesystem::path> paths = {*argument};
    if (std::filesystem::is_directory(*argument)) {
      paths.assign(std::filesystem::directory_iterator(*argument), {});
      std::erase_if(paths, [](const auto& path) { return path.extension() != ".csv"; });
      detail::require(!paths.empty(), *argument, " has no .csv files");
      std::ranges::sort(paths);
    }
    for (const auto& path : paths)
      sets.push_back({io::printable(path.stem().string()), io::read_events(path)});
  }
  return sets.empty() ? std::vector{generated()} : sets;
}

template <class M>
void run(benchmark::State& state, const io::EventFile* file) try {
  for (auto _ : state) {
    if (file->with_class() > 0) {
      const auto result = leave_one_out(file->sequences, file->classes, M{});
      state.counters["correct"] = static_cast<double>(result.correct);
      state.counters["total"] = static_cast<double>(result.total);
      if (result.folds < result.total) state.SetLabel(std::to_string(result.folds) + " folds");
    } else if constexpr (Distance<M>) {
      benchmark::DoNotOptimize(EventIndex(file->sequences, M{}).nearest_others());
    } else {
      throw InvalidInput("it needs classes");
    }
  }
} catch (const Error& error) {
  state.SetLabel(error.what());
  state.SkipWithError(error.what());
}

template <class M>
void add(const DataSet& set, const char* method) {
  benchmark::RegisterBenchmark((set.name + '/' + method).c_str(), run<M>, &set.file)
      ->Unit(benchmark::kMillisecond)
      ->MinTime(0.1);
}

/// A line for each run and then, for several files, the accuracies as one table.
class SideBySide : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context&) override {
    std::printf("%-28s %10s %9s %9s %10s\n", "file/method", "CPU ms", "correct", "total", "accuracy");
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    const Run& run = runs.front();
    const std::string& name = run.run_name.function_name;
    std::printf("%-28s", name.c_str());
    if (run.cpu_accumulated_time > 0) std::printf(" %10.2f", run.GetAdjustedCPUTime());
    if (run.counters.contains("total")) {
      const double correct = run.counters.at("correct");
      const double total = run.counters.at("total");
      std::printf(" %9.0f %9.0f %9.2f%%", correct, total, 100 * correct / total);
      const std::string set = name.substr(0, name.rfind('/'));
      const std::string method = name.substr(set.size() + 1);
      if (std::ranges::count(sets_, set) == 0) sets_.push_back(set);
      if (!accuracies_.contains(method)) methods_.push_back(method);
      accuracies_[method][set] = 100 * correct / total;
    }
    std::printf(run.report_label.empty() ? "%s\n" : "  (%s)\n", run.report_label.c_str());
    std::fflush(stdout);
  }

  void Finalize() override {
    if (sets_.size() < 2) return;
    std::string rule = "|---|--:|";
    std::printf("\n| Method |");
    for (const std::string& set : sets_) {
      std::printf(" %s |", set.c_str());
      rule += "--:|";
    }
    std::printf(" Mean |\n%s\n", rule.c_str());
    for (const std::string& method : methods_) {
      std::printf("| `%s` |", method.c_str());
      double sum = 0;
      for (const std::string& set : sets_) {
        const double accuracy = accuracies_[method].try_emplace(set, NAN).first->second;
        std::printf(" %.2f |", accuracy);
        sum += accuracy;
      }
      std::printf(" %.2f |\n", sum / static_cast<double>(sets_.size()));
    }
  }

 private:
  std::vector<std::string> sets_, methods_;
  std::map<std::string, std::map<std::string, double>> accuracies_;
};

}  // namespace

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  const std::vector<DataSet> sets = read_sets({argv + 1, argv + argc});
  for (const DataSet& set : sets) {
    add<Dtw>(set, "dtw");
    add<Artemis>(set, "artemis");
    add<Ibsm>(set, "ibsm");
    add<Erf>(set, "erf");
    add<Epc>(set, "epc");
    add<Emkl<Erf, Epc>>(set, "emkl");
    add<MultiView>(set, "multiview");
    add<WeightedMultiView>(set, "weighted");
    add<Svm>(set, "svm");
  }
  SideBySide reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
} catch (const std::exception& error) {
  std::fprintf(stderr, "bench_own_events: %s\n", error.what());
  return 1;
}
