#include <tseg/model/kernel.hpp>
#include <tseg/model/median.hpp>
#include <tseg/model/poisson.hpp>

#include "search.hpp"

namespace tseg::cli {

void segment_poisson(const SegmentJob& job) {
  segment_with(job, Poisson{}, [](const PoissonFit<Eigen::Dynamic>& fit) {
    return io::Json{{"rate", channels_json(fit.rate)}};
  });
}

void segment_median(const SegmentJob& job) {
  segment_with(job, Median{}, [](const MedianFit<Eigen::Dynamic>& fit) {
    return io::Json{{"median", channels_json(fit.median)}, {"deviation", channels_json(fit.deviation)}};
  });
}

void segment_kernel(const SegmentJob& job) {
  segment_with(job, Kernel{}, [](const MeanFit<Eigen::Dynamic>& fit) {
    return io::Json{{"mean", channels_json(fit.mean)}, {"variance", channels_json(fit.variance)}};
  });
}

}  // namespace tseg::cli
