#include <tseg/model/mean.hpp>

#include "search.hpp"

namespace tseg::cli {

static io::Json describe(const MeanFit<Eigen::Dynamic>& fit) {
  io::Json json{{"mean", channels_json(fit.mean)}, {"variance", channels_json(fit.variance)}};
  if (fit.covariance.size() > 1) json["covariance"] = io::json_of(fit.covariance);
  return json;
}

void segment_mean(const SegmentJob& job) { segment_with(job, Mean{}, describe); }
void segment_gaussian(const SegmentJob& job) { segment_with(job, Mean<Likelihood>{}, describe); }

}  // namespace tseg::cli
