#include "near_misses.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tseg::cli {
namespace {

void print_excursions(std::vector<Excursion> shown, const io::SeriesFile& file) {
  constexpr Index most_shown = 10;
  const Index count = std::ssize(shown);
  if (count > most_shown) {
    std::ranges::sort(shown, {}, [](const Excursion& excursion) { return -std::abs(excursion.size); });
    shown.resize(most_shown);
    std::ranges::sort(shown, {}, &Excursion::begin);
  }
  print_line();
  print_line(fmt::format("Set aside {} as no lasting change{}:", counted(count, "excursion"),
                         count > most_shown ? "; --json has all, and these are the largest" : ""));
  std::vector<std::string> header{"begin", "end", "size"};
  if (file.has_time()) header.insert(header.begin() + 2, "from");
  if (file.names.size() > 1) header.emplace_back("in");
  std::vector<std::vector<std::string>> rows;
  for (const auto& [begin, end, channels, size] : shown) {
    auto& row = rows.emplace_back(std::vector{std::to_string(file.first_row + begin),
                                              std::to_string(file.first_row + end), number(size)});
    if (file.has_time()) row.emplace(row.begin() + 2, file.stamp(begin));
    if (file.names.size() == 1) continue;
    const std::size_t others = channels.size() - 1;
    row.push_back(file.names[channels[0]] + (others > 0 ? fmt::format(" and {} more", others) : ""));
  }
  print_table(header, rows);
}

}  // namespace

std::vector<std::string> names_of(const std::vector<Index>& channels, const io::SeriesFile& file) {
  std::vector<std::string> names;
  for (const Index channel : channels) names.push_back(file.names[channel]);
  return names;
}

io::Json near_misses_json(const NearMisses& near_misses, const io::SeriesFile& file) {
  io::Json json{{"excursions", io::Json::array()}, {"runner_up", nullptr}};
  for (const auto& [begin, end, channels, size] : near_misses.excursions) {
    io::Json& entry = json["excursions"].emplace_back(io::Json{{"begin", file.first_row + begin},
                                                               {"end", file.first_row + end},
                                                               {"channels", names_of(channels, file)},
                                                               {"size", size}});
    if (file.has_time())
      entry.update({{"begin_time", file.stamp(begin)}, {"last_time", file.stamp(end - 1)}});
  }
  if (const auto& next = near_misses.runner_up) {
    json["runner_up"] = {
        {"border", file.first_row + next->border}, {"gain", next->gain}, {"strength", next->strength}};
    if (file.has_time()) json["runner_up"]["time"] = file.stamp(next->border);
  }
  return json;
}

void print_near_misses(const NearMisses& near_misses, const io::SeriesFile& file) {
  if (const auto& next = near_misses.runner_up) {
    const std::string when = file.has_time() ? fmt::format(" ({})", file.stamp(next->border)) : "";
    print_line(fmt::format("Runner-up: row {}{}, with {:.0f}% of the evidence that a border needs.",
                           file.first_row + next->border, when, std::floor(100 * next->strength)));
  }
  if (!near_misses.excursions.empty()) print_excursions(near_misses.excursions, file);
}

}  // namespace tseg::cli
