#pragma once

#include <cmath>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/analysis/detail/segment/cleaning.hpp>
#include <tseg/analysis/detail/segment/raw_channels.hpp>
#include <tseg/analysis/detail/segment/trend_search.hpp>
#include <tseg/noise/detail/held_readings.hpp>
#include <tseg/noise/detail/season/find.hpp>

// From the caller's series to a finished search, with or without seasons.

namespace tseg::detail {

/// One way to take the series apart: its cleaned channels, the seasons that were taken out of them, and the
/// search.
template <int Channels>
struct Decomposition {
  std::vector<std::vector<Season>> seasons;
  std::vector<CleanChannel> channels;
  TrendSearch<Channels> search;

  /// It refers to the columns' times.
  Decomposition(const RawChannels& columns, const std::vector<double>& floors,
                std::vector<std::vector<double>> values, std::vector<std::vector<Season>> removed)
      : seasons(std::move(removed)),
        channels(clean_all(columns, floors, std::move(values))),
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

  /// Whether this one, which has seasons, is better than one without.
  bool beats(const Decomposition& plain) const {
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

  std::vector<CleanChannel> clean_all(const RawChannels& columns, const std::vector<double>& floors,
                                      std::vector<std::vector<double>> values) const {
    std::vector<CleanChannel> cleaned;
    for (std::size_t col = 0; col < values.size(); ++col) {
      for (Index i = 0; i < columns.usable.size(); ++i) values[col][i] = values[col][columns.usable.row(i)];
      values[col].resize(static_cast<std::size_t>(columns.usable.size()));
      double floor = floors[col];
      for (const Season& season : seasons[col]) floor = std::max(floor, season.error());
      cleaned.push_back(clean(std::move(values[col]), floor));
    }
    return cleaned;
  }
};

/// The better decomposition, with the given cuts or else with those that it finds. The series must not be
/// empty.
template <int Channels>
std::unique_ptr<Decomposition<Channels>> best_decomposition(const RawChannels& columns,
                                                            const std::optional<Cuts>& cuts,
                                                            const Progress& progress) {
  std::vector<double> floors;
  for (const auto& values : columns.values) floors.push_back(floor_of_channel(values));
  const auto read = [&](auto values, auto seasons, double from, double to) {
    auto parts =
        std::make_unique<Decomposition<Channels>>(columns, floors, std::move(values), std::move(seasons));
    cuts ? parts->search.take(*cuts) : parts->search.sketch(stage(progress, from, to));
    return parts;
  };
  auto adjusted = columns.values;
  std::vector<std::vector<Season>> seasons, none(adjusted.size());
  for (std::size_t col = 0; col < adjusted.size(); ++col)
    seasons.push_back(remove_seasons(adjusted[col], floors[col]));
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
