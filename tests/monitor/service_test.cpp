// What a long-running service needs of a detector and of the online searches.

#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <vector>

#include <tseg/model.hpp>
#include <tseg/search/sliding_window.hpp>
#include <tseg/search/swab.hpp>

#include "alarms.hpp"
#include "support/catch.hpp"

using namespace tseg;
using namespace tseg::testing;

namespace {
std::size_t allocations = 0, allocated_bytes = 0;
}

// NOLINTBEGIN(*-no-malloc)
[[gnu::noinline]] void* operator new(std::size_t size) {
  ++allocations;
  allocated_bytes += size;
  if (void* memory = std::malloc(size)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  return std::malloc(size);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
// NOLINTEND(*-no-malloc)

TEST_CASE("the mean of one channel takes under 4 KB, and never allocates in push") {
  Eigen::VectorXd y = noise(6000, 1) + stairs({0, 9, 0, 9, 0, 9}, 1000);
  y.tail(2500) *= 100;
  const std::size_t bytes = allocated_bytes;
  Detector detector(Mean{});
  const std::size_t held = sizeof detector + allocated_bytes - bytes;
  const std::size_t before = allocations;
  int alarms = 0;
  for (const double value : y) alarms += detector.push(value) ? 1 : 0;
  const std::size_t made = allocations - before;
  CHECK((made == 0 && alarms >= 5));
  CHECK(held <= 4096);
}

TEST_CASE("summaries on the heap are reused") {
  Eigen::MatrixXd x(3000, 3);
  x << noise(3000, 1), noise(3000, 2), noise(3000, 3);
  const auto allocations_of = [&]<class M>(const M& model) {
    Detector<M, Eigen::Dynamic> detector(model, rare);
    detector.prime(x.topRows(500));
    const std::size_t before = allocations;
    for (Index row = 500; row < x.rows(); ++row) detector.push(x.row(row));
    return allocations - before;
  };
  CHECK(allocations_of(Mean{}) == 0);
  CHECK(allocations_of(Linear<Likelihood>{}) == 0);
  CHECK(allocations_of(Arx{}) == 0);
  CHECK(allocations_of(sum_of(on_columns({0, 1}, Regression{}), on_columns({2}, Kernel{}))) == 0);
}

TEST_CASE("chrono stamps and epoch nanoseconds stay exact") {
  using namespace std::chrono;
  const Eigen::VectorXd y = noise(1000, 2) + stairs({0, 100}, 500);
  const auto check = [&]<class Stamp>(Stamp first, auto step, double time_of_500) {
    Detector detector(Mean{}, rare);
    SlidingWindow stream(Mean{}, MaxCost{2000});
    std::vector<double> times;
    for (int row = 0; row < 1000; ++row) {
      const Stamp now = first + row * step;
      if (const auto alarm = detector.push(now, y[row])) times.push_back(alarm->start_time);
      for (const auto& piece : stream.push(now, y[row])) times.push_back(piece.end_time);
    }
    CHECK(times == std::vector{time_of_500, time_of_500});
    CHECK((detector.template stamp<Stamp>(time_of_500) == first + 500 * step));
    CHECK((stream.template stamp<Stamp>(time_of_500) == first + 500 * step));
  };
  constexpr std::int64_t epoch = 1'700'000'000'123'456'789;
  check(epoch, 3, 1500);
  check(1'700'000'000L, 2, 1'700'001'000);
  check(sys_time<nanoseconds>(nanoseconds(epoch)), nanoseconds(2), 1e-6);
  check(minutes(7), minutes(1), 30'000);

  Detector mixed(Mean{});
  mixed.push(seconds(1), 0.0);
  CHECK_THROWS_WITH(mixed.push(milliseconds(2000), 0.0), Says("one type"));
}

TEST_CASE(
    "a stream goes on after a refused sample, a stamp that leapt ahead, and a clock that was set back") {
  const Eigen::VectorXd y = noise(6000, 3) + stairs({0, 0, 0, 0, 0, 100}, 1000);
  const auto run = [&](auto& stream, const auto& take) {
    for (int row = 0; row < 6000; ++row) {
      const double time = row < 4000 ? row : row - 3600;
      if (row == 2500) {
        CHECK_THROWS_WITH(stream.push(7, 0.0), Says("row 2500: time runs backwards"));
        CHECK_THROWS_WITH(stream.push(time, infinity), Says("row 2500"));
      }
      if (row == 4000) stream.set_clock_back();
      take(stream.push(row == 30 || row == 3000 ? 9e12 : time, y[row]));
    }
  };
  Rows found;
  const auto note_alarm = [&](const auto& alarm) {
    if (alarm) found.push_back(alarm->start);
  };
  Detector levels(Mean{}, rare);
  run(levels, note_alarm);
  Detector lines(Linear{}, rare);
  run(lines, note_alarm);
  Swab search(Mean{}, Penalty{40});
  run(search, [&](const auto& pieces) {
    for (const auto& piece : pieces) found.push_back(piece.end);
  });
  for (const auto& piece : search.finish()) found.push_back(piece.end);
  CHECK(found == Rows{5000, 5000, 5000, 6000});
  CHECK((levels.open_segment()->begin == 5000 && lines.open_segment()->begin == 5000));
}

TEST_CASE("a warm-up that the model refuses is reported once, and another begins") {
  const Eigen::VectorXd y = noise(400, 4);
  Detector detector(Arx{});
  int refusals = 0;
  for (int row = 0; row < 400; ++row) {
    try {
      detector.push(row < 64 ? row * row / 64.0 : row, y[row]);
    } catch (const InvalidInput&) {
      ++refusals;
    }
  }
  CHECK((refusals == 1 && detector.open_segment()->begin == 64));
}

TEST_CASE("a count that is not whole is refused when it comes, in the warm-up too") {
  Detector detector(Poisson{});
  for (int row = 0; row < 200; ++row) {
    if (row % 100 == 5) CHECK_THROWS_WITH(detector.push(0.5), Says("row " + std::to_string(row)));
    CHECK_FALSE(detector.push(row % 3));
  }
  CHECK(detector.open_segment()->samples == 200);
}
