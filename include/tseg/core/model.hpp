#pragma once

#include <algorithm>
#include <concepts>

#include <tseg/core/detail/traits.hpp>
#include <tseg/core/fit.hpp>
#include <tseg/core/series.hpp>
#include <tseg/core/stretch.hpp>

// What a model must have. docs/extending.md describes each member.

namespace tseg {
namespace detail {

/// In a concept, this puts the sentence into the compiler's message.
constexpr bool holds(bool condition, const char* /*otherwise*/) { return condition; }

template <class M, class S>
concept Summarizes = requires(const M& model, const S& series, Index row) {
  { model.summarize(series, row) } -> std::convertible_to<typename M::Summary>;
};
template <class M>
concept SummariesAdd = std::copyable<typename M::Summary> &&
                       requires(typename M::Summary& sum, const typename M::Summary& next) { sum += next; };
template <class M, class S>
concept Costs = requires(const M& model, const ArgumentOf<M, S>& argument) {
  { model.cost(argument) } -> std::convertible_to<double>;
};

// clang-format off
/// A member that has an optional member's name must be callable as that, on a constant model.
template <class M, class S>
concept SoundOptionals =
    holds(HasMinSize<const M> || !(HasMinSize<M> || requires { &M::min_size; }), "tseg: min_size must be `Index min_size() const`") &&
    holds(HasLookback<const M> || !(HasLookback<M> || requires { &M::lookback; }), "tseg: lookback must be `Index lookback() const`") &&
    holds(HasBlockSize<const M> || !(HasBlockSize<M> || requires { &M::block_size; }), "tseg: block_size must be `Index block_size() const`") &&
    holds(HasParameters<const M> || !HasParameters<M>, "tseg: parameters must be `Index parameters() const`") &&
    holds(HasThreads<const M> || !HasThreads<M>, "tseg: threads must be `int threads() const`") &&
    holds(ChecksRows<const M, S> || !(ChecksRows<M, S> || requires { &M::check; }), "tseg: check must be `void check(const Series auto&, Index row) const`") &&
    holds(ChoosesRows<const M, S> || !(ChoosesRows<M, S> || requires { &M::can_use; }), "tseg: can_use must be `bool can_use(const Series auto&, Index row) const`") &&
    holds(AddsRows<const M, S> || !AddsRows<M, S>, "tseg: add_row must be `void add_row(Summary&, const Series auto&, Index row) const`") &&
    holds(Fits<const M, ArgumentOf<M, S>> || !(Fits<M, ArgumentOf<M, S>> || requires { &M::fit; }), "tseg: fit must be const, and take what cost takes");

template <class M, class S>
concept BoundModel =
    holds(HasSummary<M> || Costs<M, S>, "tseg: the model lacks a `Summary` type or `double cost(const Series auto&) const`") &&
    holds(!HasSummary<M> || Summarizes<M, S>, "tseg: the model lacks `Summary summarize(const Series auto&, Index row) const`") &&
    holds(!HasSummary<M> || SummariesAdd<M>, "tseg: the Summary must be copyable and have `operator+=`") &&
    holds(Costs<M, S>, "tseg: the model lacks `double cost(const Summary&) const`") &&
    SoundOptionals<M, S>;

template <class M, class S>
concept SoundBind =
    holds(Binds<const M, S> || !(Binds<M, S> || requires { &M::bind; }), "tseg: bind must be `auto bind(const Series auto&) const`");
// clang-format on

}  // namespace detail

/// A mergeable model, or a plain one, which has `cost(rows)` and `fit(rows)` of a `Stretch`.
template <class M, class S = View<double>>
concept Model = detail::SoundBind<M, S> && detail::BoundModel<detail::Bound<M, S>, S>;

/// A model whose summaries add up: `summarize(series, row)` gives one row's `Summary`, `+=` appends the
/// summary of the rows that follow, and `cost(summary)` and `fit(summary)` read it.
template <class M, class S = View<double>>
concept MergeableModel = Model<M, S> && detail::holds(detail::HasSummary<detail::Bound<M, S>>,
                                                      "tseg: this needs a mergeable model");

/// A model that can segment this input, with its weights if it has any.
template <class M, class Input>
concept ModelFor =
    Model<M, SeriesOf<Input>> &&
    detail::holds(!WeightedSeries<SeriesOf<Input>> || detail::uses_weights<detail::Bound<M, SeriesOf<Input>>>,
                  "tseg: this model takes no sample weights");

}  // namespace tseg
