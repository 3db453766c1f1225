#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/noise/detail/seasons/peaks.hpp>
#include <tseg/noise/detail/seasons/periods.hpp>
#include <tseg/noise/detail/seasons/samples.hpp>
#include <tseg/noise/detail/seasons/shape.hpp>
#include <tseg/noise/detail/seasons/spectrum.hpp>
#include <tseg/noise/detail/seasons/tuning.hpp>

namespace tseg::detail::seasonal {

/// Finds seasons one at a time. A peak of the spectrum suggests a period, and the season fitted there is kept
/// if it removes a line that stands out of the spectrum which remains.
template <class Real>
class SeasonSearch {
 public:
  /// It refers to its arguments, and subtracts the seasons from the samples.
  SeasonSearch(Samples& samples, bool dated, const Tuning& tuning, Fourier<Real>& fourier)
      : samples_(samples),
        dated_(dated),
        tuning_(tuning),
        fourier_(fourier),
        fitter_(samples, tuning, fourier) {}

  std::vector<Season> run() && {
    constexpr std::size_t most_seasons = 4, most_failures = 2;
    spectra_ = spectra_of(samples_, tuning_, fourier_);
    while (seasons_.size() < most_seasons && failures_.size() < most_failures) {
      const std::optional<Candidate> candidate = best_candidate();
      if (!candidate) break;
      if (!try_to_remove(*candidate)) failures_.push_back(candidate->period);
    }
    return std::move(seasons_);
  }

 private:
  struct Candidate {
    Peak peak;
    double period;
    bool on_calendar;
    double rivals;  ///< The frequencies at which a peak would have served as well.
  };

  double longest_period() const { return samples_.duration() / tuning_.fewest_cycles; }

  Candidate candidate_at(const Peak& peak) const {
    const double duration = spectra_[peak.spectrum].duration();
    if (const auto period = dated_ ? calendar_period(peak.period, duration, longest_period()) : std::nullopt)
      return {peak, *period, true, harmonic_of(*period, peak.period) == 1 ? 1 : highest_harmonic};
    return {peak, peak.period, false, spectra_.front().steps / 2};
  }

  /// Whether the period was tried before. A season whose size varies leaves side bands beside its harmonics,
  /// which are not seasons of their own.
  bool is_spent(const Candidate& candidate) const {
    const double duration = spectra_[candidate.peak.spectrum].duration();
    const auto has_failed = [&](double period) {
      return std::abs(1 / period - 1 / candidate.period) * duration < 1;
    };
    const auto is_parent = [&](const Season& season) {
      const double band = std::min(tuning_.fewest_cycles, duration / season.period / 8);
      return candidate.on_calendar
                 ? candidate.period == season.period
                 : drift_from(season.period, candidate.period, duration) < std::max(band, 1.0);
    };
    return std::ranges::any_of(failures_, has_failed) || std::ranges::any_of(seasons_, is_parent);
  }

  /// Of the peaks with half the amplitude of the highest, the first of the calendar, or else the longest,
  /// since the others may be its harmonics.
  std::optional<Candidate> best_candidate() const {
    std::vector<Peak> peaks;
    for (Index i = 0; i < std::ssize(spectra_); ++i) add_peaks(spectra_[i], i, tuning_, peaks);
    std::vector<Candidate> candidates;
    double highest = 0;
    for (const Peak& peak : peaks) {
      const Candidate candidate = candidate_at(peak);
      if (peak.chance * candidate.rivals > tuning_.trial_chance) continue;
      if (candidate.period > longest_period() || is_spent(candidate)) continue;
      candidates.push_back(candidate);
      highest = std::max(highest, peak.amplitude);
    }
    std::erase_if(candidates, [&](const Candidate& weak) { return weak.peak.amplitude < highest / 2; });
    if (candidates.empty()) return {};
    const Candidate first = std::ranges::max(candidates, {}, [](const Candidate& candidate) {
      return std::pair(candidate.on_calendar, candidate.on_calendar ? -candidate.period : candidate.period);
    });
    // Several grids may show that period. The clearest peak speaks for it.
    const double duration = spectra_[first.peak.spectrum].duration();
    std::erase_if(candidates, [&](const Candidate& other) {
      return std::abs(1 / other.period - 1 / first.period) * duration > 0.5;
    });
    return std::ranges::min(candidates, {},
                            [](const Candidate& one) { return one.peak.chance * one.rivals; });
  }

  /// The season near the candidate's period, unless rounding explains it.
  std::optional<Season> fit(const Candidate& candidate) {
    constexpr double growth = 4;
    const Span all{0, samples_.size()};
    Season season{.period = candidate.period, .exact_period = candidate.on_calendar};
    // The period is good for the stretch that its spectrum saw, and each fit makes it good for a longer one.
    for (double reach = spectra_[candidate.peak.spectrum].duration();; reach *= growth) {
      const Span rows = samples_.around_middle(reach);
      const FitQuality quality = fitter_.fit(season, rows, Average::mean);
      if (season.range() == 0) return {};
      if (length(rows) < length(all)) continue;
      if (!season.exact_period) snap(season, quality.period_error);
      break;
    }
    const FitQuality quality = fitter_.fit(season, all, Average::median);
    if (quality.variance < tuning_.rounding_margin * std::max(samples_.floor, leftover_variance())) return {};
    return season;
  }

  void snap(Season& season, double period_error) {
    constexpr double unseen_drift = 1e-3;  // in cycles, over the whole series
    const double tolerance =
        std::max(tuning_.snap_errors * period_error, unseen_drift * season.period / samples_.duration());
    const auto period = simpler_period(season.period, tolerance, seasons_, samples_.step, longest_period());
    if (!period) return;
    const bool is_overtone = harmonic_of(*period, season.period) > 1;
    season.period = *period;
    season.exact_period = true;
    if (!is_overtone) return;
    season.shape = {0};
    fitter_.fit(season, {0, samples_.size()}, Average::mean);
  }

  /// What the seasons so far may leave behind even in a series without noise: 1% of their range, squared.
  double leftover_variance() const {
    double range = 0;
    for (const Season& season : seasons_) range = std::max(range, season.range());
    return range * range / 1e4;
  }

  bool try_to_remove(const Candidate& candidate) {
    std::optional<Season> season = fit(candidate);
    if (!season) return false;
    samples_.add(*season, -1);
    std::vector<Spectrum> remaining = spectra_of(samples_, tuning_, fourier_);
    const Peak& peak = candidate.peak;
    const Spectrum& after = remaining[peak.spectrum];
    const double removed = spectra_[peak.spectrum].power[peak.bin] - after.power[peak.bin];
    if (chance_of(removed, after, peak.bin, tuning_) * candidate.rivals > tuning_.false_alarm) {
      samples_.add(*season, 1);
      return false;
    }
    spectra_ = std::move(remaining);
    seasons_.push_back(std::move(*season));
    return true;
  }

  Samples& samples_;
  bool dated_;
  const Tuning& tuning_;
  Fourier<Real>& fourier_;
  ShapeFitter<Real> fitter_;
  std::vector<Spectrum> spectra_;
  std::vector<Season> seasons_;
  std::vector<double> failures_;  // periods
};

}  // namespace tseg::detail::seasonal
