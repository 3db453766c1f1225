#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <numeric>
#include <span>
#include <vector>

#include <tseg/noise/detail/seasons/fourier.hpp>
#include <tseg/noise/detail/seasons/samples.hpp>
#include <tseg/noise/detail/seasons/tuning.hpp>
#include <tseg/noise/detail/steps.hpp>
#include <tseg/numeric/detail/interpolate.hpp>
#include <tseg/numeric/detail/quantile.hpp>

// Periodograms of the steps between cells of an even grid in time. Among steps a trend is a constant, and a
// change of level is one outlier, which is clipped.
namespace tseg::detail::seasonal {

/// Fewer cells than this have no spectrum.
inline constexpr Index fewest_cells = 12;

struct Spectrum {
  std::vector<double> power;  ///< By bin, from frequency 0 to half the rate of the cells.
  double cell;                ///< The time between cells.
  double steps;               ///< How many were transformed.
  double moves;               ///< How many of them differ from the median one.
  double shortest_period;     ///< Shorter ones are left to finer grids.
  bool is_copy = false;       ///< Of the one before it, as there were no outliers to tell them apart.

  Index last_bin() const { return std::ssize(power) - 1; }
  double duration() const { return steps * cell; }
  /// The bins between two independent frequencies, which are one cycle in the duration apart.
  double bins_per_cycle() const { return 2 * static_cast<double>(last_bin()) / steps; }
};

/// Values at even intervals.
struct Grid {
  std::vector<double> values;
  double cell;
  Index middle;             ///< The cell of the middle row.
  bool has_outage = false;  ///< An eighth of the cells or more in a row are empty.
};

/// The mean of the rows in each cell, with lines across empty cells. It leaves out rows so far from the
/// middle one that the grid would be nearly empty.
inline Grid even_grid(const Samples& samples) {
  constexpr double most_cells_per_row = 8;
  const Span rows =
      samples.around_middle(most_cells_per_row / 2 * static_cast<double>(samples.size()) * samples.step);
  const double first = samples.times[rows.begin];
  const double rate = 1 / samples.step;
  const auto cell_of = [&](double time) { return static_cast<Index>((time - first) * rate + (0.5 - 1e-6)); };
  Grid grid{{}, samples.step, cell_of(0)};
  grid.values.resize(static_cast<std::size_t>(cell_of(samples.times[rows.end - 1]) + 1));
  Index last = 0;
  double count = 0;
  for (Index i = rows.begin; i < rows.end; ++i) {
    const Index cell = cell_of(samples.times[i]);
    const double value = samples.values[i];
    count = cell == last ? count + 1 : 1;
    grid.values[cell] = count == 1 ? value : std::lerp(grid.values[cell], value, 1 / count);
    for (Index empty = last + 1; empty < cell; ++empty) {
      grid.values[empty] = on_line(static_cast<double>(empty), static_cast<double>(last), grid.values[last],
                                   static_cast<double>(cell), value);
    }
    grid.has_outage |= 8 * (cell - last - 1) >= std::ssize(grid.values);
    last = cell;
  }
  return grid;
}

/// Replaces each five cells by their mean, once they are within `limit` of their median.
inline void coarsen(Grid& grid, double limit) {
  const std::size_t size = grid.values.size() / 5;
  for (std::size_t i = 0; i < size; ++i) {
    const std::span five(grid.values.data() + 5 * i, 5);
    const double median = median_of(five[0], five[1], five[2], five[3], five[4]);
    double sum = 0;
    for (const double value : five) sum += std::clamp(value - median, -limit, limit);
    grid.values[i] = median + sum / 5;
  }
  grid.values.resize(size);
  grid.cell *= 5;
  grid.middle /= 5;
}

/// The steps of a bounded stretch of a grid around its middle.
struct Steps {
  std::vector<double> values;  ///< Less their median.
  double limit;                ///< Larger ones are outliers.

  Steps(const Grid& grid, double variance_floor, const Tuning& tuning) {
    constexpr Index most = 21'000;
    const Index available = std::ssize(grid.values) - 1;
    const Index count = std::min(available, most);
    const Index first = std::clamp<Index>(grid.middle - count / 2, 0, available - count);
    values.resize(static_cast<std::size_t>(count));
    for (Index i = 0; i < count; ++i) values[i] = grid.values[first + i + 1] - grid.values[first + i];
    const double median = sampled_quantile<31>(count, 0.5, [&](Index i) { return values[i]; });
    for (double& step : values) step -= median;
    const double typical = sampled_quantile<128>(count, 0.75, [&](Index i) { return std::abs(values[i]); });
    // The median counts, so that a sawtooth without noise keeps its jumps.
    limit =
        tuning.clip * std::max({typical, std::abs(median), quartile_of_steps * std::sqrt(variance_floor)});
  }

  /// An outlier and a large step back beside it become their mean, which takes a spike out and leaves a jump.
  std::vector<double> without_spikes() const {
    std::vector<double> steps = values;
    for (std::size_t i = 1; i < steps.size(); ++i) {
      const auto [fall, rise] = std::minmax(steps[i - 1], steps[i]);
      const bool is_spike = std::max(rise, -fall) > limit && std::min(rise, -fall) > limit / 2;
      if (is_spike) std::fill_n(&steps[i - 1], 2, (fall + rise) / 2);
    }
    return steps;
  }

  /// Outliers become 0, so that shifts do not hide a smooth season of few cycles.
  std::vector<double> without_outliers() const {
    std::vector<double> steps = values;
    for (double& step : steps) step = std::abs(step) > limit ? 0 : step;
    return steps;
  }
};

/// The power of the steps, clipped to ±`limit`, in at least `padding` times as many bins as frequencies.
/// Tapered ends keep the first and last value from leaking into the low frequencies.
template <class Real>
std::vector<double> periodogram(std::vector<double> steps, double limit, double padding,
                                Fourier<Real>& fourier) {
  for (double& step : steps) step = std::clamp(step, -limit, limit);
  const double mean = std::reduce(steps.begin(), steps.end()) / static_cast<double>(steps.size());
  for (double& step : steps) step -= mean;
  const std::size_t edge = steps.size() / 16;
  for (std::size_t i = 0; i < edge; ++i) {
    const double share = (static_cast<double>(i) + 0.5) / static_cast<double>(edge);
    steps[i] *= share;
    steps[steps.size() - 1 - i] *= share;
  }
  const auto padded = static_cast<std::size_t>(padding * static_cast<double>(steps.size()));
  steps.resize(std::min(std::bit_ceil(padded), 3 * std::bit_ceil((padded + 2) / 3)));
  const auto spectrum = fourier.forward(steps);
  steps.resize(spectrum.size());
  for (std::size_t bin = 0; bin < spectrum.size(); ++bin) steps[bin] = std::norm(spectrum[bin]);
  return steps;
}

/// Spectra for ever coarser grids, which reach further and are less disturbed by spikes and small shifts.
/// Outliers may be a season's own jumps or may hide it, so a coarse grid gets a spectrum with them and one
/// without. So does a series too short for a coarse grid. Which spectra there are depends only on the times.
template <class Real>
std::vector<Spectrum> spectra_of(const Samples& samples, const Tuning& tuning, Fourier<Real>& fourier) {
  constexpr double unaliased_cells = 8;  // a longer period gets under 1/6 of a short one's amplitude
  std::vector<Spectrum> spectra;
  Grid grid = even_grid(samples);
  // A peak must not fall between two bins, and an outage makes peaks narrow.
  const double padding = grid.has_outage ? 4 : 1.5;
  for (double shortest = 2; std::ssize(grid.values) >= fewest_cells; shortest = unaliased_cells) {
    const Steps steps(grid, samples.floor, tuning);
    const auto count = static_cast<double>(steps.values.size());
    const double moves = count - static_cast<double>(std::ranges::count(steps.values, 0.0));
    const auto add = [&](std::vector<double> values) {
      spectra.push_back({periodogram(std::move(values), steps.limit, padding, fourier), grid.cell, count,
                         moves, shortest * grid.cell});
    };
    const bool is_coarse = grid.cell > samples.step;
    const bool is_last = count < 5 * unaliased_cells * tuning.fewest_cycles;
    add(steps.values);
    if (is_coarse || is_last) {
      std::vector<double> tamed = is_coarse ? steps.without_outliers() : steps.without_spikes();
      if (tamed != steps.values) {
        add(std::move(tamed));
      } else {
        spectra.push_back(spectra.back());
        spectra.back().is_copy = true;
      }
    }
    if (is_last) break;
    coarsen(grid, steps.limit);
  }
  return spectra;
}

}  // namespace tseg::detail::seasonal
