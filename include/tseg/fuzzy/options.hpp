#pragma once

#include <optional>
#include <vector>

#include <tseg/core/index.hpp>
#include <tseg/core/progress.hpp>

namespace tseg {

struct PpcaTssOptions {
  Index clusters = 10;              ///< Equal windows to start from, and so the most that can remain.
  std::optional<Index> components;  ///< By default, the fewest that reach `accuracy` in the scree data.
  double accuracy = 0.95;
  double fuzziness = 2;                     ///< Above 1; larger is fuzzier.
  Index round_iterations = 100;             ///< The most passes before each decision to merge.
  Index final_iterations = 100;             ///< The most passes after the last decision.
  std::optional<std::vector<Index>> start;  ///< The borders of any segmentation, in place of equal windows.
  bool ignore_spikes = true;                ///< Take isolated gross errors as missing cells.
  int threads = 1;                          ///< Or `all_cores`. The result does not depend on it.
  Progress progress;
};

}  // namespace tseg
