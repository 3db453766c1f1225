// A model, a cost function and a stop rule of your own. Each works with every search.

#include <algorithm>
#include <cmath>
#include <iostream>
#include <vector>

#include <tseg/tseg.hpp>

using namespace tseg;

/// Waiting times with one mean in each segment. The cost is -2 log-likelihood, up to a constant.
struct Exponential {
  static constexpr bool splitting_never_hurts = true;

  struct Summary {
    double samples = 0;
    double total = 0;

    Summary& operator+=(const Summary& next) {
      samples += next.samples;
      total += next.total;
      return *this;
    }
  };

  struct Fit {
    double mean;
  };

  Summary summarize(const Series auto& waits, Index row) const { return {1, waits(row, 0)}; }
  Fit fit(const Summary& s) const { return {s.total / s.samples}; }
  double cost(const Summary& s) const { return 2 * s.samples * std::log(fit(s).mean); }
};

/// The fewest segments that explain a share of the cost that a single one leaves.
struct Explain {
  double share;

  Limits limits(const auto& problem) const {
    return {.max_total = (1 - share) * problem.cost(Span{0, problem.size()})};
  }
};

/// A segment's root mean square error, counted once for each row.
struct Deviation {
  double operator()(const Residuals& r) const { return std::sqrt(r.weight() * r.squares()); }
};

int main() {
  std::vector<double> waits;
  for (int i = 0; i < 400; ++i) waits.push_back((i < 250 ? 1 : 9) * (1.5 + std::sin(i * i)));

  const CostFunction width{[](const auto& rows) {
    double low = rows(0, 0), high = low;
    for (Index i = 1; i < rows.rows(); ++i)
      low = std::min(low, rows(i, 0)), high = std::max(high, rows(i, 0));
    return (high - low) * static_cast<double>(rows.rows());
  }};

  const auto lines = bottom_up(waits, Linear<Deviation>{}, Count{3});
  std::cout << "three lines leave " << lines.cost() << '\n';

  bool all_right = true;
  for (const auto& borders :
       {optimal(waits, Exponential{}, Penalty{15}).borders(),
        bottom_up(waits, Exponential{}, Count{2}).borders(),
        swab(waits, Exponential{}, Penalty{15}).borders(), top_down(waits, width, Count{2}).borders(),
        optimal(waits, Mean{}, Explain{0.5}).borders()}) {
    std::cout << "border at " << borders.at(0) << '\n';
    all_right &= borders.size() == 1 && std::abs(borders[0] - 250) <= 2;
  }
  return all_right ? 0 : 1;
}
