#pragma once

#include <algorithm>
#include <tuple>
#include <type_traits>
#include <utility>

#include <tseg/core/detail/adaptor.hpp>

namespace tseg {

/// The fits of a sum's parts, in order: `std::get<0>(piece.fit)`, or `const auto& [level, rate] = piece.fit`.
template <class... Fit>
using SumFit = std::tuple<Fit...>;

namespace detail {

/// With a plain part, the sum is plain.
template <class... M>
struct PlainSum : Adaptor<M...> {
  using Adaptor<M...>::Adaptor;

  template <Series S>
  double cost(const Stretch<S>& rows) const {
    return std::apply([&](const M&... part) { return (0.0 + ... + part.cost(argument_for(part, rows))); },
                      this->parts());
  }

  template <Series S>
  auto fit(const Stretch<S>& rows) const {
    return std::apply(
        [&](const M&... part) { return std::make_tuple(detail::fit(part, argument_for(part, rows))...); },
        this->parts());
  }
};

template <class Positions, class... M>
struct MergeableSum;

template <std::size_t... I, class... M>
struct MergeableSum<std::index_sequence<I...>, M...> : Adaptor<M...> {
  using Adaptor<M...>::Adaptor;

  struct Summary {
    std::tuple<typename M::Summary...> parts;

    Summary& operator+=(const Summary& next) {
      ((std::get<I>(parts) += std::get<I>(next.parts)), ...);
      return *this;
    }
  };

  Summary summarize(const Series auto& series, Index row) const {
    return {{std::get<I>(this->parts()).summarize(series, row)...}};
  }

  template <Series S>
    requires(AddsRows<M, S> && ...)
  void add_row(Summary& summary, const S& series, Index row) const {
    (std::get<I>(this->parts()).add_row(std::get<I>(summary.parts), series, row), ...);
  }

  void overwrite(Summary& summary, const Series auto& series, Index row) const {
    (detail::overwrite(std::get<I>(this->parts()), std::get<I>(summary.parts), series, row), ...);
  }

  double cost(const Summary& summary) const {
    return (0.0 + ... + std::get<I>(this->parts()).cost(std::get<I>(summary.parts)));
  }

  auto fit(const Summary& summary) const {
    return std::make_tuple(detail::fit(std::get<I>(this->parts()), std::get<I>(summary.parts))...);
  }
};

template <class... M>
using BoundSum = std::conditional_t<(HasSummary<M> && ...), MergeableSum<std::index_sequence_for<M...>, M...>,
                                    PlainSum<M...>>;

}  // namespace detail

/// Made by `sum_of`.
template <class... M>
struct Sum {
  static constexpr Index warm_up = std::max({detail::warm_up_of<M>()...});
  std::tuple<M...> models;

  auto bind(const Series auto& series) const { return detail::bind_parts<detail::BoundSum>(series, models); }
};

/// The model whose cost is the sum of these models' costs, so they should be on one scale, as likelihoods
/// are. All share the borders, and a row counts if each can use it. The fit is a `SumFit`.
template <class... M>
  requires(sizeof...(M) > 0)
Sum<M...> sum_of(M... models) {
  return {std::tuple<M...>(std::move(models)...)};
}

}  // namespace tseg
