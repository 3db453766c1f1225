#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/core/detail/pieces.hpp>
#include <tseg/fuzzy/detail/crisp_fitter.hpp>
#include <tseg/fuzzy/detail/gath_geva.hpp>
#include <tseg/fuzzy/detail/likelihood_score.hpp>
#include <tseg/fuzzy/ppca_tss.hpp>
#include <tseg/model/detail/pca/rows.hpp>
#include <tseg/search/detail/automatic/settle.hpp>

namespace tseg::detail {

inline void check(const PpcaTssOptions& options) {
  require(options.clusters >= 1, "the number of clusters must be at least 1; got ", options.clusters);
  require(options.fuzziness > 1 && options.fuzziness <= 30,
          "the fuzziness must be above 1 and at most 30; got ", options.fuzziness);
  require(options.round_iterations >= 1, "the iterations per round must be at least 1; got ",
          options.round_iterations);
  require(options.final_iterations >= 0, "the final iterations must be at least 0; got ",
          options.final_iterations);
}

/// One run of PPCA-TSS. It refers to the options.
template <Series S>
class PpcaTss {
 public:
  PpcaTss(const S& series, const PpcaTssOptions& options)
      : series_(series),
        options_(options),
        rows_(series, options, true),
        usable_({0, series.rows()}, [&](Index row) { return rows_.can_use(series, row); }),
        origin_(time_of(series, 0)),
        step_(median_step(series)),
        duration_(std::max(time_of(series, series.rows() - 1) - origin_, step_)),
        rules_{rows_.shape(), std::max(std::pow(step_ / duration_, 2) / 12, 1e-30), options.fuzziness},
        points_(checked_count(), rows_.size(), options.threads, [&](Index position, double* values) {
          rows_.read(series, usable_.row(position), values);
          values[rows_.size()] = (time_of(series, usable_.row(position)) - origin_) / duration_;
        }) {}

  FuzzySegmentation run(const AnyMergeRule& rule) && {
    crisp_ = rule.crisp_rounds;
    start();
    if (crisp_ && options_.ignore_spikes) find_outliers();
    if (crisp_) merge_rounds(rule, CrispFitter<>(points_, rules_));
    const std::optional<Points> few = sample();
    GathGeva<> fuzzy(few ? *few : points_, rules_);
    if (!crisp_) merge_rounds(rule, fuzzy);
    const auto outcome = fit(fuzzy, options_.final_iterations);
    result_.converged = outcome.passes > 0 ? outcome.converged : result_.rounds.back().converged;
    describe_clusters();
    describe_pieces();
    result_.memberships.resize(series_.rows(), result_.size());
    for (Index row = 0; row < series_.rows() && usable_.size() < series_.rows(); ++row) {
      if (!rows_.can_use(series_, row))
        result_.memberships.row(row) = result_.beta(time_of(series_, row)).transpose();
    }
    GathGeva<>(points_, rules_).memberships(clusters_, [&](Index position, Index i, double u) {
      result_.memberships(usable_.row(position), i) = u;
    });
    report(options_.progress, 1);
    return std::move(result_);
  }

 private:
  Index least_rows() const { return rules_.shape.components + 2; }

  Index checked_count() const {
    require(usable_.size() >= least_rows(), "PPCA-TSS with ", rules_.shape.components,
            " components needs at least ", least_rows(), " usable rows; got ", usable_.size());
    return usable_.size();
  }

  Cuts starting_cuts() const {
    if (options_.start) return given_cuts(*options_.start, series_.rows(), usable_, 1);
    const Index shortest = crisp_ ? rules_.shape.min_rows() : least_rows();
    return equal_parts(points_.count(), std::clamp<Index>(points_.count() / shortest, 1, options_.clusters));
  }

  void start() {
    const Cuts cuts = starting_cuts();
    constexpr Index most = 500;
    if (std::ssize(cuts) >= most) {
      fail<TooLarge>("PPCA-TSS starts from at most ", most, " clusters; got ", cuts.size() + 1,
                     "; use bottom-up with a PCA model for that many segments");
    }
    for (Index i = 0; i <= std::ssize(cuts); ++i) {
      clusters_.push_back(cluster_of(points_, span_between(cuts, i, points_.count()), rules_, crisp_));
    }
    result_.initial_clusters = std::ssize(clusters_);
  }

  /// Twice, because a starting piece that straddles a change takes rows of its lesser regime for outliers.
  void find_outliers() {
    const auto mark = [&] {
      points_.forget_outliers();
      for (Cluster& cluster : clusters_) {
        mark_lone_outliers(points_, cluster.home->piece, rules_.shape);
        cluster = cluster_of(points_, cluster.home->piece, rules_, true);
      }
    };
    mark();
    if (!points_.has_outliers()) return;
    CrispFitter<> fitter(points_, rules_);
    result_.iterations +=
        fitter.fit(clusters_, options_.round_iterations, [&] { report(options_.progress, 0); }).passes;
    mark();
  }

  /// On a long series the fuzzy fits use a sample that leaves each cluster plenty of rows. The merge tests,
  /// the borders and the memberships see every row.
  std::optional<Points> sample() const {
    double enough = 32768;
    for (const Cluster& cluster : clusters_)
      enough = std::max(enough, 100 * static_cast<double>(points_.size()) / cluster.prior);
    if (2 * enough >= static_cast<double>(points_.count())) return {};
    return points_.sample(static_cast<Index>(enough));
  }

  void merge_rounds(const AnyMergeRule& rule, auto&& fitter) {
    std::optional<Index> chosen;
    const auto merge_and_fit = [&](const Progress&) {
      if (chosen) merge(*chosen);
      const auto outcome = fit(fitter, options_.round_iterations);
      result_.rounds.push_back({.iterations = outcome.passes, .converged = outcome.converged});
    };
    settle({}, merge_and_fit, [&] {
      chosen = judge(rule, result_.rounds.back());
      return !chosen;
    });
  }

  /// Completes the round's record, and returns the pair to merge.
  std::optional<Index> judge(const AnyMergeRule& rule, FuzzyRound& round) {
    std::vector<const PcaFit*> models;
    std::vector<double> priors;
    for (const Cluster& cluster : clusters_) {
      round.centres.push_back(origin_ + duration_ * cluster.centre);
      models.push_back(&cluster.fit);
      priors.push_back(cluster.prior);
    }
    if (clusters_.size() == 1) return {};
    const OrderedClusters neighbours(
        models, priors, [this](std::optional<double> kappa) { return likelihood_scores(kappa); });
    round.compatibilities = neighbours.compatibilities();
    round.merge = rule.choose(neighbours);
    return round.merge.pair;
  }

  std::vector<double> likelihood_scores(std::optional<double> kappa) {
    const std::vector<Span> pieces = crisp_pieces(points_, clusters_);
    auto& known = known_scores_[kappa];
    const auto key = [&](Index i) { return Border{pieces[i].begin, pieces[i].end, pieces[i + 1].end}; };
    std::vector<double> scores(pieces.size() - 1);
    parallel_for(std::ssize(scores), {points_.threads()}, [&](Index i) {
      const auto found = known.find(key(i));
      scores[i] = found != known.end()
                      ? found->second
                      : likelihood_score(points_, rules_.shape, {pieces[i], pieces[i + 1]}, kappa);
    });
    for (Index i = 0; i < std::ssize(scores); ++i) known[key(i)] = scores[i];
    return scores;
  }

  void merge(Index pair) {
    require(pair >= 0 && pair + 1 < std::ssize(clusters_), "the merge rule must choose a pair from 0 to ",
            clusters_.size() - 2, "; got ", pair);
    Cluster& first = clusters_[pair];
    const Cluster& second = clusters_[pair + 1];
    first = crisp_ ? cluster_of(points_, {first.home->piece.begin, second.home->piece.end}, rules_, true)
                   : Cluster::of(first.prior + second.prior, first.space += second.space,
                                 first.time += second.time, rules_);
    clusters_.erase(clusters_.begin() + pair + 1);
  }

  auto fit(auto& fitter, Index max_passes) {
    const double share = 1 / static_cast<double>(result_.initial_clusters + 1);
    double done = share * static_cast<double>(result_.rounds.size());
    const auto outcome = fitter.fit(clusters_, max_passes, [&] {
      report(options_.progress, done);
      done += share / static_cast<double>(max_passes + 1);
    });
    result_.iterations += outcome.passes;
    return outcome;
  }

  void describe_clusters() {
    result_.columns = rows_.scaling().columns();
    double total = 0;
    for (const Cluster& cluster : clusters_) total += cluster.prior;
    for (const Cluster& cluster : clusters_) {
      PcaFit model = rows_.scaling().restore(cluster.fit);
      model.samples = cluster.prior / total * static_cast<double>(points_.count());
      result_.clusters.push_back(
          {.centre = origin_ + duration_ * cluster.centre,
           .time_variance = std::max(duration_ * duration_ * cluster.time_variance, 1e-307),
           .prior = cluster.prior / total,
           .model = std::move(model)});
    }
  }

  void describe_pieces() {
    Cuts cuts;
    for (const Span piece : crisp_pieces(points_, clusters_)) {
      if (piece.begin > 0) cuts.push_back(piece.begin);
    }
    const auto summarize = [&](Span span) { return points_.cloud(span, {0, points_.size()}); };
    const auto cost = [&](const Cloud& cloud) { return rules_.shape.deviance(cloud); };
    const auto fit = [&](const Cloud& cloud, Span) {
      return rows_.scaling().restore(rules_.shape.fit(cloud));
    };
    result_.crisp = Segmentation(pieces_between<PcaFit>(series_, usable_, cuts, summarize, cost, fit));
  }

  S series_;
  const PpcaTssOptions& options_;
  PcaRows rows_;
  UsableRows usable_;
  double origin_, step_, duration_;
  ClusterRules rules_;
  Points points_;
  std::vector<Cluster> clusters_;
  bool crisp_ = false;
  std::map<std::optional<double>, std::map<Border, double>> known_scores_;  // by κ, from earlier rounds
  FuzzySegmentation result_;
};

template <Series S>
FuzzySegmentation run_ppca_tss(const S& series, const PpcaTssOptions& options, const AnyMergeRule& rule) {
  check(options);
  check_series(series);
  require(series.rows() >= 3, "PPCA-TSS needs at least 3 rows; got ", series.rows());
  return PpcaTss<S>(series, options).run(rule);
}

}  // namespace tseg::detail
