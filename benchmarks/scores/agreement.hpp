#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include <tseg/analysis/metrics.hpp>

// How far two labellings of the rows agree beyond chance: 0 on average at random, and 1 if they are the same.

namespace tseg::testing {

/// How many rows have each true label, each found one, and each pair.
class Contingency {
 public:
  /// Each side gives borders and its pieces' labels. With no labels, each piece has its own.
  Contingency(const std::vector<Index>& marks, const std::vector<Index>& true_labels,
              const std::vector<Index>& borders, const std::vector<Index>& labels, Index rows)
      : rows_(static_cast<double>(rows)) {
    const auto label = [](const std::vector<Index>& all, std::size_t i) {
      return all.empty() ? static_cast<Index>(i) : all[i];
    };
    detail::for_each_overlap(detail::edges_of(marks, rows), detail::edges_of(borders, rows),
                             [&](std::size_t i, std::size_t j, Index shared) {
                               const Index a = label(true_labels, i), b = label(labels, j);
                               for (double* count : {&truth_[a], &found_[b], &both_[{a, b}]})
                                 *count += static_cast<double>(shared);
                             });
  }

  /// Hubert and Arabie's adjusted Rand index.
  double adjusted_rand() const {
    const auto pairs = [](double count) { return count * (count - 1) / 2; };
    const double a = total(truth_, pairs), b = total(found_, pairs), by_chance = a * b / pairs(rows_);
    return truth_.size() + found_.size() == 2 ? 1
                                              : (total(both_, pairs) - by_chance) / ((a + b) / 2 - by_chance);
  }

  /// The adjusted mutual information of Vinh, Epps and Bailey, over the mean of the two entropies.
  double adjusted_information() const {
    if (truth_.size() == 1 || found_.size() == 1) return truth_.size() == found_.size() ? 1 : 0;
    const auto surprise = [this](double count) { return -count / rows_ * std::log(count / rows_); };
    const double entropies = total(truth_, surprise) + total(found_, surprise);
    const double by_chance = total(truth_, [this](double a) {
      return total(found_, [=, this](double b) { return expected_term(a, b); });
    });
    return (entropies - total(both_, surprise) - by_chance) / (entropies / 2 - by_chance);
  }

 private:
  static double total(const auto& counts, const auto& term) {
    double sum = 0;
    for (const auto& [label, count] : counts) sum += term(count);
    return sum;
  }

  /// What labels of these sizes add to the information on average; their overlap is hypergeometric.
  double expected_term(double a, double b) const {
    const auto log_choose = [](double n, double k) {
      return std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1);
    };
    double sum = 0;
    for (double k = std::max(1.0, a + b - rows_); k <= std::min(a, b); k += 1) {
      const double chance = std::exp(log_choose(a, k) + log_choose(rows_ - a, b - k) - log_choose(rows_, b));
      sum += chance * k / rows_ * std::log(k * rows_ / (a * b));
    }
    return sum;
  }

  double rows_;
  std::map<Index, double> truth_, found_;
  std::map<std::pair<Index, Index>, double> both_;
};

}  // namespace tseg::testing
