// Finds the records most like a new one, and predicts its class. The records are simulated.

#include <iostream>
#include <random>
#include <string>
#include <vector>

#include <tseg/events.hpp>
#include <tseg/io/plot_events.hpp>

using namespace tseg;

using Record = std::vector<Event<std::string>>;

/// In one kind of illness the cough comes before the fever; in the other, after it.
Record simulate(bool cough_first, std::mt19937& random) {
  const auto days = [&](int least) { return static_cast<double>(least + random() % 4); };
  const double second = days(2);
  const double treated = second + days(0);
  return {{cough_first ? "cough" : "fever", 0, days(4)},
          {cough_first ? "fever" : "cough", second, second + days(3)},
          {"treatment", treated, treated + days(5)}};
}

int main() {
  std::mt19937 random(1);
  std::vector<Record> records;
  std::vector<std::string> classes;
  for (int i = 0; i < 40; ++i) {
    records.push_back(simulate(i % 2 == 0, random));
    classes.emplace_back(i % 2 == 0 ? "cough first" : "fever first");
  }

  const std::vector<Event<std::string>> query = {{"fever", 0, 5}, {"cough", 3, 9}, {"treatment", 6, 12}};

  const EventIndex index(records, MultiView{});
  for (const auto& [position, distance] : index.nearest(query, 3)) {
    std::cout << "record " << position << " at " << distance << '\n';
  }

  const EventClassifier classifier(records, classes, Svm{});
  std::cout << classifier.classify(query).best() << '\n';

  const auto score = leave_one_out(records, classes, Knn{Emkl<Erf, Epc>{}, 3});
  std::cout << score.correct << " of " << score.total << " correct\n";

  std::vector<io::Timeline> timelines = {{"Query", query}};
  for (const Neighbour& match : index.nearest(query, 2)) {
    timelines.push_back(
        {"Record " + std::to_string(match.index) + ": " + classes[match.index], records[match.index]});
  }
  timelines.back().time.label = "day";
  io::plot_events(timelines).save("event-matches.svg");
}
