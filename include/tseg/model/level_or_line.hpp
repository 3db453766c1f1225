#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include <tseg/core/error.hpp>
#include <tseg/core/fit.hpp>
#include <tseg/core/series.hpp>
#include <tseg/numeric/factored_scatter.hpp>
#include <tseg/numeric/moments.hpp>

namespace tseg {
namespace detail {

/// What turns sums of squares into costs. It may change while the noise is being learnt; summaries do not.
struct CostScale {
  std::vector<double> precision;  ///< For each channel, the weight of its squares.
  double slope_price = 0;
  /// Over a segment's rows. A few rows are not yet normal on average, so a short segment needs more proof.
  double short_price = 0;
};

/// One channel's fit in one segment.
struct Trend {
  double centre, mean, slope;
  double squares;  ///< Of the residuals, weighted.

  double at(double time) const { return mean + slope * (time - centre); }
};

/// `LevelOrLine`, bound to a series.
template <int Channels>
class PricedTrends {
  using TrendMoments = Moments<FactoredScatter<2, 1>>;  // of time and one channel

 public:
  static constexpr bool cost_never_negative = true, cost_always_finite = true;
  static constexpr bool regresses_on_time = true, uses_weights = true;

  struct Summary {
    std::conditional_t<Channels == 1, std::array<TrendMoments, 1>, std::vector<TrendMoments>> channels;

    Summary& operator+=(const Summary& next) {
      for (std::size_t col = 0; col < channels.size(); ++col) channels[col] += next.channels[col];
      return *this;
    }
  };

  explicit PricedTrends(std::shared_ptr<const CostScale> scale) : scale_(std::move(scale)) {}

  static constexpr Index min_size() { return 3; }
  static constexpr Index block_size() { return 8; }
  Index parameters() const { return std::ssize(scale_->precision); }

  Summary summarize(const Series auto& series, Index row) const {
    const auto single = [&](Index col) {
      return TrendMoments({2, 1}, point(series, row, col), weight(series, row, col));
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

  void add_row(Summary& summary, const Series auto& series, Index row) const {
    for (Index col = 0; col < std::ssize(summary.channels); ++col)
      summary.channels[col].add(point(series, row, col), weight(series, row, col));
  }

  double cost(const Summary& summary, Index col) const {
    const TrendMoments& moments = summary.channels[col];
    const double precision = scale_->precision[col];
    return moments.scatter().residual(1) * precision +
           std::min(explained_by_slope(moments) * precision, scale_->slope_price);
  }

  double cost(const Summary& summary) const {
    double sum = 0, rows = min_size();
    for (Index col = 0; col < std::ssize(summary.channels); ++col) {
      sum += cost(summary, col);
      rows = std::max(rows, summary.channels[col].weight());
    }
    return sum + scale_->short_price / rows;
  }

  /// The cost without prices.
  double squares(const Summary& summary) const {
    double sum = 0;
    for (Index col = 0; col < std::ssize(summary.channels); ++col)
      sum += trend(summary, col).squares * scale_->precision[col];
    return sum;
  }

  Trend trend(const Summary& summary, Index col) const {
    const TrendMoments& moments = summary.channels[col];
    const double explained = explained_by_slope(moments);
    const bool sloped = explained * scale_->precision[col] > scale_->slope_price;
    const double slope = sloped ? moments.scatter().factor(0, 1) : 0;
    const double centre = moments.mean(0);
    return {centre, moments.mean(1) + slope * moments.deviation(0, centre), slope,
            moments.scatter().residual(1) + (sloped ? 0 : explained)};
  }

  template <int Reported = Channels>
  LineFit<Reported> fit(const Summary& summary) const {
    const auto each = [&](const auto& value) { return per_channel<Reported>(parameters(), value); };
    const double centre = trend(summary, 0).centre;
    return {.slope = each([&](Index col) { return trend(summary, col).slope; }),
            .mean = each([&](Index col) { return trend(summary, col).at(centre); }),
            .centre = centre,
            .variance = each(
                [&](Index col) { return trend(summary, col).squares / summary.channels[col].weight(); })};
  }

 private:
  static auto point(const Series auto& series, Index row, Index col) {
    return [time = time_of(series, row), value = series(row, col)](Index j) { return j == 0 ? time : value; };
  }

  /// The series that `segment` prepares has a weight for each value.
  static double weight(const Series auto& series, Index row, Index col) {
    if constexpr (requires { series.weight(row, col); }) {
      return series.weight(row, col);
    } else {
      return weight_of(series, row);
    }
  }

  static double explained_by_slope(const TrendMoments& moments) {
    const double slope = moments.scatter().factor(0, 1);
    return slope * moments.scatter().residual(0) * slope;
  }

  std::shared_ptr<const CostScale> scale_;
};

}  // namespace detail

/// Each channel of each segment is a level, with a slope of exactly 0, or else a line that pays a price. The
/// cost is the squared error plus those prices. It is the model of `segment`.
struct LevelOrLine {
  double slope_price;  ///< In the unit of the squared error. Somewhat less than a border's penalty suits.

  template <Series S>
  auto bind(const S& series) const {
    detail::require(slope_price >= 0, "the price of a slope must be at least 0; got ", slope_price);
    const std::vector<double> equal(static_cast<std::size_t>(series.cols()), 1);
    return detail::PricedTrends<static_channels<S>>(
        std::make_shared<detail::CostScale>(detail::CostScale{equal, slope_price}));
  }
};

}  // namespace tseg
