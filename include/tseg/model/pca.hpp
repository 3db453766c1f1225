#pragma once

#include <algorithm>
#include <concepts>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/core/detail/cuts.hpp>
#include <tseg/model/costs.hpp>
#include <tseg/model/detail/pca/bound.hpp>
#include <tseg/model/detail/pca/rows.hpp>
#include <tseg/model/detail/pca/unseen.hpp>
#include <tseg/model/pca_costs.hpp>
#include <tseg/noise/detail/gross_errors.hpp>

namespace tseg {

/// Principal components of many channels. The cost is `Likelihood`, which sees changes of mean, variance and
/// correlation; `Q`; `T2`; or any `SpectrumCost`. Missing cells are filled, and dead columns are left out.
///
/// After Abonyi, Feil, Nemeth and Arva (2004); docs/pca.md lists the departures.
template <class Cost = Likelihood>
struct Pca {
  std::optional<Index> components;  ///< By default, the fewest that reach `accuracy` in the scree data.
  double accuracy = 0.95;
  bool standardize = true;          ///< Work on z-scores.
  bool ignore_spikes = true;        ///< Take isolated gross errors as missing cells.
  std::optional<PcaFit> reference;  ///< For `T2`, from `fit_pca`; by default that of the whole series.
  int threads = 1;                  ///< For the passes over the rows, or `all_cores`. The result is the same.

  auto bind(const Series auto& series) const {
    if constexpr (std::same_as<Cost, T2>) {
      return reference ? bind_given(series) : bind_own(series);
    } else {
      detail::require(!reference, "only the T2 cost takes a reference model");
      using Policy = std::conditional_t<std::same_as<Cost, Likelihood>, detail::PpcaDeviance, Cost>;
      static_assert(SpectrumCost<Policy>,
                    "tseg: this model's cost must be callable as `double(const Spectrum&) const`");
      return detail::LocalPca<Policy>({series, *this, standardize}, threads);
    }
  }

 private:
  detail::ReferencePca bind_own(const Series auto& series) const {
    detail::PcaRows rows(series, *this, standardize);
    const detail::Cloud nothing(CoMoments(rows.size()), [](Index) { return 0.0; });
    const auto cloud = rows.cloud(series, {0, series.rows()}, threads).value_or(nothing);
    PcaFit whole = rows.scaling().restore(rows.shape().fit(cloud));
    return {std::move(rows), std::move(whole), threads};
  }

  detail::ReferencePca bind_given(const Series auto& series) const {
    detail::require(reference->loadings.rows() == series.cols(), "the reference model must have the ",
                    series.cols(), " columns of the series; got ", reference->loadings.rows());
    Pca settings = *this;
    settings.components = reference->components();
    detail::require(!components || components == settings.components, "the reference model has ",
                    *settings.components, " components; asked for ", components.value_or(0));
    return {{series, settings, standardize}, *reference, threads};
  }
};

namespace detail {

PcaRows checked_pca_rows(const Series auto& series, const Pca<>& settings) {
  check_series(series);
  return {series, settings, settings.standardize};
}

PcaFit fit_pca_span(const PcaRows& rows, const Series auto& series, Span span, int threads) {
  require(span.begin < span.end && span.end <= series.rows(), "each segment must have some of the ",
          series.rows(), " rows; got ", span.begin, " to ", span.end);
  const auto cloud = rows.cloud(series, span, threads);
  require(cloud.has_value(), "rows ", span.begin, " to ", span.end, " have too few values for PCA");
  return rows.scaling().restore(rows.shape().fit(*cloud));
}

PcaFit fit_pca_whole(const Series auto& series, const Pca<>& settings) {
  const PcaRows rows = checked_pca_rows(series, settings);
  PcaFit fit = fit_pca_span(rows, series, {0, series.rows()}, settings.threads);
  fit.unseen_distance = cross_validated_distance(rows, series, settings.threads);
  return fit;
}

}  // namespace detail

/// The PCA model of each segment between the borders, all on the whole series' scale.
template <SeriesInput Input>
std::vector<PcaFit> fit_pca_segments(const Input& input, const std::vector<Index>& borders,
                                     const Pca<>& settings = {}) {
  const auto series = as_series(input);
  const detail::PcaRows rows = detail::checked_pca_rows(series, settings);
  std::vector<PcaFit> fits;
  for (Index i = 0; i <= std::ssize(borders); ++i) {
    const Span span = detail::span_between(borders, i, series.rows());
    fits.push_back(detail::fit_pca_span(rows, series, span, settings.threads));
  }
  return fits;
}

/// One PCA model of all the rows, such as those of normal operation. Gross errors count as missing, however
/// long they last, unless the rows have weights.
template <SeriesInput Input>
PcaFit fit_pca(const Input& input, const Pca<>& settings = {}) {
  const auto series = as_series(input);
  if constexpr (!has_weights<SeriesOf<Input>>) {
    if (const auto cleaned = settings.ignore_spikes ? detail::without_gross_errors(series) : std::nullopt)
      return detail::fit_pca_whole(as_series(*cleaned), settings);
  }
  return detail::fit_pca_whole(series, settings);
}

/// The Krzanowski similarity of all pairs of segments, each with the subspace of its own rows.
template <SeriesInput Input>
Eigen::MatrixXd similarities(const Input& series, const std::vector<Index>& borders,
                             const Pca<>& settings = {}) {
  return similarities(fit_pca_segments(series, borders, settings));
}

}  // namespace tseg
