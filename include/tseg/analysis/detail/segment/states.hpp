#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <vector>

#include <tseg/analysis/changes.hpp>
#include <tseg/analysis/detail/state_space.hpp>
#include <tseg/model/detail/pattern/forest.hpp>
#include <tseg/model/detail/pattern/shapes.hpp>
#include <tseg/noise/detail/chi_square.hpp>
#include <tseg/noise/detail/long_run_variance.hpp>
#include <tseg/numeric/detail/quantile.hpp>

// From the pieces of `segment` to what their states are judged by.

namespace tseg::detail {

/// Adds each channel's level, slope and spread.
///
/// The series' own borders say what counts as a difference: a share of the smaller changes of that kind in
/// that channel. Where there is none, it is a level that is off by one deviation, a slope that drifts by
/// three over a piece, or twice the spread.
template <int Reported>
StateSpace fit_space(const std::vector<Piece<LineFit<Reported>>>& pieces,
                     const std::vector<Evidence<Reported>>& evidence, const std::vector<Noise>& noise,
                     const std::vector<double>& floors) {
  constexpr std::array kinds{ChangeKind::level, ChangeKind::trend, ChangeKind::spread};
  const Index count = std::ssize(pieces), channels = std::ssize(noise);
  StateSpace space{Eigen::ArrayXXd(3 * channels, count), Eigen::ArrayXXd(3 * channels, count)};
  const double bound = chi_square_bound(1, 3 + std::log(static_cast<double>(3 * channels * count)));
  const double mean_duration =
      (pieces.back().end_time - pieces.front().begin_time) / static_cast<double>(count);
  for (Index col = 0; col < channels; ++col) {
    const double memory = std::min(noise[col].correlation, 0.99);
    for (Index i = 0; i < count; ++i) {
      const LineFit<Reported>& fit = pieces[i].fit;
      const double variance = channel_of(fit.variance, col) + floors[col], slope = channel_of(fit.slope, col);
      const double by_chance = bound / static_cast<double>(pieces[i].samples);
      const double of_level = by_chance * variance * ar1_inflation(memory);
      const double duration = pieces[i].end_time - pieces[i].begin_time;
      const double by_its_ends = std::pow(slope * duration / 4, 2);  // the height of a ramp depends on them
      space.values.block<3, 1>(3 * col, i) << channel_of(fit.mean, col), slope, std::log(variance) / 2;
      space.doubts.block<3, 1>(3 * col, i) << of_level + by_its_ends, 12 * of_level / (duration * duration),
          by_chance * ar1_inflation(memory * memory);
    }
    const double deviation = std::sqrt(std::pow(noise[col].deviation, 2) + floors[col]);
    const std::array usual{deviation, 3 * deviation / mean_duration, std::numbers::ln2};
    for (Index k = 0; k < 3; ++k) {
      std::vector<double> changes;
      for (Index i = 0; i + 1 < count; ++i) {
        if (evidence[i].kind != kinds[k] || std::ranges::count(evidence[i].channels, col) == 0) continue;
        const double change = k == 0 ? channel_of(evidence[i].jump, col)
                                     : space.values(3 * col + k, i + 1) - space.values(3 * col + k, i);
        if (std::abs(change) > 0) changes.push_back(std::abs(change));
      }
      const double unit = changes.empty() ? usual[k] : tuned.state_share * quantile(changes, 0.25);
      space.values.row(3 * col + k) /= unit;
      space.doubts.row(3 * col + k) /= unit * unit;
    }
  }
  return space;
}

/// Adds the pieces' patterns, from one forest for the whole series. `changed` lists the cuts at which the
/// pattern did.
inline void add_patterns(StateSpace& space, const Shapes& shapes, const Cuts& cuts, Index rows,
                         const std::vector<Index>& changed, std::uint64_t seed) {
  constexpr Index longest_half = 2048;
  Random random(seed);
  const auto groups = shapes.groups(rows, random);
  const Forest forest(groups, trees_per_shape, {0, rows}, random);
  const auto root_shares = [&](Span part) {
    const Index begin = part.begin + std::max<Index>(0, length(part) - longest_half) / 2;
    const Cells cells = forest.cells({begin, std::min(part.end, begin + longest_half)});
    Eigen::VectorXf roots(cells.cols() * cells_per_tree);
    for (Index tree = 0; tree < cells.cols(); ++tree) {
      const auto counts = cell_counts(cells, tree, {0, cells.rows()});
      roots.segment<cells_per_tree>(tree * cells_per_tree) = (counts / std::max(counts.sum(), 1.0F)).sqrt();
    }
    return roots;
  };
  space.first_halves.resize(std::ssize(groups) * trees_per_shape * cells_per_tree, space.size());
  space.second_halves.resizeLike(space.first_halves);
  for (Index i = 0; i < space.size(); ++i) {
    const Span piece = span_between(cuts, i, rows);
    const Index middle = piece.begin + length(piece) / 2;
    space.first_halves.col(i) = root_shares({piece.begin, middle});
    space.second_halves.col(i) = root_shares({middle, piece.end});
  }
  std::vector<double> changes;
  for (const Index i : changed) changes.push_back(space.pattern_squares(i, i + 1));
  const double typical = quantile(changes, 0.5);
  space.pattern_unit = typical > 0 ? tuned.pattern_state_share * typical : infinity;
}

}  // namespace tseg::detail
