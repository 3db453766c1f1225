#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/noise/detail/seasons/candidates.hpp>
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
        range_{2 * samples.step, samples.duration() / tuning.fewest_cycles, dated},
        tuning_(tuning),
        fourier_(fourier),
        fitter_(samples, tuning, fourier),
        spectra_(spectra_of(samples, tuning, fourier)) {}

  std::vector<Season> run() && {
    constexpr std::size_t most_seasons = 4, most_failures = 3;
    while (seasons_.size() < most_seasons && failures_.size() < most_failures) {
      const std::vector<Candidate> candidates =
          strong_candidates(spectra_, range_, tuning_, [&](const Candidate& one) { return is_spent(one); });
      if (candidates.empty()) break;
      const Candidate candidate = best_of(candidates, tuning_);
      if (!try_to_remove(candidate)) failures_.push_back(candidate.period);
    }
    return std::move(seasons_);
  }

 private:
  struct Fitted {
    Season season;
    FitQuality quality;
  };

  bool is_spent(const Candidate& candidate) const {
    const auto is_near = [&](double period) {
      return cycles_apart(candidate.peak, candidate.period, period) < 1;
    };
    const auto owns = [&](const Season& season) { return belongs_to(candidate, season, tuning_); };
    return std::ranges::any_of(failures_, is_near) || std::ranges::any_of(seasons_, owns);
  }

  bool try_to_remove(const Candidate& candidate) {
    Fitted fitted = fit(candidate);
    if (fitted.season.range() == 0 || is_rounding(fitted.quality)) return false;
    if (!fitted.season.exact_period) fitted = snapped(std::move(fitted));
    samples_.add(fitted.season, -1);
    std::vector<Spectrum> remaining = spectra_of(samples_, tuning_, fourier_);
    if (!is_confirmed(candidate, fitted.quality, remaining[candidate.peak.spectrum])) {
      samples_.add(fitted.season, 1);
      return false;
    }
    spectra_ = std::move(remaining);
    seasons_.push_back(std::move(fitted.season));
    return true;
  }

  /// Jumps that come a little early or late leave spikes which, once clipped, hold the line as the jumps
  /// did. So a line that was beyond doubt before also counts, if the season outweighs its noise.
  bool is_confirmed(const Candidate& candidate, const FitQuality& quality, const Spectrum& after) const {
    const bool beyond_doubt = candidate.chance <= tuning_.false_alarm * tuning_.false_alarm;
    if (beyond_doubt && quality.season_variance > quality.noise_variance) return true;
    const Peak& peak = candidate.peak;
    const double removed = spectra_[peak.spectrum].power[peak.bin] - after.power[peak.bin];
    return candidate.chance_of_power(removed, after, tuning_) <= tuning_.false_alarm;
  }

  /// Rounding a ramp makes a sawtooth, and a season may leave 1% of its range even in a series without noise.
  bool is_rounding(const FitQuality& quality) const {
    double floor = samples_.floor;
    for (const Season& season : seasons_) floor = std::max(floor, std::pow(season.range() / 100, 2));
    return quality.season_variance + quality.noise_variance < tuning_.rounding_margin * floor;
  }

  /// The period is good for the stretch that its spectrum saw, and each fit makes it good for a longer one.
  Fitted fit(const Candidate& candidate) {
    constexpr double growth = 4;
    // At half the sampling rate, a drift in phase cannot be told from the amplitude.
    const bool alternates = candidate.period <= range_.shortest;
    double reach = candidate.peak.duration;
    Span rows = samples_.around_middle(reach);
    Season season{.period = candidate.period,
                  .origin = samples_.centre_of(rows),
                  .exact_period = candidate.on_calendar || alternates};
    fitter_.fit(season, rows, Average::mean);
    FitQuality quality = fitter_.fit(season, rows, Average::median);
    while (length(rows) < samples_.size()) {
      reach *= growth;
      const Span wider = samples_.around_middle(reach);
      if (length(wider) > length(rows)) quality = fitter_.fit(season, wider, Average::median);
      rows = wider;
    }
    return {std::move(season), quality};
  }

  /// The season at a simpler period, if there is one within the error of its own. That error is unreliable
  /// for a shape with jumps, which also takes a period a little further off if it fits no worse.
  Fitted snapped(Fitted free) {
    constexpr double unseen_drift = 1e-3, widest_drift = 0.25;  // in cycles, over the whole series
    const Season& season = free.season;
    const double cycles = samples_.duration() / season.period;
    const auto within = [&](double tolerance) {
      return simpler_period(season.period, tolerance, seasons_, samples_.step, range_.longest);
    };
    const auto close =
        within(std::max(tuning_.standard_errors * free.quality.period_error, unseen_drift / cycles));
    const auto period = close || !season.angular ? close : within(widest_drift / cycles);
    if (!period) return free;
    const Span all{0, samples_.size()};
    Season simpler{.period = *period, .origin = season.origin, .exact_period = true};
    if (close && harmonic_of(*period, season.period) == 1) {
      simpler.shape = season.shape;
    } else {
      fitter_.fit(simpler, all, Average::mean);
    }
    const FitQuality quality = fitter_.fit(simpler, all, Average::median);
    if (!close && quality.noise_variance > free.quality.noise_variance) return free;
    return {std::move(simpler), quality};
  }

  Samples& samples_;
  PeriodRange range_;
  const Tuning& tuning_;
  Fourier<Real>& fourier_;
  ShapeFitter<Real> fitter_;
  std::vector<Spectrum> spectra_;
  std::vector<Season> seasons_;
  std::vector<double> failures_;  // periods
};

}  // namespace tseg::detail::seasonal
