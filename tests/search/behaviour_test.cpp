#include <algorithm>
#include <vector>

#include <tseg/model/linear.hpp>
#include <tseg/model/mean.hpp>

#include "support/search_laws.hpp"

using namespace tseg;
using namespace tseg::testing;
using Borders = std::vector<Index>;
using Values = std::vector<double>;

namespace {

template <class Input, class M, class Rule>
void check_all_find(const Input& y, const M& model, const Rule& rule, const Borders& expected) {
  CHECK(optimal(y, model, rule).borders() == expected);
  CHECK(bottom_up(y, model, rule).borders() == expected);
  CHECK(top_down(y, model, rule, {.refine = true}).borders() == expected);
}

}  // namespace

TEST_CASE("a cut lands on the right sample") {
  Values step(35, 1);
  std::fill_n(step.begin(), 22, 0);
  check_all_find(step, Mean{}, Count{2}, {22});
  check_all_find(step, Mean{}, MaxCost{0}, {22});
  check_all_find(step, Mean<Likelihood>{}, Count{2}, {22});
  check_all_find(Values{0, 0, 0, 9, 9, 9}, Mean{}, Count{2}, {3});

  Values vee;
  for (int i = 0; i < 100; ++i) vee.push_back(std::abs(i - 49.5));
  check_all_find(vee, Linear{}, Count{2}, {50});
}

TEST_CASE("pruning waits out the minimum length") {
  CHECK(optimal(Values{0, 1, 0, 0, 1}, Mean{}, all_of(Penalty{0.1}, MinSize{2})).borders().empty());
}

TEST_CASE("empty, one-row and constant series have defined results") {
  check_all_find(Values{}, Mean{}, Penalty{1}, {});
  CHECK(optimal(Values{}, Linear{}, Count{1}).empty());
  const auto one = bottom_up(Values{7}, Linear{}, Count{1});
  CHECK((one.size() == 1 && one[0].fit.mean == 7 && one[0].fit.slope == 0 && one[0].end_time == 1));
  check_all_find(Values(50, 1), Mean{}, Penalty{0}, {});
  check_all_find(Values(50, 1), Mean<Likelihood>{}, Penalty{1}, {});
  const auto forced = bottom_up(Values(50, 1), Mean{}, Count{3});
  CHECK((forced.size() == 3 && forced[1].gain == 0 && forced[2].gain == 0));
  CHECK(optimal(Values(50, 1), Mean{}, Count{20}).size() == 20);
}

TEST_CASE("missing rows carry no weight and keep their indices") {
  const Values y{missing, 0, 0, missing, 0, 4, missing, 4, 4, missing};
  check_all_find(y, Mean{}, Count{2}, {5});
  const auto found = optimal(y, Mean{}, Count{2});
  CHECK((found.skipped_rows() == 4 && found[0].begin == 0 && found[1].end == 10 &&
         found[1].gain == Approx(24)));
  CHECK(found.fitted(y) == Eigen::VectorXd{{0, 0, 0, 0, 0, 4, 4, 4, 4, 4}});
}

TEST_CASE("bad input names its cause") {
  const Values y{0, 1, 5, 2, 8, 3};
  CHECK_THROWS_WITH(optimal(Values{1, 2, infinity}, Mean{}, Count{1}), Says("row 2"));
  CHECK_THROWS_WITH(optimal(Values{missing, missing}, Mean{}, Count{1}), Says("none of the 2 rows"));
  CHECK_THROWS_WITH(optimal(y, Mean{}, Count{0}), Says("at least 1; got 0"));
  CHECK_THROWS_WITH(optimal(y, Mean{}, Penalty{-1}), Says("at least 0; got -1"));
  CHECK_THROWS_WITH(optimal(y, Mean{}, Penalty{missing}), Says("penalty"));
  CHECK_THROWS_WITH(optimal(y, Linear{}, Count{4}), Says("minimum size of 2") && Says("at most 3"));
  CHECK_THROWS_WITH(bottom_up(y, Mean{}, all_of(Count{2}, MaxCost{1})), Says("each segment's error, 1,"));
  CHECK_THROWS_WITH(top_down(y, Mean{}, all_of(Count{2}, MaxTotal{1})), Says("the least total is 21.5"));
  CHECK_THROWS_WITH(bottom_up(y, Mean{}, Count{2}, {.start = Borders{3, 2}}), Says("got 2 after 3"));
  const Values backwards{0, 1, 2, 1.5, 4, 5};
  CHECK_THROWS_WITH(optimal(timed(backwards, y), Linear{}, Count{1}), Says("row 3: time runs backwards"));
}

TEST_CASE("bottom-up starts from a given segmentation and takes a merge key") {
  const Values y{0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 3, 3};
  CHECK(bottom_up(y, Mean{}, Count{2}, {.start = Borders{5, 15}, .refine = false}).borders() == Borders{15});
  CHECK(bottom_up(y, Mean{}, Count{2}, {.start = Borders{5, 15}}).borders() == Borders{16});
  // Joining the first two parts costs 100, all of which they had; joining the last two costs 4.
  const Values z{-5, 5, -5, 5, 0, 0, 2, 2};
  const BottomUpOptions options{.start = Borders{4, 6}, .refine = false};
  CHECK(bottom_up(z, Mean{}, Count{2}, options).borders() == Borders{6});
  CHECK(bottom_up(z, Mean{}, Count{2}, options, MergedCost{}).borders() == Borders{4});
  CHECK(bottom_up(z, Mean{}, Count{2}, options, MergedCostPerSample{}).borders() == Borders{4});
}

TEST_CASE("top-down makes the best single split each time") {
  Random random(GENERATE(range(0, 10)));
  const Eigen::VectorXd y = signal(static_cast<Shape>(random.integer(0, 4)), 5000, 700, random);
  CHECK(top_down(y, Mean{}, Count{2}).borders() == optimal(y, Mean{}, Count{2}).borders());
  CHECK(top_down(y, Linear{}, Count{2}).borders() == optimal(y, Linear{}, Count{2}).borders());
}

TEST_CASE("default bottom-up is within 1% of the optimum", "[large]") {
  const Shape shape = GENERATE(Shape::walk, Shape::jumps, Shape::kinks);
  const auto [rows, count, draws] = GENERATE(table<Index, Index, int>({{800, 8, 30}, {12'000, 20, 4}}));
  double excess = 0;
  for (int seed = 0; seed < draws; ++seed) {
    Random random(seed);
    const Eigen::VectorXd y = signal(shape, rows, rows / count, random);
    excess += bottom_up(y, Linear{}, Count{count}).cost() / optimal(y, Linear{}, Count{count}).cost() - 1;
  }
  CAPTURE(shape, rows);
  CHECK(excess / draws >= -1e-12);
  CHECK(excess / draws < 0.01);
}

TEST_CASE("long starting blocks do not hide short segments") {
  Random random(1);
  Eigen::VectorXd y = signal(Shape::noise, 50'000, 1, random);
  Borders expected;
  for (Index begin = 1003; begin < 49'000; begin += 1001) {
    const Index end = begin + random.integer(2, 6);
    y.segment(begin, end - begin).array() += 14;
    expected.insert(expected.end(), {begin, end});
  }
  CHECK(bottom_up(y, Mean{}, Penalty{30}).borders() == expected);
  CHECK(bottom_up(y, Mean{}, Count{std::ssize(expected) + 1}).borders() == expected);
}

TEST_CASE("offsets, earlier steps and epoch times move no border") {
  Random random(GENERATE(1, 2, 3));
  const Eigen::VectorXd y = signal(Shape::jumps, 2000, 200, random);
  const Eigen::VectorXd shifted = y.array() + 1e9;
  Eigen::VectorXd stepped(2100);
  stepped << signal(Shape::noise, 100, 1, random), shifted;
  const Eigen::VectorXd epoch =
      Eigen::VectorXd::LinSpaced(2000, 0, 1999) * 0.01 + Eigen::VectorXd::Constant(2000, 1.8e9);

  const auto check = [&](const auto& model) {
    const Borders plain = optimal(y, model, Penalty{40}).borders();
    CHECK(optimal(shifted, model, Penalty{40}).borders() == plain);
    CHECK(optimal(timed(epoch, shifted), model, Penalty{40}).borders() == plain);
    CHECK(bottom_up(shifted, model, Penalty{40}).borders() == bottom_up(y, model, Penalty{40}).borders());
    CHECK(top_down(shifted, model, Penalty{40}).borders() == top_down(y, model, Penalty{40}).borders());
    Borders after_step{100};
    for (const Index border : plain) after_step.push_back(border + 100);
    CHECK(optimal(stepped, model, Penalty{40}).borders() == after_step);
  };
  check(Mean{});
  check(Linear{});
  check(Mean<Likelihood>{});
}

TEST_CASE("ten million rows on a steep line keep their one small jump", "[large]") {
  Random random(1);
  Eigen::VectorXd y(10'000'000);
  for (Index row = 0; row < y.size(); ++row)
    y[row] = static_cast<double>(row) + random.uniform() + (row < 9'876'543 ? 0 : 2);
  const auto found = top_down(y, Linear{}, Count{2});
  CHECK(found.borders() == Borders{9'876'543});
  CHECK(found.cost() == Approx(1e7 / 12).epsilon(0.002));
}

TEST_CASE("long calls report progress and can be cancelled") {
  Random random(1);
  const Eigen::VectorXd y = signal(Shape::steps, 20'000, 1000, random);
  Values seen;
  const Progress watch = [&](double done) { return seen.push_back(done), true; };
  const Progress stop = [](double done) { return done < 0.3; };
  const auto check_seen = [&] {
    CHECK((seen.size() > 5 && std::ranges::is_sorted(seen) && seen.back() == 1));
    seen.clear();
  };
  optimal(y, Mean{}, Count{15}, {.progress = watch});
  check_seen();
  bottom_up(y, Mean{}, Count{15}, {.progress = watch});
  check_seen();
  CHECK_THROWS_AS(optimal(y, Mean{}, Penalty{20}, {.progress = stop}), Cancelled);
  CHECK_THROWS_AS(top_down(y, Mean{}, Count{15}, {.progress = stop}), Cancelled);
}
