#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include <tseg/core/model.hpp>
#include <tseg/monitor/detail/thresholds.hpp>
#include <tseg/noise/detail/live/usual_steps.hpp>

namespace tseg::detail {

/// A bound model whose cost counts each channel in its own usual step. That is needed, and possible, where
/// the cost is the sum of the channels' squared errors.
template <class M, int Channels>
class ScaledModel {
  static constexpr bool scales =
      Channels != 1 && HasChannelCosts<const M> && requires { requires M::sums_squares; };

 public:
  using Summary = typename M::Summary;

  ScaledModel(M model, const UsualSteps<Channels>& steps, Index channels)
      : model_(std::move(model)), channels_(channels) {
    constexpr double flat = 1e-60;  // any move in such a channel is far
    for (Index k = 0; scales && k < channels; ++k)
      weights_.push_back(std::pow(steps[k] > 0 ? steps[k] : flat, -2));
  }

  const M& bound() const { return model_; }

  double cost(const Summary& summary) const {
    if constexpr (scales) {
      double sum = 0;
      for (Index k = 0; k < channels_; ++k) sum += channel_cost(summary, k);
      return sum;
    } else {
      return model_.cost(summary);
    }
  }

  double channel_cost(const Summary& summary, Index channel) const {
    return weight(channel) * model_.channel_cost(summary, channel);
  }

  /// A model that does not count its parameters is taken to have one, whose gains have the longest tail.
  ModelSizes sizes() const {
    double parameters = 1;
    if constexpr (HasParameters<const M>)
      parameters = static_cast<double>(std::max<Index>(model_.parameters(), 1));
    const double modelled =
        std::min(static_cast<double>(channels_), parameters / (cost_is_unit_free<M> ? 2 : 1));
    return {min_size(model_), parameters, std::max(modelled, 1.0), cost_is_deviance<M>, cost_is_unit_free<M>};
  }

  /// The size of gains that are only the rounding of a segment's cost, or of values like the row's.
  double rounding(double cost, double samples, const Series auto& series, Index row) const {
    constexpr double epsilon = std::numeric_limits<double>::epsilon();
    double least = std::isfinite(cost) ? std::max(1e-200, 1e3 * epsilon * std::abs(cost)) : 1e-200;
    for (Index k = 0; regresses_on_time<M> && cost_never_negative<M> && k < channels_; ++k)
      least = std::max(least, samples * weight(k) * std::pow(1e3 * epsilon * series(row, k), 2));
    return least;
  }

 private:
  double weight(Index channel) const { return scales ? weights_[channel] : 1; }

  M model_;
  Index channels_;
  std::vector<double> weights_;
};

}  // namespace tseg::detail
