#include <fmt/format.h>

#include <tseg/curves/arx_orders.hpp>
#include <tseg/curves/final_state.hpp>
#include <tseg/model/arx.hpp>
#include <tseg/model/spliced.hpp>

#include "../common/quantities.hpp"
#include "search.hpp"

namespace tseg::cli {
namespace {

io::Json optionals_json(const auto& values) {
  io::Json json = io::Json::array();
  for (const auto& value : values) json.push_back(optional_json(value));
  return json;
}

io::Json describe_arx(const ArxFit& fit) {
  const std::span errors(fit.errors);
  const auto na = static_cast<std::size_t>(fit.a.size());
  io::Json poles = io::Json::array();
  for (const auto pole : fit.poles) poles.push_back({pole.real(), pole.imag()});
  io::Json json{{"constant", fit.constant},
                {"a", io::json_of(fit.a)},
                {"b", io::json_of(fit.b)},
                {"variance", optional_json(fit.variance)}};
  if (!fit.gains.empty())
    json["static_gain"] = fit.gains.size() == 1 ? optional_json(fit.gains[0]) : optionals_json(fit.gains);
  json["level"] = optional_json(fit.level);
  json["poles"] = poles;
  json["std_errors"] = {{"constant", optional_json(fit.constant_error)},
                        {"a", optionals_json(errors.first(na))},
                        {"b", optionals_json(errors.subspan(na))}};
  json["identified"] = {{"a", std::vector(fit.identified.begin(), fit.identified.begin() + fit.a.size())},
                        {"b", std::vector(fit.identified.begin() + fit.a.size(), fit.identified.end())}};
  return json;
}

io::Json describe_regression(const RegressionFit& fit) {
  return {{"constant", fit.constant},
          {"coefficients", io::json_of(fit.coefficients)},
          {"variance", optional_json(fit.variance)},
          {"std_errors",
           {{"constant", optional_json(fit.constant_error)}, {"coefficients", optionals_json(fit.errors)}}},
          {"identified", fit.identified}};
}

Arx<> given_arx(const SegmentJob& job) { return with_orders(Arx{.constant = !job.no_constant}, job.orders); }

Segmentation<ArxFit> search_arx(const SegmentJob& job, const io::SeriesFile& file, const Arx<>& arx) {
  return job.spliced ? batch_search(job, file, Spliced{arx}) : search(job, file, arx);
}

void check_sampling(const io::SeriesFile& file) {
  try {
    even_step(series_of(file));
  } catch (const InvalidInput& error) {
    detail::fail_at(error.place().value(), error.cause(), " with --resample");
  }
}

Report analyse_arx(const SegmentJob& job, const io::SeriesFile& file, Arx<> arx) {
  check_sampling(file);
  const auto choose = [&](const std::vector<Index>& borders) {
    arx = choose_orders(series_of(file), {.borders = borders});
    arx.constant = !job.no_constant;
  };
  if (job.orders.empty()) {
    choose({});
    if (job.rules.count > 1) {
      // Changes that were overlooked call for high orders, which short segments may not have the rows for.
      if (file.values.rows() / *job.rules.count < 60) arx.na = arx.nb = 1;
      choose(search_arx(job, file, arx).borders());
    }
  }
  const auto result = search_arx(job, file, arx);

  Report report = report_of(job, file, result, describe_arx);
  bool all_identified = true;
  for (Index i = 0; i < result.size(); ++i) {
    const auto response = detail::response_of(series_of(file), {result[i].begin, result[i].end}, arx.nk);
    report.pieces[i].fit["time_constant"] = optional_json(response.fit().time_constant());
    all_identified &= std::ranges::all_of(result[i].fit.identified, std::identity{});
  }
  report.extras["orders"] = {{"na", arx.na}, {"nb", arx.nb}, {"nk", arx.nk}};
  report.remarks.push_back(
      fmt::format("Orders {},{},{}{}. A time constant is that of a first-order response fitted to the curve.",
                  arx.na, arx.nb, arx.nk, job.orders.empty() ? ", chosen by BIC" : ""));
  if (!all_identified)
    report.remarks.emplace_back(
        "Some coefficients cannot be identified, as when an input is constant; --json marks them.");
  report.path = job.spliced ? wanted_path(job, file, Spliced{arx}) : wanted_path(job, file, arx);
  report.wants_final_state |= file.inputs == 0;
  return report;
}

}  // namespace

void segment_arx(const SegmentJob& job) {
  const Arx arx = given_arx(job);
  if (job.live()) return segment_live(job, arx, describe_arx);
  report_on_series(job, [&](const io::SeriesFile& file) { return analyse_arx(job, file, arx); });
}

void segment_regression(const SegmentJob& job) {
  if (job.columns.inputs.empty()) throw UsageError("--model regression needs --inputs");
  segment_with(job, Regression{.constant = !job.no_constant}, describe_regression);
}

}  // namespace tseg::cli
