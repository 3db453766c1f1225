#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <ranges>
#include <tuple>
#include <utility>
#include <vector>

#include <tseg/events/classes.hpp>
#include <tseg/events/detail/search.hpp>
#include <tseg/events/detail/weight_trials.hpp>

namespace tseg {

/// A weighted sum of distances, each divided by its mean over the stored pairs. `Emkl<Erf, Epc>` is the
/// ensemble of Mirbagheri and Hamilton (2020); the scaling and the way of learning weights are our
/// reconstruction.
template <Distance... Members>
  requires(sizeof...(Members) > 0)
struct Emkl {
  using Weights = std::array<double, sizeof...(Members)>;
  using Embedding = std::tuple<EmbeddingOf<Members>...>;

  /// Means and weights come from a fixed sample of this many sequences where more are stored.
  static constexpr Index largest_sample = 2000;

  std::optional<Weights> weights;  ///< If not given: learned where there are classes, and otherwise equal.
  std::optional<Weights> scales;   ///< What each member is divided by. If not given, its mean.
  std::tuple<Members...> members;

  Emkl bind(CodedSequences stored) const {
    check();
    Emkl bound = *this;
    each([&](auto h) { std::get<h>(bound.members) = detail::bound_to(std::get<h>(members), stored); });
    // A member that learns may not be ready yet. Then `learn` sets the scales.
    if (!members_learn) bound.set_scales(stored);
    return bound;
  }

  /// Takes the weights, from a grid, with which most sequences share a class with their nearest neighbour.
  Emkl learn(const Training& training) const {
    Emkl taught = *this;
    each([&](auto h) { std::get<h>(taught.members) = detail::taught_by(std::get<h>(members), training); });
    taught.set_scales(training.sequences);
    if (!weights)
      taught.weights = as_weights(taught.try_weights(training.subset(sample(training.size()))).best());
    return taught;
  }

  Embedding embed(const CodedSequence& sequence) const {
    return std::apply([&](const auto&... member) { return Embedding(member.embed(sequence)...); }, members);
  }

  double operator()(const Embedding& a, const Embedding& b, double cutoff = infinity) const {
    double sum = 0;
    each([&](auto h) {
      if (factor(h) == 0 || sum > cutoff) return;
      const double left = (cutoff * (1 + 1e-12) - sum) / factor(h);
      sum += factor(h) * detail::distance_within(std::get<h>(members), std::get<h>(a), std::get<h>(b), left);
    });
    return sum;
  }

  auto screen(const auto& stored) const {
    std::vector<std::function<void(const Embedding&, Eigen::ArrayXf&)>> parts;
    each([&](auto h) {
      if (factor(h) == 0) return;
      auto part = detail::screen_of(std::get<h>(members), std::views::elements<h>(stored));
      parts.emplace_back(
          [h, scale = static_cast<float>(factor(h)), part = std::move(part)](
              const Embedding& query, Eigen::ArrayXf& sum) { sum += scale * part(std::get<h>(query)); });
    });
    return [parts = std::move(parts), count = std::ranges::ssize(stored)](const Embedding& query) {
      Eigen::ArrayXf sum = Eigen::ArrayXf::Zero(count);
      for (const auto& add : parts) add(query, sum);
      return sum;
    };
  }

  /// Nested leave-one-out: each sequence is searched for with the weights that the others choose.
  std::vector<Neighbours> neighbours_left_out(const Training& training, Index k,
                                              const Execution& execution) const
    requires(!(detail::Learns<Members> || ...))
  {
    std::vector<Weights> chosen(training.size(), weights.value_or(Weights{}));
    if (!weights) {
      const std::vector<Index> judges = sample(training.size());
      const auto trials = try_weights(training.subset(judges));
      std::ranges::fill(chosen, as_weights(trials.best()));
      for (Index i = 0; i < std::ssize(judges); ++i) chosen[judges[i]] = as_weights(trials.best(i));
    }
    std::map<Weights, std::vector<Index>> groups;
    for (Index i = 0; i < training.size(); ++i) groups[chosen[i]].push_back(i);

    std::vector<Neighbours> found(training.size());
    double done = 0;
    for (const auto& group : groups) {
      const std::vector<Index>& queries = group.second;
      const detail::NeighbourSearch search(Emkl{group.first, scales, members}, training.sequences,
                                           {execution.threads});
      const double from = std::exchange(done, done + static_cast<double>(queries.size()) / training.size());
      parallel_for(std::ssize(queries),
                   {execution.threads, detail::stage(execution.progress, from, std::min(done, 1.0))},
                   [&](Index i) { found[queries[i]] = search.others(queries[i], k); });
    }
    return found;
  }

 private:
  static constexpr bool members_learn = (detail::Learns<Members> || ...);

  /// Calls `visit` with each member's position as a compile-time constant.
  template <class Visit>
  static void each(Visit visit) {
    [&]<std::size_t... h>(std::index_sequence<h...>) {
      (visit(std::integral_constant<std::size_t, h>{}), ...);
    }(std::index_sequence_for<Members...>{});
  }

  static Weights as_weights(const std::vector<double>& values) {
    Weights result{};
    std::copy_n(values.begin(), result.size(), result.begin());
    return result;
  }

  static std::vector<Index> sample(Index n) {
    std::vector<Index> kept = detail::shuffled_positions(n);
    kept.resize(std::min(n, largest_sample));
    std::ranges::sort(kept);
    return kept;
  }

  double factor(std::size_t h) const {
    return (weights ? (*weights)[h] : 1.0 / sizeof...(Members)) / (scales ? (*scales)[h] : 1);
  }

  void check() const {
    for (std::size_t h = 0; h < sizeof...(Members); ++h) {
      const double weight = weights ? (*weights)[h] : 1;
      const double scale = scales ? (*scales)[h] : 1;
      detail::require(weight >= 0 && weight < infinity, "EMKL's weights must be finite and at least 0; got ",
                      weight);
      detail::require(scale > 0 && scale < infinity, "EMKL's scales must be finite and above 0; got ", scale);
    }
    detail::require(weights != Weights{}, "at least one of EMKL's weights must be above 0");
  }

  void set_scales(CodedSequences stored) {
    if (scales) return;
    std::vector<CodedSequence> kept;
    for (const Index i : sample(std::ssize(stored))) kept.push_back(stored[i]);
    const auto n = static_cast<double>(kept.size());
    Weights means{};
    each([&](auto h) {
      const double mean = detail::all_pairs(std::get<h>(members), kept).sum() / std::max(1.0, n * (n - 1));
      // A member that sees no difference beyond rounding must not have that rounding blown up.
      means[h] = mean > detail::tie_limit<std::tuple_element_t<h, std::tuple<Members...>>>(0) ? mean : 1;
    });
    scales = means;
  }

  detail::WeightTrials try_weights(const Training& training) const {
    std::vector<Eigen::MatrixXd> distances;
    each([&](auto h) {
      distances.push_back(detail::all_pairs(std::get<h>(members), training.sequences));
      distances.back() /= (*scales)[h];
    });
    return {distances, training.classes};
  }
};

}  // namespace tseg
