// Recurring operating modes: a simulated pump idles, works and purges, again and again.

#include <iostream>
#include <random>
#include <vector>

#include <tseg/analysis/modes.hpp>
#include <tseg/model/mean.hpp>
#include <tseg/search/bottom_up.hpp>

using namespace tseg;

int main() {
  std::mt19937 random(1);
  std::normal_distribution<double> noise;
  std::vector<double> flow;
  for (const double level : {2, 20, 2, 20, 9, 2, 20, 9, 2}) {
    for (int i = 0; i < 80; ++i) flow.push_back(level + noise(random));
  }

  const auto pieces = bottom_up(flow, Mean{}, Penalty{40.0});
  const Clustering modes = find_modes(flow, pieces);
  for (Index i = 0; i < pieces.size(); ++i)
    std::cout << "from row " << pieces[i].begin << ": mode " << modes.labels[i] << '\n';

  // Any dissimilarity of two fits will do.
  const auto by_ratio = [](const auto& a, const auto& b) { return std::abs(std::log(a.mean / b.mean)); };
  const Clustering two =
      cluster(segment_distances(pieces, by_ratio), {.linkage = Linkage::complete, .count = 2});
  std::cout << "Idle or not, with a silhouette of " << two.silhouette << '\n';
}
