// tseg's side of peers/jobs_pca.py.

#include <tseg/fuzzy/ppca_tss.hpp>
#include <tseg/model/mean.hpp>
#include <tseg/model/pca.hpp>
#include <tseg/search/bottom_up.hpp>

#include "peer_job.hpp"

namespace {

using namespace tseg;

bool bottom_up_job(const char* name, const auto& model) {
  return bench::peer_job(
      name, [model](const Eigen::MatrixXd& x) { return bench::answer_of(bottom_up(x, model, Count{100})); });
}

/// Fifty passes with ten clusters, none of which may merge, and all the work before and after them. The
/// answer is the number of passes and of clusters.
bench::Answer fuzzy_passes(const Eigen::MatrixXd& x) {
  const auto result =
      ppca_tss(x, {.components = 2, .round_iterations = 50, .final_iterations = 0}, Compatibility{1});
  return {static_cast<double>(result.iterations), static_cast<double>(result.size())};
}

[[maybe_unused]] const bool registered =
    bottom_up_job("Bottom-up mean and covariance", Mean<Likelihood>{}) &&
    bottom_up_job("Bottom-up PCA Q", Pca<Q>{.components = 2}) &&
    bottom_up_job("Bottom-up PCA T2", Pca<T2>{.components = 2}) &&
    bottom_up_job("Bottom-up PCA likelihood", Pca<Likelihood>{.components = 2}) &&
    bench::peer_job("PPCA-TSS, 50 passes", fuzzy_passes);

}  // namespace
