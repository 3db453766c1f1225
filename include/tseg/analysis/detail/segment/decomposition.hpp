#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/analysis/changes.hpp>
#include <tseg/analysis/detail/segment/preparation.hpp>
#include <tseg/analysis/detail/segment/trend_search.hpp>

// From the caller's series to a search that has learnt the noise, with or without seasons.

namespace tseg::detail {

/// One way to take the series apart.
template <int Channels>
struct Decomposition {
  PreparedChannels prepared;
  TrendSearch<Channels> search;

  /// It refers to the columns' times.
  Decomposition(const RawChannels& columns, PreparedChannels preparation)
      : prepared(std::move(preparation)),
        search({columns.times.data(), prepared.channels.data(), columns.usable.size(), columns.cols()}) {}

  /// Changes that come at even intervals look like a season with corners and room between them.
  bool has_cornered_season() const {
    const Cleaned& series = search.problem().series();
    const double step =
        (series.time(series.rows() - 1) - series.time(0)) / static_cast<double>(series.rows() - 1);
    return std::ranges::any_of(prepared.seasons, [&](const std::vector<Season>& seasons) {
      return std::ranges::any_of(seasons, [&](const Season& season) {
        return season.angular && season.period > (tuned.longest_excursion + 0.5) * step;
      });
    });
  }

  /// Changes at nearly even intervals look like a smooth season, which then leaves slow swings behind.
  bool season_leaves_swings() const {
    constexpr double slow = 0.6;  // as a correlation between neighbours
    for (Index col = 0; col < std::ssize(prepared.seasons); ++col) {
      if (!prepared.seasons[col].empty() && search.noise(col).correlation > slow) return true;
    }
    return false;
  }

  /// Whether the borders of this one, which has no seasons, explain the series as well as the other's seasons
  /// do. Segments that are no longer than excursions do not count as an explanation.
  bool explains_as_well_as(const Decomposition& seasonal) const {
    double parameters = 0;
    for (const auto& of_channel : seasonal.prepared.seasons) {
      for (const Season& season : of_channel) parameters += season.parameters;
    }
    const auto segments = static_cast<double>(search.cuts().size() + 1);
    const bool roomy = static_cast<double>(search.problem().size()) >= tuned.longest_excursion * segments;
    const double price = log_places(search.problem().size());  // of a parameter, by Schwarz's criterion
    // Beside a season without corners, each further border must pay for itself.
    const double more_borders = segments - static_cast<double>(seasonal.search.cuts().size() + 1);
    const double fee = seasonal.has_cornered_season() ? 0 : search.one_channel_bound() * more_borders;
    return roomy && misfit() + fee < seasonal.misfit() + price * parameters;
  }

  /// -2 log-likelihood of the residuals as autoregressive Laplace noise, up to a constant, plus a border's
  /// price for each departure. It takes no weights, so it compares one preparation with another.
  double misfit() const {
    const Cleaned& series = search.problem().series();
    double sum = 0;
    for (Index col = 0; col < std::ssize(prepared.channels); ++col) {
      const CleanChannel& channel = prepared.channels[col];
      const double correlation = search.noise(col).correlation;
      double sizes = std::numeric_limits<double>::min(), last = 0;
      for_each_trend(search.problem(), search.cuts(), col, [&](Span rows, const Trend& trend) {
        for (Index row = rows.begin; row < rows.end; ++row) {
          const double residual = series.residual(row, col, trend);
          sizes += std::abs(residual - correlation * std::exchange(last, residual));
        }
      });
      sum += 2 * static_cast<double>(series.rows()) * std::log(sizes);
      sum += search.one_channel_bound() * static_cast<double>(channel.departures.size());
    }
    return sum;
  }
};

/// The better decomposition, with the given cuts or else with those that it finds. The series must not be
/// empty.
template <int Channels>
std::unique_ptr<Decomposition<Channels>> best_decomposition(const RawChannels& columns,
                                                            const std::optional<Cuts>& cuts,
                                                            const SegmentOptions& options) {
  const auto read = [&](PreparedChannels preparation, double from, double to) {
    auto parts = std::make_unique<Decomposition<Channels>>(columns, std::move(preparation));
    cuts ? parts->search.take(*cuts) : parts->search.choose(stage(options.progress, from, to));
    return parts;
  };
  auto best = read(preparation_of(columns, options.seasons), 0.1, 0.5);
  if (options.seasons.periods || !(best->has_cornered_season() || best->season_leaves_swings())) return best;
  auto plain = read(preparation_of(columns, {.periods = std::vector<double>{}}), 0.5, 0.9);
  return plain->explains_as_well_as(*best) ? std::move(plain) : std::move(best);
}

}  // namespace tseg::detail
