#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <map>
#include <optional>
#include <vector>

#include <tseg/fuzzy/detail/borders.hpp>
#include <tseg/fuzzy/detail/chance.hpp>
#include <tseg/fuzzy/result.hpp>

namespace tseg {

/// What a merge rule sees: two or more clusters in order of time, on z-scores.
class OrderedClusters {
 public:
  OrderedClusters(const detail::Points& points, const std::vector<detail::Cluster>& clusters,
                  const detail::PcaShape& shape, std::map<detail::Border, double>& scores)
      : points_(points), clusters_(clusters), shape_(shape), scores_(scores) {}

  Index size() const { return std::ssize(clusters_); }
  const PcaFit& model(Index i) const { return clusters_[i].fit; }
  double prior(Index i) const { return clusters_[i].prior; }

  /// The published criterion for each pair, from 0 to 1: how parallel their subspaces and how close their
  /// means are, both against the average over all pairs of clusters.
  std::vector<double> compatibilities() const {
    const auto distance = [&](Index i, Index j) { return (model(i).mean - model(j).mean).norm(); };
    const auto pairs = static_cast<double>(size() * (size() - 1)) / 2;
    double mean_similarity = 0;
    double mean_distance = 0;
    for (Index i = 0; i < size(); ++i) {
      for (Index j = 0; j < i; ++j) {
        mean_similarity += similarity(model(i), model(j)) / pairs;
        mean_distance += distance(i, j) / pairs;
      }
    }
    const auto share = [](double part, double whole) {
      return whole < 1e-12 ? 1 : std::max(0.0, part / whole);
    };
    std::vector<double> result;
    for (Index i = 0; i + 1 < size(); ++i) {
      const double parallel =
          share(similarity(model(i), model(i + 1)) - mean_similarity, 1 - mean_similarity);
      const double close = share(mean_distance - distance(i, i + 1), mean_distance);
      result.push_back(std::sqrt((parallel * parallel + close * close) / 2));
    }
    return result;
  }

 private:
  friend struct LikelihoodTest;

  const detail::Points& points() const { return points_; }
  const detail::PcaShape& shape() const { return shape_; }
  std::map<detail::Border, double>& scores() const { return scores_; }

  const detail::Points& points_;
  const std::vector<detail::Cluster>& clusters_;
  const detail::PcaShape& shape_;
  std::map<detail::Border, double>& scores_;  // of earlier rounds
};

/// Decides which neighbours merge, one pair in a round.
template <class Rule>
concept MergeRule = requires(const Rule& rule, const OrderedClusters& neighbours) {
  { rule(neighbours) } -> std::convertible_to<MergeChoice>;
};

/// The published rule: the most compatible pair merges if its compatibility exceeds the threshold. The
/// criterion is relative, so it never reaches one cluster, and it cannot see a change of variance.
struct Compatibility {
  double threshold = 0.75;

  MergeChoice operator()(const OrderedClusters& neighbours) const {
    MergeChoice choice{neighbours.compatibilities()};
    const auto best = std::ranges::max_element(choice.scores);
    if (*best > threshold) choice.pair = best - choice.scores.begin();
    return choice;
  }

  void check() const {
    detail::require(threshold >= 0 && threshold <= 1, "the threshold must be from 0 to 1; got ", threshold);
  }
};

/// Merges neighbours unless the border between their crisp pieces gains more likelihood than chance explains.
/// A pair's score is its gain over that limit, and the lowest merges if it is below 1.
struct LikelihoodTest {
  /// By default each pair's limit is estimated from its rows, and allows for autocorrelation, heavy tails and
  /// outliers. With κ it is κ (p + 1) ln N for p parameters.
  std::optional<double> kappa;

  /// Fuzzy clusters can divide a regime's values among them and lose their places in time, which wipes out
  /// real borders. So by default the rounds have crisp memberships, and the final fit keeps each cluster near
  /// its piece.
  bool crisp_rounds() const { return !kappa; }

  template <std::same_as<OrderedClusters> Clusters>
  MergeChoice operator()(const Clusters& neighbours) const {
    const std::vector<Span> pieces = detail::crisp_pieces(neighbours.points(), neighbours.clusters_);
    const auto key = [&](Index i) {
      return detail::Border{pieces[i].begin, pieces[i].end, pieces[i + 1].end};
    };
    MergeChoice choice{std::vector<double>(pieces.size() - 1)};
    parallel_for(std::ssize(choice.scores), neighbours.points().threads(), [&](Index i) {
      const auto known = neighbours.scores().find(key(i));
      choice.scores[i] = known != neighbours.scores().end()
                             ? known->second
                             : score(neighbours.points(), neighbours.shape(), {pieces[i], pieces[i + 1]});
    });
    for (Index i = 0; i < std::ssize(choice.scores); ++i) neighbours.scores()[key(i)] = choice.scores[i];
    const auto best = std::ranges::min_element(choice.scores);
    if (*best < 1) choice.pair = best - choice.scores.begin();
    return choice;
  }

  void check() const {
    detail::require(!kappa || (*kappa > 0 && *kappa < infinity), "kappa must be finite and above 0; got ",
                    kappa.value_or(0));
  }

 private:
  double score(const detail::Points& points, const std::same_as<detail::PcaShape> auto& shape,
               const std::array<Span, 2>& pieces) const {
    const detail::Cloud left = points.inliers(pieces[0]);
    const detail::Cloud right = points.inliers(pieces[1]);
    if (std::min(left.weight(), right.weight()) < static_cast<double>(shape.components + 2)) return -infinity;
    detail::Cloud both = left;
    both += right;
    const auto gain = [&](const auto& cost) { return cost(both) - cost(left) - cost(right); };
    const double whole = gain([&](const detail::Cloud& cloud) { return shape.deviance(cloud); });
    const double log_rows = std::log(static_cast<double>(points.count()));
    if (kappa) return whole / (*kappa * static_cast<double>(shape.parameters() + 1) * log_rows);

    // Two parts are also tested alone. Among many sensors, chance in the loadings drowns a move along the
    // components; and where the components wander, chance along them drowns a turn of the subspace.
    const PcaFit pooled = shape.fit(both);
    const std::array own{shape.fit(left, shape.dimensions), shape.fit(right, shape.dimensions)};
    const auto log_noise = [&](const PcaFit& fit) { return fit.samples * std::log(fit.noise_variance); };
    const double across = static_cast<double>(shape.dimensions - shape.components) *
                          (log_noise(pooled) - log_noise(own[0]) - log_noise(own[1]));
    const double along = gain([&](const detail::Cloud& cloud) {
      double sum = 0;
      for (Index k = 0; k < shape.components; ++k)
        sum += std::log(
            std::max(cloud.scatter().along(&pooled.loadings(0, k)) / cloud.weight(), pooled.noise_variance));
      return cloud.weight() * sum;
    });
    const detail::ChanceGain chance = detail::chance_gain(points, pieces, own, pooled, shape);
    // Chance gets about N tries at a border, so each must succeed less often than once in N.
    const double x = 1.25 * log_rows;
    const auto limit = [&](const detail::ChiSquareSum& sum) {
      return std::max(chance.overfit * sum.bound(x), log_rows);
    };
    return std::max({whole / limit(chance.all), along / limit(chance.retained),
                     across / limit(chance.discarded),
                     detail::single_sensor_score(points, pieces, left, right, both, x)});
  }
};

}  // namespace tseg
