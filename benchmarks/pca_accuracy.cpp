// Prints the accuracy tables of docs/pca.md and docs/fuzzy.md. Usage: bench_pca_accuracy [DRAWS [FIRST_SEED]]

#include <cstdio>
#include <cstdlib>
#include <functional>

#include <tseg/fuzzy/ppca_tss.hpp>
#include <tseg/model/pca.hpp>
#include <tseg/search/bottom_up.hpp>

#include "../examples/process_series.hpp"

namespace {

using namespace tseg;
using namespace simulated;
using Method = std::function<std::vector<Index>(const MatrixXd&)>;

int draws = 20;
int first_seed = 5000;

void score(const char* name, const Method& method, const Plant& plant = {}, double gaps = 0) {
  const std::vector<Index> at = plant.borders();
  double f = 0, shifts = 0, turns = 0, variances = 0;
  for (int seed = first_seed; seed < first_seed + draws; ++seed) {
    const auto found = method(with_gaps(regime_series(seed, plant), gaps, seed));
    f += f1(found, at) / draws;
    shifts += hits(found, {at[0], at[3]});
    turns += hits(found, {at[1]});
    variances += hits(found, {at[2]});
  }
  std::printf("| %s | %.3f | %g/%d | %g/%d | %g/%d |\n", name, f, shifts, 2 * draws, turns, draws, variances,
              draws);
}

template <class Cost>
Method bottom_up_with() {
  return [](const MatrixXd& x) { return bottom_up(x, Pca<Cost>{.components = 2}, Count{5}).borders(); };
}

Method fuzzy_with(const auto& rule) {
  return [rule](const MatrixXd& x) { return ppca_tss(x, {.components = 2}, rule).borders(); };
}

void count_quiet(const char* name, MatrixXd (*series)(std::uint64_t, const Plant&), Index sensors) {
  std::printf("| %s, %td sensors |", name, sensors);
  for (const double memory : {0.0, 0.9}) {
    int single = 0;
    for (int seed = first_seed; seed < first_seed + draws; ++seed) {
      const MatrixXd x = series(seed, {.sensors = sensors, .memory = memory, .changes = false});
      single += ppca_tss(x, {.final_iterations = 0}).size() == 1 ? 1 : 0;
    }
    std::printf(" %d/%d |", single, draws);
  }
  std::puts("");
}

}  // namespace

int main(int argc, char** argv) {
  if (argc > 1) draws = std::max(1, std::atoi(argv[1]));
  if (argc > 2) first_seed = std::atoi(argv[2]);

  std::puts("| Method | F1 | Mean shifts | Rotations | Variance changes |\n|---|--:|--:|--:|--:|");
  score("Likelihood", bottom_up_with<Likelihood>());
  score("Likelihood, 5% of cells missing", bottom_up_with<Likelihood>(), {}, 0.05);
  score("T²", bottom_up_with<T2>());
  score("Q", bottom_up_with<Q>());
  score("Default", fuzzy_with(LikelihoodTest{}));
  score("Default, 5% of cells missing", fuzzy_with(LikelihoodTest{}), {}, 0.05);
  score("Default, AR(1) 0.5", fuzzy_with(LikelihoodTest{}), {.memory = 0.5});
  score("Default, 30 sensors", fuzzy_with(LikelihoodTest{}), {.sensors = 30});
  score("Default, 50 sensors", fuzzy_with(LikelihoodTest{}), {.sensors = 50});
  score("κ = 1", fuzzy_with(LikelihoodTest{1}));
  score("Compatibility 0.75", fuzzy_with(Compatibility{}));

  std::puts("\n| Ends as one cluster, with q from the accuracy | White | AR(1) 0.9 |\n|---|--:|--:|");
  for (const Index sensors : {6, 30, 50}) {
    count_quiet("Two latent variables", regime_series, sensors);
    count_quiet("Independent", noise_series, sensors);
  }
}
