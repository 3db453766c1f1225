#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <tseg/events/distance.hpp>

namespace tseg::detail {

/// Every way to deal `steps` equal parts of 1 among `members`. The most even come first, and among those the
/// ones with the smaller first weight.
inline std::vector<std::vector<double>> weight_grid(int members) {
  const int steps = members <= 3   ? 20
                    : members == 4 ? 10
                    : members <= 6 ? 5
                                   : 2;                                  // a few hundred ways at most
  std::vector<std::pair<int, std::vector<int>>> deals = {{0, {steps}}};  // the sum of squares, and the parts
  for (int dealt = 1; dealt < members; ++dealt) {
    for (const auto& [squares, parts] : std::exchange(deals, {})) {
      for (int kept = 0; kept <= parts.back(); ++kept) {
        deals.emplace_back(0, parts).second.back() = kept;
        deals.back().second.push_back(parts.back() - kept);
      }
    }
  }
  for (auto& [squares, parts] : deals) {
    for (const int part : parts) squares += part * part;
  }
  std::sort(deals.begin(), deals.end());
  std::vector<std::vector<double>> grid;
  for (const auto& [squares, parts] : deals) {
    grid.emplace_back();
    for (const int part : parts) grid.back().push_back(static_cast<double>(part) / steps);
  }
  return grid;
}

/// The leave-one-out 1-NN score of each weighted sum of some distance matrices, with all the sequences and
/// without each one. The latter needs no new search: those whose nearest it was fall back on their second.
class WeightTrials {
 public:
  WeightTrials(const std::vector<Eigen::MatrixXd>& distances, const std::vector<ClassSet>& classes)
      : grid_(weight_grid(static_cast<int>(distances.size()))) {
    const Index n = std::ssize(classes);
    std::vector<double> sums(n);
    for (const std::vector<double>& weights : grid_) {
      Score& score = scores_.emplace_back(Score{.lost_without = std::vector<int>(n)});
      for (Index j = 0; j < n && n > 1; ++j) {
        std::ranges::fill(sums, 0);
        for (std::size_t h = 0; h < weights.size(); ++h) {
          for (Index i = 0; i < n; ++i) sums[i] += weights[h] * distances[h](i, j);
        }
        sums[j] = infinity;
        const Index first = take_nearest(sums);
        const int hit = share_a_class(classes[j], classes[first]);
        const int second_hit = n > 2 && share_a_class(classes[j], classes[take_nearest(sums)]);
        score.hits += hit;
        score.lost_without[j] += hit;
        score.lost_without[first] += hit - second_hit;
      }
    }
  }

  /// The best weights, as judged by all the sequences or by all but one.
  const std::vector<double>& best(Index without = -1) const {
    const auto hits = [&](const Score& score) {
      return score.hits - (without < 0 ? 0 : score.lost_without[without]);
    };
    return grid_[std::ranges::max_element(scores_, {}, hits) - scores_.begin()];
  }

 private:
  struct Score {
    int hits = 0;
    std::vector<int> lost_without;
  };

  static Index take_nearest(std::vector<double>& distances) {
    const double limit =
        tie_limit<void>(Eigen::ArrayXd::Map(distances.data(), std::ssize(distances)).minCoeff());
    const auto nearest = std::ranges::find_if(distances, [&](double d) { return !(d > limit); });
    *nearest = infinity;
    return nearest - distances.begin();
  }

  std::vector<std::vector<double>> grid_;
  std::vector<Score> scores_;
};

}  // namespace tseg::detail
