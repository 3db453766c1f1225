#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <tseg/io/event_file.hpp>
#include <tseg/io/json.hpp>
#include <tseg/io/plot_events.hpp>

#include "../common/cluster_report.hpp"
#include "input.hpp"
#include "methods.hpp"

namespace tseg::cli {
namespace {

using io::EventFile;
using io::Json;
using Rows = std::vector<std::vector<std::string>>;

std::string joined(const std::vector<std::string>& classes) {
  std::string text;
  for (const std::string& name : classes) text += (text.empty() ? "" : "|") + name;
  return text;
}

const EventMethod& classifier(const EventOptions& options) {
  if (options.k && options.method == "svm")
    throw UsageError("-k counts neighbours, and --method svm has none");
  return event_method(options.method.value_or(options.k ? "weighted" : "svm"));
}

io::Timeline timeline(const EventFile& file, Index i, const std::string& title) {
  return {title, file.sequences[i], {.dates = file.dates, .origin = file.origin}};
}

/// Draws the first query above its nearest matches.
void plot_matches(const std::string& path, const std::string& title, const EventFile& stored,
                  const EventFile& queries, const Neighbours& matches) {
  constexpr std::size_t most_matches = 8;
  std::vector timelines = {timeline(queries, 0, "Query " + queries.names[0])};
  for (const auto& [index, distance] : matches) {
    const std::string classes =
        stored.classes[index].empty() ? "" : ", class " + joined(stored.classes[index]);
    timelines.push_back(
        timeline(stored, index, stored.names[index] + ": distance " + number(distance, 3) + classes));
    if (timelines.size() > most_matches) break;
  }
  io::plot_events(timelines, title).save(path);
}

void report(const EventOptions& options, Json json, const std::string& summary,
            const std::vector<std::string>& header, const Rows& rows, const std::vector<std::string>& notes) {
  json["notes"] = notes;
  if (options.output.json) return print(io::json_text(json));
  print_line(summary);
  for (const std::string& note : notes) print_line(note);
  print_line();
  print_table(header, rows);
}

void nearest(const EventOptions& options) {
  const EventFile stored = read_stored(options);
  std::set<std::vector<std::string>> classes(stored.classes.begin(), stored.classes.end());
  classes.erase(std::vector<std::string>{});
  const EventMethod& method =
      event_method(options.method.value_or(classes.size() > 1 ? "weighted" : "multiview"));
  const EventFile queries = read_queries(options, stored, method);
  const Index k = options.k.value_or(options.radius ? stored.size() : 3);
  const auto found =
      method.nearest(stored, queries, k, options.radius.value_or(infinity), options.execution("Searching"));
  if (!options.output.plot.empty()) {
    plot_matches(options.output.plot, "Nearest by " + method.name, stored, queries, found[0]);
  }

  Json results = Json::array();
  Rows rows;
  for (Index q = 0; q < queries.size(); ++q) {
    Json neighbours = Json::array();
    for (const auto& [i, distance] : found[q]) {
      neighbours.push_back(
          {{"sequence", stored.names[i]}, {"distance", distance}, {"classes", stored.classes[i]}});
      rows.push_back(
          {queries.names[q], std::to_string(neighbours.size()), stored.names[i], number(distance)});
      if (!classes.empty()) rows.back().push_back(joined(stored.classes[i]));
    }
    results.push_back({{"query", queries.names[q]}, {"neighbours", std::move(neighbours)}});
  }
  std::vector<std::string> header = {"query", "rank", "sequence", "distance"};
  if (!classes.empty()) header.emplace_back("class");
  report(options, {{"method", method.name}, {"queries", std::move(results)}},
         "Nearest of " + std::to_string(stored.size()) + " stored sequences by " + method.name + '.', header,
         rows, queries.notes);
}

void classify(const EventOptions& options) {
  const EventMethod& method = classifier(options);
  const EventFile stored = read_labelled(options);
  const EventFile queries = read_queries(options, stored, method);
  const auto predictions =
      method.classify(stored, queries, options.k.value_or(1), options.execution("Classifying"));
  if (!options.output.plot.empty()) {
    const EventMethod& near = method.nearest != nullptr ? method : event_method("multiview");
    const EventFile first{.sequences = {queries.sequences[0]}};
    plot_matches(
        options.output.plot,
        "Class " + joined(predictions[0].classes) + " by " + method.name + "; nearest by " + near.name,
        stored, queries,
        near.nearest(stored, first, options.k.value_or(3), infinity, options.execution("Drawing"))[0]);
  }

  Json results = Json::array();
  Rows rows;
  for (Index q = 0; q < queries.size(); ++q) {
    const auto& [classes, score] = predictions[q];
    results.push_back(
        {{"query", queries.names[q]}, {"class", classes[0]}, {"classes", classes}, {"score", score}});
    rows.push_back({queries.names[q], joined(classes), number(score, 3)});
  }
  report(
      options, {{"method", method.name}, {"queries", std::move(results)}},
      "Classified by " + method.name + " from " + std::to_string(stored.with_class()) + " stored sequences.",
      {"query", "class", "score"}, rows, queries.notes);
}

void evaluate(const EventOptions& options) {
  const EventMethod& method = classifier(options);
  EventFile file = read_labelled(options);
  const auto result = method.evaluate(file, options.k.value_or(1), options.execution("Evaluating"));
  if (!result.converged) file.notes.emplace_back("The solver stopped before it had converged.");

  std::map<std::pair<std::string, std::string>, Index> confusion;
  std::map<std::string, std::pair<Index, Index>, detail::LabelOrder> tallies;  // correct, total
  Json mistakes = Json::array();
  for (Index i = 0; i < file.size(); ++i) {
    const auto& predicted = result.predictions[i].classes;
    const bool correct = std::ranges::find_first_of(predicted, file.classes[i]) != predicted.end();
    for (const std::string& name : file.classes[i]) {
      ++confusion[{name, correct ? name : predicted[0]}];
      tallies[name].first += correct;
      ++tallies[name].second;
    }
    if (correct || predicted.empty()) continue;
    mistakes.push_back({{"sequence", file.names[i]}, {"classes", file.classes[i]}, {"predicted", predicted}});
  }
  const std::string summary =
      method.name +
      (result.folds == result.total ? ", leave-one-out: "
                                    : ", " + std::to_string(result.folds) + " folds: ") +
      std::to_string(result.correct) + " of " + std::to_string(result.total) + " correct (" +
      number(100 * result.accuracy(), 4) + "%)";
  if (!options.output.plot.empty()) io::plot_confusion(confusion, summary).save(options.output.plot);

  Json classes = Json::array();
  Rows rows;
  for (const auto& [name, tally] : tallies) {
    classes.push_back({{"class", name}, {"correct", tally.first}, {"total", tally.second}});
    rows.push_back({name, std::to_string(tally.first), std::to_string(tally.second)});
  }
  report(options,
         {{"method", method.name},
          {"correct", result.correct},
          {"total", result.total},
          {"accuracy", result.accuracy()},
          {"folds", result.folds},
          {"classes", std::move(classes)},
          {"mistakes", std::move(mistakes)}},
         summary, {"class", "correct", "total"}, rows, file.notes);
}

void cluster_sequences(const EventOptions& options, const ClusterRequest& request) {
  const EventFile file = read_stored(options);
  detail::check_cluster_items(file.size());
  const EventMethod& method = event_method(options.method.value_or("multiview"));
  ClusterItems items{.noun = "sequence",
                     .method = method.name,
                     .names = file.names,
                     .distances = method.distance_matrix(file, options.execution("Comparing")),
                     .notes = file.notes};
  for (const auto& classes : file.classes) items.classes.push_back(joined(classes));
  report_clusters(items, request, options.output);
}

void add_cluster(Command command) {
  auto& options = command.state<EventOptions>();
  auto& request = command.state<ClusterRequest>();
  command.input("FILE", options.stored, "The e-sequences");
  command.choice("--method", options.method, event_methods_with(&EventMethod::distance_matrix),
                 "multiview by default");
  add_cluster_options(command, request);
  add_event_options(command, options);
  command.action([&options, &request] { cluster_sequences(options, request); });
}

void add_files(Command command, EventOptions& options) {
  command.input("STORED", options.stored, "The known e-sequences");
  command.input("QUERIES", options.queries, "The e-sequences to look up");
  command.option("--query", options.query, "Only this one of the queries; --plot draws the first", "NAME");
}

void add_classifier(Command command, EventOptions& options) {
  command.choice("--method", options.method, event_methods_with(&EventMethod::classify),
                 "svm by default, or weighted with -k");
  command.option("-k", options.k, "How many neighbours vote; 1 by default");
}

}  // namespace

void add_events(Command program) {
  Command events = program.subcommand("events", "Match and classify records made of labelled intervals");
  const auto add = [&](const char* name, const char* help, void (*run)(const EventOptions&),
                       auto add_own_options) {
    Command command = events.subcommand(name, help);
    auto& options = command.state<EventOptions>();
    add_own_options(command, options);
    add_event_options(command, options);
    command.action([run, &options] { run(options); });
  };
  add("nearest", "Find the most similar stored sequences", nearest,
      [](Command command, EventOptions& options) {
        add_files(command, options);
        command.choice("--method", options.method, event_methods_with(&EventMethod::nearest),
                       "weighted by default, or multiview if there are no classes");
        command.option("-k", options.k, "How many to find; 3 by default, or all with --radius");
        command.option("--radius", options.radius, "Only those within this distance");
      });
  add("classify", "Predict each query's class", classify, [](Command command, EventOptions& options) {
    add_files(command, options);
    add_classifier(command, options);
  });
  add("evaluate", "Measure a method's leave-one-out accuracy", evaluate,
      [](Command command, EventOptions& options) {
        command.input("FILE", options.stored, "E-sequences with classes");
        add_classifier(command, options);
      });
  add_cluster(events.subcommand("cluster", "Group sequences without their classes"));
}

}  // namespace tseg::cli
