#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <Eigen/Core>

#include <tseg/events/classify.hpp>
#include <tseg/io/event_file.hpp>

namespace tseg::cli {

/// One of `--method`'s choices. The library's templates are compiled once, behind these pointers.
struct EventMethod {
  using File = io::EventFile;

  std::string name;
  bool compares_durations = false;  ///< Then stored sequences and queries must have one unit of time.

  std::vector<Prediction<std::string>> (*classify)(const File& stored, const File& queries, Index k,
                                                   const Execution&) = nullptr;
  Evaluation<std::string> (*evaluate)(const File&, Index k, const Execution&) = nullptr;

  /// Null for `svm`, which is not a distance.
  std::vector<Neighbours> (*nearest)(const File& stored, const File& queries, Index k, double radius,
                                     const Execution&) = nullptr;

  /// It ignores classes. Null for `svm`, and for `weighted`, which needs them.
  Eigen::MatrixXd (*distance_matrix)(const File&, const Execution&) = nullptr;
};

const std::vector<EventMethod>& event_methods();

/// The name must be one of theirs.
const EventMethod& event_method(std::string_view name);

/// The names of the methods that have a member, such as `&EventMethod::nearest`.
template <class Member>
std::vector<std::string> event_methods_with(Member member) {
  std::vector<std::string> names;
  for (const EventMethod& method : event_methods()) {
    if (method.*member != nullptr) names.push_back(method.name);
  }
  return names;
}

}  // namespace tseg::cli
