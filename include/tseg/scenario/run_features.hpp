#pragma once

#include <string>

#include <Eigen/Core>

#include <tseg/core/index.hpp>

namespace tseg {

/// A run's features, with a column for each curve and NaN where a curve lacks one.
struct RunFeatures {
  std::string name;
  Index scenario = 0;
  Eigen::MatrixXd values;
};

}  // namespace tseg
