#pragma once

#include <optional>
#include <utility>
#include <vector>

#include <tseg/core/model.hpp>

namespace tseg {
namespace detail {

template <class M>
class SkipsFirstRows {
  using Inner = typename M::Summary;

 public:
  // A likelihood is scaled back up to all the rows, or its unit would decide the borders; that can break the
  // rule.
  static constexpr bool cost_never_negative = detail::cost_never_negative<M>;
  static constexpr bool splitting_never_hurts = detail::splitting_never_hurts<M> && cost_never_negative;
  static constexpr bool costly = true;

  /// The first rows are kept apart, one by one, since they count once an earlier segment is joined to this
  /// one.
  struct Summary {
    Index skip;
    std::vector<Inner> head;
    std::optional<Inner> body;
    Index body_rows = 0;

    Summary& operator+=(const Summary& next) {
      for (const Inner& row : next.head) {
        if (std::ssize(head) < skip) {
          head.push_back(row);
        } else {
          add(row, 1);
        }
      }
      if (next.body) add(*next.body, next.body_rows);
      return *this;
    }

    void add(const Inner& rows, Index count) {
      if (body) {
        *body += rows;
      } else {
        body = rows;
      }
      body_rows += count;
    }
  };

  explicit SkipsFirstRows(M model) : model_(std::move(model)) {}

  Index lookback() const { return detail::lookback(model_); }
  Index min_size() const { return detail::min_size(model_) + lookback(); }
  Index parameters() const
    requires requires(const M& model) { model.parameters(); }
  {
    return model_.parameters() + lookback();
  }
  bool can_use(const Series auto& series, Index row) const { return detail::can_use(model_, series, row); }

  Summary summarize(const Series auto& series, Index row) const {
    if (lookback() == 0) return {0, {}, model_.summarize(series, row), 1};
    return {lookback(), {model_.summarize(series, row)}};
  }

  double cost(const Summary& s) const {
    if (!s.body) return cost_never_negative ? 0 : infinity;
    const double share = cost_never_negative
                             ? 1
                             : static_cast<double>(s.body_rows) / static_cast<double>(s.body_rows + s.skip);
    return model_.cost(*s.body) / share;
  }

  auto fit(const Summary& s) const { return detail::fit(model_, s.body ? *s.body : s.head.back()); }

 private:
  M model_;
};

}  // namespace detail

/// For separate recordings joined end to end, as in `Spliced{Arx{}}`: no lag reaches across a border, because
/// each segment's first `lookback()` rows only serve as history.
template <class M>
struct Spliced {
  M model;

  auto bind(const Series auto& series) const { return detail::SkipsFirstRows(model.bind(series)); }
};

template <class M>
Spliced(M) -> Spliced<M>;

}  // namespace tseg
