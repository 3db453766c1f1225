#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/fuzzy/detail/cluster.hpp>
#include <tseg/fuzzy/detail/points.hpp>

namespace tseg::detail {

/// Gath and Geva's alternation of memberships and clusters, in the log domain. One sweep over the points does
/// both steps. Clusters are local in time, so most of them are passed over in any one tile.
template <class Reduction = Tridiagonal>
class GathGeva {
 public:
  GathGeva(const Points& points, const ClusterRules& rules) : points_(points), rules_(rules) {}

  /// Updates the clusters until no membership moves by 10⁻⁴, drops those that get too light to fit, and
  /// leaves them in order of time. `on_pass()` is called before each pass.
  FitOutcome fit(std::vector<Cluster>& clusters, Index max_passes, const std::function<void()>& on_pass) {
    FitOutcome outcome;
    for (forget(clusters); outcome.passes < max_passes && !outcome.converged; ++outcome.passes) {
      on_pass();
      outcome.converged = pass(clusters) < 1e-4;
    }
    if (!clusters.front().home) std::ranges::sort(clusters, {}, &Cluster::centre);
    return outcome;
  }

  /// The memberships under these clusters: `take(position, cluster, membership)`.
  void memberships(const std::vector<Cluster>& clusters, const auto& take) {
    forget(clusters);
    sweep(clusters, false);
    for (Index t = 0; t < points_.tiles(); ++t) {
      for (Index i = 0; i < std::ssize(clusters); ++i) {
        for (Index row = 0; row < points_.rows_in(t); ++row)
          take(t * tile_rows + row, i, memberships_(row, t * std::ssize(clusters) + i));
      }
    }
  }

 private:
  static constexpr double faint = -30;  // a log-membership that is taken as none

  /// A cluster's weighted sums about its old mean and centre. Those are close, so few digits are lost.
  struct Sums {
    double members = 0, weight = 0, time = 0, time_square = 0;
    Eigen::VectorXd first;
    CoMoments second;

    explicit Sums(Index size) : first(Eigen::VectorXd::Zero(size)), second(size) {}
  };

  /// What one part of the points adds up to.
  struct Part {
    std::vector<Sums> sums;
    double change = 0;
  };

  struct Workspace {
    Tile logs, shares, centred, weighted;
    std::vector<double> bounds;
    std::vector<Index> near;
  };

  void forget(const std::vector<Cluster>& clusters) {
    memberships_.setZero(tile_rows, points_.tiles() * std::ssize(clusters));
    largest_.assign(static_cast<std::size_t>(memberships_.cols()), 0);
  }

  /// Returns the largest change of a membership.
  double pass(std::vector<Cluster>& clusters) {
    while (true) {
      const std::vector<Part> parts = sweep(clusters, true);
      std::vector<double> members(clusters.size());
      double change = 0;
      for (const Part& part : parts) {
        change = std::max(change, part.change);
        for (std::size_t i = 0; i < clusters.size(); ++i) members[i] += part.sums[i].members;
      }
      const auto lightest = std::ranges::min_element(members);
      if (clusters.size() == 1 || clusters.front().home ||
          *lightest >= static_cast<double>(rules_.shape.components + 2)) {
        for (Index i = 0; i < std::ssize(clusters); ++i) update(clusters[i], members[i], parts, i);
        return change;
      }
      clusters.erase(clusters.begin() + (lightest - members.begin()));
      forget(clusters);
    }
  }

  void update(Cluster& cluster, double members, const std::vector<Part>& parts, Index i) const {
    std::optional<Cloud> space;
    std::optional<Cloud> time;
    for (const Part& part : parts) {
      const Sums& sums = part.sums[i];
      if (sums.weight == 0) continue;
      const Eigen::VectorXd shift = sums.first / sums.weight;
      CoMoments scatter = sums.second;
      scatter.add(-sums.weight, shift.data());
      pool(space, {std::move(scatter), [&](Index j) { return cluster.fit.mean[j] + shift[j]; }, sums.weight});
      const double delay = sums.time / sums.weight;
      CoMoments spread(1);
      spread(0, 0) = sums.time_square - sums.time * delay;
      pool(time, {std::move(spread), [&](Index) { return cluster.centre + delay; }, sums.weight});
    }
    if (!space) return;
    const auto home = cluster.home;
    cluster = Cluster::of<Reduction>(members / static_cast<double>(points_.count()), *space, *time, rules_);
    if (home) cluster.tie_to(*home);
  }

  std::vector<Part> sweep(const std::vector<Cluster>& clusters, bool with_sums) {
    const Index count = std::ssize(clusters);
    std::vector<double> peaks;
    std::vector<double> negligible;  // memberships whose weights together are under 10⁻¹³ of the cluster's
    for (const Cluster& cluster : clusters) {
      peaks.push_back(cluster.peak());
      negligible.push_back(cluster.prior * std::exp(faint / rules_.fuzziness));
    }
    std::vector<Part> parts(static_cast<std::size_t>(points_.parts()));
    points_.for_each_part([&](Index index, Span tiles) {
      Part part{std::vector<Sums>(clusters.size(), Sums(points_.size()))};
      Workspace work{Tile(tile_rows, count), Tile(tile_rows, count), Tile(tile_rows, points_.size()),
                     Tile(tile_rows, points_.size()), std::vector<double>(clusters.size())};
      for (Index t = tiles.begin; t < tiles.end; ++t) {
        const TileColumn total = expect(points_.tile(t), clusters, peaks, work);
        TileColumn inverse = total.inverse();
        inverse.tail(tile_rows - points_.rows_in(t)).setZero();
        for (Index i = 0; i < count; ++i) {
          const bool near = std::ranges::count(work.near, i) > 0;
          double& largest = largest_[t * count + i];
          if (!near && largest == 0) continue;
          auto stored = memberships_.col(t * count + i);
          TileColumn u = TileColumn::Zero();
          if (near) u = work.shares.col(i) * inverse;
          part.change = std::max(part.change, (u - stored).abs().maxCoeff());
          stored = u;
          largest = u.maxCoeff();
          part.sums[i].members += u.sum();
          if (with_sums && largest > negligible[i]) add(part.sums[i], t, clusters[i], u, work);
        }
      }
      parts[index] = std::move(part);
    });
    return parts;
  }

  /// Lists the clusters that matter in a tile, gives each its unnormalised memberships, and returns their
  /// sum.
  TileColumn expect(const Tile& tile, const std::vector<Cluster>& clusters, const std::vector<double>& peaks,
                    Workspace& work) const {
    const auto times = tile.col(points_.size());
    const double sharpness = 1 / (rules_.fuzziness - 1);
    for (std::size_t i = 0; i < clusters.size(); ++i) {
      const double gap = std::clamp(clusters[i].centre, times[0], times[tile_rows - 1]) - clusters[i].centre;
      work.bounds[i] = peaks[i] - gap * gap / (2 * clusters[i].time_variance);
    }
    TileColumn best = TileColumn::Constant(-infinity);
    work.near.clear();
    for (double needed = -infinity;;) {
      const Index i = std::ranges::max_element(work.bounds) - work.bounds.begin();
      if (std::exchange(work.bounds[i], -infinity) <= needed) break;
      const Cluster& cluster = clusters[i];
      auto logs = work.logs.col(i);
      logs = peaks[i] - 0.5 * cluster.density.distances(tile) -
             (times - cluster.centre).square() * (0.5 / cluster.time_variance);
      if ((logs - best).maxCoeff() * sharpness < faint) continue;
      work.near.push_back(i);
      best = best.max(logs);
      needed = best.minCoeff() + faint / sharpness;
    }
    TileColumn total = TileColumn::Zero();
    for (const Index i : work.near) {
      work.shares.col(i) = ((work.logs.col(i) - best) * sharpness).max(2 * faint).exp();
      total += work.shares.col(i);
    }
    return total;
  }

  void add(Sums& sums, Index t, const Cluster& cluster, const TileColumn& u, Workspace& work) const {
    const Tile& tile = points_.tile(t);
    TileColumn weight = u.square();
    if (rules_.fuzziness != 2) {
      weight = (rules_.fuzziness * u.max(1e-300).log()).max(-640.0).exp();
      weight.tail(tile_rows - points_.rows_in(t)).setZero();
    }
    const TileColumn delay = tile.col(points_.size()) - cluster.centre;
    sums.weight += weight.sum();
    sums.time += (weight * delay).sum();
    sums.time_square += (weight * delay.square()).sum();
    for (Index j = 0; j < points_.size(); ++j) {
      work.centred.col(j) = tile.col(j) - cluster.fit.mean[j];
      work.weighted.col(j) = weight * work.centred.col(j);
      sums.first[j] += work.weighted.col(j).sum();
    }
    sums.second.add_products(work.weighted, work.centred);
  }

  const Points& points_;
  ClusterRules rules_;
  Tile memberships_;             // a column for each tile and cluster
  std::vector<double> largest_;  // in each of those columns
};

}  // namespace tseg::detail
