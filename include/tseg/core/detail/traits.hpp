#pragma once

#include <algorithm>
#include <limits>
#include <utility>
#include <variant>

#include <tseg/core/detail/rows.hpp>
#include <tseg/core/fit.hpp>
#include <tseg/core/stretch.hpp>

// Every optional member of a model is read here and nowhere else. docs/extending.md describes each.
namespace tseg::detail {

// What a model claims.

template <class M>
inline constexpr bool splitting_never_hurts = requires { requires M::splitting_never_hurts; };
template <class M>
inline constexpr bool cost_never_negative = requires { requires M::cost_never_negative; };
template <class M>
inline constexpr bool cost_always_finite = requires { requires M::cost_always_finite; };
template <class M>
inline constexpr bool is_costly = requires { requires M::costly; };
template <class M>
inline constexpr bool regresses_on_time = requires { requires M::regresses_on_time; };
template <class M>
inline constexpr bool uses_weights = requires { requires M::uses_weights; };
template <class M>
inline constexpr bool cost_is_deviance = requires { requires M::cost_is_deviance; };
template <class M>
inline constexpr bool cost_is_unit_free = requires { requires M::cost_is_unit_free; };
template <class M>
inline constexpr bool summaries_outlive_bind = requires { requires M::summaries_outlive_bind; };

// What a model has.

template <class M>
concept HasSummary = requires { typename M::Summary; };
template <class M>
concept HasLookback = requires(M& model) { model.lookback(); };
template <class M>
concept HasMinSize = requires(M& model) { model.min_size(); };
template <class M>
concept HasParameters = requires(M& model) { model.parameters(); };
template <class M>
concept HasBlockSize = requires(M& model) { model.block_size(); };
template <class M>
concept HasThreads = requires(M& model) { model.threads(); };
template <class M, class S>
concept Binds = requires(M& model, const S& series) { model.bind(series); };
template <class M, class S>
concept ChecksRows = requires(M& model, const S& series, Index row) { model.check(series, row); };
template <class M, class S>
concept ChoosesRows = requires(M& model, const S& series, Index row) { model.can_use(series, row); };
template <class M, class S>
concept SummarizesBlocks =
    requires(M& model, const S& series, Index row) { model.summarize(series, row, row); };
template <class M, class S>
concept OverwritesSummaries = requires(M& model, typename M::Summary& summary, const S& series, Index row) {
  model.overwrite(summary, series, row);
};
template <class M>
concept HasChannelCosts = requires(M& model, const typename M::Summary& summary, Index channel) {
  model.channel_cost(summary, channel);
};
template <class M, class Rows>
concept Fits = requires(M& model, const Rows& argument) { model.fit(argument); };

/// A model with `add_row` adds a row in place, and thereby says that the order of rows does not matter.
template <class M, class S>
concept AddsRows = requires(M& model, typename M::Summary& sum, const S& series, Index row) {
  model.add_row(sum, series, row);
};

// Each optional member, or what stands in for it.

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
auto bind(const M& model, [[maybe_unused]] const S& series) {
  if constexpr (Binds<const M, S>) {
    return as_variant(model.bind(series));
  } else {
    return as_variant(model);
  }
}

template <class M, class S>
using Bindings = decltype(detail::bind(std::declval<M>(), std::declval<S>()));
template <class M, class S>
using Bound = std::variant_alternative_t<0, Bindings<M, S>>;

/// The warm-up of a model that no stream can use.
inline constexpr Index whole_series = std::numeric_limits<Index>::max();

/// How many rows of a stream the model must see before it can bind.
template <class M>
constexpr Index warm_up_of() {
  constexpr Index usual = 256;
  if constexpr (requires { M::warm_up; }) {
    return M::warm_up;
  } else {
    return Binds<const M, View<double>> ? usual : 1;
  }
}

template <class M>
Index lookback([[maybe_unused]] const M& model) {
  if constexpr (HasLookback<const M>) {
    return model.lookback();
  } else {
    return 0;
  }
}

template <class M>
Index min_size([[maybe_unused]] const M& model) {
  if constexpr (HasMinSize<const M>) {
    return model.min_size();
  } else {
    return 1;
  }
}

template <class M>
Index block_size(const M& model) {
  if constexpr (HasBlockSize<const M>) {
    return model.block_size();
  } else {
    return std::max<Index>(8, 3 * min_size(model));
  }
}

template <class M, class Rows>
auto fit([[maybe_unused]] const M& model, [[maybe_unused]] const Rows& argument) {
  if constexpr (Fits<const M, Rows>) {
    return model.fit(argument);
  } else {
    return NoFit{};
  }
}

/// Whether a row that has enough rows before it carries weight.
template <class M, Series S>
bool can_use(const M& model, const S& series, Index row) {
  if (!(weight_of(series, row) > 0)) return false;
  if constexpr (ChoosesRows<const M, S>) {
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
void check_for([[maybe_unused]] const M& model, [[maybe_unused]] const S& series,
               [[maybe_unused]] Span rows) {
  if constexpr (ChecksRows<const M, S>) {
    for (Index row = rows.begin; row < rows.end; ++row) model.check(series, row);
  }
}

template <class M, Series S>
void append_row(const M& model, typename M::Summary& summary, const S& series, Index row) {
  if constexpr (AddsRows<M, S>) {
    model.add_row(summary, series, row);
  } else {
    summary += model.summarize(series, row);
  }
}

/// Makes the summary that of one row, in the memory that it has if the model can.
template <class M, Series S>
void overwrite(const M& model, typename M::Summary& summary, const S& series, Index row) {
  if constexpr (OverwritesSummaries<const M, S>) {
    model.overwrite(summary, series, row);
  } else {
    summary = model.summarize(series, row);
  }
}

/// What `cost` and `fit` take for these rows: their summary, or for a plain model the rows themselves.
template <class M, Series S>
auto argument_for([[maybe_unused]] const M& model, const Stretch<S>& rows) {
  if constexpr (HasSummary<M>) {
    typename M::Summary summary = model.summarize(rows.source(), rows.source_row(0));
    for (Index i = 1; i < rows.rows(); ++i) append_row(model, summary, rows.source(), rows.source_row(i));
    return summary;
  } else {
    return rows;
  }
}

template <class M, class S>
struct Argument {
  using Type = Stretch<S>;
};
template <HasSummary M, class S>
struct Argument<M, S> {
  using Type = typename M::Summary;
};
template <class M, class S>
using ArgumentOf = typename Argument<M, S>::Type;
template <class M, class S>
using FitOf = decltype(detail::fit(std::declval<M>(), std::declval<ArgumentOf<M, S>>()));

}  // namespace tseg::detail
