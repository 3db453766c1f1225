#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/noise/detail/seasons/peaks.hpp>
#include <tseg/noise/detail/seasons/periods.hpp>
#include <tseg/noise/detail/seasons/season.hpp>
#include <tseg/noise/detail/seasons/spectrum.hpp>
#include <tseg/noise/detail/seasons/tuning.hpp>

// Which period to try next.
namespace tseg::detail::seasonal {

struct Candidate {
  Peak peak;
  double period;  ///< The peak's, or a multiple of it.
  bool on_calendar;
  double rivals;      ///< One over the share of all false alarms that its frequency is allowed.
  double chance = 1;  ///< That noise gives the peak, times the rivals.

  /// The chance that noise like that of the spectrum gives this power here or at a rival.
  double chance_of_power(double power, const Spectrum& noise, const Tuning& tuning) const {
    return rivals * chance_of(power, noise, peak, tuning.trial_chance / rivals, tuning);
  }
};

/// The periods that a search may try.
struct PeriodRange {
  double shortest, longest;
  bool dated;
};

/// Each octave of periods gets the same share of the false alarms. A period of the calendar has no rivals.
inline Candidate candidate_at(const Peak& peak, const Spectrum& spectrum, const PeriodRange& range,
                              const Tuning& tuning) {
  const double log_range = std::max(std::log(range.longest / range.shortest), 1.0);
  Candidate candidate{peak, peak.period, false, peak.duration / peak.period * log_range};
  if (const auto period =
          range.dated ? calendar_period(peak.period, peak.duration, range.longest) : std::nullopt)
    candidate = {peak, *period, true, harmonic_of(*period, peak.period)};
  candidate.chance = candidate.chance_of_power(spectrum.power[peak.bin], spectrum, tuning);
  return candidate;
}

/// How many cycles the two periods drift apart over the stretch in which the peak was seen.
inline double cycles_apart(const Peak& peak, double period, double other_period) {
  return std::abs(1 / period - 1 / other_period) * peak.duration;
}

/// A season whose size varies leaves side bands beside its harmonics. Those are not seasons of their own.
inline bool belongs_to(const Candidate& candidate, const Season& season, const Tuning& tuning) {
  if (candidate.on_calendar) return candidate.period == season.period;
  const double cycles = candidate.peak.duration / season.period;
  const double band = std::clamp(cycles / 8, 1.0, tuning.fewest_cycles);
  return (season.angular || harmonic_of(season.period, candidate.period) <= highest_harmonic) &&
         drift_from(season.period, candidate.period, candidate.peak.duration) < band;
}

/// The peaks that are worth a fit and are not spent, if they have half the amplitude of the highest such.
std::vector<Candidate> strong_candidates(const std::vector<Spectrum>& spectra, const PeriodRange& range,
                                         const Tuning& tuning, const auto& is_spent) {
  std::vector<Peak> peaks;
  for (Index i = 0; i < std::ssize(spectra); ++i) add_peaks(spectra[i], i, tuning, peaks);
  std::vector<Candidate> candidates;
  double highest = 0;
  for (const Peak& peak : peaks) {
    const Candidate candidate = candidate_at(peak, spectra[peak.spectrum], range, tuning);
    if (candidate.chance > tuning.trial_chance || candidate.period > range.longest || is_spent(candidate))
      continue;
    candidates.push_back(candidate);
    highest = std::max(highest, peak.amplitude);
  }
  std::erase_if(candidates, [&](const Candidate& weak) { return weak.peak.amplitude < highest / 2; });
  return candidates;
}

/// The clearest of some candidates, and one of the calendar before any other. Its period is lengthened to
/// that of the lowest peak of which it is a harmonic.
inline Candidate best_of(const std::vector<Candidate>& candidates, const Tuning& tuning) {
  constexpr double peak_precision = 0.06;  // in cycles over the duration
  const Candidate clearest = std::ranges::min(
      candidates, {}, [](const Candidate& one) { return std::pair(!one.on_calendar, one.chance); });
  if (clearest.on_calendar) return clearest;
  // A long outage splits a line into fringes, of which the true one is the highest.
  Candidate best = clearest;
  for (const Candidate& other : candidates) {
    const bool is_fringe = other.peak.spectrum == clearest.peak.spectrum &&
                           cycles_apart(other.peak, other.period, clearest.period) < tuning.fewest_cycles;
    if (is_fringe && other.peak.amplitude > best.peak.amplitude) best = other;
  }
  for (const Candidate& other : candidates) {
    const double harmonic = harmonic_of(other.period, best.peak.period);
    const double drift = drift_from(other.period, best.peak.period, other.peak.duration);
    if (harmonic < days_in_week && drift < peak_precision * harmonic)
      best.period = std::max(best.period, harmonic * best.peak.period);
  }
  return best;
}

}  // namespace tseg::detail::seasonal
