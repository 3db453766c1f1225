#pragma once

#include <numeric>
#include <vector>

#include <tseg/model/pca.hpp>
#include <tseg/search/bottom_up.hpp>

/// A cost of one's own: what the PPCA-TSS authors' MATLAB program calls T2.
struct RetainedVariance {
  double operator()(const tseg::Spectrum& spectrum) const {
    return spectrum.samples * std::accumulate(spectrum.retained.begin(), spectrum.retained.end(), 0.0);
  }
};

/// That program's bottom-up: raw values, 200 blocks, merged by cost per sample, and no refinement.
inline std::vector<tseg::Index> classic_t2(const Eigen::MatrixXd& x, tseg::Index q, tseg::Index segments) {
  const tseg::Pca<RetainedVariance> model{.components = q, .standardize = false, .ignore_spikes = false};
  const auto per_sample = [](const tseg::Merge& merge) {
    return merge.cost / static_cast<double>(merge.rows);
  };
  const auto rule = tseg::all_of(tseg::Count{segments}, tseg::MinSize{1});
  return tseg::bottom_up(x, model, rule, {.block = x.rows() / 200, .refine = false}, per_sample).borders();
}
