#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include <tseg/core/model.hpp>
#include <tseg/model/detail/pca/rows.hpp>
#include <tseg/model/pca_costs.hpp>

namespace tseg::detail {

struct PpcaDeviance {
  static constexpr bool cost_always_finite = true;
  static constexpr bool splitting_never_hurts = true;

  double operator()(const Spectrum& spectrum) const { return spectrum.deviance(); }
};

/// `Pca` bound to a series, with a model of its own for each segment. The searches flatten their loops, and
/// inlining these heavy members there would only cost compile time.
template <class Cost>
class LocalPca {
 public:
  static constexpr bool splitting_never_hurts = detail::splitting_never_hurts<Cost>;
  static constexpr bool cost_never_negative = detail::cost_never_negative<Cost>;
  static constexpr bool cost_always_finite = detail::cost_always_finite<Cost>;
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
    requires(!has_weights<S>)
  [[gnu::noinline]] Summary summarize(const S& series, Index begin, Index end) const {
    return rows_.cloud(series, {begin, end}).value();
  }

  [[gnu::noinline]] void add_row(Summary& summary, const Series auto& series, Index row) const {
    Scratch<double, Eigen::Dynamic> scores(rows_.size());
    rows_.read(series, row, scores.data());
    summary.add([&](Index j) { return scores.data()[j]; }, weight_of(series, row));
  }

  void overwrite(Summary& summary, const Series auto& series, Index row) const {
    Scratch<double, Eigen::Dynamic> scores(rows_.size());
    rows_.read(series, row, scores.data());
    summary.reset([&](Index j) { return scores.data()[j]; }, weight_of(series, row));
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
  void clear() { sum = 0; }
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
  static constexpr bool cost_always_finite = true;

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

  void overwrite(Summary& summary, const Series auto& series, Index row) const {
    Scratch<double, Eigen::Dynamic> space(size());
    summary.reset(point(series, row, space.data()), weight_of(series, row));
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

}  // namespace tseg::detail
