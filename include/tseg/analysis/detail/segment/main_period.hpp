#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <vector>

#include <tseg/noise/detail/seasons/fourier.hpp>

namespace tseg::detail {

/// The period of the main rhythm in values that have a mean of 0, or NaN. It is the first peak of the
/// autocorrelation, after that has turned negative, which is nearly as high as any; and it must be beyond
/// chance and fit three times.
template <class Real = double>
double main_period(std::vector<Real> values) {
  constexpr double nearly = 0.8, least_peak = 0.2, ample_peak = 0.6, standard_errors = 4;
  const Index rows = std::ssize(values), longest = rows / 3;
  values.resize(std::bit_ceil(values.size() + static_cast<std::size_t>(longest) + 4));
  seasonal::Fourier<Real> fourier;
  auto power = fourier.forward(values);
  for (auto& term : power) term = std::norm(term);
  const std::vector<Real> products = fourier.inverse(std::move(power), std::ssize(values));

  const auto end = products.begin() + longest + 1;
  const auto turned = std::find_if(products.begin(), end, [](Real product) { return product < 0; });
  if (turned == end) return std::nan("");
  const auto top = std::max_element(turned, end);
  const double highest = *top;
  const double overlapping = 1 - static_cast<double>(top - products.begin()) / static_cast<double>(rows);
  double memory = 0;  // Bartlett's factor on the variance of a correlation
  for (auto lag = products.begin(); lag != turned; ++lag) memory += std::pow(*lag / products[0], 2);
  const double by_chance = standard_errors * std::sqrt((2 * memory - 1) / static_cast<double>(rows));
  if (highest < std::clamp(by_chance, least_peak, ample_peak) * overlapping * products[0])
    return std::nan("");
  auto peak = std::find_if(turned, end, [&](Real product) { return product >= nearly * highest; });
  while (peak + 1 != end && peak[1] > peak[0]) ++peak;
  const double bend = 2 * peak[0] - peak[-1] - peak[1];
  const double offset = bend > 0 ? std::clamp((peak[1] - peak[-1]) / (2 * bend), -0.5, 0.5) : 0;
  return static_cast<double>(peak - products.begin()) + offset;
}

}  // namespace tseg::detail
