#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tseg/core/segmentation.hpp>
#include <tseg/io/json.hpp>
#include <tseg/io/plot_segments.hpp>
#include <tseg/io/series_file.hpp>
#include <tseg/model/linear.hpp>
#include <tseg/search/penalty_path.hpp>
#include <tseg/search/stream.hpp>

#include "../common/series_job.hpp"

namespace tseg::cli {

/// The arguments of `tseg segment`.
struct SegmentJob : SeriesJob {
  std::optional<std::string> model, search;
  Rules rules;
  bool allow_slow = false;
  std::optional<Index> components;
  std::optional<double> accuracy;
  std::vector<Index> orders;
  bool no_constant = false, spliced = false, final_state = false;
  std::optional<double> resample, tolerance;
  bool wants_path = false;
  std::vector<double> path_range;
  StreamOptions stream;
  std::optional<std::string> min_change;
  std::vector<std::string> seasons, changes;
  std::optional<Index> seed;

  /// Whether the job names no method, and no rule that only a method can keep.
  bool is_default() const { return !model && !search && !wants_path && !rules.max_cost && !rules.max_total; }

  bool online() const { return search == "sliding-window" || search == "swab"; }

  /// Whether segments are printed while the input is still arriving.
  bool live() const { return online() && can_stream() && !resample && !final_state; }

  /// Throws if the model cannot take the file's columns.
  void check(const io::SeriesInfo& info) const;
};

/// A result of any model, ready to print.
struct Report {
  std::vector<Piece<io::Json>>
      pieces;  ///< Each fit is an object. The table shows its numbers and short arrays.
  std::optional<double> penalty;
  std::optional<NearMisses> near_misses;  ///< If the method looks for them.
  Eigen::MatrixXd fitted;  ///< Of the leading channels, if a plot is wanted and the model predicts.
  io::Json extras = io::Json::object();      ///< More keys for the JSON object.
  std::vector<std::string> remarks;          ///< More lines under the table.
  std::vector<std::string> evidence_header;  ///< A second table, if it has rows.
  std::vector<std::vector<std::string>> evidence;
  std::vector<Index> states;          ///< Of each piece, if the method gives them.
  std::vector<io::BorderNote> notes;  ///< For the plot.
  PenaltyPath path;                   ///< If it is wanted.
  bool wants_final_state = false;
};

/// `describe(fit)`, or `describe(piece)`, gives a fit's JSON.
template <class Fit>
Piece<io::Json> described(const Piece<Fit>& p, const auto& describe) {
  Piece<io::Json> result{p.begin, p.end, p.begin_time, p.end_time, p.samples, p.cost, p.gain};
  if constexpr (requires { describe(p.fit); }) {
    result.fit = describe(p.fit);
  } else {
    result.fit = describe(p);
  }
  return result;
}

template <class Fit>
Report report_of(const SegmentJob& job, const io::SeriesFile& file, const Segmentation<Fit>& result,
                 const auto& describe) {
  Report report{.penalty = result.penalty(), .wants_final_state = job.final_state};
  if (result.runner_up() || !result.excursions().empty()) report.near_misses = result.near_misses();
  for (const auto& piece : result) report.pieces.push_back(described(piece, describe));
  if constexpr (PredictingFit<Fit, Timed<View<double>>>) {
    if (!job.output.plot.empty() && !job.has_groups()) report.fitted = result.fitted(series_of(file));
  }
  return report;
}

/// Reads the series or its groups, has `analyse` report on each, and prints the result.
void report_on_series(const SegmentJob& job, const std::function<Report(io::SeriesFile&)>& analyse);

/// A number if there is one channel, otherwise an array.
inline io::Json channels_json(const Eigen::VectorXd& values) {
  return values.size() == 1 ? io::Json(values[0]) : io::json_of(values);
}

inline io::Json optional_json(const std::optional<double>& value) {
  return value ? io::Json(*value) : io::Json();
}

io::Json describe_line(const Piece<LineFit<Eigen::Dynamic>>& piece);
PenaltyPathOptions path_options(const SegmentJob& job);

// Each model's entry. They stand in several files so that they compile side by side.
void segment_default(const SegmentJob& job);
void segment_mean(const SegmentJob& job);
void segment_gaussian(const SegmentJob& job);
void segment_linear(const SegmentJob& job);
void segment_continuous(const SegmentJob& job);
void segment_arx(const SegmentJob& job);
void segment_regression(const SegmentJob& job);
void segment_poisson(const SegmentJob& job);
void segment_median(const SegmentJob& job);
void segment_kernel(const SegmentJob& job);
void segment_pattern(const SegmentJob& job);
void segment_pca(const SegmentJob& job);

}  // namespace tseg::cli
