#include <cmath>
#include <vector>

#include <tseg/model/arx.hpp>
#include <tseg/model/linear.hpp>
#include <tseg/model/mean.hpp>
#include <tseg/model/poisson.hpp>
#include <tseg/monitor/detector.hpp>

#include "support/alarm_trials.hpp"
#include "support/catch.hpp"

using namespace tseg;
using namespace tseg::testing;

namespace {

template <class M>
auto maker(M model, double run_length = 1e4) {
  return [=] { return Detector(model, {.run_length = run_length}); };
}

}  // namespace

TEST_CASE("the quantile of chi-square matches its tables and its closed form") {
  CHECK(detail::chi_square_quantile(0.05, 1) == Approx(3.841459));
  CHECK(detail::chi_square_quantile(0.001, 10) == Approx(29.588298));
  CHECK(detail::chi_square_quantile(0.01, 100) == Approx(135.806723));
  for (const double tail : {1e-2, 1e-5, 1e-18})
    CHECK(detail::chi_square_quantile(tail, 2) == Approx(-2 * std::log(tail)));
}

TEST_CASE("changes are found within their delays", "[large]") {
  const auto noise = draw_stream(white_noise, 1'500'000, 1);
  const auto step = [](double size) { return [size](double value, Index) { return value + size; }; };
  CHECK(mean_delay(maker(Mean{}), noise, step(0.5)) < 70);
  CHECK(mean_delay(maker(Mean{}), noise, step(-1)) < 20);
  CHECK(mean_delay(maker(Mean{}), noise, step(3)) < 4);
  CHECK(mean_delay(maker(Mean<Likelihood>{}), noise,
                   [](double value, Index) { return value * std::sqrt(2); }) < 85);
}

TEST_CASE("false alarms are at most twice as frequent as asked, on any of these noises", "[large]") {
  const NoiseLaw laws[] = {white_noise, ar1_noise(0.7), student_noise, exponential_noise,
                           overdispersed_counts};
  const int law = GENERATE(range(0, 5));
  const bool fresh = GENERATE(false, true);
  CAPTURE(law, fresh);
  const auto noise = draw_stream(laws[law], 1'000'000, 2);
  CHECK(measured_run_length(maker(Mean{}), noise, fresh) > 5000);
  CHECK(measured_run_length(maker(Mean<Likelihood>{}), noise, fresh) > 5000);
  CHECK(measured_run_length(maker(Linear{}), noise, fresh) > 5000);
  if (law == 1) CHECK(measured_run_length(maker(Arx{.na = 1}), noise, fresh) > 5000);
  if (law == 4) CHECK(measured_run_length(maker(Poisson{}), noise, fresh) > 5000);
}

TEST_CASE("on white noise the run length is about the one asked for") {
  const auto noise = draw_stream(white_noise, 60'000, 3);
  CHECK(measured_run_length(maker(Mean{}, 1000), noise, false) == Approx(1250).margin(750));
}
