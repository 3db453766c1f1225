#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include <tseg/analysis/changes.hpp>
#include <tseg/core/segmentation.hpp>
#include <tseg/io/change_text.hpp>
#include <tseg/io/chart.hpp>

namespace tseg::io {

/// Text beside a border, in the panel of the first of its channels.
struct BorderNote {
  Index border;
  std::vector<Index> channels;
  std::string text;
};

struct SegmentPlot {
  std::string title;
  std::vector<std::string> names;  ///< Of the channels.
  Axis time{.label = "time"};
  Index max_panels = 8;
  std::vector<Excursion> excursions;  ///< Are shaded. Those of a result are, if this is empty.
  std::vector<BorderNote> notes;      ///< Of too many channels, those that they name are shown first.
  std::vector<Index> states;          ///< Of each piece, from 1. They are drawn as a strip on top.
};

/// What changed at each border.
template <int Channels>
std::vector<BorderNote> notes_of(const Changes<Channels>& changes) {
  std::vector<BorderNote> notes;
  for (const auto& evidence : changes.evidence())
    notes.push_back({evidence.border, evidence.channels, change_text(evidence.what)});
  return notes;
}

namespace detail {

/// Ascending. Each note's clearest channel comes before any note's second.
inline std::vector<Index> shown_channels(const SegmentPlot& options, Index cols) {
  std::vector<Index> shown;
  const auto add = [&](Index col) {
    if (std::ssize(shown) < options.max_panels && std::ranges::count(shown, col) == 0) shown.push_back(col);
  };
  for (Index rank = 0; rank < options.max_panels; ++rank) {
    for (const BorderNote& note : options.notes) {
      if (rank < std::ssize(note.channels)) add(note.channels[rank]);
    }
  }
  for (Index col = 0; col < cols; ++col) add(col);
  std::ranges::sort(shown);
  return shown;
}

/// `edges` are the times at which the pieces begin, and the last row's.
inline void draw_states(Panel& panel, const std::vector<Index>& states, const std::vector<double>& edges) {
  const double duration = edges.back() - edges.front();
  double drawn_to = edges.front();
  for (std::size_t i = 0; i < states.size(); ++i) {
    if (edges[i + 1] - drawn_to < duration / 800) continue;
    const double from = std::exchange(drawn_to, edges[i + 1]);
    panel.band(from, drawn_to, {.color = palette(states[i] - 1), .opacity = 0.35});
    if (drawn_to - from > duration / 60)
      panel.text({std::midpoint(from, drawn_to), 0}, std::to_string(states[i]),
                 {.color = "#222", .anchor = Anchor::middle});
  }
}

/// Notes take turns between the top and the bottom, and one that finds no room is left out.
inline void draw_notes(Panel& panel, const std::vector<BorderNote>& notes, Index col,
                       const Series auto& series) {
  constexpr double letters_across = 115;
  const double first = time_of(series, 0), last = time_of(series, series.rows() - 1);
  const double letter = (last - first) / letters_across;
  std::array<double, 2> taken_to{-infinity, -infinity};
  for (const BorderNote& note : notes) {
    if (note.channels.empty() || note.channels[0] != col) continue;
    const double width = letter * static_cast<double>(note.text.size() + 1);
    const double after = time_of(series, note.border) + letter / 2;
    const double from = after + width > last ? after - width : after;
    const std::size_t line = from > taken_to[0] ? 0 : 1;
    if (from <= taken_to[line]) continue;
    taken_to[line] = from + width;
    const bool follows = from == after;
    panel.text({follows ? after : after - letter, line == 0 ? infinity : -infinity}, note.text,
               {.color = "#222", .anchor = follows ? Anchor::start : Anchor::end});
  }
}

}  // namespace detail

/// One panel for each channel, with its data, the borders and, for the channels that `fitted` has, the fitted
/// curve. The file's size does not grow with the rows or the borders.
template <SeriesInput Input>
Figure plot_segments(const Input& input, const std::vector<Index>& borders, const Eigen::MatrixXd& fitted,
                     const SegmentPlot& options = {}) {
  const auto series = as_series(input);
  const std::vector<Index> channels = detail::shown_channels(options, series.cols());
  const Index shown = std::ssize(channels);
  Figure figure{.title = options.title, .shared_x = true};
  if (shown < series.cols()) {
    figure.title += (options.notes.empty() ? " (the first " : " (") + std::to_string(shown) + " of " +
                    std::to_string(series.cols()) + " channels)";
  }
  if (options.states.size() > 1) {
    detail::require(options.states.size() == borders.size() + 1, "the plot needs a state for each of ",
                    borders.size() + 1, " pieces; got ", options.states.size());
    std::vector<double> edges{time_of(series, 0)};
    for (const Index border : borders) edges.push_back(time_of(series, border));
    edges.push_back(time_of(series, series.rows() - 1));
    Panel& strip = figure.add({.x = options.time, .y = {.categories = {"state"}}, .height = 20});
    strip.x.label.clear();
    detail::draw_states(strip, options.states, edges);
  }
  const double duration = series.rows() == 0 ? 0 : time_of(series, series.rows() - 1) - time_of(series, 0);
  constexpr std::size_t most_notes = 24;
  const bool crowded = borders.size() > 150;
  for (const Index col : channels) {
    const std::string name = col < std::ssize(options.names) ? options.names[col] : "value";
    Panel& panel = figure.add({.x = options.time, .y = {.label = name}, .height = shown > 2 ? 110.0 : 240.0});
    if (col != channels.back()) panel.x.label.clear();
    const auto legend = [&](const char* label) { return col == channels[0] ? label : ""; };

    double shaded_to = -infinity;
    for (const Excursion& excursion : options.excursions) {
      const double from = time_of(series, excursion.begin), to = time_of(series, excursion.end - 1);
      if (to - shaded_to < duration / 200 || std::ranges::count(excursion.channels, col) == 0) continue;
      panel.band(from, shaded_to = to, {.color = palette(2), .opacity = 0.3, .label = legend("excursion")});
    }
    double last_rule = -infinity;
    for (const Index border : borders) {
      const double time = time_of(series, border);
      if (time - last_rule < duration / 800) continue;
      panel.vertical_rule(
          last_rule = time,
          {.color = palette(1), .width = 1, .opacity = crowded ? 0.2 : 0.8, .label = legend("border")});
    }
    panel.line(series.rows(), [&](Index row) { return Point{time_of(series, row), series(row, col)}; },
               {.color = grey, .width = 1, .label = legend("data")});
    if (!options.notes.empty() && options.notes.size() <= most_notes)
      detail::draw_notes(panel, options.notes, col, series);
    if (col >= fitted.cols()) continue;

    const Style style{.width = crowded ? 1.0 : 2.0, .label = legend("fit")};
    const auto draw = [&](Index begin, Index end) {
      panel.line(
          end - begin, [&](Index i) { return Point{time_of(series, begin + i), fitted(begin + i, col)}; },
          style);
    };
    // Each piece is a line of its own, so that jumps stay open, unless the pieces are too narrow to tell
    // apart.
    Index begin = 0;
    for (std::size_t i = 0; i < borders.size() && !crowded; begin = borders[i++]) draw(begin, borders[i]);
    draw(begin, series.rows());
  }
  return figure;
}

/// The same for a search's result.
template <SeriesInput Input, class Fit>
Figure plot_segments(const Input& series, const Segmentation<Fit>& result, SegmentPlot options = {}) {
  if (options.excursions.empty()) options.excursions = result.excursions();
  Eigen::MatrixXd fitted;
  if constexpr (PredictingFit<Fit, SeriesOf<Input>>) fitted = result.fitted(series);
  return plot_segments(series, result.borders(), fitted, options);
}

/// The same for `segment`, with the states and what changed.
template <SeriesInput Input, int Channels>
Figure plot_segments(const Input& series, const Changes<Channels>& result, SegmentPlot options = {}) {
  if (options.notes.empty()) options.notes = notes_of(result);
  if (options.states.empty()) options.states = result.states();
  return plot_segments(series, static_cast<const Segmentation<LineFit<Channels>>&>(result),
                       std::move(options));
}

}  // namespace tseg::io
