#pragma once

#include <cmath>
#include <vector>

#include <tseg/core/index.hpp>

namespace tseg {

/// How runs fared when they were held out.
struct Validation {
  Index correct = 0, total = 0;
  double brier = NAN;  ///< The mean sum of squared errors of the probabilities, from 0 to 2.
  double log_loss = NAN;
  std::vector<std::vector<Index>> confusion;  ///< By true scenario, then by the best one.

  double accuracy() const {
    return total > 0 ? static_cast<double>(correct) / static_cast<double>(total) : NAN;
  }
};

}  // namespace tseg
