#pragma once

#include <concepts>

#include <tseg/model/costs.hpp>
#include <tseg/model/pca_fit.hpp>

namespace tseg {

/// A cost of `Pca`: the squared distances of the rows from the segment's own principal subspace. It sees
/// changes of the correlation between the channels.
struct Q {
  static constexpr bool splitting_never_hurts = true;
  static constexpr bool cost_never_negative = true;
  static constexpr bool cost_always_finite = true;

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

}  // namespace tseg
