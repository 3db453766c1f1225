#pragma once

#include <algorithm>
#include <array>
#include <type_traits>
#include <vector>

#include <tseg/core/series.hpp>
#include <tseg/numeric/factored_scatter.hpp>
#include <tseg/numeric/moments.hpp>
#include <tseg/search/problem.hpp>

// The model behind `segment`, and the cleaned data that it reads.

namespace tseg::detail {

/// One channel without its spikes, in the rows where any channel has a value.
struct CleanChannel {
  /// The weight of a value that was missing and has been filled in.
  static constexpr double absent = 1e-12;

  std::vector<double> values;
  std::vector<double> weights;  ///< At most 1, and less where the noise is louder than usual.
  double present = 0;           ///< How many values were not missing.
  double exposure = 0;  ///< The expected weighted sum of squared noise, over its variance at weight 1.
  double variance = 0;  ///< That variance, as far as neighbouring rows show it.
  double log_variance_ratios = 0;  ///< The sum over rows of the logarithm of their variance over that one.
  double floor = 0;                ///< The least variance that the values can show.
};

/// Channels and their times as a series. It refers to both.
struct Cleaned {
  static constexpr bool is_view = true;
  const double* times;
  const CleanChannel* channels;
  Index size, width;

  Index rows() const { return size; }
  Index cols() const { return width; }
  double operator()(Index row, Index col) const { return channels[col].values[row]; }
  double weight(Index row, Index col) const { return channels[col].weights[row]; }
  double time(Index row) const { return times[row]; }
};

/// Weighted moments of time and one channel.
using TrendMoments = Moments<FactoredScatter<2, 1>>;

/// What turns sums of squares into costs. It changes while the noise is being learnt; summaries do not.
struct CostScale {
  std::vector<double> precision;  ///< For each channel, 1 / the long-run variance of its noise.
  double slope_penalty = 0;
  /// Over a segment's rows. A few rows are not yet normal on average, so a short segment needs more proof.
  double short_penalty = 0;
};

/// One channel's fit in one segment.
struct Trend {
  double centre, mean, slope;
  double squares;  ///< Of the residuals, weighted.

  double at(double time) const { return mean + slope * (time - centre); }
};

/// Weighted least squares in which each channel of each segment is a level, or pays for a slope.
template <int Channels>
class LevelOrLine {
 public:
  static constexpr bool cost_never_negative = true;

  struct Summary {
    std::conditional_t<Channels == 1, std::array<TrendMoments, 1>, std::vector<TrendMoments>> channels;

    Summary& operator+=(const Summary& next) {
      for (std::size_t col = 0; col < channels.size(); ++col) channels[col] += next.channels[col];
      return *this;
    }
  };

  /// The model refers to the scale.
  explicit LevelOrLine(const CostScale& scale) : scale_(&scale) {}

  static constexpr Index min_size() { return 3; }
  static constexpr Index block_size() { return 8; }

  Summary summarize(const Cleaned& series, Index row) const {
    const auto single = [&](Index col) {
      return TrendMoments({2, 1}, point(series, row, col), series.weight(row, col));
    };
    if constexpr (Channels == 1) {
      return {{single(0)}};
    } else {
      Summary summary;
      summary.channels.reserve(static_cast<std::size_t>(series.cols()));
      for (Index col = 0; col < series.cols(); ++col) summary.channels.push_back(single(col));
      return summary;
    }
  }

  void add_row(Summary& summary, const Cleaned& series, Index row) const {
    for (Index col = 0; col < std::ssize(summary.channels); ++col)
      summary.channels[col].add(point(series, row, col), series.weight(row, col));
  }

  double cost(const Summary& summary, Index col) const {
    const TrendMoments& moments = summary.channels[col];
    const double precision = scale_->precision[col];
    return moments.scatter().residual(1) * precision +
           std::min(explained_by_slope(moments) * precision, scale_->slope_penalty);
  }

  double cost(const Summary& summary) const {
    double sum = 0, rows = min_size();
    for (Index col = 0; col < std::ssize(summary.channels); ++col) {
      sum += cost(summary, col);
      rows = std::max(rows, summary.channels[col].weight());
    }
    return sum + scale_->short_penalty / rows;
  }

  /// The cost without penalties.
  double squares(const Summary& summary) const {
    double sum = 0;
    for (Index col = 0; col < std::ssize(summary.channels); ++col)
      sum += trend(summary, col).squares * scale_->precision[col];
    return sum;
  }

  Trend trend(const Summary& summary, Index col) const {
    const TrendMoments& moments = summary.channels[col];
    const double explained = explained_by_slope(moments);
    const bool sloped = explained * scale_->precision[col] > scale_->slope_penalty;
    const double slope = sloped ? moments.scatter().factor(0, 1) : 0;
    const double centre = moments.mean(0);
    return {centre, moments.mean(1) + slope * moments.deviation(0, centre), slope,
            moments.scatter().residual(1) + (sloped ? 0 : explained)};
  }

 private:
  static auto point(const Cleaned& series, Index row, Index col) {
    return [time = series.time(row), value = series(row, col)](Index j) { return j == 0 ? time : value; };
  }

  static double explained_by_slope(const TrendMoments& moments) {
    const double slope = moments.scatter().factor(0, 1);
    return slope * moments.scatter().residual(0) * slope;
  }

  const CostScale* scale_;
};

template <int Channels>
using TrendProblem = Problem<LevelOrLine<Channels>, Cleaned>;

}  // namespace tseg::detail
