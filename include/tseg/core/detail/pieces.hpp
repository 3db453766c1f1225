#pragma once

#include <optional>
#include <utility>
#include <vector>

#include <tseg/core/detail/cuts.hpp>
#include <tseg/core/segmentation.hpp>
#include <tseg/core/time.hpp>

namespace tseg::detail {

/// Makes the pieces of a result from the first to the last. Every search, batch or online, ends here.
template <class Summary, class Row = Index>
class PieceBuilder {
 public:
  explicit PieceBuilder(double begin_time = 0) : begin_time_(begin_time) {}

  /// The piece that follows the last one. `cost(summary)` gives its cost, and the gain of its border.
  template <class Fit>
  Piece<Fit, Row> next(Row end, double end_time, Row samples, Summary summary, const auto& cost, Fit fit) {
    Piece<Fit, Row> piece{begin_, end, begin_time_, end_time, samples, cost(summary), 0, std::move(fit)};
    if (previous_) {
      *previous_ += summary;
      piece.gain = cost(*previous_) - previous_cost_ - piece.cost;
    }
    begin_ = end;
    begin_time_ = end_time;
    previous_ = std::move(summary);
    previous_cost_ = piece.cost;
    return piece;
  }

 private:
  Row begin_ = 0;
  double begin_time_;
  std::optional<Summary> previous_;
  double previous_cost_ = 0;
};

/// The pieces between the cuts, in the caller's rows and times. A row without weight stays with the piece
/// before it. For a span of positions, `summarize(span)` gives what `cost(summary)` and `fit(summary, span)`
/// read.
template <class Fit>
std::vector<Piece<Fit>> pieces_between(const Series auto& series, const UsableRows& usable, const Cuts& cuts,
                                       const auto& summarize, const auto& cost, const auto& fit) {
  std::vector<Piece<Fit>> pieces;
  if (usable.size() == 0) return pieces;
  pieces.reserve(cuts.size() + 1);
  PieceBuilder<decltype(summarize(Span{}))> builder(time_of(series, 0));
  for (Index i = 0; i <= std::ssize(cuts); ++i) {
    const Span span = span_between(cuts, i, usable.size());
    const bool last = i == std::ssize(cuts);
    const Index end = last ? series.rows() : usable.row(span.end);
    const double end_time = last ? end_time_of(series) : time_of(series, end);
    auto summary = summarize(span);
    Fit fitted = fit(summary, span);
    pieces.push_back(builder.next(end, end_time, length(span), std::move(summary), cost, std::move(fitted)));
  }
  return pieces;
}

}  // namespace tseg::detail
