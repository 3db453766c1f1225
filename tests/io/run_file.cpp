#include <sstream>
#include <string>

#include <tseg/io/run_file.hpp>

#include "support/catch.hpp"

using namespace tseg;

namespace {

/// Such as "r1/fast [0:1 5:2] [0:3 5:4]; ".
std::string runs_in(const std::string& text, const io::RunLayout& layout = {}) {
  std::istringstream stream(text);
  std::ostringstream digest;
  for (const Run& run : io::read_runs({stream, "data/plate7.csv"}, layout).runs) {
    digest << run.name << '/' << run.scenario;
    for (const Curve& curve : run.curves) {
      for (Index row = 0; row < curve.rows(); ++row)
        digest << (row == 0 ? " [" : " ") << curve.time(row) << ':' << curve.values[row];
      digest << ']';
    }
    digest << "; ";
  }
  return digest.str();
}

}  // namespace

TEST_CASE("Rows of runs may come in any order, under other names") {
  const std::string rows = "b,1,slow,5,4\na,1,,5,2\na,2,fast,-5,7\na,1,fast,0,1\nb,1,NA,0,3\n";
  const std::string expected = "b/slow [0:3 5:4]; a/fast [0:1 5:2] [-5:7]; ";
  CHECK(runs_in("run,curve,class,time,value\n" + rows) == expected);
  CHECK(runs_in("Experiment,cell_id,Agent,Time (s),area\n" + rows) == expected);
  CHECK(runs_in("p,q,r,when,y\n" + rows, {"p", "q", "3", {.time = "when"}}) == expected);
  CHECK(runs_in("run,class,value\n007,x,1\n7,y,2\n007,x,3\n") == "007/x [0:1 1:3]; 7/y [0:2]; ");
}

TEST_CASE("A plate reader's export is one run, named after its file") {
  CHECK(runs_in("Time,T° 600,A1,A2,A3,A4\n0:00:00,37,1,2,,5\n0:01:00,37,3,,,6\n") ==
        "plate7/ [0:1 60:3] [0:2 60:nan] [0:5 60:6]; ");
  CHECK(runs_in("time,A1,A2,class\n0,1,2,none\n1,3,4,none\n", {.series = {.columns = {"A2"}}}) ==
        "plate7/none [0:2 1:4]; ");
}

TEST_CASE("Dates and clocks count from their run's start, past midnight too") {
  CHECK(runs_in("time,y\n23:59:30,1\n00:00:00,2\n00:00:30,3\n") == "plate7/ [0:1 30:2 60:3]; ");
  CHECK(runs_in("run,date,time,value\na,2024-01-31,09:00,1\na,2024-01-31,09:01,2\nb,2024-02-05,14:00,3\n") ==
        "a/ [0:1 60:2]; b/ [0:3]; ");
}

TEST_CASE("Runs that cannot be told apart are refused") {
  const std::string clash = "run,class,time,value\n1,a,0,1\n1,b,1,2\n";
  CHECK_THROWS_WITH(runs_in(clash), Says("line 3, column 2") && Says("on line 2"));
  CHECK(runs_in(clash, {.with_classes = false}) == "1/ [0:1 1:2]; ");
  CHECK_THROWS_WITH(runs_in("run,fish,time,value\na,1,0,1\na,1,1,2\na,2,0,3\na,2,1,4\n"), Says("--curve"));
  CHECK_THROWS_WITH(runs_in("run,time,value\na,0,1\n,1,2\n"), Says("line 3") && Says("names no run"));
  CHECK_THROWS_WITH(runs_in("run,time,value\na,0,1\na,,2\n"), Says("line 3") && Says("time is missing"));
}
