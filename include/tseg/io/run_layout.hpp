#pragma once

#include <string>
#include <vector>

#include <tseg/io/read_options.hpp>
#include <tseg/scenario/run.hpp>

namespace tseg::io {

/// Which columns of a file of runs hold what: names, or numbers from 1. What is left empty is found.
struct RunLayout {
  std::string run, curve, scenario;
  SeriesColumns series;      ///< The time, and the values. Each column of values makes curves of its own.
  bool with_classes = true;  ///< If not, the class column is passed over.
  bool utc = false;          ///< As in `SeriesRows`.
};

struct RunFile {
  std::vector<Run> runs;           ///< As they first appear. One without a class has an empty scenario.
  std::vector<std::string> notes;  ///< What was passed over, in sentences for the user.
};

}  // namespace tseg::io
