#pragma once

#include <cmath>
#include <concepts>
#include <utility>
#include <variant>
#include <vector>

#include <tseg/core/model.hpp>
#include <tseg/core/series.hpp>
#include <tseg/model/costs.hpp>
#include <tseg/noise/variance_floor.hpp>
#include <tseg/numeric/factored_scatter.hpp>
#include <tseg/numeric/lanes.hpp>
#include <tseg/numeric/moments.hpp>

namespace tseg::detail {

template <class Cost>
inline constexpr bool fits_covariance = requires { requires Cost::fits_covariance; };
template <class Cost>
inline constexpr bool takes_lanes = requires { requires Cost::takes_lanes; };

/// How many rows of a stream the model must see before it can bind.
template <class Cost>
inline constexpr Index least_squares_warm_up = fits_covariance<Cost> ? 64 : 1;

/// The regression of targets on regressors in each segment, which `Mean`, `Linear` and their kin bind to.
///
/// `Design` says what is regressed on what:
/// - `regressors()` and `targets()`, with `static_regressors` and `static_targets` (or `Eigen::Dynamic`);
/// - `value(series, row, j)`: the regressors, then the targets;
/// - `target_column(k)`: the column of the series whose resolution limits target k;
/// - `fit(moments)`;
/// - optionally `has_constant()`, and any optional member of a model.
template <class Design, class Cost>
class LeastSquares : public Design {
  static_assert(ResidualCost<Cost>,
                "tseg: this model's cost must be callable as `double(const Residuals&) const`");
  static constexpr bool with_covariance = fits_covariance<Cost>;

  // Regressing each target on the earlier ones too makes the product of the residuals a determinant.
  static constexpr int static_size = size_sum(Design::static_regressors, Design::static_targets);
  static constexpr int static_pivots = with_covariance ? static_size - 1 : Design::static_regressors;
  template <class Scalar>
  using Scatter =
      FactoredScatter<static_size, static_size == Eigen::Dynamic ? static_size : static_pivots, Scalar>;

 public:
  static constexpr bool splitting_never_hurts = detail::splitting_never_hurts<Cost>;
  static constexpr bool cost_never_negative = detail::cost_never_negative<Cost>;
  static constexpr bool cost_always_finite = detail::cost_always_finite<Cost>;
  static constexpr bool cost_is_deviance = detail::cost_is_deviance<Cost>;
  static constexpr bool cost_is_unit_free = detail::cost_is_unit_free<Cost>;

  static constexpr bool sums_squares = std::same_as<Cost, SquaredError>;
  static constexpr bool uses_weights = true;

  using Summary = Moments<Scatter<double>>;
  using Batch = std::conditional_t<takes_lanes<Cost>, Moments<Scatter<Lanes>>, void>;

  LeastSquares(Design design, const Series auto& series, Cost cost = {})
      : Design(std::move(design)), cost_(std::move(cost)) {
    if constexpr (with_covariance) {
      for (Index k = 0; k < this->targets(); ++k)
        floors_.push_back(variance_floor(series, this->target_column(k)));
    }
  }

  /// The number of parameters that a segment fits.
  Index parameters() const {
    const Index targets = this->targets();
    return (this->regressors() + 1) * targets + (with_covariance ? targets * (targets + 1) / 2 : 0);
  }

  /// Enough rows to fit the coefficients and, for a likelihood, to keep chance from making a variance tiny.
  Index min_size() const {
    if constexpr (with_covariance) return 2 * size() + 3;
    return this->regressors() < 2 ? this->regressors() + 1 : 2 * (this->regressors() + 1);
  }

  Summary summarize(const Series auto& series, Index row) const {
    const Index pivots = with_covariance ? size() - 1 : this->regressors();
    return Summary(Scatter<double>(size(), pivots), point(series, row), weight_of(series, row));
  }

  template <class Scalar>
  void add_row(Moments<Scatter<Scalar>>& moments, const Series auto& series, Index row) const {
    moments.add(point(series, row), weight_of(series, row));
  }

  void overwrite(Summary& moments, const Series auto& series, Index row) const {
    moments.reset(point(series, row), weight_of(series, row));
  }

  /// The cost of one channel, as if there were no others.
  double channel_cost(const Summary& moments, Index channel) const
    requires requires(const Design& design) { design.covariance(moments, channel, channel); }
  {
    const double squares = moments.weight() * this->covariance(moments, channel, channel);
    return cost_(Residuals(moments.weight(), &squares, 1, with_covariance ? &floors_[channel] : nullptr));
  }

  template <class Scalar>
  Scalar cost(const Moments<Scatter<Scalar>>& moments) const {
    if constexpr (requires(const Design& design) { design.has_constant(); }) {
      if (!this->has_constant()) return cost(moments.scatter_about_origin(), moments.weight());
    }
    return cost(moments.scatter(), moments.weight());
  }

 private:
  Index size() const { return this->regressors() + this->targets(); }

  auto point(const Series auto& series, Index row) const {
    return [this, &series, row](Index j) { return this->value(series, row, j); };
  }

  template <class Scalar>
  Scalar cost(const Scatter<Scalar>& scatter, const Scalar& weight) const {
    return cost_(BasicResiduals<Scalar>(weight, &scatter.residual(this->regressors()), this->targets(),
                                        floors_.data()));
  }

  [[no_unique_address]] Cost cost_;
  std::vector<double> floors_;
};

/// The base of designs whose targets are the series' channels. `Channels` is the count that the search is
/// compiled for; `Reported` is that of the input's type, and decides the fit's type.
template <int Channels, int Reported>
struct ChannelTargets {
  static constexpr bool summaries_outlive_bind = true;
  static constexpr int static_targets = Channels;
  Index channels;

  Index targets() const { return Channels == 1 ? 1 : channels; }
  static Index target_column(Index k) { return k; }

  PerChannel<Reported> per_channel(const auto& value) const {
    return detail::per_channel<Reported>(targets(), value);
  }

  /// Entry (k, l) of the targets' residual covariance. Off the diagonal it needs the likelihood's summary.
  template <class Summary>
  double covariance(const Summary& moments, Index k, Index l) const {
    const auto& scatter = moments.scatter();
    const Index first = scatter.size() - targets();
    const auto u = [&](Index j, Index col) {
      return j == col ? 1 : j < scatter.pivots() ? scatter.factor(j, col) : 0;
    };
    double sum = 0;
    for (Index j = first; j <= first + std::min(k, l); ++j)
      sum += u(j, first + k) * scatter.residual(j) * u(j, first + l);
    return sum / moments.weight();
  }
};

/// Makes `Bound<Channels, Reported>` for the series' channels, with compile-time sizes if there is one.
template <template <int, int> class Bound, Series S>
auto bind_channels(const S& series, const auto&... cost) {
  constexpr int reported = static_channels<S>;
  using One = Bound<1, reported>;
  using Many = Bound<Eigen::Dynamic, reported>;
  if constexpr (reported == 1) {
    return One({{1}}, series, cost...);
  } else if constexpr (requires { requires S::ColsAtCompileTime > 1; }) {
    return Many({{series.cols()}}, series, cost...);
  } else {
    using Either = std::variant<One, Many>;
    return series.cols() == 1 ? Either(One({{1}}, series, cost...))
                              : Either(Many({{series.cols()}}, series, cost...));
  }
}

}  // namespace tseg::detail
