#include <tseg/model/arx.hpp>
#include <tseg/model/kernel.hpp>
#include <tseg/model/mean.hpp>
#include <tseg/model/pca.hpp>
#include <tseg/model/regression.hpp>

#include "../common/quantities.hpp"
#include "any_model.hpp"

namespace tseg::cli {

Watcher watch_together(const WatchJob& job, const DetectorOptions& options) {
  const auto with = [&]<class M>(const M& model) -> Watcher {
    return Lookout<M, Eigen::Dynamic>(model, options);
  };
  if (job.model == "gaussian") return with(Mean<Likelihood>{});
  if (job.model == "regression") return with(Regression{});
  if (job.model == "kernel") return with(Kernel{});
  if (job.model == "ppca") return with(Pca{.components = job.components});
  return with(with_orders(Arx{}, job.orders));
}

}  // namespace tseg::cli
