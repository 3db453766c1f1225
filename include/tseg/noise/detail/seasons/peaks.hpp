#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include <tseg/noise/detail/seasons/spectrum.hpp>
#include <tseg/noise/detail/seasons/tuning.hpp>
#include <tseg/numeric/detail/quantile.hpp>

// Lines in a spectrum, and how unlikely noise is to give them.
namespace tseg::detail::seasonal {

struct Peak {
  Index spectrum, bin;
  double period;
  double duration;     ///< Of the stretch in which it was seen.
  double frequencies;  ///< The independent ones there, which are few if readings are held.
  double amplitude;    ///< In the values, up to a factor that all peaks share.
};

/// How many independent frequencies on each side of a bin measure its noise. Low ones get fewer, as the
/// spectrum is steep there, and none get more than a quarter of all, over which it may rise and fall.
inline double reach_at(const Spectrum& spectrum, Index bin, double frequencies, const Tuning& tuning) {
  const double cycles = static_cast<double>(bin) / spectrum.bins_per_cycle();
  return std::clamp(std::min(cycles, frequencies / 4), tuning.neighbours / 3, tuning.neighbours);
}

/// The chance that noise like that around the peak gives `power`. The powers of noise are exponential, so one
/// exceeds x times the k-th smallest of m others with chance ∏ (m - i) / (m - i + x) over i < k.
///
/// The spectrum of steps is flat for a random walk and rises as sin² for white noise. The median of the
/// neighbours is taken under both, and the larger one holds. A chance far above `of_interest` may be given
/// as 1.
inline double chance_of(double power, const Spectrum& spectrum, const Peak& peak, double of_interest,
                        const Tuning& tuning) {
  if (!(power > 0)) return 1;
  const Index bin = peak.bin;
  const double spacing = spectrum.bins_per_cycle();
  const auto reach = static_cast<Index>(reach_at(spectrum, bin, peak.frequencies, tuning));
  const auto rise = [&](Index at) {
    const double x = static_cast<double>(at) / static_cast<double>(spectrum.last_bin());
    return x * x * (3 - 2 * x);  // close to sin²(πx/2)
  };
  const auto for_neighbours = [&](const auto& use) {
    for (Index distance = 2; distance < reach + 2; ++distance) {
      const auto offset = static_cast<Index>(static_cast<double>(distance) * spacing);
      if (static_cast<double>(bin - offset) >= spacing / 2) use(bin - offset);
      if (bin + offset <= spectrum.last_bin()) use(bin + offset);
    }
  };
  // The chance is over about exp(-0.8 x), so counting rules out most peaks.
  const double loudest_noise = 0.8 * power / -std::log(of_interest);
  Index count = 0, loud = 0;
  for_neighbours([&](Index at) {
    ++count;
    loud += spectrum.power[at] > loudest_noise ? 1 : 0;
  });
  if (2 * loud >= count) return 1;

  std::vector<double> powers;
  powers.reserve(static_cast<std::size_t>(count));
  for_neighbours([&](Index at) { powers.push_back(spectrum.power[at]); });
  const double flat = order_statistic(powers, count / 2);
  powers.clear();
  for_neighbours([&](Index at) { powers.push_back(spectrum.power[at] / rise(at)); });
  const double ratio = power / std::max(flat, order_statistic(powers, count / 2) * rise(bin));
  double odds = 1;
  const Index independent = std::min(count, static_cast<Index>(peak.frequencies));
  for (Index i = 0; i <= independent / 2; ++i) odds *= 1 + ratio / static_cast<double>(independent - i);
  return 1 / odds;
}

/// Appends the local maxima that have over three times the mean power around them.
inline void add_peaks(const Spectrum& spectrum, Index index, const Tuning& tuning, std::vector<Peak>& peaks) {
  if (spectrum.is_copy) return;
  const std::vector<double>& power = spectrum.power;
  const Index last = spectrum.last_bin();
  const double spacing = spectrum.bins_per_cycle();
  const double frequencies = spectrum.moves / 2 + 1;
  std::vector<double> total(power.size() + 1);
  std::partial_sum(power.begin(), power.end(), total.begin() + 1);
  const auto lowest = std::max<Index>(1, static_cast<Index>(tuning.fewest_cycles * spacing));
  const auto highest =
      std::min<Index>(last, std::lround(spacing * spectrum.duration() / spectrum.shortest_period));
  for (Index bin = lowest; bin <= highest; ++bin) {
    const double before = power[bin - 1];
    const double after = power[bin < last ? bin + 1 : bin - 1];
    if (power[bin] <= std::max(before, after)) continue;
    const auto reach = static_cast<Index>(reach_at(spectrum, bin, frequencies, tuning) * spacing);
    const Span around{std::max<Index>(1, bin - reach), std::min(last, bin + reach) + 1};
    const double others = total[around.end] - total[around.begin] - before - power[bin] - after;
    if (power[bin] * static_cast<double>(length(around) - 3) <= 3 * others) continue;
    // The top of the parabola through three amplitudes.
    const double left = std::sqrt(before), top = std::sqrt(power[bin]), right = std::sqrt(after);
    const double shift = (right - left) / (2 * (2 * top - left - right));
    const double cells = 2 * static_cast<double>(last) / (static_cast<double>(bin) + shift);
    const double response = spectrum.steps * std::sin(std::numbers::pi / cells);
    peaks.push_back({index, bin, cells * spectrum.cell, spectrum.duration(), frequencies, top / response});
  }
}

}  // namespace tseg::detail::seasonal
