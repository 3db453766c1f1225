#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/analysis/detail/segment/patterns/stretches.hpp>
#include <tseg/model/detail/pattern/shapes.hpp>
#include <tseg/numeric/detail/autoregression.hpp>

// The two ways in which `segment` looks for patterns: in the shapes of windows, and in single rows.

namespace tseg::detail {

/// Correlated rows that are fewer than this hold too few blocks to measure chance in.
inline constexpr Index fewest_pattern_rows = 200;

/// It refers to the shapes.
inline PatternView view_of_shapes(const Shapes& shapes) {
  constexpr Index shortest = 1024, longest = 65'536, cycles_in_a_stretch = 32;
  return {.groups = [&shapes](Index rows, Random& random) { return shapes.groups(rows, random); },
          .blocks = [&shapes](Index rows) { return shapes.blocks(rows); },
          .trees_per_group = trees_per_shape,
          .blur = window_values - 1,
          .shortest_stretch = std::max(shortest, cycles_in_a_stretch * shapes.cycle()),
          .longest_stretch = std::max(longest, cycles_in_a_stretch * shapes.cycle()),
          .margin = tuned.shape_margin,
          .chance = tuned.shape_chance,
          .drift = tuned.shape_drift};
}

/// Whether neighbouring rows are as unlike as those a little further apart. Changes leave that so.
inline bool has_independent_rows(const PatternChannel& channel) {
  constexpr Index furthest = 5;
  const std::vector<double>& y = channel.values;
  const Subsample rows({0, std::ssize(y) - furthest}, 4096);
  const auto distance = [&](Index lag) {
    double sum = 0;
    for (Index i = 0; i < rows.size(); ++i) sum += std::abs(y[rows[i] + lag] - y[rows[i]]);
    return sum;
  };
  double further = 0;
  for (Index lag = 2; lag <= furthest; ++lag) further += distance(lag) / (furthest - 1);
  const double tolerance = 0.05 + 1.5 / std::sqrt(static_cast<double>(rows.size()));
  return std::abs(distance(1) - further) <= tolerance * further;
}

/// Several channels as rows that are nearly independent: as they are, or else as what the row before does not
/// predict. Blocks can then be much shorter.
class SingleRows {
 public:
  /// Nothing if the rows are too few, or so smooth that only their shapes tell anything.
  static std::optional<SingleRows> of(const PatternChannels& channels, Index rows) {
    constexpr Index fewest_rows = 40;
    if (channels.size() < 2 || rows < fewest_rows) return {};
    if (std::ranges::all_of(channels, has_independent_rows)) return SingleRows(channels, tuned.row_margin);
    if (rows < fewest_pattern_rows) return {};
    PatternChannels unpredicted;
    std::vector<double> shares;
    for (const PatternChannel& channel : channels) {
      PatternChannel left{innovations<1>(channel.values), channel.known};
      shares.push_back(variance_of(left.values));
      if (shares.back() > 1e-20 && left.standardise()) unpredicted.push_back(std::move(left));
    }
    if (unpredicted.size() < 2 || quantile(shares, 0.5) < tuned.smooth_share) return {};
    return SingleRows(std::move(unpredicted), tuned.innovation_margin);
  }

  /// It refers to this object.
  PatternView view() const {
    constexpr Index trees = 96, shortest = 1024, longest = 16'384;
    return {.groups =
                [this](Index, Random& random) {
                  return std::vector<ResponseGroup>{ValueResponses(channels_, random)};
                },
            .blocks =
                [](Index rows) {
                  return std::min(rows, static_cast<Index>(8 * std::sqrt(static_cast<double>(rows))));
                },
            .trees_per_group = trees,
            .blur = 0,
            .shortest_stretch = shortest,
            .longest_stretch = longest,
            .margin = margin_,
            .chance = tuned.row_chance,
            .drift = tuned.row_drift};
  }

 private:
  SingleRows(PatternChannels channels, double margin) : channels_(std::move(channels)), margin_(margin) {}

  PatternChannels channels_;
  double margin_;
};

/// Single rows place a border best, so shapes are read only if those show none.
template <class Real = float>
Regimes find_regimes(const Shapes& shapes, Index rows, bool may_read_shapes, const ClaimRequest& request,
                     const Progress& progress) {
  Regimes regimes;
  const auto single_rows = SingleRows::of(shapes.channels(), rows);
  const double first_share = single_rows ? 0.7 : 0;
  if (single_rows)
    regimes = regimes_in<Real>(single_rows->view(), rows, request, stage(progress, 0, first_share));
  if (regimes.strength > 0 || !may_read_shapes || shapes.moving_rows(rows) < fewest_pattern_rows)
    return regimes;
  Regimes of_shapes =
      regimes_in<Real>(view_of_shapes(shapes), rows, request, stage(progress, first_share, 1));
  of_shapes.claims.insert(of_shapes.claims.end(), regimes.claims.begin(), regimes.claims.end());
  return of_shapes;
}

}  // namespace tseg::detail
