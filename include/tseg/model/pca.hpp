#pragma once

#include <algorithm>
#include <concepts>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/model/costs.hpp>
#include <tseg/model/detail/pca/rows.hpp>

namespace tseg {

/// A cost of `Pca`: the squared distances of the rows from the segment's own principal subspace. It sees
/// changes of the correlation between the channels.
struct Q {
  static constexpr bool splitting_never_hurts = true;
  static constexpr bool cost_never_negative = true;

  double operator()(const Spectrum& spectrum) const { return spectrum.samples * spectrum.discarded; }
};

/// A cost of `Pca`: Hotelling's T² under one reference model, about the segment's own mean. It sees moves of
/// the operating point.
struct T2 {};

/// A cost of `Pca` that depends on a segment's eigenvalues alone.
template <class Cost>
concept SpectrumCost = std::default_initializable<Cost> && requires(const Cost& cost, const Spectrum& s) {
  { cost(s) } -> std::convertible_to<double>;
};

namespace detail {

struct PpcaDeviance {
  static constexpr bool splitting_never_hurts = true;

  double operator()(const Spectrum& spectrum) const { return spectrum.deviance(); }
};

/// `Pca` bound to a series, with a model of its own for each segment. The searches flatten their loops, and
/// inlining these heavy members there would only cost compile time.
template <SpectrumCost Cost>
class LocalPca {
 public:
  static constexpr bool splitting_never_hurts = requires { requires Cost::splitting_never_hurts; };
  static constexpr bool cost_never_negative = requires { requires Cost::cost_never_negative; };
  static constexpr bool costly = true;
  static constexpr bool uses_weights = true;

  using Summary = Cloud;

  LocalPca(PcaRows rows, int threads) : rows_(std::move(rows)), threads_(threads) {}

  int threads() const { return threads_; }

  Index parameters() const { return rows_.shape().parameters(); }
  Index min_size() const { return rows_.shape().min_rows(); }

  /// Long enough that the stored summaries take about as much memory as the rows.
  Index block_size() const { return std::max<Index>(32, 4 * rows_.size()); }

  bool can_use(const Series auto& series, Index row) const { return rows_.can_use(series, row); }

  [[gnu::noinline]] Summary summarize(const Series auto& series, Index row) const {
    Scratch<double, Eigen::Dynamic> scores(rows_.size());
    rows_.read(series, row, scores.data());
    return Summary(
        CoMoments(rows_.size()), [&](Index j) { return scores.data()[j]; }, weight_of(series, row));
  }

  template <Series S>
    requires(!WeightedSeries<S>)
  [[gnu::noinline]] Summary summarize(const S& series, Index begin, Index end) const {
    return rows_.cloud(series, {begin, end}).value();
  }

  [[gnu::noinline]] void add_row(Summary& summary, const Series auto& series, Index row) const {
    Scratch<double, Eigen::Dynamic> scores(rows_.size());
    rows_.read(series, row, scores.data());
    summary.add([&](Index j) { return scores.data()[j]; }, weight_of(series, row));
  }

  [[gnu::noinline]] double cost(const Summary& summary) const {
    return rows_.shape().measure(summary, Cost{});
  }
  PcaFit fit(const Summary& summary) const { return rows_.scaling().restore(rows_.shape().fit(summary)); }

 private:
  PcaRows rows_;
  int threads_;
};

/// Of a scatter matrix, only the sum of the first diagonal entries.
struct PartialTrace {
  using Scalar = double;
  static constexpr int static_size = Eigen::Dynamic;

  Index coordinates, summed;
  double sum = 0;

  Index size() const { return coordinates; }
  void add(double weight, const double* x) {
    for (Index j = 0; j < summed; ++j) sum += weight * x[j] * x[j];
  }
  PartialTrace& operator+=(const PartialTrace& other) {
    sum += other.sum;
    return *this;
  }
};

/// `Pca<T2>` bound to a series. A point is a row's whitened scores, then the row itself for the fit's mean.
class ReferencePca {
 public:
  static constexpr bool splitting_never_hurts = true;
  static constexpr bool cost_never_negative = true;

  static constexpr bool uses_weights = true;

  using Summary = Moments<PartialTrace>;

  ReferencePca(PcaRows rows, PcaFit reference, int threads)
      : rows_(std::move(rows)),
        reference_(std::move(reference)),
        whitening_(reference_.loadings),
        threads_(threads) {
    for (Index k = 0; k < parameters(); ++k) {
      for (Index j = 0; j < rows_.size(); ++j)
        whitening_(j, k) *=
            rows_.scaling().scale()[j] / reference_.scale[j] / std::sqrt(reference_.variance(k));
    }
  }

  int threads() const { return threads_; }
  Index parameters() const { return whitening_.cols(); }
  Index block_size() const { return 32; }
  bool can_use(const Series auto& series, Index row) const { return rows_.can_use(series, row); }

  [[gnu::noinline]] Summary summarize(const Series auto& series, Index row) const {
    Scratch<double, Eigen::Dynamic> space(size());
    return Summary({size(), parameters()}, point(series, row, space.data()), weight_of(series, row));
  }

  [[gnu::noinline]] void add_row(Summary& summary, const Series auto& series, Index row) const {
    Scratch<double, Eigen::Dynamic> space(size());
    summary.add(point(series, row, space.data()), weight_of(series, row));
  }

  double cost(const Summary& summary) const { return summary.scatter().sum; }

  /// The reference, moved to the segment's mean.
  PcaFit fit(const Summary& summary) const {
    PcaFit fit = reference_;
    for (Index j = 0; j < rows_.size(); ++j) fit.mean[j] = summary.mean(parameters() + j);
    fit = rows_.scaling().restore(std::move(fit));
    fit.scale = reference_.scale;
    return fit;
  }

 private:
  Index size() const { return parameters() + rows_.size(); }

  auto point(const Series auto& series, Index row, double* values) const {
    rows_.read(series, row, values + parameters());
    for (Index k = 0; k < parameters(); ++k)
      values[k] = whitening_.col(k).dot(Eigen::VectorXd::Map(values + parameters(), rows_.size()));
    return [values](Index j) { return values[j]; };
  }

  PcaRows rows_;
  PcaFit reference_;
  Eigen::MatrixXd whitening_;
  int threads_;
};

}  // namespace detail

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

/// The PCA model of each segment between the borders, all on the whole series' scale.
template <SeriesInput Input>
std::vector<PcaFit> fit_pca_segments(const Input& input, const std::vector<Index>& borders,
                                     const Pca<>& settings = {}) {
  const auto series = as_series(input);
  detail::check_series(series);
  const detail::PcaRows rows(series, settings, settings.standardize);
  std::vector<PcaFit> fits;
  for (std::size_t i = 0; i <= borders.size(); ++i) {
    const Span span{i == 0 ? 0 : borders[i - 1], i == borders.size() ? series.rows() : borders[i]};
    detail::require(span.begin < span.end && span.end <= series.rows(), "each segment must have some of the ",
                    series.rows(), " rows; got ", span.begin, " to ", span.end);
    const auto cloud = rows.cloud(series, span, settings.threads);
    detail::require(cloud.has_value(), "rows ", span.begin, " to ", span.end, " have too few values for PCA");
    fits.push_back(rows.scaling().restore(rows.shape().fit(*cloud)));
  }
  return fits;
}

/// One PCA model of all the rows, such as those of normal operation.
template <SeriesInput Input>
PcaFit fit_pca(const Input& series, const Pca<>& settings = {}) {
  return fit_pca_segments(series, {}, settings).front();
}

/// The Krzanowski similarity of all pairs of segments, each with the subspace of its own rows.
template <SeriesInput Input>
Eigen::MatrixXd similarities(const Input& series, const std::vector<Index>& borders,
                             const Pca<>& settings = {}) {
  return similarities(fit_pca_segments(series, borders, settings));
}

}  // namespace tseg
