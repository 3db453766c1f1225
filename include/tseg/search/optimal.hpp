#pragma once

#include <algorithm>
#include <span>
#include <type_traits>

#include <tseg/search/detail/exact/pass.hpp>
#include <tseg/search/detail/exact/plan.hpp>
#include <tseg/search/detail/solve.hpp>

namespace tseg {

struct OptimalOptions {
  bool allow_slow = false;  ///< Run requests that would otherwise be refused with `TooLarge`.
  Progress progress;
};

namespace detail {

/// The most rows that one exact pass gets through in some minutes.
template <class M>
Index exact_row_limit(double max_cost) {
  const bool reads_rows = requires { M::reads_rows; };
  if (!can_prune<M>(max_cost)) return reads_rows ? 10'000 : is_costly<M> ? 20'000 : 500'000;
  return reads_rows ? 100'000 : is_costly<M> ? 2'000'000 : 2'000'000'000;
}

inline void check_exact_rows(Index rows, Index limit) {
  if (rows <= limit) return;
  fail<TooLarge>("an exact search with this model takes at most ", limit, " rows; got ", rows,
                 "; use the bottom-up search");
}

/// Refuses a series that is too long under any limits, before binding and the stop rule spend time on it.
template <class M, class Input>
void refuse_if_slow([[maybe_unused]] const Input& input) {
  using S = SeriesOf<Input>;
  if constexpr (Model<M, S>) {
    using B = Bound<M, S>;
    using Searched = std::conditional_t<HasSummary<B>, B, RangeModel<B, S>>;
    check_exact_rows(as_series(input).rows(), exact_row_limit<Searched>(infinity));
  }
}

/// The plan refers to the problem.
template <class Problem>
ExactPlan exact_plan(const Problem& problem, const Limits& limits, const Progress& progress,
                     bool allow_slow = false) {
  const Index row_limit = exact_row_limit<typename Problem::Model>(limits.max_cost);
  if (!allow_slow) check_exact_rows(problem.size(), row_limit);
  const auto pass = [&problem, limits](std::span<const double> base, std::span<double> best, double penalty,
                                       bool last_only, const Progress& watch) {
    ExactPass<Problem> search(problem, limits, base, best, penalty);
    return last_only ? search.run_last_end() : search.run(watch);
  };
  const auto cost = [&problem](Span span) { return problem.cost(span); };
  return {problem.size(), limits,   pass,
          cost,           progress, allow_slow ? infinity : 5 * static_cast<double>(row_limit)};
}

}  // namespace detail

/// The best segmentation under the stop rule, exactly. Throws `Infeasible` if there is none.
///
/// A penalty takes one pass, which is close to linear in the rows if splitting never raises the model's cost,
/// and quadratic otherwise. A count or an error limit takes a few passes, and at worst one for each segment.
template <SeriesInput Input, class M, class Rule = Automatic>
auto optimal(const Input& series, const M& model, const Rule& rule = {}, const OptimalOptions& options = {}) {
  if (!options.allow_slow) detail::refuse_if_slow<M>(series);
  return detail::solve(series, model, rule, options.progress,
                       [&](const auto& problem, const Limits& limits, const Progress& progress) {
                         return detail::exact_plan(problem, limits, progress, options.allow_slow).solve();
                       });
}

}  // namespace tseg
