#pragma once

#include <cmath>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/analysis/detail/segment/cleaning.hpp>
#include <tseg/analysis/detail/segment/trend_search.hpp>
#include <tseg/core/detail/rows.hpp>
#include <tseg/noise/detail/season/season.hpp>
#include <tseg/noise/variance_floor.hpp>

// From the caller's series to a finished search, with or without seasons.

namespace tseg::detail {

/// The least variance of a channel. The rounding of a code for "no value", such as 1e37, is not the
/// channel's.
inline double floor_of(const std::vector<double>& y) {
  const auto floor = [](const std::vector<double>& values) {
    return std::max(variance_floor(as_series(values), 0), floor_of_held_readings(values));
  };
  const double usual =
      upper_quartile(std::ssize(y), [&](Index i) { return std::isnan(y[i]) ? 0 : std::abs(y[i]); });
  const auto is_code = [&](double value) { return std::abs(value) > 1e9 * usual; };
  const Index codes = std::ranges::count_if(y, is_code);
  if (usual == 0 || codes == 0 || 10 * codes > std::ssize(y)) return floor(y);
  std::vector<double> ordinary = y;
  std::erase_if(ordinary, is_code);
  return floor(ordinary);
}

/// A copy of the caller's series, so that what follows is compiled once for every type of input.
struct Columns {
  std::vector<std::vector<double>> values;  ///< Of every row, with NaN for missing.
  std::vector<double> floors;
  UsableRows usable;          ///< The rows in which any channel has a value.
  std::vector<double> times;  ///< Of those.

  template <Series S>
  explicit Columns(const S& series) : usable({0, series.rows()}) {
    static_assert(!WeightedSeries<S>, "tseg: segment() takes no sample weights; name a model");
    if (!check_series(series)) {
      usable = UsableRows({0, series.rows()}, [&](Index row) {
        for (Index col = 0; col < series.cols(); ++col) {
          if (!std::isnan(series(row, col))) return true;
        }
        return false;
      });
      require(usable.size() > 0, "none of the ", series.rows(), " rows can be used: every value is missing");
    }
    for (Index col = 0; col < series.cols(); ++col) {
      auto& column = values.emplace_back(static_cast<std::size_t>(series.rows()));
      for (Index row = 0; row < series.rows(); ++row) column[row] = series(row, col);
      floors.push_back(floor_of(column));
    }
    times.resize(static_cast<std::size_t>(usable.size()));
    for (Index i = 0; i < usable.size(); ++i) times[i] = time_of(series, usable.row(i));
  }
};

/// Takes up to three seasons out of the values, and returns them.
template <class Real = double>
std::vector<Season> remove_seasons(std::vector<Real>& values, double floor) {
  std::vector<Season> seasons;
  const bool has_gaps = std::ranges::any_of(values, [](double value) { return std::isnan(value); });
  while (seasons.size() < 3) {
    std::vector<double> filled;
    if (has_gaps) fill_gaps(filled = values);
    std::optional<Season> season = find_season(has_gaps ? filled : values, floor);
    if (!season) break;
    season->for_each_phase(std::ssize(values),
                           [&](Index row, std::size_t phase) { values[row] -= season->shape[phase]; });
    floor = std::max(floor, season->error());
    seasons.push_back(std::move(*season));
  }
  return seasons;
}

/// One way to read the series: its cleaned channels, the seasons that were taken out of them, and the search.
template <int Channels>
struct Reading {
  std::vector<std::vector<Season>> seasons;
  std::vector<CleanChannel> channels;
  TrendSearch<Channels> search;

  /// It refers to the columns' times.
  Reading(const Columns& columns, std::vector<std::vector<double>> values,
          std::vector<std::vector<Season>> removed)
      : seasons(std::move(removed)),
        channels(clean_all(columns, std::move(values))),
        search({columns.times.data(), channels.data(), columns.usable.size(), std::ssize(channels)}) {}

  /// Changes that come at even intervals look like a season with corners and room between them. A cycle
  /// holds two changes, or one of a staircase.
  bool may_hide_changes() const {
    return any_season([](const Season& season, Index) {
      return season.angular && season.period > (season.is_sawtooth() ? 1 : 2) * shortest_run - 0.5;
    });
  }

  /// Whether a season stands far out of nearly independent noise, and leaves few borders for its cycles.
  bool is_plainly_seasonal() const {
    const auto rows = static_cast<double>(search.problem().size());
    return !may_hide_changes() && !any_season([&](const Season& season, Index col) {
      const ResidualNoise& noise = search.noise(col);
      return noise.rows.correlation() > 0.5 ||
             rows * season.range() * season.range() < 1000 * noise.variance() ||
             2 * static_cast<double>(search.cuts().size()) > rows / season.period;
    });
  }

  /// Whether this reading, which has seasons, is better than one without.
  bool beats(const Reading& plain) const {
    double parameters = 0;
    for (const auto& of_channel : seasons) {
      for (const Season& season : of_channel) parameters += season.parameters;
    }
    const double saved = plain.search.misfit() - search.misfit();
    const auto segments = static_cast<double>(plain.search.segments());
    const bool roomy = static_cast<double>(search.problem().size()) >= (shortest_run - 1) * segments;
    if (may_hide_changes() && roomy && saved < 2 * parameters) return false;
    return saved + search.penalty() * (segments - static_cast<double>(search.segments())) >
           search.penalty() + 2 * parameters;
  }

 private:
  static constexpr double shortest_run = 8;

  bool any_season(const auto& holds) const {
    for (Index col = 0; col < std::ssize(seasons); ++col) {
      if (std::ranges::any_of(seasons[col], [&](const Season& season) { return holds(season, col); }))
        return true;
    }
    return false;
  }

  std::vector<CleanChannel> clean_all(const Columns& columns, std::vector<std::vector<double>> values) const {
    std::vector<CleanChannel> cleaned;
    for (std::size_t col = 0; col < values.size(); ++col) {
      for (Index i = 0; i < columns.usable.size(); ++i) values[col][i] = values[col][columns.usable.row(i)];
      values[col].resize(static_cast<std::size_t>(columns.usable.size()));
      double floor = columns.floors[col];
      for (const Season& season : seasons[col]) floor = std::max(floor, season.error());
      cleaned.push_back(clean(std::move(values[col]), floor));
    }
    return cleaned;
  }
};

/// The better reading, with the given cuts or else with those that it finds. The series must not be empty.
template <int Channels>
std::unique_ptr<Reading<Channels>> best_reading(const Columns& columns, const std::optional<Cuts>& cuts,
                                                const Progress& progress) {
  const auto read = [&](auto values, auto seasons, double from, double to) {
    auto reading = std::make_unique<Reading<Channels>>(columns, std::move(values), std::move(seasons));
    cuts ? reading->search.take(*cuts) : reading->search.sketch(stage(progress, from, to));
    return reading;
  };
  auto adjusted = columns.values;
  std::vector<std::vector<Season>> seasons, none(adjusted.size());
  for (std::size_t col = 0; col < adjusted.size(); ++col)
    seasons.push_back(remove_seasons(adjusted[col], columns.floors[col]));
  const bool seasonal = std::ranges::any_of(seasons, [](const auto& found) { return !found.empty(); });

  auto best = read(std::move(adjusted), std::move(seasons), 0.2, 0.5);
  if (seasonal && !best->is_plainly_seasonal()) {
    auto plain = read(columns.values, std::move(none), 0.5, 0.7);
    if (best->may_hide_changes()) plain->search.finish(stage(progress, 0.7, 0.8));
    if (!best->beats(*plain)) best = std::move(plain);
  }
  best->search.finish(stage(progress, 0.8, 1));
  return best;
}

}  // namespace tseg::detail
