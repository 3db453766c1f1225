#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/fuzzy/result.hpp>

namespace tseg {

/// What a merge rule sees: two or more clusters in order of time, on z-scores.
class OrderedClusters {
 public:
  /// For each pair, the likelihood that its border gains over a limit: κ (p + 1) ln N, or else what chance
  /// explains.
  using LikelihoodScores = std::function<std::vector<double>(std::optional<double> kappa)>;

  /// It refers to the models.
  OrderedClusters(std::vector<const PcaFit*> models, std::vector<double> priors, LikelihoodScores scores)
      : models_(std::move(models)), priors_(std::move(priors)), scores_(std::move(scores)) {}

  Index size() const { return std::ssize(models_); }
  const PcaFit& model(Index i) const { return *models_[i]; }
  double prior(Index i) const { return priors_[i]; }
  std::vector<double> likelihood_scores(std::optional<double> kappa) const { return scores_(kappa); }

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
  std::vector<const PcaFit*> models_;
  std::vector<double> priors_;
  LikelihoodScores scores_;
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

  MergeChoice operator()(const OrderedClusters& neighbours) const {
    MergeChoice choice{neighbours.likelihood_scores(kappa)};
    const auto best = std::ranges::min_element(choice.scores);
    if (*best < 1) choice.pair = best - choice.scores.begin();
    return choice;
  }

  void check() const {
    detail::require(!kappa || (*kappa > 0 && *kappa < infinity), "kappa must be finite and above 0; got ",
                    kappa.value_or(0));
  }
};

}  // namespace tseg
