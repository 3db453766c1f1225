#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <tseg/model/arx.hpp>
#include <tseg/search/bottom_up.hpp>
#include <tseg/search/detail/blocks.hpp>

namespace tseg {

struct OrderSearch {
  Index max_na = 5;
  Index max_nb = 5;
  Index max_nk = 5;
  std::vector<Index>
      borders;  ///< Where the dynamics change. If empty, they are sought with the highest orders.
};

namespace detail {

/// The error of regressing the last coordinate on the chosen ones alone.
template <class Scatter>
double residual_of_subset(const Scatter& all, const std::vector<Index>& chosen) {
  const Index target = all.size() - 1;
  Scatter subset(std::ssize(chosen) + 1, std::ssize(chosen));
  std::vector<double> row(chosen.size() + 1);
  for (Index j = 0; j < target; ++j) {
    for (std::size_t i = 0; i < chosen.size(); ++i)
      row[i] = chosen[i] == j ? 1 : chosen[i] > j ? all.factor(j, chosen[i]) : 0;
    row.back() = all.factor(j, target);
    subset.add(all.residual(j), row.data());
  }
  return subset.residual(subset.size() - 1) + all.residual(target);
}

}  // namespace detail

/// The orders, from 1 up and with delays from 0, that have the least BIC. All are judged on the same rows,
/// from one pass over the series. A short series lowers the maxima.
template <class Cost = SquaredError, SeriesInput Input>
Arx<Cost> choose_orders(const Input& input, const OrderSearch& search = {}) {
  detail::require(search.max_na >= 1 && search.max_nb >= 1 && search.max_nk >= 0,
                  "max_na and max_nb must be at least 1, and max_nk at least 0; got ", search.max_na, ", ",
                  search.max_nb, ", ", search.max_nk);
  const auto series = as_series(input);
  const Index inputs = std::max<Index>(series.cols() - 1, 0);
  const Index affordable = std::max<Index>(1, std::min<Index>(series.rows() / 8, 200) / (1 + 2 * inputs));
  const Index max_na = std::min(search.max_na, affordable);
  const Index max_nb = inputs > 0 ? std::min(search.max_nb, affordable) : 1;
  const Index max_nk = inputs > 0 ? std::min(search.max_nk, affordable) : 0;
  const Index lags = max_nk + max_nb;

  return detail::with_problem(
      series, Arx{.na = max_na, .nb = lags, .nk = 0}, {}, [&]<class Problem>(const Problem& problem) {
        Arx<Cost> best{.na = 1, .nb = 1, .nk = 1};
        if (problem.size() == 0) return best;
        std::vector<typename Problem::Summary> segments;
        const detail::Cuts cuts =
            search.borders.empty()
                ? detail::bottom_up_cuts<Automatic>(
                      problem, detail::fit_to_rows(detail::automatic_limits(problem), problem.size(),
                                                   problem.min_size()))
                : detail::given_cuts(search.borders, series.rows(), problem.usable(), problem.min_size());
        for (Index i = 0; i <= std::ssize(cuts); ++i)
          segments.push_back(problem.summarize(detail::span_between(cuts, i, problem.size())));

        const double floor = variance_floor(series, 0);
        const auto bic = [&](Index na, Index nb, Index nk) {
          std::vector<Index> chosen;
          for (Index i = 0; i < na; ++i) chosen.push_back(i);
          for (Index j = 0; j < inputs * nb; ++j) chosen.push_back(max_na + j / nb * lags + nk + j % nb);
          double sum = 0;
          for (const auto& segment : segments) {
            const double rows = segment.weight();
            sum += rows * std::log(detail::residual_of_subset(segment.scatter(), chosen) / rows + floor) +
                   static_cast<double>(chosen.size()) * std::log(rows);
          }
          return sum;
        };
        double least = infinity;
        for (Index na = 1; na <= max_na; ++na) {
          for (Index nb = 1; nb <= max_nb; ++nb) {
            for (Index nk = 0; nk <= max_nk; ++nk) {
              const double score = bic(na, nb, nk);
              if (!(score < least)) continue;
              least = score;
              best = {.na = na, .nb = nb, .nk = nk};
            }
          }
        }
        return best;
      });
}

}  // namespace tseg
