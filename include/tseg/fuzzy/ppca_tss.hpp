#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/core/time.hpp>
#include <tseg/fuzzy/merge_rules.hpp>
#include <tseg/fuzzy/options.hpp>
#include <tseg/fuzzy/result.hpp>

namespace tseg {

namespace detail {

/// A merge rule of any type.
struct AnyMergeRule {
  std::function<MergeChoice(const OrderedClusters&)> choose;
  bool crisp_rounds = false;
};

/// It is a template only so that files which do not call it do not compile it.
template <Series S>
FuzzySegmentation run_ppca_tss(const S& series, const PpcaTssOptions& options, const AnyMergeRule& rule);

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
  detail::AnyMergeRule any{std::cref(rule)};
  if constexpr (requires { rule.crisp_rounds(); }) any.crisp_rounds = rule.crisp_rounds();
  if constexpr (requires { rule.check(); }) rule.check();

  // The method is compiled for one type of series.
  std::vector<double> times;
  for (Index row = 0; row < series.rows(); ++row) times.push_back(time_of(series, row));
  if constexpr (std::same_as<SeriesOf<Input>, View<double>>) {
    return detail::run_ppca_tss(timed(times, series), options, any);
  } else if constexpr (std::same_as<SeriesOf<Input>, Timed<View<double>>>) {
    return detail::run_ppca_tss(series, options, any);
  } else {
    const auto value = [&](Index row, Index col) { return series(row, col); };
    const Eigen::MatrixXd values = Eigen::MatrixXd::NullaryExpr(series.rows(), series.cols(), value);
    return detail::run_ppca_tss(timed(times, values), options, any);
  }
}

}  // namespace tseg

#ifndef TSEG_COMPILED
#include <tseg/fuzzy/detail/ppca_tss_impl.hpp>
#endif
