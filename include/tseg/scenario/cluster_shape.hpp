#pragma once

#include <tseg/core/error.hpp>
#include <tseg/core/index.hpp>

namespace tseg {

/// How scenarios become clusters. Each has one of all its runs, and tight ones of a few. A cluster with
/// covariance S is given (1 - λ)((1 - α)S + αP) + λD, where P is the mean S of all clusters and D is
/// diagonal.
struct ClusterShape {
  Index clusters = 1;      ///< The most tight ones that a scenario has. Each is made of whole runs.
  double pooling = 0;      ///< α
  double shrinkage = 0.1;  ///< λ
  /// The distance to a scenario is a geometric mean, with this weight on its nearest tight cluster and the
  /// rest on its whole.
  double locality = 0.5;

  friend bool operator==(const ClusterShape&, const ClusterShape&) = default;

  void check() const {
    detail::require(clusters >= 1, "a scenario needs at least 1 cluster; got ", clusters);
    detail::require(pooling >= 0 && pooling <= 1, "pooling must be from 0 to 1; got ", pooling);
    detail::require(locality >= 0 && locality <= 1, "locality must be from 0 to 1; got ", locality);
    detail::require(shrinkage >= 1e-6 && shrinkage <= 1, "shrinkage must be from 1e-06 to 1; got ",
                    shrinkage);
  }
};

}  // namespace tseg
