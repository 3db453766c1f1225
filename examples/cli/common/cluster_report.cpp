#include "cluster_report.hpp"

#include <algorithm>

#include <tseg/io/json.hpp>
#include <tseg/io/plot_dendrogram.hpp>

namespace tseg::cli {
namespace {

const std::vector<std::pair<std::string, Linkage>> linkages = {{"average", Linkage::average},
                                                               {"single", Linkage::single},
                                                               {"complete", Linkage::complete},
                                                               {"weighted", Linkage::weighted},
                                                               {"ward", Linkage::ward}};

std::string name_of(Linkage linkage) {
  return std::ranges::find(linkages, linkage, &std::pair<std::string, Linkage>::second)->first;
}

io::Json json_of(const ClusterItems& items, const Clustering& found, const std::string& linkage) {
  io::Json members = io::Json::array(), merges = io::Json::array();
  for (std::size_t i = 0; i < items.names.size(); ++i) {
    members.push_back({{items.noun, items.names[i]}, {"cluster", found.labels[i] + 1}});
    if (!items.classes[i].empty()) members.back()["class"] = items.classes[i];
  }
  for (const auto& [first, second, height, size] : found.tree.merges)
    merges.push_back({first, second, height, size});
  return {{"method", items.method},
          {"linkage", linkage},
          {"clusters", found.count},
          {"silhouette", found.silhouette},
          {items.noun + 's', std::move(members)},
          {"merges", std::move(merges)},
          {"notes", items.notes}};
}

}  // namespace

void add_cluster_options(Command command, ClusterRequest& request) {
  command = command.group("Clustering");
  command.option("-k,--clusters", request.options.count, "How many; chosen by the silhouette by default");
  command.option("--height", request.options.height, "Cut the tree at this distance instead");
  command.mapped<Linkage>("--linkage", request.options.linkage, linkages,
                          "The distance between groups; " + name_of(request.options.linkage) + " by default");
  command.flag("--distances", request.distances, "With --json, give the matrix of distances too");
}

void report_clusters(const ClusterItems& items, const ClusterRequest& request, const OutputOptions& output) {
  const Clustering found = cluster(items.distances, request.options);
  const std::string linkage = name_of(request.options.linkage);
  const std::string summary =
      counted(std::ssize(items.names), items.noun) + " in " + counted(found.count, "cluster");
  if (!output.plot.empty()) {
    std::vector<std::string> labels = items.names;
    for (std::size_t i = 0; i < labels.size(); ++i)
      labels[i] += items.classes[i].empty() ? "" : " (" + items.classes[i] + ')';
    io::plot_dendrogram(found, labels, summary + ", by " + linkage + " linkage").save(output.plot);
  }
  if (output.json) {
    io::Json json = json_of(items, found, linkage);
    if (request.distances) json["distances"] = io::json_of(items.distances);
    return print(io::json_text(json));
  }

  print_line(summary + ", with a silhouette of " + number(found.silhouette, 2) + '.');
  print_line("By " + linkage + " linkage on " + items.method + '.');
  for (const std::string& note : items.notes) print_line(note);
  print_line();
  const bool with_classes = std::ranges::count(items.classes, "") < std::ssize(items.classes);
  std::vector<Index> order = found.tree.order();
  std::ranges::sort(order, {}, [&](Index i) { return std::pair(found.labels[i], i); });
  std::vector<std::vector<std::string>> rows;
  for (const Index i : order) {
    rows.push_back({std::to_string(found.labels[i] + 1), items.names[i]});
    if (with_classes) rows.back().push_back(items.classes[i]);
  }
  std::vector<std::string> header = {"cluster", items.noun};
  if (with_classes) header.emplace_back("class (not used)");
  print_table(header, rows);
}

}  // namespace tseg::cli
