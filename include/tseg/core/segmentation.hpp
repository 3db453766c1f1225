#pragma once

#include <optional>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <tseg/core/error.hpp>
#include <tseg/core/fit.hpp>
#include <tseg/core/near_misses.hpp>
#include <tseg/core/segment.hpp>
#include <tseg/core/series.hpp>

namespace tseg {

/// One segment of a result: the caller's rows `[begin, end)` and the model fitted to them.
template <class Fit, class Row = Index>
struct Piece {
  Row begin = 0;
  Row end = 0;
  double begin_time = 0;
  double end_time = 0;  ///< The next piece's `begin_time`; for the last, `end_time_of` the series.
  Row samples = 0;      ///< The rows that carry weight.
  double cost = 0;
  double gain = 0;  ///< The cost that the border at `begin` saves; 0 for the first piece.
  Fit fit;
};

/// What a search returns: a range of pieces that cover the series. It owns its data.
template <class Fit>
class Segmentation {
 public:
  Segmentation() = default;
  explicit Segmentation(std::vector<Piece<Fit>> pieces, std::optional<double> penalty = {})
      : pieces_(std::move(pieces)), penalty_(penalty) {}

  auto begin() const { return pieces_.begin(); }
  auto end() const { return pieces_.end(); }
  Index size() const { return std::ssize(pieces_); }
  bool empty() const { return pieces_.empty(); }
  const Piece<Fit>& operator[](Index i) const { return pieces_[static_cast<std::size_t>(i)]; }
  const Piece<Fit>& front() const { return pieces_.front(); }
  const Piece<Fit>& back() const { return pieces_.back(); }

  /// The 0-based first row of each piece but the first.
  std::vector<Index> borders() const {
    std::vector<Index> rows;
    for (Index i = 1; i < size(); ++i) rows.push_back((*this)[i].begin);
    return rows;
  }

  /// The sum of the pieces' costs, without penalties.
  double cost() const {
    double total = 0;
    for (const auto& piece : pieces_) total += piece.cost;
    return total;
  }

  /// The penalty per border that the search used, if any.
  std::optional<double> penalty() const { return penalty_; }

  /// The spikes and brief departures that an automatic choice set aside, in order.
  const std::vector<Excursion>& excursions() const { return near_misses_.excursions; }

  /// The strongest border that an automatic choice did not keep, unless no segment has room for one.
  const std::optional<RunnerUp>& runner_up() const { return near_misses_.runner_up; }

  /// Both of these. A result that was not chosen automatically has neither.
  const NearMisses& near_misses() const { return near_misses_; }
  void annotate(NearMisses near_misses) { near_misses_ = std::move(near_misses); }

  /// How many rows carried no weight: those with a missing value, or without the history that the model
  /// needs.
  Index skipped_rows() const {
    Index skipped = 0;
    for (const auto& piece : pieces_) skipped += length(piece) - piece.samples;
    return skipped;
  }

  /// The fitted curve at each row of the series that was segmented: a vector where that has one channel by
  /// type, otherwise a matrix.
  template <SeriesInput Input>
    requires PredictingFit<Fit, SeriesOf<Input>>
  auto fitted(const Input& input) const {
    const auto series = as_series(input);
    const Index rows = empty() ? 0 : back().end;
    detail::require(series.rows() == rows, "fitted() needs the ", rows, " rows that were segmented; got ",
                    series.rows());
    using Value = decltype(front().fit.predict(series, 0));
    constexpr int channels = std::is_arithmetic_v<Value> ? 1 : Eigen::Dynamic;
    Eigen::Matrix<double, Eigen::Dynamic, channels> curve(rows, 1);
    for (const auto& piece : pieces_) {
      for (Index row = piece.begin; row < piece.end; ++row) {
        const Value value = piece.fit.predict(series, row);
        if constexpr (channels == 1) {
          curve(row) = value;
        } else {
          if (row == 0) curve.resize(rows, value.size());
          curve.row(row) = value.transpose();
        }
      }
    }
    return curve;
  }

 private:
  std::vector<Piece<Fit>> pieces_;
  std::optional<double> penalty_;
  NearMisses near_misses_;
};

}  // namespace tseg
