#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>
#include <vector>

#include <tseg/fuzzy/detail/borders.hpp>
#include <tseg/noise/detail/chi_square.hpp>
#include <tseg/noise/detail/spikes.hpp>
#include <tseg/search/detail/greedy/splitter.hpp>
#include <tseg/search/detail/sweep.hpp>

namespace tseg::detail {

/// Marks the points that lie far outside their piece's model, alone or in twos.
void mark_lone_outliers(Points& points, Span piece, const std::same_as<PcaShape> auto& shape) {
  const PcaDensity model(shape.fit(points.inliers(piece)), shape.dimensions);
  const double limit = 2 * chi_square_bound(static_cast<double>(shape.dimensions),
                                            std::log(static_cast<double>(points.count())));
  TileColumn distances = TileColumn::Zero();
  const auto is_far = [&](Index position) {
    const Index row = position % tile_rows;
    if (row == 0 || position == piece.begin) distances = model.distances(points.tile(position / tile_rows));
    return distances[row] > limit;
  };
  for_each_spike(piece, is_far, [&](Index position) { points.mark_outlier(position); });
}

/// The points as a series.
struct PointRows {
  static constexpr bool is_view = true;
  const Points* points;

  Index rows() const { return points->count(); }
  Index cols() const { return points->size(); }
  double operator()(Index row, Index col) const { return (*points)(row, col); }
};

/// The PPCA likelihood of points, as a model for the batch searches' parts.
template <class Shape>
struct PointModel {
  static constexpr bool costly = true;
  using Summary = Cloud;
  Shape shape;
  int thread_count;

  int threads() const { return thread_count; }
  Index min_size() const { return shape.min_rows(); }
  Index block_size() const { return std::max<Index>(32, 2 * shape.dimensions); }

  Cloud summarize(const PointRows& rows, Index begin, Index end) const {
    return rows.points->cloud({begin, end}, {0, rows.cols()});
  }
  [[gnu::noinline]] Cloud summarize(const PointRows& rows, Index row) const {
    return {CoMoments(rows.cols()), [&](Index j) { return rows(row, j); }};
  }
  [[gnu::noinline]] void add_row(Cloud& cloud, const PointRows& rows, Index row) const {
    cloud.add([&](Index j) { return rows(row, j); });
  }
  [[gnu::noinline]] double cost(const Cloud& cloud) const { return shape.deviance(cloud); }
};

/// Fits clusters that each own one piece of the points, by moving the borders to their most likely places.
template <class Shape = PcaShape>
class CrispFitter {
 public:
  CrispFitter(const Points& points, const ClusterRules& rules)
      : points_(points),
        rules_(rules),
        problem_({rules.shape, points.threads()}, {&points},
                 {{0, points.count()}, [&](Index i) { return !points.is_outlier(i); }}),
        oracle_(oracle_of(problem_)) {}

  CrispFitter(const CrispFitter&) = delete;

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
        const Index cut = best_cut(border);
        pieces[i].end = cut;
        pieces[i + 1].begin = cut;
        settled_.insert({border[0], cut, border[2]});
        outcome.converged &= cut == border[1];
      }
    }
    parallel_for(std::ssize(pieces), {points_.threads()}, [&](Index i) {
      if (clusters[i].home->piece != pieces[i]) clusters[i] = cluster_of(points_, pieces[i], rules_, true);
    });
    return outcome;
  }

 private:
  Index best_cut(const Border& border) const {
    constexpr double rounding = 1e-7;  // for each point; it must not move a border
    const UsableRows& inliers = problem_.usable();
    const Span window{inliers.position(border[0]), inliers.position(border[2])};
    const Index cut = inliers.position(border[1]);
    if (length(window) < 2 * oracle_.min_size) return border[1];
    Split now;
    if (std::min(cut - window.begin, window.end - cut) >= oracle_.min_size) {
      now = {cut, oracle_.cost({window.begin, cut}) - rounding * static_cast<double>(length(window)),
             oracle_.cost({cut, window.end})};
    }
    const Index best = Splitter(oracle_, oracle_.min_size).zoom(window, now, infinity).at;
    return best == cut ? border[1] : inliers.row(best);
  }

  const Points& points_;
  ClusterRules rules_;
  Problem<PointModel<Shape>, PointRows> problem_;
  Oracle oracle_;
  std::set<Border> settled_;
};

}  // namespace tseg::detail
