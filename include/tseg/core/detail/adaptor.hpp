#pragma once

#include <algorithm>
#include <tuple>
#include <utility>
#include <variant>

#include <tseg/core/model.hpp>

namespace tseg::detail {

/// The base of a model that is made of bound models, its parts. It has each optional member that they have,
/// so an adaptor states only what it changes.
template <class... Part>
class Adaptor {
 public:
  static constexpr bool splitting_never_hurts = (detail::splitting_never_hurts<Part> && ...);
  static constexpr bool cost_never_negative = (detail::cost_never_negative<Part> && ...);
  static constexpr bool cost_always_finite = (detail::cost_always_finite<Part> && ...);
  static constexpr bool uses_weights = (detail::uses_weights<Part> && ...);
  static constexpr bool cost_is_deviance = (detail::cost_is_deviance<Part> && ...);
  static constexpr bool cost_is_unit_free = (detail::cost_is_unit_free<Part> && ...);
  static constexpr bool summaries_outlive_bind = (detail::summaries_outlive_bind<Part> && ...);
  static constexpr bool regresses_on_time = (detail::regresses_on_time<Part> || ...);
  static constexpr bool costly = (is_costly<Part> || ...);

  explicit Adaptor(Part... parts) : parts_(std::move(parts)...) {}

  Index lookback() const {
    return largest([](const auto& part) { return detail::lookback(part); });
  }
  Index min_size() const {
    return largest([](const auto& part) { return detail::min_size(part); });
  }

  Index block_size() const
    requires(HasBlockSize<Part> || ...)
  {
    return largest([](const auto& part) { return detail::block_size(part); });
  }

  Index parameters() const
    requires(HasParameters<Part> && ...)
  {
    return std::apply([](const auto&... part) { return (Index{0} + ... + part.parameters()); }, parts_);
  }

  int threads() const
    requires(HasThreads<Part> && ...)
  {
    return first().threads();
  }

  template <Series S>
    requires(ChecksRows<Part, S> || ...)
  void check(const S& series, Index row) const {
    std::apply([&](const auto&... part) { (check_for(part, series, {row, row + 1}), ...); }, parts_);
  }

  template <Series S>
    requires(ChoosesRows<Part, S> || ...)
  bool can_use(const S& series, Index row) const {
    return std::apply([&](const auto&... part) { return (detail::can_use(part, series, row) && ...); },
                      parts_);
  }

 protected:
  const std::tuple<Part...>& parts() const { return parts_; }
  const auto& first() const { return std::get<0>(parts_); }

 private:
  Index largest(const auto& of) const {
    return std::apply([&](const auto&... part) { return std::max({of(part)...}); }, parts_);
  }

  std::tuple<Part...> parts_;
};

/// A tuple of `Make<...>` for each choice of one alternative from each variant, after those already `Chosen`.
template <template <class...> class Make, class Chosen, class... Variants>
struct Choices;

template <template <class...> class Make, class... Chosen>
struct Choices<Make, std::tuple<Chosen...>> {
  using Type = std::tuple<Make<Chosen...>>;
};

template <template <class...> class Make, class... Chosen, class... Next, class... Rest>
struct Choices<Make, std::tuple<Chosen...>, std::variant<Next...>, Rest...> {
  using Type = decltype(std::tuple_cat(
      std::declval<typename Choices<Make, std::tuple<Chosen..., Next>, Rest...>::Type>()...));
};

template <class... Alternative>
std::variant<Alternative...> variant_of(std::tuple<Alternative...>);

/// Binds each model to the series, and returns `Make<Bound...>(bound..., extra...)` as a variant.
template <template <class...> class Make, Series S, class... M, class... Extra>
auto bind_parts(const S& series, const std::tuple<M...>& models, const Extra&... extra) {
  static_assert((Model<M, S> && ...), "tseg: each part of a composed model must be a model");
  using Result =
      decltype(variant_of(std::declval<typename Choices<Make, std::tuple<>, Bindings<M, S>...>::Type>()));
  const auto make = [&]<class... B>(B... bound) { return Result(Make<B...>(std::move(bound)..., extra...)); };
  return std::apply([&](const M&... model) { return std::visit(make, detail::bind(model, series)...); },
                    models);
}

}  // namespace tseg::detail
