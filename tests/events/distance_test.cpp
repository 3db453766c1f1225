#include <chrono>
#include <cmath>
#include <cstdint>
#include <list>
#include <string>
#include <vector>

#include <tseg/events.hpp>

#include "reference.hpp"
#include "support/catch.hpp"

using namespace tseg;
using namespace tseg::testing;

namespace {

// The example of Mirbagheri and Hamilton's slides.
const Events s1 = {{'A', 4, 8}, {'B', 6, 12}, {'C', 14, 18}, {'D', 20, 22}};
const Events s2 = {{'E', 4, 14}, {'D', 5, 10}, {'C', 5, 12}, {'B', 16, 22}, {'F', 18, 20}};

Approx near(double value, double margin = 1e-10) { return Approx(value).epsilon(0).margin(margin); }

std::vector<CodedSequence> coded(const std::vector<Events>& sequences) {
  return detail::encode_all(sequences).sequences;
}

std::vector<double> dense(const Features& features, double scale) {
  std::vector<double> values(6);
  for (const auto& [key, value] : features) values.at(key) = std::round(value * scale * 1e9) / 1e9;
  return values;
}

template <class D>
void check_laws(const D& distance, const std::vector<Events>& sequences) {
  const auto stored = coded(sequences);
  const D bound = detail::bound_to(distance, stored);
  for (std::size_t i = 1; i < stored.size(); ++i) {
    const auto a = bound.embed(stored[i - 1]);
    const auto b = bound.embed(stored[i]);
    REQUIRE(bound(a, a) == 0);
    REQUIRE(bound(a, b) >= 0);
    REQUIRE(bound(a, b) == near(bound(b, a), 1e-14));
  }
}

}  // namespace

static_assert(Distance<Erf> && Distance<Epc> && Distance<Ibsm> && Distance<Artemis> && Distance<Dtw>);
static_assert(Distance<MultiView> && Distance<WeightedMultiView> && Distance<Emkl<Erf, Emkl<Dtw, Ibsm>>>);
static_assert(!Distance<Svm> && TimedSeries<Coincidences<int>>);

TEST_CASE("the published example is sliced as printed") {
  CHECK(sliced_time(s1) == std::vector<double>{4, 6, 8, 12, 14, 18, 20, 22});
  CHECK(sliced_time(s2) == std::vector<double>{4, 5, 10, 12, 14, 16, 18, 20, 22});
  using Sets = std::vector<std::vector<int>>;
  CHECK(l_sequence(s1) == Sets{{'A'}, {'A', 'B'}, {'B'}, {'C'}, {'D'}});
  CHECK(l_sequence(s2) == Sets{{'E'}, {'C', 'D', 'E'}, {'C', 'E'}, {'E'}, {'B'}, {'B', 'F'}, {'B'}});

  const auto both = coded({s1, s2});
  CHECK((both[0].span == 18 && both[1].span == 18));
  CHECK(dense(Erf{}.embed(both[0]), 18) == std::vector<double>{4, 6, 4, 2, 0, 0});
  CHECK(dense(Erf{}.embed(both[1]), 18) == std::vector<double>{0, 6, 7, 5, 10, 2});
  CHECK(dense(Epc{}.embed(both[0]), std::sqrt(75)) == std::vector<double>{3, 5, 4, 5, 0, 0});
  CHECK(dense(Epc{}.embed(both[1]), std::sqrt(489)) == std::vector<double>{0, 18, 5, 2, 10, 6});
}

TEST_CASE("the distances of the published example") {
  CHECK(distance_between(s1, s2, Erf{}) == near(std::sqrt(138) / 18));
  CHECK(distance_between(s1, s2, Epc{}) == near(1 - 120 / std::sqrt(75 * 489)));
  CHECK(distance_between(s1, s2, BasicEpc<ByPowerOfTwo>{}) == near(0.6653327463));
  CHECK(distance_between(s1, s2, Ibsm{}) == near(std::sqrt(46.0 / 18)));
  CHECK(distance_between(s1, s2, Artemis{}) == near(4.4));
  CHECK(distance_between(s1, s2, Dtw{}) == 12);
  CHECK(distance_between(s1, s2, Emkl<Erf, Epc>{.weights = {{0.25, 0.75}}, .scales = {{1, 2}}}) ==
        near(0.25 * 0.6526300069 + 0.75 * 0.3733916400 / 2));

  const auto both = coded({s1, s2});
  CHECK(Artemis{}.screen(std::vector{Artemis{}.embed(both[1])})(Artemis{}.embed(both[0]))[0] ==
        near(3.2, 1e-6));

  const MultiView views = MultiView{}.bind(both);
  std::vector<double> kernels(detail::Views::count);
  for (const Feature& x : views.embed(both[0])) {
    for (const Feature& y : views.embed(both[1])) {
      if (x.key == y.key) kernels[detail::Views::kind_of(x.key)] += x.value * y.value;
    }
  }
  CHECK(9 * kernels[detail::Views::presence] == near(0.6708203932));
  CHECK(9 * kernels[detail::Views::duration] == near(0.3217508444));
  CHECK(9 * kernels[detail::Views::overlap] == near(0.4866840977));
  CHECK(std::accumulate(kernels.begin(), kernels.end(), 0.0) == near(0.1643617039));
}

TEST_CASE("each relation, in either order") {
  const auto [other, expected] = GENERATE(table<Span, Relation>({{{0, 4}, Relation::equal},
                                                                 {{0, 6}, Relation::starts},
                                                                 {{5, 6}, Relation::before},
                                                                 {{2, 4}, Relation::finishes},
                                                                 {{4, 4}, Relation::finishes},
                                                                 {{4, 6}, Relation::meets},
                                                                 {{1, 3}, Relation::contains},
                                                                 {{2, 6}, Relation::overlaps}}));
  CHECK(relation(Span{0, 4}, other) == expected);
  CHECK(relation(other, Span{0, 4}) == expected);
}

TEST_CASE("distances equal their definitions on messy sequences, and ERF never exceeds IBSM") {
  const auto sequences = random_sequences(1, 400, 7, GENERATE(1, 2, 5));
  for (std::size_t i = 1; i < sequences.size(); ++i) {
    const Events& a = sequences[i - 1];
    const Events& b = sequences[i];
    REQUIRE(distance_between(a, b, Erf{}) == near(plain_erf(a, b)));
    REQUIRE(distance_between(a, b, Epc{}) == near(plain_epc(a, b)));
    REQUIRE(distance_between(a, b, Ibsm{}) == near(plain_ibsm(a, b)));
    REQUIRE(distance_between(a, b, Artemis{}) == near(plain_artemis(a, b)));
    REQUIRE(distance_between(a, b, Dtw{}) == plain_dtw(a, b));
    REQUIRE(distance_between(a, b, Erf{}) <= distance_between(a, b, Ibsm{}) + 1e-12);
  }
}

TEST_CASE("DTW is right where a frame takes several words") {
  const auto sequences = random_sequences(2, 6, 700, 100, 40);
  for (std::size_t i = 1; i < sequences.size(); ++i) {
    CHECK(distance_between(sequences[i - 1], sequences[i], Dtw{}) ==
          plain_dtw(sequences[i - 1], sequences[i]));
  }
}

TEST_CASE("distances are symmetric, and 0 from a sequence to itself") {
  const auto sequences = random_sequences(3, 100, 25, 4);
  std::apply([&](const auto&... distance) { (check_laws(distance, sequences), ...); },
             std::tuple<Erf, Epc, Ibsm, Artemis, Dtw, MultiView, Emkl<Erf, Epc>>{});
}

TEST_CASE("the multi-view distance ignores when a sequence began, the unit of time and the order of rows") {
  const auto sequences = random_sequences(4, 20, 15, 4);
  auto stamped = sequences;
  double start = 1.7e9;
  for (Events& events : stamped) {
    start += 86'400 * 37;
    std::ranges::reverse(events);
    for (auto& event : events) event = {event.label, start + 3600 * event.begin, start + 3600 * event.end};
  }
  const Eigen::MatrixXd expected = distance_matrix(sequences, MultiView{});
  CHECK((distance_matrix(stamped, MultiView{}) - expected).norm() < 1e-6);
  CHECK((distance_matrix(stamped, MultiView{.origin = ClockOrigin::shared}) - expected).norm() > 0.1);
}

TEST_CASE("sampled pairs stand in for all of them") {
  const Index m = 3000;
  double pairs = 0;
  double gaps = 0;
  Index visits = 0;
  detail::for_each_pair(std::vector<Index>(m, m), [&](Index i, Index j, double weight) {
    pairs += weight;
    gaps += weight * static_cast<double>(j - i);
    ++visits;
  });
  CHECK(visits < 600'000);
  CHECK(pairs == Approx(m * (m - 1) / 2.0).epsilon(1e-3));
  CHECK(gaps == Approx((m * m * m - m) / 6.0).epsilon(1e-3));
}

TEST_CASE("very long sequences are compared or refused, never left to run for hours") {
  Events nested;
  for (int i = 0; i < 60'000; ++i) nested.push_back({i % 3, 1.0 * i, 200'000.0 - i});
  CHECK(distance_between(nested, nested, BasicEpc<ByPowerOfTwo>{}) == 0);
  CHECK_THROWS_AS(distance_between(nested, s1, Artemis{}), TooLarge);
  CHECK_THROWS_AS(distance_between(nested, nested, Dtw{}), TooLarge);
}

TEST_CASE("empty sequences have defined distances") {
  const Events none;
  CHECK(distance_between(none, s1, Erf{}) == near(std::sqrt(72) / 18));
  CHECK(distance_between(none, s1, Epc{}) == near(1));
  CHECK(distance_between(none, Events{{1, 5, 5}}, Epc{}) == 0);
  CHECK(distance_between(none, s1, Artemis{}) == 4);
  CHECK(distance_between(none, s1, MultiView{}) == near(1));
  CHECK(distance_between(none, none, MultiView{}) == 0);
  CHECK(l_sequence(none).empty());
}

TEST_CASE("a user's own struct, label and clock are read as they are") {
  struct Stay {
    std::chrono::sys_days begin, end;
    const char* label;
    int bed;
  };
  const std::chrono::sys_days day = std::chrono::year{1650} / 3 / 1;
  const std::string ward = "ward";  // equal as text, not as a pointer
  const std::list<Stay> stays = {{day, day + std::chrono::days{3}, ward.c_str(), 7},
                                 {day + std::chrono::days{3}, day + std::chrono::days{4}, "home", 0}};
  const std::int64_t epoch = 1'700'000'000'000'000'001;
  const std::vector<Event<std::string, std::int64_t>> nanoseconds = {{"ward", epoch, epoch + 3},
                                                                     {"home", epoch + 3, epoch + 4}};
  CHECK(distance_between(stays, nanoseconds, Ibsm{}) == 0);
  CHECK(sliced_time(stays).back() == day + std::chrono::days{4});

  using Unhashable = std::vector<Event<std::pair<int, int>>>;
  CHECK(distance_between(Unhashable{{{1, 2}, 0, 1}}, Unhashable{{{2, 1}, 0, 1}}, Erf{}) ==
        near(std::sqrt(2)));
}

TEST_CASE("a bad interval or option is named") {
  const std::vector<std::vector<Event<>>> backwards = {{}, {{"fever", 1, 2}, {"cough", 5, 3}}};
  CHECK_THROWS_WITH(distance_matrix(backwards, Erf{}),
                    "interval 1 of sequence 1 (cough, 5 to 3) ends before it begins");
  CHECK_THROWS_WITH(distance_between(s1, Events{{7, 0, NAN}}, Erf{}),
                    Says("interval 0 of the second sequence (7, 0 to nan) has a time that is not finite"));
  CHECK_THROWS_WITH(sliced_time(Events{{7, -infinity, 0}}), Says("not finite"));
  CHECK_THROWS_WITH(distance_between(s1, s2, MultiView{.unit = 0}), Says("unit"));
  CHECK_THROWS_WITH(distance_between(s1, s2, Emkl<Erf, Epc>{.weights = {{-1, 2}}}), Says("got -1"));
  CHECK_THROWS_WITH(distance_between(s1, s2, WeightedMultiView{}), Says("needs classes"));
}
