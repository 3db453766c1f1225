#include "print.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <tseg/curves/final_state.hpp>
#include <tseg/io/plot_segments.hpp>

#include "near_misses.hpp"

namespace tseg::cli {
namespace {

bool fits_in_cell(const io::Json& value) {
  constexpr std::size_t longest_array = 4;
  return value.is_primitive() ||
         (value.is_array() && value.size() <= longest_array &&
          std::all_of(value.begin(), value.end(), [](const auto& item) { return item.is_primitive(); }));
}

std::string cell(const io::Json& value) {
  if (value.is_number()) return number(value.get<double>());
  if (value.is_string()) return value.get<std::string>();
  if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
  std::vector<std::string> items;
  if (value.is_array()) std::transform(value.begin(), value.end(), std::back_inserter(items), cell);
  return items.empty() ? "-" : fmt::to_string(fmt::join(items, " "));
}

io::Json final_state_json(const SegmentJob& job, const io::SeriesFile& file,
                          const Segmentation<io::Json>& result) {
  const auto state = final_state(series_of(file), result, {.tolerance = job.tolerance});
  return {{"begin", file.first_row + state.piece.begin},
          {"value", state.value},
          {"slope", state.slope},
          {"noise", state.noise},
          {"time_constant", optional_json(state.time_constant)},
          {"level", optional_json(state.level)},
          {"settled", state.settled}};
}

void print_final_state(const io::Json& state) {
  print_line(fmt::format("Final state, from row {}: value {}, slope {}{}; {}.", cell(state["begin"]),
                         cell(state["value"]), cell(state["slope"]),
                         state["level"].is_null() ? "" : ", heading for " + cell(state["level"]),
                         state["settled"] ? "settled" : "not settled"));
}

std::string method(const SegmentJob& job) {
  if (job.model) return *job.model + (job.search ? ", " + *job.search : "");
  const Rules& rules = job.rules;
  const bool has_rule = rules.count || rules.penalty || rules.min_size || rules.sensitivity != 1;
  return has_rule || job.min_change || !job.seasons.empty() || !job.changes.empty() ? "default method"
                                                                                    : "no settings";
}

}  // namespace

Stamps stamps_of(const io::SeriesFile& file, Span rows) {
  return {file.stamp(rows.begin), file.stamp(rows.end - 1), file.first_row};
}

io::Json piece_json(const Piece<io::Json>& piece, Stamps stamps) {
  io::Json json{{"begin", stamps.first_row + piece.begin}, {"end", stamps.first_row + piece.end}};
  if (!stamps.first.empty()) json.update({{"begin_time", stamps.first}, {"last_time", stamps.last}});
  json.update({{"samples", piece.samples}, {"cost", piece.cost}, {"gain", piece.gain}, {"fit", piece.fit}});
  return json;
}

PieceColumns::PieceColumns(const std::vector<Piece<io::Json>>& pieces, bool has_time)
    : header_{"begin", "end"}, has_time_(has_time) {
  if (has_time) header_.insert(header_.end(), {"from", "to"});
  header_.insert(header_.end(), {"cost", "gain"});
  for (const auto& piece : pieces) {
    for (const auto& item : piece.fit.items()) {
      omits_ |= !fits_in_cell(item.value());
      if (fits_in_cell(item.value()) && std::ranges::count(fit_keys_, item.key()) == 0)
        fit_keys_.push_back(item.key());
    }
  }
  header_.insert(header_.end(), fit_keys_.begin(), fit_keys_.end());
}

std::vector<std::string> PieceColumns::cells(const Piece<io::Json>& piece, Stamps stamps) const {
  std::vector<std::string> row{std::to_string(stamps.first_row + piece.begin),
                               std::to_string(stamps.first_row + piece.end)};
  if (has_time_) row.insert(row.end(), {std::string(stamps.first), std::string(stamps.last)});
  row.insert(row.end(), {number(piece.cost), piece.begin == 0 ? "-" : number(piece.gain)});
  for (const auto& key : fit_keys_) row.push_back(cell(piece.fit.value(key, io::Json())));
  return row;
}

io::Json summary_json(const std::optional<std::string>& model, const std::optional<std::string>& search,
                      const io::SeriesInfo& info, Index rows, Index skipped_rows) {
  io::Json json{{"model", model.value_or("auto")},
                {"rows", rows},
                {"skipped_rows", skipped_rows},
                {"columns", info.names}};
  if (search) json["search"] = *search;
  json["time"] = info.has_time() ? io::Json(info.time_name) : io::Json();
  json["left_out"] = io::Json::array();
  for (const auto& [name, reason] : info.left_out)
    json["left_out"].push_back({{"column", name}, {"reason", reason}});
  json["notes"] = info.notes;
  return json;
}

void print_summary(const io::SeriesInfo& info, Index rows, Index skipped_rows) {
  const auto inputs = info.names.end() - info.inputs;
  std::string line =
      fmt::format("{} of {}", counted(rows, "row"), fmt::join(info.names.begin(), inputs, ", "));
  if (info.inputs > 0) line += fmt::format(", driven by {}", fmt::join(inputs, info.names.end(), ", "));
  if (info.has_time())
    line += fmt::format("; time is {}{}", info.time_name, info.dates ? " (rates are per second)" : "");
  print_line(line + (info.reversed ? "; sorted newest first, and counted from the oldest." : "."));
  if (skipped_rows > 0)
    print_line(counted(skipped_rows, "row") +
               " carried no weight: a value was missing or a spike, or history was lacking.");
  for (const auto& [name, reason] : info.left_out) print_line(fmt::format("Left out {}: {}.", name, reason));
  for (const auto& note : info.notes) print_line(note);
}

io::Json report_json(const SegmentJob& job, const io::SeriesFile& file, const Report& report) {
  const Segmentation<io::Json> result(report.pieces, report.penalty);
  io::Json json{{"borders", numbered(result.borders(), file)}, {"cost", result.cost()}};
  if (report.penalty) json["penalty"] = *report.penalty;
  json.update(summary_json(job.model, job.search, file, file.values.rows(), result.skipped_rows()));
  if (report.near_misses) json.update(near_misses_json(*report.near_misses, file));
  json.update(report.extras);
  if (report.wants_final_state) json["final_state"] = final_state_json(job, file, result);
  if (job.wants_path) json["penalty_path"] = path_json(report.path, file);
  io::Json& segments = json["segments"] = io::Json::array();
  for (const auto& piece : result)
    segments.push_back(piece_json(piece, stamps_of(file, {piece.begin, piece.end})));
  for (std::size_t i = 0; i < report.states.size(); ++i) segments[i]["state"] = report.states[i];
  return json;
}

void print_report(const SegmentJob& job, const io::SeriesFile& file, const Report& report) {
  const Segmentation<io::Json> result(report.pieces, report.penalty);
  const std::string headline = fmt::format("{} ({})", counted(result.size(), "segment"), method(job));
  const NearMisses near_misses = report.near_misses.value_or(NearMisses{});
  const io::Json state =
      report.wants_final_state && !job.output.json ? final_state_json(job, file, result) : io::Json();
  if (!job.output.plot.empty() && job.wants_path) {
    plot_path(job, report);
  } else if (!job.output.plot.empty()) {
    io::plot_segments(series_of(file), result.borders(), report.fitted,
                      {.title = headline,
                       .names = file.names,
                       .time = file.time_axis(),
                       .excursions = near_misses.excursions,
                       .notes = report.notes,
                       .states = report.states})
        .save(job.output.plot);
  }

  if (job.output.json) return print(io::json_text(report_json(job, file, report)));

  print_summary(file, file.values.rows(), result.skipped_rows());
  for (Index col = 0; col < file.values.cols() && file.values.cols() > 1 && result.skipped_rows() > 0;
       ++col) {
    const Index gaps = file.values.col(col).array().isNaN().count();
    if (5 * gaps > file.values.rows())
      print_line(
          fmt::format("{} lacks {} of the values; --columns can leave it out.", file.names[col], gaps));
  }
  print_line(fmt::format("{}: cost {}{}.", headline, number(result.cost()),
                         report.penalty ? ", penalty " + number(*report.penalty) : ""));
  print_line();
  const PieceColumns columns(report.pieces, file.has_time());
  std::vector<std::vector<std::string>> rows;
  for (const auto& piece : result)
    rows.push_back(columns.cells(piece, stamps_of(file, {piece.begin, piece.end})));
  std::vector<std::string> header = columns.header();
  const Index after_the_place = file.has_time() ? 4 : 2;
  if (!report.states.empty()) header.emplace(header.begin() + after_the_place, "state");
  for (std::size_t i = 0; i < report.states.size(); ++i)
    rows[i].insert(rows[i].begin() + after_the_place, std::to_string(report.states[i]));
  print_table(header, rows);
  print_line();
  print_line(result.size() > 1 ? fmt::format("Borders: {}", fmt::join(numbered(result.borders(), file), " "))
                               : "No border.");
  if (report.wants_final_state) print_final_state(state);
  if (columns.omits()) print_line("--json has the whole fits.");
  for (const auto& remark : report.remarks) print_line(remark);
  if (job.wants_path) print_path(report.path, file);
  if (!report.evidence.empty()) {
    print_line();
    print_table(report.evidence_header, report.evidence);
    print_line();
  }
  print_near_misses(near_misses, file);
}

}  // namespace tseg::cli
