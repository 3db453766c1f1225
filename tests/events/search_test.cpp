#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <tuple>
#include <vector>

#include <tseg/events.hpp>

#include "reference.hpp"
#include "support/catch.hpp"

using namespace tseg;
using namespace tseg::testing;

namespace {

/// A distance with none of the optional members.
struct SizeGap {
  Index embed(const CodedSequence& sequence) const { return sequence.size(); }
  double operator()(Index a, Index b) const { return std::abs(static_cast<double>(a - b)); }
};

/// Cheats if it can: a sequence whose class it has learned lies at that class.
struct Memoriser {
  std::map<double, int> class_by_span;

  Memoriser learn(const Training& training) const {
    Memoriser taught;
    for (Index i = 0; i < training.size(); ++i)
      taught.class_by_span[training.sequences[i].span] = training.classes[i][0];
    return taught;
  }
  int embed(const CodedSequence& s) const {
    return class_by_span.contains(s.span) ? class_by_span.at(s.span) : -1;
  }
  double operator()(int a, int b) const { return a != b; }
};

std::vector<Index> indices(const Neighbours& neighbours) {
  std::vector<Index> result;
  for (const Neighbour& neighbour : neighbours) result.push_back(neighbour.index);
  return result;
}

template <class D>
void check_against_scan(const D& distance, const std::vector<Events>& stored,
                        const std::vector<Events>& queries) {
  const EventIndex index(stored, distance, {.threads = 2});
  const auto corpus = detail::encode_all(stored);
  const D& fitted = index.distance();
  const auto embeddings = detail::embed_all(fitted, corpus.sequences, {});
  const detail::NeighbourSearch sharded(fitted, corpus.sequences, {}, 100);
  REQUIRE(sharded.others(9, 2) == index.search(stored[9], {.count = 2, .except = 9}));
  const auto batch = index.nearest(queries, 5, {.threads = 2});
  for (std::size_t q = 0; q < queries.size(); ++q) {
    const auto query = fitted.embed(detail::encode_query(corpus.alphabet, queries[q]));
    Neighbours scan;
    for (Index i = 0; i < index.size(); ++i) scan.push_back({i, fitted(query, embeddings[i])});
    const auto first = [&](Index k) { return detail::ranked(scan, k, detail::tie_limit<D>); };
    REQUIRE(index.nearest(queries[q]) == first(1));
    REQUIRE(batch[q] == first(5));
    const double radius = first(12).back().distance;
    std::erase_if(scan, [&](const Neighbour& n) { return n.distance > radius; });
    REQUIRE(index.within(queries[q], radius) == first(index.size()));
  }
}

struct Sample {
  std::vector<Events> sequences;
  std::vector<std::vector<int>> classes;
};

/// Noise, and usually an interval that gives the class away. Some have two classes, and one has its own.
Sample labelled_sample(int count, int classes = 3) {
  Sample sample{random_sequences(7, count, 8, 4)};
  for (int i = 0; i < count; ++i) {
    sample.classes.push_back({i % classes});
    if (i % 7 != 0) sample.sequences[i].push_back({10 + i % classes, 2, 6});
    if (i % 11 == 3) sample.classes.back().push_back((i + 1) % classes);
  }
  sample.classes[1] = {classes};
  return sample;
}

Sample without(Sample sample, Index i) {
  sample.sequences.erase(sample.sequences.begin() + i);
  sample.classes.erase(sample.classes.begin() + i);
  return sample;
}

/// Leave-one-out must equal training without each sequence in turn.
template <class M>
void check_against_retraining(const M& method, const Sample& sample) {
  const auto result = leave_one_out(sample.sequences, sample.classes, method, {.threads = 2});
  for (Index i = 0; i < result.total; ++i) {
    const Sample rest = without(sample, i);
    const auto expected = EventClassifier(rest.sequences, rest.classes, method).classify(sample.sequences[i]);
    REQUIRE(result.predictions[i].classes == expected.classes);
    REQUIRE(result.predictions[i].score == Approx(expected.score).margin(1e-9));
  }
}

const MultiView fixed_views{.clock = {{0, 17}}, .unit = 1};

}  // namespace

TEST_CASE("the index finds what a full scan finds") {
  const auto [most, labels, horizon] = GENERATE(table<int, int, int>({{3, 2, 4}, {12, 40, 12}, {40, 3, 60}}));
  const auto stored = random_sequences(5, 140, most, labels, horizon);
  auto queries = random_sequences(6, 12, most, labels + 2, horizon);  // with unseen labels
  queries.insert(queries.end(), {stored[0], stored[139], {}});
  std::apply([&](const auto&... distance) { (check_against_scan(distance, stored, queries), ...); },
             std::tuple<Erf, Epc, Ibsm, Artemis, Dtw, MultiView, SizeGap>{});
  check_against_scan(Emkl<Ibsm, SizeGap, Dtw>{.scales = {{1, 3, 20}}}, stored, queries);
}

TEST_CASE("posting lists span many tiles") {
  check_against_scan(Erf{}, random_sequences(8, 5000, 6, 20), random_sequences(9, 5, 6, 20));
}

TEST_CASE("ties, also those blurred by rounding, go to the lowest index") {
  std::vector<Events> stored;
  for (int i = 1; i <= 6; ++i) stored.push_back({{0, 0.7, 0.7 + 0.1 * i}, {1, 0.7, 0.7 + 0.3 * i}});
  const EventIndex index(stored, Ibsm{});
  CHECK(indices(index.nearest(stored[4], 3)) == std::vector<Index>{0, 1, 2});
  CHECK(indices(index.nearest_others(2)[1]) == std::vector<Index>{0, 2});
  CHECK(index.nearest(stored[0], 100).size() == 6);
}

TEST_CASE("a label first seen in a query counts against every stored sequence") {
  const EventIndex index(std::vector<Events>{{{1, 0, 1}}}, Erf{});
  CHECK(index.nearest(Events{{1, 0, 1}, {8, 0, 1}, {9, 0, 1}})[0].distance == Approx(std::sqrt(2)));
  CHECK(EventIndex(std::vector<Events>{}, MultiView{}).nearest(Events{{1, 0, 1}}).empty());
  CHECK_THROWS_WITH(index.nearest(Events{}, 0), Says("at least 1; got 0"));
  CHECK_THROWS_WITH(index.within(Events{}, NAN), Says("radius"));
  CHECK_THROWS_WITH(index.nearest(std::vector<Events>{{}, {{1, 2, 1}}}), Says("interval 0 of query 1"));
}

TEST_CASE("neighbours vote, and a tied vote goes to the nearest") {
  std::vector<Events> stored;
  for (const int size : {1, 2, 3, 4, 9}) stored.emplace_back(size, Event<int>{0, 0, 1});
  const std::vector<std::string> classes = {"z", "a", "a", "z", "z"};
  const auto vote = [&](Index k) {
    return EventClassifier(stored, classes, Knn{SizeGap{}, k}).classify(stored[0]);
  };
  CHECK(vote(1).best() == "z");
  CHECK(vote(2).best() == "z");
  CHECK(vote(3).best() == "a");
  CHECK(vote(3).score == Approx(2.0 / 3));
  CHECK_THROWS_WITH(vote(0), Says("k must be at least 1"));
}

TEST_CASE("sequences with no class are left out, and any shared class is a hit") {
  std::vector<Events> stored;
  for (const int size : {1, 1, 2, 8}) stored.emplace_back(size, Event<int>{0, 0, 1});
  using Classes = std::vector<std::vector<int>>;
  const auto result = leave_one_out(stored, Classes{{5}, {}, {4, 5}, {6}}, SizeGap{});
  CHECK((result.correct == 2 && result.total == 3));
  CHECK(result.predictions[0].classes == std::vector{4, 5});
  CHECK(result.predictions[1].classes.empty());
  CHECK_THROWS_WITH(leave_one_out(stored, Classes{{5}}, SizeGap{}), Says("each of the 4 sequences; got 1"));
  CHECK_THROWS_WITH(leave_one_out(stored, Classes(4), SizeGap{}), Says("has a class"));
  CHECK_THROWS_WITH(leave_one_out(stored, Classes{{5}, {}, {}, {}}, SizeGap{}), Says("at least 2"));
}

TEST_CASE("a distance that learns never sees the class that it is asked for") {
  std::vector<Events> stored;
  std::vector<int> classes;
  for (int i = 0; i < 20; ++i) {
    stored.push_back({{0, 0, 1.0 + i}});
    classes.push_back(i % 2);
  }
  // All the others are equally far, so the first one is taken: right for 9, where cheating would get 20.
  CHECK(leave_one_out(stored, classes, Memoriser{}).correct == 9);
  CHECK(leave_one_out(stored, classes, Emkl<Memoriser>{}).correct == 9);
}

TEST_CASE("the leave-one-out short cuts equal retraining") {
  const Sample sample = labelled_sample(36);
  check_against_retraining(Emkl<Erf, Epc>{.scales = {{1, 0.5}}}, sample);
  check_against_retraining(Knn{WeightedMultiView(fixed_views), 3}, sample);
  check_against_retraining(Svm{.views = fixed_views}, sample);
}

TEST_CASE("EMKL learns to lean on the member that can tell the classes apart") {
  Sample sample;  // order decides the class, and durations mislead
  for (int i = 0; i < 30; ++i) {
    const double cut = 1 + std::floor(i / 2.0);
    const int first = i % 2;
    sample.sequences.push_back(
        {{first, 0, first == 0 ? cut : 20 - cut}, {1 - first, first == 0 ? cut : 20 - cut, 20}});
    sample.classes.push_back({first});
  }
  CHECK(leave_one_out(sample.sequences, sample.classes, Erf{}).correct == 0);
  CHECK(leave_one_out(sample.sequences, sample.classes, Emkl<Erf, Epc>{}).correct == 30);
  CHECK(detail::weight_grid(2)[1] == std::vector{0.45, 0.55});
  CHECK(detail::weight_grid(3).size() == 231);
}

TEST_CASE("the iterative SVM agrees with the direct one, and is evaluated by folds") {
  const Sample sample = labelled_sample(150, 5);
  const auto queries = labelled_sample(170, 5).sequences;
  const EventClassifier iterative(sample.sequences, sample.classes, Svm{.largest_direct = 10},
                                  {.threads = 2});
  const EventClassifier direct(sample.sequences, sample.classes, Svm{});
  CHECK((iterative.trained().converged && iterative.trained().iterations > 0));
  for (const Events& query : queries) {
    REQUIRE(iterative.classify(query).score == Approx(direct.classify(query).score).margin(2e-3));
  }
  const auto folds = leave_one_out(sample.sequences, sample.classes, Svm{.largest_direct = 10});
  CHECK((folds.folds == 5 && folds.total == 150 && folds.converged));
  CHECK(folds.accuracy() > 0.75);
  CHECK(folds.accuracy() < 0.95);  // a seventh have nothing to tell their class by
}

TEST_CASE("one class, or nothing but empty sequences, still gives an answer") {
  const std::vector<Events> empty(4);
  const std::vector<std::vector<int>> one(4, {7});
  CHECK(leave_one_out(empty, one, Svm{}).correct == 4);
  CHECK(leave_one_out(empty, one, Svm{.largest_direct = 0}).correct == 4);
  CHECK(leave_one_out(empty, one, Knn{WeightedMultiView{}, 1}).correct == 4);
  CHECK(leave_one_out(empty, one, Emkl<Erf, Epc>{}).correct == 4);
}

TEST_CASE("progress rises to 1, and can cancel") {
  const Sample sample = labelled_sample(20);
  std::vector<double> shares;
  const auto record = [&](double done) { return shares.push_back(done), true; };
  leave_one_out(sample.sequences, sample.classes, Knn{WeightedMultiView{}, 1}, {.progress = record});
  CHECK(std::ranges::is_sorted(shares));
  CHECK(shares.back() == Approx(1));
  CHECK_THROWS_AS(distance_matrix(sample.sequences, Erf{}, {.progress = [](double) { return false; }}),
                  Cancelled);
}
