// Composed models, and the seams between models, series, rules and searches.

#include <cmath>
#include <string>
#include <vector>

#include <tseg/core/weights.hpp>
#include <tseg/events/slices.hpp>
#include <tseg/model.hpp>
#include <tseg/search.hpp>

#include "support/catch.hpp"
#include "support/signals.hpp"

using namespace tseg;
using namespace tseg::testing;
using Borders = std::vector<Index>;
using Values = std::vector<double>;

namespace {

/// A plain model: the weighted sum of the first column.
struct WeightedTotal {
  static constexpr bool uses_weights = true;

  double cost(const Series auto& rows) const {
    double sum = 0;
    for (Index i = 0; i < rows.rows(); ++i) sum += weight_of(rows, i) * rows(i, 0);
    return sum;
  }
};

/// A mergeable model with no `bind`: the squared steps.
struct Steps {
  using Summary = double;
  static constexpr bool cost_never_negative = true;
  static Index lookback() { return 1; }
  double summarize(const Series auto& y, Index row) const { return std::pow(y(row, 0) - y(row - 1, 0), 2); }
  double cost(double squares) const { return squares; }
};

struct MutableBind : Steps {
  Steps bind(const Series auto&) { return {}; }
};
struct MutableMinSize : Steps {
  Index min_size() { return 5; }
};
struct MinSizeAsData : Steps {
  Index min_size = 5;
};
struct MutableCheck : Steps {
  void check(const Series auto&, Index) {}
};
struct MutableLookback : Steps {
  Index lookback() { return 2; }
};

template <class M, class Rule = Count, class Input = Values>
constexpr bool searchable = requires(const Input& y, M model, Rule rule) { bottom_up(y, model, rule); } ||
                            requires(const Input& y, M model, Rule rule) { top_down(y, model, rule); } ||
                            requires(const Input& y, M model, Rule rule) { optimal(y, model, rule); } ||
                            requires(const Input& y, M model, Rule rule) { swab(y, model, rule); };

static_assert(Model<Steps> && !Model<MutableBind> && !Model<MutableMinSize> && !Model<MinSizeAsData>);
static_assert(!Model<MutableCheck> && !Model<MutableLookback>);
static_assert(!searchable<int> && !searchable<MutableBind> && !searchable<Steps, int>);
static_assert(
    !searchable<Steps, Count, decltype(weighted(std::declval<Values&>(), std::declval<Values&>()))>);
static_assert(ParametricFit<ArxFit> && ParametricFit<MeanFit<1>> && ComparableFit<LineFit<1>> &&
              ComparableFit<PcaFit>);

/// A level that steps at row 40, and counts whose rate rises at row 80.
Eigen::MatrixXd level_and_counts() {
  Random random(1);
  Eigen::MatrixXd x(120, 2);
  for (Index row = 0; row < x.rows(); ++row) {
    x(row, 0) = (row < 40 ? -5 : 5) + random.normal();
    x(row, 1) = static_cast<double>(random.integer(0, 4) + (row < 80 ? 0 : 20));
  }
  return x;
}

}  // namespace

TEST_CASE("Models add up, each on its own columns") {
  Eigen::MatrixXd x = level_and_counts();
  const auto model = sum_of(on_columns({0}, Mean{}), on_columns({1}, Poisson{}));
  const auto mixed = optimal(x, model, Penalty{30.0});
  REQUIRE(mixed.borders() == Borders{40, 80});
  const auto& [level, counts] = mixed[2].fit;
  CHECK(level.mean == Approx(x.col(0).tail(40).mean()));
  CHECK(counts.rate == Approx(x.col(1).tail(40).mean()));
  CHECK(counts.predict(x, 100)[1] == counts.rate);
  CHECK(std::isnan(counts.predict(x, 100)[0]));
  CHECK(mixed.cost() ==
        Approx(refit(x.col(0), Mean{}, {40, 80}).cost() + refit(x.col(1), Poisson{}, {40, 80}).cost()));
  CHECK(swab(x, model, Penalty{30.0}).borders() == Borders{40, 80});

  x(7, 1) = -5;
  CHECK_THROWS_WITH(optimal(x, model, Penalty{30.0}), Says("row 7, column 1"));
  CHECK_THROWS_WITH(optimal(x.leftCols(1), model, Penalty{30.0}), Says("columns 0 to 0; got 1"));
}

TEST_CASE("A plain model joins a sum, and a gap elsewhere does not touch it") {
  Eigen::MatrixXd x = level_and_counts();
  const auto mixed = refit(x, sum_of(on_columns({0}, Median{}), on_columns(Borders{1}, Mean{})), {40});
  CHECK(mixed.cost() ==
        Approx(refit(x.col(0), Median{}, {40}).cost() + refit(x.col(1), Mean{}, {40}).cost()));
  x(3, 1) = missing;
  CHECK(refit(x, on_columns({0}, Mean{}), {}).front().samples == 120);
}

TEST_CASE("A cost may have settings") {
  struct Scaled {
    double factor = 1;
    double operator()(const Residuals& r) const { return factor * r.squares(); }
  };
  CHECK(refit(Values{1, 3}, Mean<Scaled>{.cost = {.factor = 10}}, {}).cost() == 20);
}

TEST_CASE("A plain model gets the weights that it asks for") {
  const Values y{1, 10, 100}, weights{2, 0, 0.5};
  CHECK(refit(weighted(weights, y), WeightedTotal{}, {}).cost() == 52);
  CHECK(refit(weighted(weights, y), Spliced{WeightedTotal{}}, {}).cost() == 52);
}

TEST_CASE("Splicing keeps a model's checks, and takes a user's model") {
  CHECK_THROWS_WITH(refit(Values{1, -5, 2}, Spliced{Poisson{}}, {}), Says("row 1") && Says("-5"));
  CHECK(refit(Values{0, 1, 2, 50, 51, 53}, Spliced{Steps{}}, {3})[1].cost == 1 + 4);
  const Eigen::MatrixXd x = level_and_counts();
  CHECK(refit(x, Spliced{Mean{}}, {40}).cost() == Approx(refit(x, Mean{}, {40}).cost()));
}

TEST_CASE("SWAB keeps an automatic penalty up to date, however the rule is spelt") {
  Random random(3);
  Values y(3000, 5.0);
  for (std::size_t row = 400; row < y.size(); ++row) y[row] = 25 + random.normal();
  const StreamOptions live{.warm_up = 256};
  CHECK(swab(y, Mean{}, all_of(Automatic{}, MinSize{5}), live).borders() == Borders{400});
  CHECK(swab(y, Mean{}, MinSize{5}, live).borders() == Borders{400});
  CHECK(swab(y, Mean{}, Automatic{}, live).borders() == Borders{400});
}

TEST_CASE("Coincidences end when their events do, and count for as long as they last") {
  const std::vector<Event<std::string>> events{{"first", 0, 1}, {"second", 1, 2}, {"long", 2, 100}};
  const auto slices = coincidences(events);
  const auto whole = refit(slices, Mean{}, {});
  CHECK(whole.back().end_time == 100);
  CHECK(whole.back().fit.mean[1] == Approx(0.98));
  CHECK(refit(slices, Median{}, {}).back().end_time == 100);
}

TEST_CASE("A greedy search reaches a count that leaves no slack, without the exact one") {
  Random random(5);
  const Eigen::VectorXd y = signal(Shape::walk, 60, 10, random);
  const auto rule = all_of(Count{6}, MinSize{10});
  CHECK(top_down(y, Mean{}, rule).borders() == Borders{10, 20, 30, 40, 50});
}
