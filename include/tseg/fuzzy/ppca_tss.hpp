#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/core/parallel.hpp>
#include <tseg/core/time.hpp>
#include <tseg/fuzzy/detail/crisp_fitter.hpp>
#include <tseg/fuzzy/detail/gath_geva.hpp>
#include <tseg/fuzzy/merge_rules.hpp>
#include <tseg/fuzzy/result.hpp>
#include <tseg/model/detail/pca/rows.hpp>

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

namespace detail {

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

  FuzzySegmentation run(const MergeRule auto& rule) && {
    if constexpr (requires { rule.crisp_rounds(); }) crisp_ = rule.crisp_rounds();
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

  std::vector<Index> starting_edges() const {
    const Index count = points_.count();
    std::vector<Index> edges{0};
    if (options_.start) {
      Index previous = 0;
      for (const Index row : *options_.start) {
        require(row > previous && row < series_.rows(), "starting borders must ascend within 1 to ",
                series_.rows() - 1, "; got ", row, " after ", previous);
        const Index edge = usable_.position(previous = row);
        if (edge > edges.back() && edge < count) edges.push_back(edge);
      }
    } else {
      const Index windows = std::min(
          options_.clusters, std::max<Index>(1, count / (crisp_ ? rules_.shape.min_rows() : least_rows())));
      for (Index i = 1; i < windows; ++i) edges.push_back(equal_window(count, windows, i).begin);
    }
    edges.push_back(count);
    return edges;
  }

  void start() {
    const std::vector<Index> edges = starting_edges();
    constexpr Index most = 500;
    if (std::ssize(edges) - 1 > most) {
      fail<TooLarge>("PPCA-TSS starts from at most ", most, " clusters; got ", edges.size() - 1,
                     "; use bottom-up with a PCA model for that many segments");
    }
    for (std::size_t i = 1; i < edges.size(); ++i) {
      const Span piece{edges[i - 1], edges[i]};
      clusters_.push_back(cluster_of(points_, piece, rules_, crisp_));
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

  void merge_rounds(const MergeRule auto& rule, auto&& fitter) {
    std::map<Border, double> scores;
    while (true) {
      const auto outcome = fit(fitter, options_.round_iterations);
      FuzzyRound& round = result_.rounds.emplace_back(
          FuzzyRound{.iterations = outcome.passes, .converged = outcome.converged});
      for (const Cluster& cluster : clusters_) round.centres.push_back(origin_ + duration_ * cluster.centre);
      if (clusters_.size() == 1) return;
      const OrderedClusters neighbours(points_, clusters_, rules_.shape, scores);
      round.compatibilities = neighbours.compatibilities();
      round.merge = rule(neighbours);
      if (!round.merge.pair) return;
      merge(*round.merge.pair);
    }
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
    const auto cost = [&](const Cloud& cloud) { return rules_.shape.deviance(cloud); };
    std::vector<Piece<PcaFit>> pieces;
    std::optional<Cloud> previous;
    for (const Span span : crisp_pieces(points_, clusters_)) {
      const bool last = span.end == points_.count();
      const Cloud cloud = points_.cloud(span, {0, points_.size()});
      Piece<PcaFit> piece{.begin = previous ? pieces.back().end : 0,
                          .end = last ? series_.rows() : usable_.row(span.end),
                          .samples = length(span),
                          .cost = cost(cloud),
                          .fit = rows_.scaling().restore(rules_.shape.fit(cloud))};
      piece.begin_time = time_of(series_, piece.begin);
      piece.end_time = last ? time_of(series_, piece.end - 1) + step_ : time_of(series_, piece.end);
      if (previous) piece.gain = cost(*previous += cloud) - pieces.back().cost - piece.cost;
      pieces.push_back(std::move(piece));
      previous = cloud;
    }
    result_.crisp = Segmentation<PcaFit>(std::move(pieces));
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
  FuzzySegmentation result_;
};

}  // namespace detail

/// Fuzzy segmentation: clusters that are each a probabilistic PCA model and a Gaussian in time are fitted to
/// the z-scores, and neighbours are merged for as long as the rule finds a pair.
///
/// After Abonyi, Feil, Nemeth and Arva, Fuzzy Sets and Systems 149 (2005); docs/fuzzy.md lists the
/// departures.
template <SeriesInput Input, MergeRule Rule = LikelihoodTest>
FuzzySegmentation ppca_tss(const Input& input, const PpcaTssOptions& options = {}, const Rule& rule = {}) {
  const auto series = as_series(input);
  static_assert(!WeightedSeries<SeriesOf<Input>>, "tseg: PPCA-TSS takes no sample weights");
  detail::check(options);
  if constexpr (requires { rule.check(); }) rule.check();
  detail::check_series(series);
  detail::require(series.rows() >= 3, "PPCA-TSS needs at least 3 rows; got ", series.rows());
  return detail::PpcaTss<SeriesOf<Input>>(series, options).run(rule);
}

}  // namespace tseg
