#pragma once

#include <concepts>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <tseg/scenario/distances.hpp>
#include <tseg/scenario/features.hpp>
#include <tseg/scenario/from_onset.hpp>

// Policies that are chosen at run time, and the optional members of any policy.

namespace tseg {
namespace detail {

template <class Policy>
std::string policy_name(const Policy& policy) {
  if constexpr (requires { policy.name(); }) {
    return policy.name();
  } else {
    return "custom";
  }
}

template <class Features>
Features bind_features(const Features& features, std::span<const FramedRun> runs, const Frame& frame) {
  if constexpr (requires { features.bind(runs, frame); }) {
    return features.bind(runs, frame);
  } else {
    return features;
  }
}

template <class Features>
std::vector<Curve> align_curves(const Features& features, const std::vector<Curve>& curves) {
  if constexpr (requires { features.align(curves); }) {
    return features.align(curves);
  } else {
    return curves;
  }
}

template <class Features>
double handicap_of(const Features& features) {
  if constexpr (requires { features.held; }) {
    return std::visit([](const auto& held) { return handicap_of(held); }, features.held);
  } else if constexpr (requires { features.handicap; }) {
    return features.handicap;
  } else {
    return 0;
  }
}

}  // namespace detail

/// Whichever of some features, or of some distances, it is given.
template <class Result, class... Policy>
struct AnyPolicy {
  std::variant<Policy...> held;

  AnyPolicy() = default;
  template <class One>
    requires(std::same_as<One, Policy> || ...)
  AnyPolicy(One policy) : held(std::move(policy)) {}

  Result operator()(const auto&... arguments) const {
    return std::visit([&](const auto& policy) -> Result { return policy(arguments...); }, held);
  }

  std::string name() const {
    return std::visit([](const auto& policy) { return detail::policy_name(policy); }, held);
  }

  std::vector<Curve> align(const std::vector<Curve>& curves) const {
    return std::visit([&](const auto& policy) { return detail::align_curves(policy, curves); }, held);
  }

  AnyPolicy bind(std::span<const FramedRun> runs, const Frame& frame) const {
    return std::visit(
        [&](const auto& policy) { return AnyPolicy(detail::bind_features(policy, runs, frame)); }, held);
  }
};

/// The policies that a database file can name.
using AnyFeatures = AnyPolicy<std::vector<double>, SharedBorders, FromOnset, OwnVertices,
                              SegmentParameters<Linear<>>, SegmentParameters<Arx<>>>;
using AnyClusterDistance = AnyPolicy<double, Bhattacharyya, SymmetricKl, Mahalanobis>;

}  // namespace tseg
