#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include <tseg/search/detail/solve.hpp>
#include <tseg/search/problem.hpp>
#include <tseg/search/stop_rules.hpp>

namespace tseg::testing {

/// Every segmentation's cost by the textbook recursion over a full table of costs, with no pruning.
class BruteForce {
 public:
  struct Answer {
    Index count;
    double cost;
  };

  template <class Input, class M>
  BruteForce(const Input& series, const M& model) {
    detail::with_problem(series, model, {}, [&](const auto& problem) {
      cost_.setConstant(problem.size() + 1, problem.size() + 1, infinity);
      for (Index begin = 0; begin < problem.size(); ++begin) {
        auto summary = problem.summarize(begin);
        for (Index end = begin + 1; end <= problem.size(); ++end) {
          cost_(begin, end) = problem.cost(summary);
          if (end < problem.size()) problem.append(summary, end);
        }
      }
    });
  }

  /// The best answer under the rules, which must set a minimum size; nothing if there is none.
  std::optional<Answer> best(const Rules& rules) const {
    const Index rows = cost_.rows() - 1;
    std::vector<double> totals(rows + 1, infinity);
    totals[0] = 0;
    std::optional<Answer> best;
    const auto score = [&](const Answer& a) {
      return a.cost + rules.penalty.value_or(0) * static_cast<double>(a.count);
    };
    for (Index count = 1; count <= rules.count.value_or(rows / *rules.min_size); ++count) {
      for (Index end = rows; end >= 0; --end) {
        totals[end] = infinity;
        for (Index begin = 0; begin + *rules.min_size <= end; ++begin) {
          if (cost_(begin, end) > rules.max_cost.value_or(infinity)) continue;
          totals[end] = std::min(totals[end], totals[begin] + cost_(begin, end));
        }
      }
      const Answer answer{count, totals[rows]};
      if (answer.cost == infinity || answer.cost > rules.max_total.value_or(infinity)) continue;
      if (!rules.penalty && rules.count.value_or(count) == count) return answer;
      if (rules.penalty && (!best || score(answer) < score(*best))) best = answer;
    }
    return best;
  }

 private:
  Eigen::MatrixXd cost_;
};

}  // namespace tseg::testing
