#include <algorithm>
#include <vector>

#include <tseg/analysis/metrics.hpp>
#include <tseg/analysis/segment.hpp>
#include <tseg/model/mean.hpp>
#include <tseg/search/bottom_up.hpp>

#include "support/catch.hpp"
#include "support/public_data.hpp"
#include "support/recordings.hpp"
#include "support/signals.hpp"

using namespace tseg;
using namespace tseg::testing;
using Borders = std::vector<Index>;

TEST_CASE("metrics of a case worked out on paper") {
  const Truth two{std::vector<Borders>{{40}, {}}};
  CHECK(covering(two, {50}, 100) == Approx((0.4 * 40 / 50 + 0.6 * 50 / 60 + 0.5) / 2));
  const auto [precision, recall, f1] = detection(two, {44, 45, 90}, 100);
  CHECK(precision == 0.5);
  CHECK(recall == 1);
  CHECK(f1 == Approx(2.0 / 3));
  CHECK(detection(two, {46}, 100).recall == 0.75);
  CHECK(detection(two, {46}, 100, 6).recall == 1);
  CHECK(hausdorff(Borders{10, 50}, {70, 12}, 100) == 20);
  CHECK(hausdorff(Borders{}, {0, 100}, 100) == 0);
  CHECK(hausdorff(Borders{10}, {}, 100) == infinity);
  CHECK_THROWS_WITH(covering(two, {101}, 100), Says("got 101"));
}

TEST_CASE("the Rand index equals a count over all pairs") {
  constexpr Index rows = 30;
  Random random(GENERATE(1, 2, 3, 4, 5));
  const auto draw = [&] {
    return Borders{random.integer(0, rows), random.integer(0, rows), random.integer(0, rows)};
  };
  const Borders a = draw(), b = draw();
  double agreed = 0;
  for (Index j = 0; j < rows; ++j) {
    for (Index i = 0; i < j; ++i) {
      const auto parts = [&](Index border) { return i < border && border <= j; };
      agreed += std::ranges::any_of(a, parts) == std::ranges::any_of(b, parts) ? 1 : 0;
    }
  }
  CHECK(rand_index(a, b, rows) == Approx(agreed / (rows * (rows - 1) / 2.0)));
}

TEST_CASE("scores on the annotated public series", "[.public]") {
  const auto folder = public_data("tcpd");
  REQUIRE(folder);
  double no_change_covering = 0, no_change_f1 = 0, our_covering = 0, our_f1 = 0;
  for (const auto& [name, values, times, dated, truth, states] : read_recordings(*folder)) {
    const Index rows = values.rows();
    const Borders found = segment(timed(times, values), {.seasons = {.dated = dated}}).borders();
    if (name == "run_log") {
      CHECK(detection(truth, found, rows).recall > 0.9);
      continue;
    }
    no_change_covering += covering(truth, {}, rows) / 15;
    no_change_f1 += detection(truth, {}, rows).f1 / 15;
    our_covering += covering(truth, found, rows) / 15;
    our_f1 += detection(truth, found, rows).f1 / 15;
  }
  // The means of the benchmark's published scores.
  CHECK(no_change_covering == Approx(0.628).margin(5e-4));
  CHECK(no_change_f1 == Approx(0.712).margin(5e-4));
  CHECK(our_covering >= 0.78);
  CHECK(our_f1 >= 0.80);
}

TEST_CASE("real recordings give what is plain to the eye", "[.public]") {
  const auto folder = public_data("monitoring");
  REQUIRE(folder);
  const auto borders = [&](const char* file, Index rows) {
    const Recording series = read_recording(*folder / file, false);
    const std::span times(series.times.data(), static_cast<std::size_t>(rows));
    return segment(timed(times, series.values.topRows(rows)), {.seasons = {.dated = true}}).borders();
  };
  const auto has = [](const Borders& found, Index first, Index last) {
    return std::ranges::any_of(found, [&](Index row) { return row >= first && row <= last; });
  };
  CHECK(borders("seattle.csv", 1461).empty());
  const Borders power = borders("power.csv", 4383);
  CHECK(has(power, 1035, 1190));  // the dip of 2009 begins
  CHECK(has(power, 1400, 1520));  // and ends
  CHECK(has(power, 2900, 2950));  // January 2014
  for (const Index rows : {600, 1000, 1500, 2500, 3500, 4310}) {
    const double days = static_cast<double>(rows) / 144;
    CHECK(static_cast<double>(borders("hvac.csv", rows).size()) / days == Approx(4.5).margin(1.7));
  }
  CHECK(has(borders("ftse.csv", 7187), 884, 905));
  const Borders ftse =
      bottom_up(read_recording(*folder / "ftse.csv", false).values, Mean<Likelihood>{}).borders();
  CHECK(has(ftse, 884, 905));    // October 1987
  CHECK(has(ftse, 6168, 6232));  // autumn 2008
}

TEST_CASE("scores on the public benchmarks of regimes", "[.public]") {
  const auto folder = public_data("regimes");
  REQUIRE(folder);
  for (const auto& [name, least] :
       {std::pair{"tssb", 0.89}, {"utsa", 0.87}, {"skab", 0.74}, {"mocap", 0.87}, {"tables", 0.91}}) {
    const std::vector<Recording> all = read_recordings(*folder / name);
    double sum = 0;
    for (const Recording& series : all)
      sum += covering(series.marks, segment(series.values).borders(), series.values.rows());
    INFO(name);
    CHECK(sum / static_cast<double>(all.size()) >= least);
  }
}

TEST_CASE("plant faults get their first border soon after row 160", "[.public]") {
  const auto folder = public_data("process");
  REQUIRE(folder);
  int timely = 0;
  for (const Recording& run : read_recordings(*folder, ".dat")) {
    const Borders found = segment(run.values).borders();
    if (run.name == "d00_te") CHECK(found.empty());
    timely += !found.empty() && found[0] >= 155 && found[0] <= 260 ? 1 : 0;
  }
  CHECK(timely >= 9);
}
