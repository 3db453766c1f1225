#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>
#include <vector>

#include <tseg/fuzzy/detail/borders.hpp>
#include <tseg/fuzzy/detail/chance.hpp>

namespace tseg::detail {

/// Marks the points that lie far outside their piece's model, alone or in twos.
void mark_lone_outliers(Points& points, Span piece, const std::same_as<PcaShape> auto& shape) {
  const PcaDensity model(shape.fit(points.inliers(piece)), shape.dimensions);
  ChiSquareSum usual;
  for (Index j = 0; j < shape.dimensions; ++j) usual.add(1);
  const double limit = 2 * usual.bound(std::log(static_cast<double>(points.count())));
  TileColumn distances = TileColumn::Zero();
  for (Index position = piece.begin, run = 0; position <= piece.end; ++position) {
    const Index row = position % tile_rows;
    const bool inside = position < piece.end;
    if (inside && (row == 0 || position == piece.begin))
      distances = model.distances(points.tile(position / tile_rows));
    if (inside && distances[row] > limit) {
      ++run;
      continue;
    }
    for (run = run > 2 ? 0 : run; run > 0; --run) points.mark_outlier(position - run);
  }
}

/// Fits clusters that each own one piece of the points, by moving the borders to their most likely places.
template <class Shape = PcaShape>
class CrispFitter {
 public:
  CrispFitter(const Points& points, const ClusterRules& rules) : points_(points), rules_(rules) {}

  /// A pass visits each border whose neighbours have changed.
  FitOutcome fit(std::vector<Cluster>& clusters, Index max_passes, const std::function<void()>& on_pass) {
    FitOutcome outcome;
    std::vector<Span> pieces = crisp_pieces(points_, clusters);
    for (; outcome.passes < max_passes && !outcome.converged; ++outcome.passes) {
      on_pass();
      outcome.converged = true;
      for (std::size_t i = 0; i + 1 < pieces.size(); ++i) {
        const Border border{pieces[i].begin, pieces[i].end, pieces[i + 1].end};
        if (settled_.contains(border)) continue;
        const Index cut = pieces[i].end = pieces[i + 1].begin = best_cut(border);
        settled_.insert({border[0], cut, border[2]});
        outcome.converged &= cut == border[1];
      }
    }
    parallel_for(std::ssize(pieces), points_.threads(), [&](Index i) {
      if (clusters[i].home->piece != pieces[i]) clusters[i] = cluster_of(points_, pieces[i], rules_, true);
    });
    return outcome;
  }

 private:
  /// Tries evenly spaced cuts, then ever closer ones around the best.
  Index best_cut(const Border& border) const {
    const Shape& shape = rules_.shape;
    const Span legal{border[0] + shape.min_rows(), border[2] - shape.min_rows()};
    Index best = border[1];
    if (length(legal) < 0) return best;
    std::vector<Index> cuts{legal.begin, legal.end};
    Cloud before = points_.inliers({border[0], legal.begin});
    Cloud after = points_.inliers({legal.end, border[2]});
    for (Index steps = 16; true; steps = 8) {
      const Span range{cuts.front(), cuts.back()};
      for (Index i = 1; i < steps; ++i) cuts.push_back(range.begin + length(range) * i / steps);
      cuts.push_back(best = std::clamp(best, range.begin, range.end));
      std::ranges::sort(cuts);
      cuts.erase(std::unique(cuts.begin(), cuts.end()), cuts.end());

      const Index last = std::ssize(cuts) - 1;
      const int threads = length(range) * points_.size() > 50'000 ? points_.threads() : 1;
      std::vector<std::optional<Cloud>> between(cuts.size());
      parallel_for(last, threads, [&](Index i) { between[i] = points_.inliers({cuts[i], cuts[i + 1]}); });
      std::vector<Cloud> left(cuts.size(), before);
      std::vector<Cloud> right(cuts.size(), after);
      for (Index i = 0; i < last; ++i) {
        (left[i + 1] = left[i]) += *between[i];
        (right[last - i - 1] = right[last - i]) += *between[last - i - 1];
      }
      std::vector<double> costs;
      for (Index i = 0; i <= last; ++i) costs.push_back(shape.deviance(left[i]) + shape.deviance(right[i]));

      // Rounding must not move a border.
      Index winner = std::ranges::find(cuts, best) - cuts.begin();
      costs[winner] -= 1e-7 * static_cast<double>(border[2] - border[0]);
      winner = std::ranges::min_element(costs) - costs.begin();
      best = cuts[winner];
      if (last == length(range)) return best;
      const Span around{std::max<Index>(winner - 1, 0), std::min(winner + 1, last)};
      before = left[around.begin];
      after = right[around.end];
      cuts = {cuts[around.begin], cuts[around.end]};
    }
  }

  const Points& points_;
  ClusterRules rules_;
  std::set<Border> settled_;
};

}  // namespace tseg::detail
