#pragma once

#include <cmath>
#include <functional>
#include <utility>
#include <vector>

#include <tseg/events/detail/postings.hpp>

namespace tseg {

/// Builds a distance's `screen` from posting lists. The result takes a query's embedding and returns, for
/// each stored embedding, a lower bound on the squared distance between their `features_of`. It works in
/// single precision and allows for the rounding.
template <class Embeddings, class FeaturesOf = std::identity>
auto squared_distance_screen(const Embeddings& stored, FeaturesOf features_of = {}) {
  std::vector<float> norms;
  auto postings = detail::make_postings(stored, [&](const auto& embedding) {
    Features features = features_of(embedding);
    norms.push_back(detail::single_squared_norm(features));
    return features;
  });
  return [features_of, norms = std::move(norms), postings = std::move(postings)](const auto& embedding) {
    const Features& query = features_of(embedding);
    const float norm = detail::single_squared_norm(query);
    const auto others = Eigen::ArrayXf::Map(norms.data(), std::ssize(norms));
    Eigen::ArrayXf bounds = postings.dot(query);
    bounds = ((others + norm) * (1 - detail::rounding_slack(query)) - 2 * bounds).max(0);
    return bounds;
  };
}

/// As `squared_distance_screen`, for the Euclidean distance itself.
template <class Embeddings, class FeaturesOf = std::identity>
auto euclidean_screen(const Embeddings& stored, FeaturesOf features_of = {}) {
  return [squared = squared_distance_screen(stored, features_of)](const auto& query) {
    auto bounds = squared(query);
    bounds = bounds.sqrt();
    return bounds;
  };
}

/// A base for distances that are Euclidean between sparse vectors. It leaves only `embed` to be written.
struct EuclideanFeatures {
  static constexpr bool is_square_root = true;

  double operator()(const Features& a, const Features& b) const { return std::sqrt(squared_distance(a, b)); }
  auto screen(const auto& stored) const { return euclidean_screen(stored); }
};

namespace detail {

/// The same for the cosine distance, where `embed` returns a `direction`.
struct CosineFeatures {
  double operator()(const Features& a, const Features& b) const { return squared_distance(a, b) / 2; }

  auto screen(const auto& stored) const {
    return [squared = squared_distance_screen(stored)](const auto& query) {
      auto bounds = squared(query);
      bounds *= 0.5F;
      return bounds;
    };
  }
};

}  // namespace detail

}  // namespace tseg
