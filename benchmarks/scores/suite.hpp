#pragma once

#include <algorithm>
#include <array>
#include <cstdio>
#include <functional>
#include <regex>
#include <string>
#include <vector>

#include <tseg/numeric/detail/quantile.hpp>

#include "../../tests/support/public_data.hpp"
#include "../../tests/support/recordings.hpp"
#include "simulations.hpp"

// One set of measures for every way of choosing borders with no settings.

namespace tseg::testing {

using Borders = std::vector<Index>;
using Method = std::function<Borders(const Recording&)>;

struct Scores {
  double quiet = 0, alert = 0;   ///< The share of right counts in simulations without changes, and with.
  double covering = 0, f1 = 0;   ///< On the Turing series of one channel.
  double half = 0, quarter = 0;  ///< The share of steps found that were added to server and traffic series.
  double borders = 0;            ///< In those as they are, on average.
  double faults = 0;   ///< The share of plant runs whose first border is the fault's, or rightly absent.
  double regimes = 0;  ///< The mean covering over the benchmarks of regimes.

  static constexpr const char* header = " quiet  alert  cover     F1   half quarter borders faults regimes";
  void print(const std::string& name) const {
    std::printf("%6.3f %6.3f %6.3f %6.3f %6.3f %7.3f %7.1f %6.2f %7.3f  %s\n", quiet, alert, covering, f1,
                half, quarter, borders, faults, regimes, name.c_str());
    std::fflush(stdout);
  }
};

class Suite {
 public:
  int draws = 200, first_seed = 1;
  bool verbose = false;    ///< Prints a line for each scene and series.
  bool all_kinds = false;  ///< Whether changes of spread and pattern are to be found.
  std::string parts = "simulations tcpd steps process regimes";

  std::regex only{""};  ///< The names of the scenes to simulate.

  Suite() {
    for (const auto& more : {harder_scenes(), awkward_scenes()})
      scenes_.insert(scenes_.end(), more.begin(), more.end());
    const auto folder = public_data("");
    if (!folder) return;
    turing_ = read_recordings(*folder / "tcpd");
    servers_ = read_recordings(*folder / "monitoring" / "nab", ".csv", true);
    plant_ = read_recordings(*folder / "process", ".dat");
    for (const char* name : {"tssb", "utsa", "skab", "mocap", "tables", "bee"})
      regimes_.push_back(read_recordings(*folder / "regimes" / name));
  }

  bool has_public_data() const { return !turing_.empty(); }

  /// TSSB, UTSA, SKAB, MoCap, the tables and the bees.
  const std::vector<std::vector<Recording>>& regimes() const { return regimes_; }

  Scores score(const Method& method) const {
    Scores scores;
    const auto wanted = [&](const char* part) { return parts.find(part) != std::string::npos; };
    if (wanted("simulations")) score_simulations(method, scores);
    if (!has_public_data()) return scores;
    if (wanted("tcpd")) score_turing(method, scores);
    if (wanted("steps")) score_added_steps(method, scores);
    if (wanted("process")) score_faults(method, scores);
    if (wanted("regimes")) score_regimes(method, scores);
    return scores;
  }

  /// The covering and the F1 of each Turing series of one channel.
  Eigen::ArrayX2d turing_scores(const Method& method) const {
    std::vector<double> all;
    for (const Recording& series : turing_) {
      const Borders found = method(series);
      const Index rows = series.values.rows();
      const std::array pair{covering(series.marks, found, rows), detection(series.marks, found, rows).f1};
      if (verbose)
        std::printf("covering %.3f, F1 %.3f: %s%s\n", pair[0], pair[1], series.name.c_str(),
                    listed(found).c_str());
      if (series.values.cols() == 1) all.insert(all.end(), pair.begin(), pair.end());
    }
    return Eigen::Array2Xd::Map(all.data(), 2, std::ssize(all) / 2).transpose();
  }

 private:
  static std::string listed(const Borders& borders) {
    constexpr std::size_t most = 12;
    std::string text;
    for (std::size_t i = 0; i < std::min(most, borders.size()); ++i) text += ' ' + std::to_string(borders[i]);
    return borders.size() > most ? text + " ... (" + std::to_string(borders.size()) + ')' : text;
  }

  void score_simulations(const Method& method, Scores& scores) const {
    std::vector<Scene> scenes = scenes_;
    if (all_kinds) {
      std::ranges::copy(kind_scenes(), std::back_inserter(scenes));
      for (Scene& scene : scenes) scene.borders += scene.of_other_kinds;
    }
    std::erase_if(scenes, [&](const Scene& scene) { return !std::regex_search(scene.name, only); });
    const auto quiet_scenes = static_cast<double>(std::ranges::count(scenes, 0, &Scene::borders));
    for (const Scene& scene : scenes) {
      double right = 0, too_many = 0;
      const int count = std::max(1, draws / (scene.borders > 50 ? 5 : 1));  // those are long
      for (int draw = 0; draw < count; ++draw) {
        Random random(first_seed + draw);
        const Index found = std::ssize(method(recording_of({}, scene.draw(random))));
        right += scene.allows(found) ? 1.0 / count : 0;
        too_many += found > scene.borders + scene.spare ? 1.0 / count : 0;
      }
      if (verbose)
        std::printf("%5.1f%% right, %5.1f%% too many: %s\n", 100 * right, 100 * too_many, scene.name.c_str());
      if (scene.borders == 0) scores.quiet += right / quiet_scenes;
      if (scene.borders > 0) scores.alert += right / (static_cast<double>(scenes.size()) - quiet_scenes);
    }
  }

  void score_turing(const Method& method, Scores& scores) const {
    const Eigen::ArrayX2d all = turing_scores(method);
    scores.covering = all.col(0).mean();
    scores.f1 = all.col(1).mean();
  }

  /// A lasting step, up or down by a share of the range between the 5th and 95th percentiles, goes somewhere
  /// in the middle half. It is found if a border lies within 1% of the rows.
  double share_found(const Method& method, const Recording& series, double size) const {
    const Index rows = series.values.rows();
    std::vector<double> values(series.values.data(), series.values.data() + rows);
    const double range = detail::quantile(values, 0.95) - detail::quantile(values, 0.05);
    const int steps = std::max(2, draws / 10);
    Random random(first_seed + rows);
    double found = 0;
    for (int draw = 0; draw < steps; ++draw) {
      Recording stepped = series;
      const Index border = random.integer(rows / 4, 3 * rows / 4);
      stepped.values.bottomRows(rows - border).array() += (draw % 2 == 0 ? size : -size) * range;
      found += std::ranges::any_of(method(stepped),
                                   [&](Index row) { return 100 * std::abs(row - border) <= rows; });
    }
    return found / steps;
  }

  void score_added_steps(const Method& method, Scores& scores) const {
    const auto count = static_cast<double>(servers_.size());
    for (const Recording& series : servers_) {
      const double half = share_found(method, series, 0.5), quarter = share_found(method, series, 0.25);
      const auto borders = static_cast<double>(method(series).size());
      if (verbose)
        std::printf("half %.2f, quarter %.2f, %3.0f borders: %s\n", half, quarter, borders,
                    series.name.c_str());
      scores.half += half / count;
      scores.quarter += quarter / count;
      scores.borders += borders / count;
    }
  }

  /// Each fault starts at row 160, and some take a while to show. The first run has none.
  void score_faults(const Method& method, Scores& scores) const {
    for (const Recording& run : plant_) {
      const Borders found = method(run);
      const bool right =
          &run == &plant_.front() ? found.empty() : !found.empty() && found[0] >= 155 && found[0] <= 260;
      if (verbose) std::printf("%s:%s\n", run.name.c_str(), listed(found).c_str());
      scores.faults += right ? 1 / static_cast<double>(plant_.size()) : 0;
    }
  }

  void score_regimes(const Method& method, Scores& scores) const {
    for (const auto& benchmark : regimes_) {
      double mean = 0;
      for (const Recording& series : benchmark)
        mean += covering(series.marks, method(series), series.values.rows()) /
                static_cast<double>(benchmark.size());
      if (verbose) std::printf("covering %.3f: %s and the like\n", mean, benchmark[0].name.c_str());
      scores.regimes += mean / static_cast<double>(regimes_.size());
    }
  }

  std::vector<Scene> scenes_ = basic_scenes();
  std::vector<Recording> turing_, servers_, plant_;
  std::vector<std::vector<Recording>> regimes_;
};

}  // namespace tseg::testing
