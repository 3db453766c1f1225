#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <ranges>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include <Eigen/Core>

#include <tseg/model/arx.hpp>
#include <tseg/model/linear.hpp>
#include <tseg/numeric/detail/random.hpp>
#include <tseg/scenario/detail/framing.hpp>
#include <tseg/search/bottom_up.hpp>
#include <tseg/search/optimal.hpp>

// Ways to describe a curve by a fixed number of values. The members that segment are templates, so that a
// file which does not call them does not compile the searches.

namespace tseg {

/// A function from a framed curve to a range of numbers, always of the same length and meaning, with NaN for
/// one that the curve cannot give. It may also have:
/// - `bind(runs, frame)`, which returns a copy that has learnt from the calibration's framed runs;
/// - `align(curves)`, which returns a run's curves as the function should see them;
/// - `name()`;
/// - `handicap`, which is added to its summed Brier score when features compete. Cross-validation cannot see
///   that some features miss unknown causes, so those must win clearly.
template <class F>
concept CurveFeatures =
    std::invocable<const F&, const Curve&> &&
    std::convertible_to<std::ranges::range_value_t<std::invoke_result_t<const F&, const Curve&>>, double>;

namespace detail {

/// The curve as the type of series that most callers have, so that their searches share one copy of the code.
inline Timed<View<double, 1>> series_of(const Curve& curve) {
  return curve.times.empty() ? timed(std::views::iota(Index{0}, curve.rows()), curve.values)
                             : timed(curve.times, curve.values);
}

inline void check_segments(Index segments) {
  require(segments >= 1 && segments <= 100, "features need from 1 to 100 segments; got ", segments);
}

/// The model's fit on each span of rows. A span must hold a row that the model can use.
template <class M>
auto fit_spans(const Curve& curve, const M& model, const std::vector<Span>& spans) {
  return with_problem(series_of(curve), model, {}, [&](const auto& problem) {
    std::vector<decltype(fit(problem.model(), problem.summarize(0)))> fits;
    for (const auto& [begin, end] : spans) {
      const Span positions{problem.usable().position(begin), problem.usable().position(end)};
      fits.push_back(fit(problem.model(), problem.summarize(positions)));
    }
    return fits;
  });
}

/// The curve as that many lines, none so short that a spike could be one.
auto own_lines(const std::same_as<Curve> auto& curve, Index segments, Index shortest) {
  check_segments(segments);
  require(curve.rows() >= segments * shortest, segments, " segments need at least ", segments * shortest,
          " samples in a curve; got ", curve.rows());
  const Index min_size = std::clamp(curve.rows() / std::max<Index>(30, 2 * segments), shortest, curve.rows());
  return bottom_up(series_of(curve), Linear{}, all_of(Count{segments}, MinSize{min_size}));
}

/// Up to 128 columns whose summed error under any lines is that of all the curves: exactly if there are no
/// more curves than that, and otherwise on average, as a column adds up several with random signs.
inline Eigen::MatrixXd sketch_curves(std::span<const FramedRun> runs, const TimeGrid& grid) {
  constexpr Index most = 128;
  Eigen::MatrixXd columns = Eigen::MatrixXd::Zero(grid.size, most);
  Random signs(1);
  Index count = 0;
  for (const FramedRun& run : runs) {
    for (const Curve& curve : run.curves) {
      const std::vector<double> values = resample(curve, grid);
      const double sign = signs.below(2) == 0 ? 1 : -1;
      for (Index i = 0; i < grid.size; ++i) columns(i, count % most) += sign * (values[i] - values[0]);
      ++count;
    }
  }
  columns.conservativeResize(grid.size, std::min(count, most));
  return columns;
}

}  // namespace detail

/// Level, change and roughness of a line in each of some stretches of time that all curves share.
struct SharedBorders {
  Index segments = 6;
  bool roughness = true;
  /// The times at which the segments begin, and then the end. Unless given, `bind` finds those that fit lines
  /// best to all the calibration curves at once.
  std::vector<double> edges;
  double least_roughness = 0;  ///< Keeps the logarithm finite. Set by `bind`.

  std::string name() const {
    return detail::text_of(roughness ? "level, change and roughness" : "level and change", " on ", segments,
                           " shared segments");
  }

  SharedBorders bind(const std::ranges::range auto& runs, const Frame& frame) const {
    SharedBorders bound = *this;
    std::vector<double> spreads;
    bool complete = true;
    for (const FramedRun& run : runs) {
      for (const Curve& curve : run.curves) {
        spreads.push_back(detail::mean_of_values(curve).deviation());
        complete = complete && curve.rows() == frame.samples;
      }
    }
    const double usual = detail::nearest_quantile(spreads, 0.5);
    bound.least_roughness = std::max(1e-3 * (usual > 0 ? usual : std::ranges::max(spreads)), 1e-300);
    if (edges.empty()) bound.edges = find_edges(runs, frame, complete ? 3 : 6);
    bound.segments = std::ssize(bound.edges) - 1;
    bound.check();
    return bound;
  }

  void check() const {
    detail::check_segments(segments);
    detail::require(std::ssize(edges) == segments + 1 && std::isfinite(edges.back() - edges.front()) &&
                        std::ranges::is_sorted(edges) && least_roughness > 0,
                    "shared borders need ", segments + 1, " ascending edges and a least roughness above 0");
  }

  std::vector<double> operator()(const std::same_as<Curve> auto& curve) const {
    const Index each = roughness ? 3 : 2;
    std::vector<double> features(each * segments, NAN);
    std::vector<Span> spans;
    std::vector<Index> seen;
    for (Index k = 0; k < segments; ++k) {
      const auto row_at = [&](double time) {
        return std::ranges::lower_bound(curve.times, time) - curve.times.begin();
      };
      const Span rows{row_at(edges[k]), row_at(edges[k + 1])};
      if (length(rows) < 3) continue;
      const double reach = curve.time(rows.end - 1) - curve.time(rows.begin);
      if (reach * (1 + 1.0 / static_cast<double>(length(rows) - 1)) < 0.74 * (edges[k + 1] - edges[k]))
        continue;
      spans.push_back(rows);
      seen.push_back(k);
    }
    const auto lines = detail::fit_spans(curve, Linear{}, spans);
    for (std::size_t i = 0; i < seen.size(); ++i) {
      const Index k = seen[i];
      const auto count = static_cast<double>(length(spans[i]));
      features[each * k] = lines[i].at((edges[k] + edges[k + 1]) / 2);
      features[each * k + 1] = lines[i].slope * (edges[k + 1] - edges[k]);
      if (roughness)
        features[each * k + 2] =
            std::log(std::sqrt(lines[i].variance * count / (count - 2)) + least_roughness);
    }
    return features;
  }

 private:
  /// Fewer segments than asked for, if the curves are too short for them.
  std::vector<double> find_edges(const auto& runs, const Frame& frame, Index shortest) const {
    detail::check_segments(segments);
    const detail::TimeGrid grid = frame.grid(400);
    const auto columns = detail::sketch_curves(runs, grid);
    const Index min_size = std::min(shortest, grid.size);
    const Rules rules{.count = std::min(segments, grid.size / min_size), .min_size = min_size};
    std::vector<double> found;
    for (const auto& piece : optimal(timed(std::views::iota(Index{0}, grid.size), columns), Linear{}, rules))
      found.push_back(grid[piece.begin] - grid.step / 2);
    found.push_back(frame.end + grid.step / 2);
    return found;
  }
};

/// Each curve as its own lines: their first and last values, and the logarithms of their durations but the
/// last. It suits responses whose timing varies.
struct OwnVertices {
  static constexpr double handicap = 2;
  Index segments = 4;
  bool onset = true;  ///< Whether the first line's duration counts.

  std::string name() const {
    return detail::text_of("vertices of each curve's own ", segments, " lines",
                           onset ? "" : ", without the onset");
  }

  std::vector<double> operator()(const std::same_as<Curve> auto& curve) const {
    const double step =
        (curve.time(curve.rows() - 1) - curve.time(0)) / static_cast<double>(curve.rows() - 1);
    std::vector<double> features;
    for (const auto& line : detail::own_lines(curve, segments, 2)) {
      const double last = curve.time(line.end - 1);
      features.push_back(line.fit.at(line.begin_time));
      features.push_back(line.fit.at(last));
      if (line.end < curve.rows() && (onset || line.begin > 0))
        features.push_back(std::log(last - line.begin_time + step));
    }
    return features;
  }
};

/// The parameters of a model in each of a curve's own segments. The borders are those of lines, which come
/// at the same phase of a response more reliably than a dynamic model's. The model's fit must have
/// `parameters()`, or some of `constant`, `a`, `mean` and `slope`.
template <class M>
struct SegmentParameters {
  static constexpr double handicap = 10;
  M model;
  Index segments = 3;
  double step = 0;  ///< Curves are resampled evenly, as dynamic models need. Set by `bind`.

  std::string name() const {
    const char* kind = std::same_as<M, Arx<>> ? "ARX" : std::same_as<M, Linear<>> ? "line" : "model";
    return detail::text_of(kind, " parameters in each curve's own ", segments, " segments");
  }

  SegmentParameters bind(std::span<const FramedRun>, const Frame& frame) const {
    return {model, segments, frame.step()};
  }

  template <std::same_as<Curve> C>
  std::vector<double> operator()(const C& curve) const {
    const double steps = (curve.time(curve.rows() - 1) - curve.time(0)) / step;
    detail::require(steps > 0 && steps < 10 * static_cast<double>(curve.rows()), "a curve of ", curve.rows(),
                    " samples cannot be resampled in steps of ", step);
    const C even{detail::resample(curve, {curve.time(0), step, std::lround(steps) + 1})};
    const auto rows_needed = [](const auto& bound) {
      return detail::lookback(bound) + detail::min_size(bound);
    };
    const Index shortest = std::max<Index>(2, std::visit(rows_needed, detail::bind(model, even)));
    std::vector<Span> spans;
    for (const auto& line : detail::own_lines(even, segments, shortest))
      spans.push_back({line.begin, line.end});
    std::vector<double> features;
    for (const auto& fit : detail::fit_spans(even, model, spans)) append(fit, features);
    return features;
  }

 private:
  static void append(const auto& fit, std::vector<double>& features) {
    static_assert(ParametricFit<std::decay_t<decltype(fit)>>, "tseg: the model's fit lacks `parameters()`");
    for (const double value : fit.parameters()) features.push_back(value);
  }
};

template <class M>
SegmentParameters(M, Index) -> SegmentParameters<M>;

}  // namespace tseg
