#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <tseg/events/detail/alphabet.hpp>
#include <tseg/events/event.hpp>
#include <tseg/io/chart.hpp>

namespace tseg::io {

/// An e-sequence to draw.
struct Timeline {
  std::string title;
  std::vector<Event<std::string>> events;
  Axis time;
};

namespace detail {

/// The labels in order. Where there are too many, those that fill most of the timelines, the first above all.
inline std::vector<std::string> labels_to_draw(const std::vector<Timeline>& timelines, std::size_t most) {
  std::map<std::string, std::pair<double, double>> weights;  // in the first timeline, and in the others
  for (const Timeline& timeline : timelines) {
    for (const auto& event : timeline.events) {
      auto& [first, others] = weights[event.label];
      (&timeline == &timelines.front() ? first : others) += length(event) + 1e-300;
    }
  }
  std::vector<std::string> labels;
  for (const auto& entry : weights) labels.push_back(entry.first);
  std::ranges::sort(labels, [&](const auto& a, const auto& b) {
    return std::tie(weights[b], a) < std::tie(weights[a], b);
  });
  labels.resize(std::min(most, labels.size()));
  std::ranges::sort(labels, LabelOrder{});
  return labels;
}

/// Bars that no eye could tell apart are joined, so the file stays small however many intervals there are.
inline void draw_bars(Panel& panel, std::vector<Point> bars, Index row, double grain) {
  std::ranges::sort(bars, {}, &Point::x);
  const auto y = static_cast<double>(row);
  for (std::size_t i = 0; i < bars.size();) {
    auto [begin, end] = bars[i];
    while (++i < bars.size() && bars[i].x <= end + grain) end = std::max(end, bars[i].y);
    panel.rectangle({begin, y - 0.36}, {end, y + 0.36}, {.color = palette(row % 6)});
  }
}

}  // namespace detail

/// A panel for each e-sequence, such as a query and its matches. A label has the same row and colour in all.
inline Figure plot_events(const std::vector<Timeline>& timelines, std::string title = {}) {
  constexpr std::size_t most_labels = 24;
  const std::vector<std::string> labels = detail::labels_to_draw(timelines, most_labels);
  Figure figure{.title = std::move(title)};
  for (const Timeline& timeline : timelines) {
    std::map<std::string, std::vector<Point>> bars;
    double first = infinity;
    double last = -infinity;
    for (const auto& [label, begin, end] : timeline.events) {
      bars[label].push_back({begin, end});
      first = std::min(first, begin);
      last = std::max(last, end);
    }
    Panel& panel =
        figure.add({.title = timeline.title,
                    .x = timeline.time,
                    .y = {.categories = labels},
                    .height = 16.0 * static_cast<double>(std::max<std::size_t>(labels.size(), 2))});
    for (Index row = 0; row < std::ssize(labels); ++row) {
      if (auto own = bars.extract(labels[row])) {
        detail::draw_bars(panel, std::move(own.mapped()), row, (last - first) / 2000);
      }
    }
    if (!bars.empty()) panel.title += " (labels not drawn: " + std::to_string(bars.size()) + ')';
  }
  return figure;
}

/// A row for each true class and a column for each predicted one, shaded by the row's share.
/// `counts` is keyed by the pair (true, predicted).
inline Figure plot_confusion(const std::map<std::pair<std::string, std::string>, Index>& counts,
                             std::string title = {}) {
  detail::Alphabet<std::string> classes;
  std::map<std::string, double> totals;
  for (const auto& [pair, count] : counts) {
    classes.add(pair.first);
    classes.add(pair.second);
    totals[pair.first] += static_cast<double>(count);
  }
  classes.sort();
  Figure figure{.title = std::move(title), .width = 640};
  Panel& panel = figure.add({.x = {.label = "predicted", .categories = classes.labels()},
                             .y = {.label = "true", .categories = classes.labels()},
                             .height = std::clamp(36.0 * classes.size(), 120.0, 640.0)});
  for (const auto& [pair, count] : counts) {
    const double x = *classes.find(pair.second);
    const double y = *classes.find(pair.first);
    const double share = static_cast<double>(count) / totals[pair.first];
    panel.rectangle({x - 0.5, y - 0.5}, {x + 0.5, y + 0.5},
                    {.color = palette(x == y ? 0 : 1), .opacity = 0.1 + 0.5 * share});
    if (classes.size() <= 20)
      panel.text({x, y}, std::to_string(count), {.color = "#222", .anchor = Anchor::middle});
  }
  return figure;
}

}  // namespace tseg::io
