#pragma once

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

  /// The first `skip` rows one by one, since they count once an earlier segment is joined; then all the
  /// others.
  struct Summary {
    Index skip, rows;
    std::vector<Inner> parts;

    Summary& operator+=(const Summary& next) {
      for (const Inner& part : next.parts) {
        if (std::ssize(parts) <= skip) {
          parts.push_back(part);
        } else {
          parts.back() += part;
        }
      }
      rows += next.rows;
      return *this;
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
    return {lookback(), 1, {model_.summarize(series, row)}};
  }

  double cost(const Summary& s) const {
    if (s.rows <= s.skip) return cost_never_negative ? 0 : infinity;
    const double share =
        cost_never_negative ? 1 : 1 - static_cast<double>(s.skip) / static_cast<double>(s.rows);
    return model_.cost(s.parts.back()) / share;
  }

  auto fit(const Summary& s) const { return detail::fit(model_, s.parts.back()); }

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
