#pragma once

#include <concepts>
#include <utility>
#include <variant>

#include <tseg/core/detail/rows.hpp>
#include <tseg/core/series.hpp>

// What a model must have, and what it may have. docs/extending.md describes each member.

namespace tseg {

/// The fit of a model that has no `fit` member.
struct NoFit {};

namespace detail {

template <class M>
concept HasSummary = requires { typename M::Summary; };
template <class M, class S>
concept Summarizes = requires(const M& model, const S& series, Index row) {
  { model.summarize(series, row) } -> std::convertible_to<typename M::Summary>;
};
template <class M>
concept SummariesAdd = std::copyable<typename M::Summary> &&
                       requires(typename M::Summary& sum, const typename M::Summary& next) { sum += next; };
template <class M, class Argument>
concept Costs = requires(const M& model, const Argument& argument) {
  { model.cost(argument) } -> std::convertible_to<double>;
};

template <class M, class S>
concept Mergeable = HasSummary<M> && Summarizes<M, S> && SummariesAdd<M> && Costs<M, typename M::Summary>;
template <class M, class S>
concept Plain = !HasSummary<M> && Costs<M, Stretch<S>>;

template <class T>
std::variant<T> as_variant(T value) {
  return value;
}
template <class... T>
std::variant<T...> as_variant(std::variant<T...> value) {
  return value;
}

/// The model prepared for a series, as a variant: `bind` may choose among types with compile-time sizes.
template <class M, Series S>
auto bind(const M& model, const S& series) {
  if constexpr (requires { model.bind(series); }) {
    return as_variant(model.bind(series));
  } else {
    return as_variant(model);
  }
}

template <class M, class S>
using Bound = std::variant_alternative_t<0, decltype(detail::bind(std::declval<M>(), std::declval<S>()))>;

}  // namespace detail

/// A model whose summaries add up: `summarize(series, row)` gives one row's `Summary`, `+=` appends the
/// summary of the rows that follow, and `cost(summary)` and `fit(summary)` read it.
template <class M, class S = View<double>>
concept MergeableModel = detail::Mergeable<detail::Bound<M, S>, S>;

/// A mergeable model, or a plain one: `cost(rows)` and `fit(rows)` of a `Stretch`.
template <class M, class S = View<double>>
concept Model = MergeableModel<M, S> || detail::Plain<detail::Bound<M, S>, S>;

namespace detail {

/// Whether M is a model. If not, compiling stops with one line that names what it lacks.
template <class M, class S>
constexpr bool check_model() {
  using B = Bound<M, S>;
  if constexpr (HasSummary<B>) {
    static_assert(Summarizes<B, S>,
                  "tseg: the model lacks `Summary summarize(const Series auto&, Index row) const`");
    static_assert(SummariesAdd<B>, "tseg: the model's Summary must be copyable and have `operator+=`");
    static_assert(Costs<B, typename B::Summary>, "tseg: the model lacks `double cost(const Summary&) const`");
  } else {
    static_assert(Plain<B, S>,
                  "tseg: the model lacks a `Summary` type or `double cost(const Series auto&) const`");
  }
  static_assert(
      !WeightedSeries<S> || requires { requires B::uses_weights; },
      "tseg: this model takes no sample weights");
  return Model<M, S>;
}

template <class M>
inline constexpr bool splitting_never_hurts = requires { requires M::splitting_never_hurts; };
template <class M>
inline constexpr bool cost_never_negative = requires { requires M::cost_never_negative; };
template <class M>
inline constexpr bool is_costly = requires { requires M::costly; };

template <class M>
Index lookback(const M& model) {
  if constexpr (requires { model.lookback(); }) {
    return model.lookback();
  } else {
    return 0;
  }
}

template <class M>
Index min_size(const M& model) {
  if constexpr (requires { model.min_size(); }) {
    return model.min_size();
  } else {
    return 1;
  }
}

template <class M, class Argument>
auto fit(const M& model, const Argument& argument) {
  if constexpr (requires { model.fit(argument); }) {
    return model.fit(argument);
  } else {
    return NoFit{};
  }
}

template <class M, class S>
concept ChoosesRows = requires(const M& model, const S& series, Index row) { model.can_use(series, row); };

/// Whether a row that has enough rows before it carries weight.
template <class M, Series S>
bool can_use(const M& model, const S& series, Index row) {
  if (!(weight_of(series, row) > 0)) return false;
  if constexpr (ChoosesRows<M, S>) {
    return model.can_use(series, row);
  } else {
    for (Index needed = row - lookback(model); needed <= row; ++needed) {
      if (!is_complete(series, needed)) return false;
    }
    return true;
  }
}

/// Lets the model reject a row that is not valid for it.
template <class M, Series S>
void check_for(const M& model, const S& series, Span rows) {
  if constexpr (requires { model.check(series, rows.begin); }) {
    for (Index row = rows.begin; row < rows.end; ++row) model.check(series, row);
  }
}

/// A model with `add_row` adds a row in place, and thereby says that the order of rows does not matter.
template <class M, class S>
concept AddsRows = requires(const M& model, typename M::Summary& sum, const S& series, Index row) {
  model.add_row(sum, series, row);
};

template <class M, Series S>
void append_row(const M& model, typename M::Summary& summary, const S& series, Index row) {
  if constexpr (AddsRows<M, S>) {
    model.add_row(summary, series, row);
  } else {
    summary += model.summarize(series, row);
  }
}

/// The adaptor through which a plain model joins the searches: its summary is the range itself.
template <class M, Series S>
class RangeModel {
 public:
  static constexpr bool splitting_never_hurts = detail::splitting_never_hurts<M>;
  static constexpr bool cost_never_negative = detail::cost_never_negative<M>;
  static constexpr bool costly = true;
  static constexpr bool reads_rows = true;

  struct Summary {
    Span rows;

    Summary& operator+=(const Summary& next) {
      rows.end = next.rows.end;
      return *this;
    }
  };

  RangeModel(M model, S series, UsableRows usable)
      : model_(std::move(model)), series_(std::move(series)), usable_(std::move(usable)) {}

  Index parameters() const
    requires requires(const M& model) { model.parameters(); }
  {
    return model_.parameters();
  }
  Index min_size() const { return detail::min_size(model_); }
  Index block_size() const { return std::max<Index>(32, min_size()); }
  Summary summarize(const S&, Index row) const { return {{row, row + 1}}; }
  Summary summarize(const S&, Index begin, Index end) const { return {{begin, end}}; }
  double cost(const Summary& summary) const { return model_.cost(stretch(summary)); }
  auto fit(const Summary& summary) const { return detail::fit(model_, stretch(summary)); }

 private:
  Stretch<S> stretch(const Summary& summary) const {
    return {series_, usable_, {usable_.position(summary.rows.begin), usable_.position(summary.rows.end)}};
  }

  M model_;
  S series_;
  UsableRows usable_;
};

}  // namespace detail
}  // namespace tseg
