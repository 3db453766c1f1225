#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <complex>
#include <numbers>
#include <optional>
#include <vector>

#include <unsupported/Eigen/FFT>

#include <tseg/analysis/detail/segment/cleaning.hpp>

// Finding the length of a season. All of it works on the steps between neighbouring rows, in which a trend is
// a constant and a change of level is one outlier.

namespace tseg::detail {

inline constexpr double fewest_cycles = 3.5;

/// The steps between neighbours, less their mean, in units of `unit`, and within ±`limit` of the typical one.
inline std::vector<double> centred_steps(const std::vector<double>& y, Index count, double unit,
                                         double limit) {
  std::vector<double> steps(static_cast<std::size_t>(count));
  double sum = 0;
  for (Index i = 0; i < count; ++i) sum += steps[i] = std::clamp((y[i + 1] - y[i]) / unit, -limit, limit);
  for (double& step : steps) step -= sum / static_cast<double>(count);
  return steps;
}

/// The period, in rows, of the lowest strong peak that stands out of the spectrum around it.
template <class Real = double>
std::optional<double> spectral_period(std::vector<Real> steps) {
  const auto rows = static_cast<double>(steps.size());
  // Tapered ends keep the first and last value from leaking into the low frequencies.
  for (std::size_t i = 0, edge = steps.size() / 16; i < edge; ++i) {
    const double share = (static_cast<double>(i) + 0.5) / static_cast<double>(edge);
    steps[i] *= share;
    steps[steps.size() - 1 - i] *= share;
  }
  const auto size = static_cast<Index>(std::bit_ceil(steps.size()));
  steps.resize(static_cast<std::size_t>(size));
  std::vector<std::complex<Real>> spectrum(static_cast<std::size_t>(size / 2 + 1));
  Eigen::FFT<Real>({}, Eigen::FFT<Real>::HalfSpectrum).fwd(spectrum.data(), steps.data(), size);
  std::vector<double> power, total{0};
  for (const auto& value : spectrum) total.push_back(total.back() + power.emplace_back(std::norm(value)));

  struct Peak {
    double period, strength;
  };
  std::vector<Peak> peaks;
  double strongest = 0;
  const double spread = static_cast<double>(size) / rows;  // bins for each independent frequency
  const Index last = size / 2;
  for (auto bin = static_cast<Index>(std::ceil(fewest_cycles * spread)); bin <= last; ++bin) {
    const double before = power[bin - 1], after = power[bin < last ? bin + 1 : bin - 1];
    const Index reach = std::clamp(bin, static_cast<Index>(8 * spread), static_cast<Index>(24 * spread));
    const Span around{std::max<Index>(1, bin - reach), std::min(last, bin + reach) + 1};
    const double mean = (total[around.end] - total[around.begin]) / static_cast<double>(length(around));
    if (power[bin] <= std::max(3 * mean, before) || power[bin] < after) continue;
    std::vector<double> near(power.begin() + around.begin, power.begin() + around.end);
    std::nth_element(near.begin(), near.begin() + length(around) / 2, near.end());
    if (power[bin] < 2.2 * (std::log(rows) + 2) * near[length(around) / 2]) continue;
    const double shift = (std::sqrt(after) - std::sqrt(before)) /
                         (std::sqrt(after) + std::sqrt(before) + std::sqrt(power[bin]));
    const double period = static_cast<double>(size) / (static_cast<double>(bin) + shift);
    peaks.push_back({period, power[bin] / std::pow(std::sin(std::numbers::pi / period), 2)});
    strongest = std::max(strongest, peaks.back().strength);
  }
  for (const Peak& peak : peaks) {
    if (peak.strength >= strongest / 4) return peak.period;
  }
  return {};
}

/// The sum of `steps[i] · exp(-2πi · i / period)` over the rows, under a parabolic taper.
inline std::complex<double> oscillation(const std::vector<double>& steps, Span rows, double period) {
  const double angle = -2 * std::numbers::pi / period;
  const double turn_x = std::cos(angle), turn_y = std::sin(angle);
  double x = std::cos(angle * static_cast<double>(rows.begin)),
         y = std::sin(angle * static_cast<double>(rows.begin));
  double sum_x = 0, sum_y = 0;
  for (Index i = rows.begin; i < rows.end; ++i) {
    const double value =
        steps[i] * static_cast<double>(i - rows.begin + 1) * static_cast<double>(rows.end - i);
    sum_x += value * x;
    sum_y += value * y;
    y = turn_y * std::exchange(x, turn_x * x - turn_y * y) + turn_x * y;
  }
  return {sum_x, sum_y};
}

/// Sharpens a period that is good for the first `known` steps until it is good for all, by the drift in phase
/// between an earlier and a later part.
inline double sharpen_period(const std::vector<double>& steps, double period, Index known) {
  const Index size = std::ssize(steps);
  // At the highest frequency the phase cannot be told from the amplitude.
  if (std::abs(1 / period - 0.5) * static_cast<double>(size) < 1) return 2;
  for (Index rows = known, final_rounds = 0; final_rounds < 2; rows = std::min(size, 4 * rows)) {
    const Index lag = rows / 3;
    const auto drift =
        oscillation(steps, {lag, rows}, period) * std::conj(oscillation(steps, {0, rows - lag}, period));
    period = 1 / (1 / period + std::arg(drift) / (2 * std::numbers::pi * static_cast<double>(lag)));
    final_rounds += rows == size ? 1 : 0;
  }
  return period;
}

/// A pattern that repeats every `period` rows, tabulated by phase.
struct Season {
  double period;
  std::vector<double> shape;
  double parameters = 1;
  bool angular = false;    ///< It has clear harmonics beyond the second, as jumps and corners do.
  double unexplained = 0;  ///< The variance of the steps about those of the pattern.

  double range() const { return std::ranges::max(shape) - std::ranges::min(shape); }

  /// Whether it leaps one way and creeps back, as a staircase does about its line.
  bool is_sawtooth() const {
    const auto row = static_cast<std::size_t>(static_cast<double>(shape.size()) / period);
    double rise = 0, fall = 0;
    for (std::size_t i = 0; i < shape.size(); ++i) {
      const double step = shape[(i + row) % shape.size()] - shape[i];
      rise = std::max(rise, step);
      fall = std::max(fall, -step);
    }
    return std::max(rise, fall) > 2 * std::min(rise, fall);
  }

  /// The variance that taking it out may leave behind even in a series without noise.
  double error() const { return 1e-4 * range() * range(); }

  /// Calls `use(row, entry of the table)` for each row below `rows`.
  void for_each_phase(Index rows, const auto& use) const {
    const auto size = static_cast<double>(shape.size());
    const double stride = size / period;
    double phase = 0.5;
    for (Index row = 0; row < rows; ++row) {
      use(row, static_cast<std::size_t>(phase));
      phase += stride;
      if (phase >= size) phase -= size;
    }
  }
};

/// The harmonics of the period that stand out of the noise, fitted to the steps and summed up again.
inline Season fit_season(const std::vector<double>& steps, double period) {
  constexpr Index most_harmonics = 32;
  const bool whole = period == std::round(period);
  const Index rows = std::ssize(steps);
  const auto size = static_cast<Index>(whole ? period : std::max(512.0, period));
  Season season{period, std::vector<double>(static_cast<std::size_t>(size))};
  // The taper spans a whole cycle at each end, so that every phase has the same total weight.
  const auto taper = [&, span = static_cast<double>(rows)](Index row) {
    const double at = static_cast<double>(row) + 0.5;
    return std::min(1.0, at / period) -
           std::clamp((at - std::floor(span / period - 1) * period) / period, 0.0, 1.0);
  };
  std::vector<double> folded(season.shape.size());
  double total = 0, squares = 0;
  season.for_each_phase(rows, [&](Index row, std::size_t phase) {
    const double weight = taper(row);
    folded[phase] += weight * steps[row];
    total += weight;
    squares += weight * steps[row] * steps[row];
  });
  std::vector<std::complex<double>> circle;
  for (Index i = 0; i < size; ++i)
    circle.push_back(
        std::polar(1.0, 2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(size)));

  std::vector<std::complex<double>> amplitudes;
  const Index harmonics = std::min(most_harmonics, static_cast<Index>(period / 2));
  const auto copies = [&](Index h) { return 2 * static_cast<double>(h) == period ? 1.0 : 2.0; };
  const auto next = [&](Index at, Index h) { return at + h < size ? at + h : at + h - size; };
  season.unexplained = squares / total;
  for (Index h = 1; h <= harmonics; ++h) {
    std::complex<double> sum;
    for (Index i = 0, at = 0; i < size; ++i, at = next(at, h)) sum += folded[i] * std::conj(circle[at]);
    season.unexplained -= copies(h) * std::norm(amplitudes.emplace_back(sum / total));
  }
  season.unexplained = std::max(season.unexplained, 1e-12);
  double overtones = 0;
  for (Index h = 1; h <= harmonics; ++h) {
    const auto response = std::polar(1.0, 2 * std::numbers::pi * static_cast<double>(h) / period) - 1.0;
    const double chance = season.unexplained / total * std::max(std::norm(response) / 2, 0.01);
    if (h > 2 && h <= 8) overtones += std::norm(amplitudes[h - 1]) / chance - 1;
    if (h > 1 && std::norm(amplitudes[h - 1]) < 4 * chance) continue;
    const auto amplitude = copies(h) * amplitudes[h - 1] / response;
    for (Index i = 0, at = 0; i < size; ++i, at = next(at, h))
      season.shape[i] += amplitude.real() * circle[at].real() - amplitude.imag() * circle[at].imag();
    season.parameters += copies(h);
  }
  season.angular = overtones > 9;
  return season;
}

/// Replaces each step that is far from those a period before and after it, such as a change of level.
inline void remove_unseasonal_steps(std::vector<double>& steps, double period) {
  const auto lag = static_cast<Index>(std::lround(period));
  const Index size = std::ssize(steps);
  if (size < 3 * lag) return;
  const double limit =
      3 * upper_quartile(size - lag, [&](Index i) { return std::abs(steps[i + lag] - steps[i]); });
  double sum = 0;
  for (Index i = 0; i < size; ++i) {
    const Index first = i < lag ? i : i + lag < size ? i - lag : i - 2 * lag;
    double usual = median_of(steps[first], steps[first + lag], steps[first + 2 * lag]);
    if (std::abs(usual) > 2 * limit && size >= 5 * lag) {  // two spikes a period apart outvote three steps
      const Index from =
          i - lag * std::clamp<Index>(4 - (size - 1 - i) / lag, std::min<Index>(2, i / lag), 4);
      const std::array five{steps[from], steps[from + lag], steps[from + 2 * lag], steps[from + 3 * lag],
                            steps[from + 4 * lag]};
      const double wider = median_of_five(five.data());
      if (std::abs(usual - wider) > 2 * limit) usual = wider;
    }
    if (std::abs(steps[i] - usual) > limit) steps[i] = usual;
    sum += steps[i];
  }
  for (double& step : steps) step -= sum / static_cast<double>(size);
}

/// The strongest season of values without gaps, if there is one.
template <class Real = double>
std::optional<Season> find_season(const std::vector<Real>& y, double floor) {
  constexpr Index fewest_rows = 24, longest_look = Index{1} << 17;
  const Index count = std::ssize(y) - 1;
  if (count < fewest_rows) return {};
  const double unit =
      std::max(upper_quartile(count, [&](Index i) { return std::abs(y[i + 1] - y[i]); }), std::sqrt(floor));
  const Index look = std::min(count, longest_look);
  const auto rough = spectral_period(centred_steps(y, look, unit, 4));
  if (!rough) return {};
  const double period = sharpen_period(centred_steps(y, count, unit, 4), *rough, look);
  if (!(period >= 2 && 3 * period <= static_cast<double>(count))) return {};

  auto steps = centred_steps(y, count, unit, 1e9);  // more would round the others away
  remove_unseasonal_steps(steps, period);
  // A whole number of rows is preferred, unless the drift in phase or the steps' fit shows it to be wrong.
  Season season = fit_season(steps, period);
  const auto rows = static_cast<double>(count);
  const double drift = std::numbers::pi * rows * (1 / period - 1 / std::round(period)) * season.range();
  if (period != std::round(period) && rows * drift * drift / 24 < 4 * season.unexplained) {
    Season whole = fit_season(steps, std::round(period));
    if (whole.unexplained * (1 - 8 / rows) <= season.unexplained) season = std::move(whole);
  }
  // A peak that chance put in the first rows fades over the whole series.
  if (rows * season.range() * season.range() < 80 * season.unexplained) return {};
  for (double& value : season.shape) value *= unit;
  return season;
}

/// A season whose size varies leaves side bands beside its harmonics. Those are not seasons of their own.
inline std::vector<double> distinct_periods(const std::vector<Season>& seasons, Index rows) {
  std::vector<double> periods;
  for (const Season& season : seasons) {
    const auto is_parent = [&](double period) {
      const double harmonic = std::max(1.0, std::round(period / season.period));
      return std::abs(harmonic / period - 1 / season.period) * static_cast<double>(rows) < fewest_cycles;
    };
    if (std::ranges::none_of(periods, is_parent)) periods.push_back(season.period);
  }
  return periods;
}

}  // namespace tseg::detail
