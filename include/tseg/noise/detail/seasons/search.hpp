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
    if (spectra_.empty()) return {};
    log_range_ =
        std::max(std::log(spectra_.back().duration() / tuning_.fewest_cycles / (2 * samples_.step)), 1.0);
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
    double rivals;      ///< One over the share of all false alarms that its frequency is allowed.
    double chance = 1;  ///< That noise gives the peak, times the rivals.
  };

  double longest_period() const { return samples_.duration() / tuning_.fewest_cycles; }

  /// Each octave of periods gets the same share of the false alarms, and so does each period of the calendar.
  Candidate candidate_at(const Peak& peak) const {
    const double duration = spectra_[peak.spectrum].duration();
    if (const auto period = dated_ ? calendar_period(peak.period, duration, longest_period()) : std::nullopt)
      return {peak, *period, true, harmonic_of(*period, peak.period)};
    return {peak, peak.period, false, duration / peak.period * log_range_};
  }

  /// The chance that noise gives that much power at the candidate or a rival.
  double chance_at(const Candidate& candidate, double power, const Spectrum& noise) const {
    const double of_interest = tuning_.trial_chance / candidate.rivals;
    return candidate.rivals * chance_of(power, noise, candidate.peak.bin, of_interest, tuning_);
  }

  /// Whether the period was tried before. A season whose size varies leaves side bands beside its harmonics,
  /// which are not seasons of their own.
  bool is_spent(const Candidate& candidate) const {
    const double duration = spectra_[candidate.peak.spectrum].duration();
    const auto has_failed = [&](double period) {
      return std::abs(1 / period - 1 / candidate.period) * duration < 1;
    };
    const auto is_parent = [&](const Season& season) {
      const double band = std::clamp(duration / season.period / 8, 1.0, tuning_.fewest_cycles);
      if (candidate.on_calendar) return candidate.period == season.period;
      return harmonic_of(season.period, candidate.period) <= highest_harmonic &&
             drift_from(season.period, candidate.period, duration) < band;
    };
    return std::ranges::any_of(failures_, has_failed) || std::ranges::any_of(seasons_, is_parent);
  }

  /// The peaks that are worth a fit and have half the amplitude of the highest such.
  std::vector<Candidate> strong_candidates() const {
    std::vector<Peak> peaks;
    for (Index i = 0; i < std::ssize(spectra_); ++i) add_peaks(spectra_[i], i, tuning_, peaks);
    std::vector<Candidate> candidates;
    double highest = 0;
    for (const Peak& peak : peaks) {
      Candidate candidate = candidate_at(peak);
      const Spectrum& spectrum = spectra_[peak.spectrum];
      candidate.chance = chance_at(candidate, spectrum.power[peak.bin], spectrum);
      if (candidate.chance > tuning_.trial_chance) continue;
      if (candidate.period > longest_period() || is_spent(candidate)) continue;
      candidates.push_back(candidate);
      highest = std::max(highest, peak.amplitude);
    }
    std::erase_if(candidates, [&](const Candidate& weak) { return weak.peak.amplitude < highest / 2; });
    return candidates;
  }

  /// The clearest peak, and one of the calendar before any other. Its period is lengthened to that of the
  /// lowest strong peak of which it is a harmonic.
  std::optional<Candidate> best_candidate() const {
    const std::vector<Candidate> candidates = strong_candidates();
    if (candidates.empty()) return {};
    Candidate best = std::ranges::min(
        candidates, {}, [](const Candidate& one) { return std::pair(!one.on_calendar, one.chance); });
    if (best.on_calendar) return best;
    // A long outage splits a line into fringes, of which the true one is the highest.
    const Peak clearest = best.peak;
    for (const Candidate& other : candidates) {
      const double cycles_apart =
          std::abs(1 / other.period - 1 / clearest.period) * spectra_[clearest.spectrum].duration();
      if (cycles_apart < tuning_.fewest_cycles && other.peak.spectrum == clearest.spectrum &&
          other.peak.amplitude > best.peak.amplitude)
        best = other;
    }
    for (const Candidate& other : candidates) {
      const double harmonic = harmonic_of(other.period, best.peak.period);
      const double drift =
          drift_from(other.period, best.peak.period, spectra_[other.peak.spectrum].duration());
      if (harmonic <= 6 && drift < 0.06 * harmonic)
        best.period = std::max(best.period, harmonic * best.peak.period);
    }
    return best;
  }

  /// The season near the candidate's period, unless rounding explains it.
  std::optional<Season> fit(const Candidate& candidate) {
    constexpr double growth = 4;
    Season season{.period = candidate.period, .exact_period = candidate.on_calendar};
    // The period is good for the stretch that its spectrum saw, and each fit makes it good for a longer one.
    double reach = spectra_[candidate.peak.spectrum].duration();
    Span rows = samples_.around_middle(reach);
    season.origin = samples_.centre_of(rows);
    fitter_.fit(season, rows, Average::mean);
    FitQuality quality = fitter_.fit(season, rows, Average::median);
    while (length(rows) < samples_.size()) {
      reach *= growth;
      rows = samples_.around_middle(reach);
      quality = fitter_.fit(season, rows, Average::median);
    }
    const double least_variance = tuning_.rounding_margin * std::max(samples_.floor, leftover_variance());
    if (season.range() == 0 || quality.season_variance + quality.noise_variance < least_variance) return {};
    return season.exact_period ? season : snapped(std::move(season), quality);
  }

  /// The season at a simpler period, if there is one within the error of its own. That error is unreliable
  /// for a shape with jumps, which also takes a period a little further off if it fits no worse.
  Season snapped(Season season, const FitQuality& quality) {
    constexpr double unseen_drift = 1e-3, widest_drift = 0.25;  // in cycles, over the whole series
    const double cycles = samples_.duration() / season.period;
    const auto within = [&](double tolerance) {
      return simpler_period(season.period, tolerance, seasons_, samples_.step, longest_period());
    };
    const auto close = within(std::max(tuning_.snap_errors * quality.period_error, unseen_drift / cycles));
    const auto period = close || !season.angular ? close : within(widest_drift / cycles);
    if (!period) return season;
    const Span all{0, samples_.size()};
    Season simpler{.period = *period, .origin = season.origin, .exact_period = true};
    if (close && harmonic_of(*period, season.period) == 1) {
      simpler.shape = season.shape;
    } else {
      fitter_.fit(simpler, all, Average::mean);
    }
    const FitQuality simpler_quality = fitter_.fit(simpler, all, Average::median);
    return close || simpler_quality.noise_variance <= quality.noise_variance ? simpler : season;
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
    if (chance_at(candidate, removed, after) > tuning_.false_alarm) {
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
  double log_range_ = 1;  // ln of the longest period over the shortest
  std::vector<Season> seasons_;
  std::vector<double> failures_;  // periods
};

}  // namespace tseg::detail::seasonal
