#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <tseg/analysis/detail/segment/seasonal_choice.hpp>
#include <tseg/analysis/location.hpp>

namespace tseg {

/// What speaks for one border between levels or lines.
template <int Channels>
struct Evidence {
  Index border;
  Location location;
  double gain;                        ///< The cost that it saves.
  double strength;                    ///< The gain over the penalty. Chance seldom reaches 1.
  PerChannel<Channels> jump;          ///< The later fit less the earlier, at the border's time.
  PerChannel<Channels> slope_change;  ///< Likewise, per unit of time.
  std::vector<Index> channels;        ///< Those that changed, the clearest first.
};

namespace detail {

/// Costs are in units of each channel's noise, but with one channel they are given in its own unit, squared.
template <int Channels>
double cost_unit(const TrendSearch<Channels>& search) {
  return search.tariff().precision.size() == 1 ? 1 / search.tariff().precision[0] : 1;
}

/// The channels whose own gain is beyond chance at a known place. If the border holds, at least the clearest.
inline std::vector<Index> changed_channels(const std::vector<double>& gains, bool holds) {
  const double limit = chance_limit(1, 3 + std::log(static_cast<double>(gains.size())));
  const Index clearest = std::max_element(gains.begin(), gains.end()) - gains.begin();
  std::vector<Index> changed;
  for (Index col = 0; col < std::ssize(gains); ++col) {
    if (gains[col] <= limit && !(holds && col == clearest)) continue;
    changed.insert(std::ranges::find_if(changed, [&](Index other) { return gains[other] < gains[col]; }),
                   col);
  }
  return changed;
}

template <int Reported, int Channels>
std::vector<Evidence<Reported>> evidence_of(const TrendSearch<Channels>& search, const UsableRows& usable,
                                            double confidence) {
  const auto& problem = search.problem();
  const auto& model = problem.model();
  const Index channels = problem.series().cols();
  std::vector<Evidence<Reported>> all;
  for (Index i = 0; i + 1 < search.segments(); ++i) {
    const Index cut = search.cuts()[i];
    const auto before = problem.summarize(search.span(i)), after = problem.summarize(search.span(i + 1));
    auto both = before;
    both += after;
    std::vector<double> gains;
    for (Index col = 0; col < channels; ++col)
      gains.push_back(model.cost(both, col) - model.cost(before, col) - model.cost(after, col));
    const double gain = model.cost(both) - model.cost(before) - model.cost(after);
    const double time = problem.series().time(cut);
    const auto jump = [&](Index col) {
      return model.trend(after, col).at(time) - model.trend(before, col).at(time);
    };
    const auto turn = [&](Index col) {
      return model.trend(after, col).slope - model.trend(before, col).slope;
    };
    all.push_back({.border = usable.row(cut),
                   .location = location_of(plausible_cuts(problem, search.cuts(), i, 1, confidence), usable),
                   .gain = gain * cost_unit(search),
                   .strength = gain / search.penalty(),
                   .jump = per_channel<Reported>(channels, jump),
                   .slope_change = per_channel<Reported>(channels, turn),
                   .channels = changed_channels(gains, gain >= search.penalty())});
  }
  return all;
}

/// `use(reading)` for the best reading, with the search compiled for one channel if there is only one.
template <int Reported>
auto with_reading(const Columns& columns, const std::optional<Cuts>& cuts, const Progress& progress,
                  const auto& use) {
  if constexpr (Reported != 1) {
    if (columns.values.size() != 1) return use(*best_reading<Eigen::Dynamic>(columns, cuts, progress));
  }
  return use(*best_reading<1>(columns, cuts, progress));
}

}  // namespace detail

/// The evidence for borders from any source, with the series read as `segment` reads it.
template <SeriesInput Input>
auto evidence(const Input& series, const std::vector<Index>& borders, double confidence = 0.95) {
  constexpr int reported = static_channels<SeriesOf<Input>>;
  detail::check_confidence(confidence);
  const detail::Columns columns(as_series(series));
  const detail::Cuts cuts = detail::cuts_at(borders, as_series(series).rows(), columns.usable);
  if (cuts.empty()) return std::vector<Evidence<reported>>{};
  return detail::with_reading<reported>(columns, cuts, {}, [&](const auto& reading) {
    return detail::evidence_of<reported>(reading.search, columns.usable, confidence);
  });
}

}  // namespace tseg
