#include <cmath>
#include <string>

#include "support/catch.hpp"
#include "support/program.hpp"

using tseg::testing::Program;

namespace {

/// Six records in which fever comes before or after a longer rash, and one query of each kind.
struct Ward : Program {
  Ward() {
    std::string text = "sequence,label,begin,end,class\n";
    for (int i = 1; i <= 6; ++i) {
      const std::string name = "p" + std::to_string(i);
      const std::string month = "202" + std::to_string(i) + "-03-";
      const std::string cut = month + std::to_string(10 + i);
      const std::string kind = i % 2 == 1 ? ",early\n" : ",late\n";
      text += name + (i % 2 == 1 ? ",fever," : ",rash,") + month + "01," + cut + kind;
      text += name + (i % 2 == 1 ? ",rash," : ",fever,") + cut + ',' + month + "28" + kind;
    }
    write("ward.csv", text);
    write("new.csv",
          "sequence,label,begin,end\nq1,fever,2030-01-01,2030-01-13\nq1,rash,2030-01-13,2030-01-28\n"
          "q2,rash,2030-05-01,2030-05-12\nq2,fever,2030-05-12,2030-05-28\n");
  }
};

}  // namespace

TEST_CASE("events nearest finds the same course in another year") {
  const Ward tseg;
  const auto result = tseg.run({"events", "nearest", "ward.csv", "new.csv", "-k", "2", "--json"}).json();
  CHECK(result["method"] == "weighted");
  CHECK(result["queries"][0]["neighbours"].size() == 2);
  CHECK(result["queries"][0]["neighbours"][0]["sequence"] == "p3");
  CHECK(result["queries"][0]["neighbours"][0]["distance"] == 0);

  const auto table = tseg.shell("tseg events nearest ward.csv - --query q2 --radius 0 --plot m.svg <new.csv");
  CHECK_THAT(table.out, Says("p2") && !Says("p4") && !Says("q1"));
  CHECK_THAT(tseg.read("m.svg"), Says("Query q2") && Says("fever"));
  CHECK(tseg.shell("tseg events nearest new.csv new.csv --json").json()["method"] == "multiview");
}

TEST_CASE("every method that sees order classifies and evaluates") {
  const Ward tseg;
  const std::string method =
      GENERATE("epc", "emkl", "ibsm", "artemis", "dtw", "multiview", "weighted", "svm");
  CAPTURE(method);
  const auto classes =
      tseg.shell("tseg events classify ward.csv new.csv --json --plot c.svg --method " + method).json();
  CHECK(classes["queries"][0]["class"] == "early");
  CHECK(classes["queries"][1]["class"] == "late");
  const auto score =
      tseg.shell("tseg events evaluate ward.csv --json --plot e.svg --method " + method).json();
  CHECK((score["correct"] == 6 && score["total"] == 6));
  CHECK_THAT(tseg.read("e.svg"), Says("6 of 6"));
}

TEST_CASE("events reads four-column files with their classes beside them") {
  const Program tseg;
  tseg.write("data.txt", "0 1 0 4\r\n1 2 0 4\r\n2 1 0 5\r\n3 2 1 4\r\n");
  tseg.write("classes.txt", "7\r\n8\r\n7\r\n9\r\n");
  const auto score =
      tseg.shell("tseg events evaluate data.txt --classes classes.txt --method erf --json").json();
  CHECK(score["correct"] == 2);
  CHECK(score["mistakes"][0]["sequence"] == "1");
  const auto found =
      tseg.run({"events", "nearest", "data.txt", "-", "--method", "erf", "--json"}, "0 5 0 1\n").json();
  CHECK(found["queries"][0]["neighbours"][0]["distance"].get<double>() == Approx(std::sqrt(2)));
  CHECK_THAT(found["notes"][0].get<std::string>(), Says("no stored sequence has"));
}

TEST_CASE("events names the cause of a refusal") {
  const Ward tseg;
  tseg.write("days.csv", "sequence,label,begin,end\nq,fever,0,3\n");
  tseg.write("bad.csv", "sequence,label,begin,end\nq,fever,4,3\n");
  const auto [arguments, cause] = GENERATE(table<std::string, std::string>({
      {"evaluate new.csv", "--classes"},
      {"nearest ward.csv bad.csv", "bad.csv, line 2"},
      {"nearest ward.csv new.csv --method svm", "must be one of"},
      {"nearest new.csv new.csv --method weighted", "needs classes"},
      {"nearest ward.csv new.csv -k 0", "-k must be at least 1"},
      {"nearest ward.csv new.csv --query zz", "no sequence \"zz\""},
      {"classify ward.csv new.csv --method svm -k 3", "svm has none"},
      {"classify ward.csv days.csv", "one file has dates"},
      {"classify - -", "standard input"},
  }));
  CHECK_THAT(tseg.shell("tseg events " + arguments).refusal(), Says(cause));
}
