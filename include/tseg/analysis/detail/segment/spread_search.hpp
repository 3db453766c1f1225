#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include <tseg/analysis/detail/segment/claim.hpp>
#include <tseg/analysis/location.hpp>
#include <tseg/model/least_squares.hpp>
#include <tseg/noise/detail/tuning.hpp>
#include <tseg/search/detail/automatic/ladder.hpp>
#include <tseg/search/detail/chunked_merge.hpp>
#include <tseg/search/detail/greedy/improve.hpp>
#include <tseg/search/detail/greedy/splitter.hpp>

// Changes in one channel's noise: of its size and, since the model has it anyway, of its memory.

namespace tseg::detail {

/// Each value on the one before it.
struct LagDesign {
  static constexpr int static_regressors = 1, static_targets = 1;
  static constexpr Index regressors() { return 1; }
  static constexpr Index targets() { return 1; }
  static double value(const Series auto& series, Index row, Index j) {
    return series(std::max<Index>(row - 1 + j, 0), 0);
  }
};

/// As `Likelihood`, for one channel and with a floor of its own.
struct FlooredLikelihood {
  static constexpr bool splitting_never_hurts = true, cost_always_finite = true;
  double floor;

  double operator()(const Residuals& residuals) const {
    return residuals.weight() * std::log(residuals.squares() / residuals.weight() + floor);
  }
};

/// What is left of a channel's known values when the levels and lines are taken out.
struct ChannelRemainder {
  std::vector<double> values;
  UsableRows known;
  double floor;
};

/// Cuts a remainder into stretches of Gaussian AR(1) noise, under the automatic rule.
class SpreadSearch {
 public:
  SpreadSearch(ChannelRemainder remainder, Index min_size)
      : remainder_(std::move(remainder)),
        problem_(Model({}, as_series(remainder_.values), {softened_floor()}), as_series(remainder_.values),
                 UsableRows({0, remainder_.known.size()})),
        oracle_(oracle_of(problem_)),
        min_size_(min_size) {
    oracle_.min_size = min_size;
    oracle_.parameters = parameters;
    oracle_.whole_scan = 48;  // the rule searches several times
  }
  SpreadSearch(const SpreadSearch&) = delete;

  /// The penalty is never below what Gaussian noise calls for in any of so many channels. Tails that were not
  /// seen can feign a change of spread, so it then rises as if there were more.
  void choose(Index channels, double sensitivity) {
    const auto merge = [&](const Limits& limits, const Cuts& cuts) {
      return merge_in_chunks(problem_, *limits.penalty, cuts);
    };
    const auto cuts_at = [&](double penalty, const Cuts& start) {
      const Limits limits{.penalty = penalty, .min_size = min_size_};
      return improve(oracle_, limits, merge(limits, start), {}, {}).value();
    };
    const auto bound = [&](double tests) {
      return chi_square_bound(parameters, log_places(problem_.size()) + std::log(tests));
    };
    const double least = bound(static_cast<double>(channels));
    const Cuts blocks = equal_blocks(problem_.size(), min_size_);
    Rung rung{least, cuts_at(least, blocks)};
    if (problem_.size() < fewest_measured) {
      rung.penalty *= tail_factor(rung.cuts);
    } else if (!rung.cuts.empty()) {
      rung = climb_by_costs(oracle_, merge, min_size_, std::move(rung), channels, {});
    }
    scale_ = rung.penalty / least;
    penalty_ = scale_ * bound(std::max(static_cast<double>(channels), tuned.spread_tests)) / sensitivity;
    if (penalty_ < rung.penalty || !rung.cuts.empty())
      cuts_ = cuts_at(penalty_, penalty_ < rung.penalty ? blocks : rung.cuts);
  }

  /// Its borders, and the strongest that it lacks. They keep the search alive.
  static Claims claims_of(const std::shared_ptr<const SpreadSearch>& search, double confidence) {
    const Cuts& cuts = search->cuts_;
    Claims claims;
    for (Index i = 0; i < std::ssize(cuts); ++i) {
      const Span window = span_around(cuts, i, search->problem_.size());
      claims.push_back(search->claim(window, cuts[i], confidence));
      claims.back().strength_within = [search, window, at = cuts[i]](Span rows) {
        const UsableRows& known = search->remainder_.known;
        return search->strength(overlap(window, {known.position(rows.begin), known.position(rows.end)}), at);
      };
    }
    search->add_runner_up(claims, confidence);
    return claims;
  }

 private:
  using Model = LeastSquares<LagDesign, FlooredLikelihood>;
  static constexpr Index fewest_measured = 192;  // fewer rows hold too few windows to measure chance in
  static constexpr double parameters = 3;        // the mean, the memory and the variance

  /// A stretch that is much quieter than the rest gains little more by being silent.
  double softened_floor() const {
    constexpr double quiet_share = 0.01;
    const std::vector<double>& y = remainder_.values;
    double squares = 0;
    for (std::size_t i = 1; i < y.size(); ++i) squares += std::pow(y[i] - y[i - 1], 2);
    return remainder_.floor + quiet_share * squares / static_cast<double>(y.size());
  }

  /// A variance varies (kurtosis - 1) / 2 times as much as in Gaussian noise. Measured between cuts that were
  /// chosen to fit, the kurtosis is too low.
  double tail_factor(const Cuts& cuts) const {
    constexpr double understated = 4.0 / 3;
    double sum = 0;
    for (Index i = 0; i <= std::ssize(cuts); ++i) {
      const Span rows = span_between(cuts, i, problem_.size());
      const Eigen::ArrayXd squares =
          Eigen::ArrayXd::Map(&remainder_.values[rows.begin], length(rows)).square();
      sum += (squares / (squares.mean() + remainder_.floor)).square().sum();
    }
    const double kurtosis = sum / static_cast<double>(problem_.size());
    return std::max(1.0, understated * (kurtosis - 1) / 2);
  }

  double strength(Span window, Index at) const {
    if (std::min(at - window.begin, window.end - at) < min_size_) return 0;
    return cut_gain(oracle_, window, at) / penalty_;
  }

  Claim claim(Span window, Index at, double confidence) const {
    const Location rows =
        location_of(plausible_cuts(oracle_, window, at, scale_, confidence), remainder_.known);
    return {.witness = Witness::spreads,
            .at = remainder_.known.row(at),
            .strength = strength(window, at),
            .places = {rows.first, rows.last + 1}};
  }

  void add_runner_up(Claims& claims, double confidence) const {
    Span best_window;
    Index best_at = 0;
    double best = 0;
    Splitter splitter(oracle_, min_size_);
    for (Index i = 0; i <= std::ssize(cuts_); ++i) {
      const Span window = span_between(cuts_, i, problem_.size());
      const Index at = splitter.zoom(window, {}, infinity).at;
      const double found = strength(window, at);
      if (found <= best || found >= 1) continue;
      best_window = window;
      best_at = at;
      best = found;
    }
    constexpr double least_of_interest = 0.5;  // a weaker one's interval takes long to find
    if (best > least_of_interest) claims.push_back(claim(best_window, best_at, confidence));
  }

  ChannelRemainder remainder_;
  Problem<Model, View<double, 1>> problem_;
  Oracle oracle_;
  Index min_size_;
  Cuts cuts_;
  double penalty_ = 0;
  double scale_ = 1;  // of chance, over that in Gaussian noise
};

}  // namespace tseg::detail
