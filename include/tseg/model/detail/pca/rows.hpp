#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <vector>

#include <tseg/model/detail/pca/density.hpp>
#include <tseg/model/pca_scree.hpp>

namespace tseg::detail {

/// Reads rows as the PCA methods use them: scaled, and with their gaps filled. What it learns from the series
/// is not tied to row indices, so it also reads the later rows of a stream.
///
/// A model of the whole series would fill badly wherever a regime differs from the average, and the errors
/// would look like changes. So there is a model for each of several windows, and a row is completed by the
/// one that best explains the cells that it has.
class PcaRows {
 public:
  /// `settings` has `components`, `accuracy`, `ignore_spikes` and `threads`.
  PcaRows(const Series auto& series, const auto& settings, bool standardize)
      : scaling_(series, standardize, settings.ignore_spikes, settings.threads) {
    require_pca_columns(size());
    const Index wanted = settings.components
                             ? *settings.components
                             : scree_of(series, scaling_, 10, settings.threads).components(settings.accuracy);
    require(wanted >= 1 && wanted < size(), "components must be at least 1 and fewer than the ", size(),
            " columns; got ", wanted);
    const Index dimensions = std::max<Index>(2, scaling_.varying());
    shape_ = {std::min(wanted, dimensions - 1), dimensions, scaling_.floor()};
    learn_windows(series);
  }

  Index size() const { return scaling_.size(); }
  const Scaling& scaling() const { return scaling_; }
  const PcaShape& shape() const { return shape_; }

  /// Whether a row has more cells than there are components, or half of its cells.
  bool can_use(const Series auto& series, Index row) const {
    const Index enough = std::min(shape_.components + 1, (scaling_.varying() + 1) / 2);
    Index present = 0;
    for (Index j = 0; j < size() && present < enough; ++j)
      present += scaling_.columns()[j].varies() && !std::isnan(series(row, j)) ? 1 : 0;
    return present >= enough;
  }

  [[gnu::noinline]] void read(const Series auto& series, Index row, double* scores) const {
    if (scaling_.read(series, row, scores) > 0) fill(scores);
  }

  /// The moments of a span's usable rows.
  std::optional<Cloud> cloud(const Series auto& series, Span rows) const {
    return cloud_of(length(rows), size(), [&](Index i, double* scores) {
      if (!can_use(series, rows.begin + i)) return false;
      read(series, rows.begin + i, scores);
      return true;
    });
  }

  /// The same in parts, whose number does not depend on the threads.
  std::optional<Cloud> cloud(const Series auto& series, Span rows, int threads) const {
    std::vector<std::optional<Cloud>> parts(std::clamp<std::size_t>(length(rows) / 8192, 1, 64));
    parallel_for(std::ssize(parts), {threads}, [&](Index i) {
      const Span part = equal_part(length(rows), std::ssize(parts), i);
      parts[i] = cloud(series, {rows.begin + part.begin, rows.begin + part.end});
    });
    std::optional<Cloud> sum;
    for (auto& part : parts) {
      if (part) pool(sum, std::move(*part));
    }
    return sum;
  }

 private:
  std::span<const Index> find_gaps(const double* scores, Index* space) const {
    std::size_t count = 0;
    for (Index j = 0; j < size(); ++j) {
      if (std::isnan(scores[j])) space[count++] = j;
    }
    return {space, count};
  }

  // A conditional mean has no noise, so an outage would show as a quiet segment. A fast oscillation of the
  // row's other cells stands in for the noise, and keeps the result a function of the row alone.
  template <class Matrix = Eigen::MatrixXd>
  [[gnu::noinline]] void fill(double* scores) const {
    Scratch<Index, Eigen::Dynamic> space(size());
    const auto gaps = find_gaps(scores, space.data());
    double phase = 0;
    for (Index j = 0; j < size(); ++j)
      phase += std::isnan(scores[j]) ? 0 : scores[j] * static_cast<double>(j + 7);
    phase /= std::sqrt(shape_.floor);
    const PcaDensity* best = &windows_.front();
    double least = infinity;
    for (const PcaDensity& window : windows_) {
      const double deviance = window.template deviance<Matrix>(scores, gaps);
      if (!(deviance < least)) continue;
      least = deviance;
      best = &window;
    }
    best->template complete<Matrix>(scores, gaps, [&](Index i) {
      return std::numbers::sqrt2 * std::sin(phase * static_cast<double>(i + 1));
    });
  }

  /// Each window starts from the whole series' model, which knows the sensors that the window lacks.
  template <Series S, class Reduction = Tridiagonal>
  void learn_windows(const S& series) {
    const Index rows = series.rows();
    const Index sample = std::max<Index>(256, 8 * shape_.dimensions);
    const auto density = [&](const Cloud& cloud) {
      return PcaDensity(shape_.fit<Reduction>(cloud), shape_.dimensions);
    };
    const PcaDensity whole = density(pairwise_cloud(series, scaling_, {0, rows}, std::min(rows, 4 * sample)));
    const Index windows = std::clamp<Index>(rows / std::max<Index>(50, 8 * (shape_.components + 1)), 1, 10);
    std::vector<Index> space(static_cast<std::size_t>(size()));
    for (Index w = 0; w < windows; ++w) {
      const Span span = equal_part(rows, windows, w);
      const Subsample sampled(span, sample);
      const Index count = sampled.size();
      PcaDensity model = whole;
      bool has_gaps = true;
      for (int pass = 0; pass < 8 && std::exchange(has_gaps, false); ++pass) {
        const auto cloud = cloud_of(count, size(), [&](Index i, double* scores) {
          const Index row = sampled[i];
          if (scaling_.read(series, row, scores) == 0) return true;
          has_gaps = true;
          model.complete(scores, find_gaps(scores, space.data()));
          return can_use(series, row);
        });
        if (cloud && 4 * cloud->weight() >= static_cast<double>(count)) model = density(*cloud);
      }
      windows_.push_back(std::move(model));
    }
  }

  Scaling scaling_;
  PcaShape shape_;
  std::vector<PcaDensity> windows_;
};

}  // namespace tseg::detail
