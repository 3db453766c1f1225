// Every option that writes a file, against every input and against foreign files.

#include <filesystem>
#include <map>
#include <regex>
#include <string>
#include <vector>

#include "support/catch.hpp"
#include "support/program.hpp"
#include "support/stamps.hpp"

using namespace tseg::testing;
namespace fs = std::filesystem;
using std::to_string;

namespace {

struct Use {
  std::string command;
  std::vector<std::string> inputs;  // the arguments, with any option before one
  std::vector<std::string> outputs;
  std::string rest;
};

const std::vector<Use> uses{
    {"segment", {"series.csv"}, {"--plot"}},
    {"segment", {"series.csv", "other.csv"}, {"--plot"}},
    {"segment", {"series.csv"}, {"--plot"}, "--penalty-path"},
    {"fuzzy", {"series.csv"}, {"--plot", "--scree"}, "--clusters 2"},
    {"events nearest", {"events.csv", "queries.csv", "--classes classes.txt"}, {"--plot"}},
    {"events classify", {"events.csv", "queries.csv", "--classes classes.txt"}, {"--plot"}},
    {"events evaluate", {"events.csv", "--classes classes.txt"}, {"--plot"}},
    {"events cluster", {"events.csv", "--classes classes.txt"}, {"--plot"}},
    {"scenarios calibrate", {"runs.csv"}, {"--output"}, "--segments 2"},
    {"scenarios calibrate", {"runs.csv"}, {"--plot"}, "--segments 2 -o new.json"},
    {"scenarios classify", {"db.json", "runs.csv"}, {"--plot"}},
    {"scenarios cluster", {"runs.csv"}, {"--plot"}},
};

void write_inputs(const Program& tseg) {
  for (const char* name : {"series.csv", "other.csv"}) {
    tseg.write(name, table_of("a,b", 60, [](int i) {
                 return to_string(scatter(i) + (i >= 30)) + ',' + to_string(scatter(i + 99));
               }));
  }
  for (const char* name : {"events.csv", "queries.csv"}) {
    tseg.write(name, table_of("sequence,label,begin,end", 8, [](int i) {
                 return to_string(i / 2) + ',' + "abcd"[i % 4] + ",1," + to_string(2 + i);
               }));
  }
  tseg.write("classes.txt", "x\ny\nx\ny\n");
  tseg.write("runs.csv", table_of("run,curve,class,time,value", 480, [](int i) {
               const int run = i / 80;
               return to_string(run) + ',' + to_string(i / 20 % 4) + ',' + "xy"[run % 2] + ',' +
                      to_string(i % 20) + ',' + to_string(run % 2 * (i % 20) + scatter(i));
             }));
  REQUIRE(tseg.shell("tseg scenarios calibrate runs.csv --segments 2 -o db.json").status == 0);
}

std::map<std::string, std::string> contents(const Program& tseg) {
  std::map<std::string, std::string> all;
  for (const auto& entry : fs::directory_iterator(tseg.path(""))) {
    const std::string name = entry.path().filename();
    if (!name.starts_with('.')) all[name] = tseg.read(name);
  }
  return all;
}

std::string line_of(const Use& use, const std::string& option, const std::string& target) {
  std::string line = "tseg " + use.command + ' ' + option + ' ' + target + ' ' + use.rest;
  for (const std::string& input : use.inputs) line += ' ' + input;
  return line;
}

}  // namespace

TEST_CASE("No output replaces an input or a file of another kind") {
  const Program tseg;
  write_inputs(tseg);
  for (const char* name : {"foreign.csv", "foreign.svg", "foreign.json"}) tseg.write(name, "time,y\n0,1\n");
  tseg.write("page.svg", "<html><svg></svg></html>");
  tseg.write("settings.json", R"({"format": "other"})");
  for (const auto& [name, content] : contents(tseg)) {
    fs::create_symlink(name, tseg.path(name + ".link.svg"));
    fs::create_hard_link(tseg.path(name), tseg.path(name + ".hard.svg"));
  }
  const auto before = contents(tseg);
  for (const Use& use : uses) {
    for (const std::string& option : use.outputs) {
      const auto check_refused = [&](const std::string& target, const char* cause) {
        INFO(line_of(use, option, target));
        CHECK_THAT(tseg.shell(line_of(use, option, target)).refusal(), Says(cause));
      };
      for (const std::string& input : use.inputs) {
        const std::string name = input.substr(input.rfind(' ') + 1);
        for (const std::string& target : {name, "./" + name, name + ".link.svg", name + ".hard.svg"})
          check_refused(target, "is an input");
      }
      for (const char* target : {"foreign.svg", "page.svg", "foreign.csv.link.svg"})
        check_refused(target, "will not replace");
      for (const char* target : {"foreign.csv", "foreign.json", "settings.json"}) {
        check_refused(target, option == "--output" ? "will not replace" : "must end in .svg");
      }
    }
  }
  CHECK_THAT(tseg.shell("tseg segment series.csv --plot new.png").refusal(), Says("must end in .svg"));
  CHECK_THAT(tseg.shell("tseg segment - --plot series.csv.hard.svg <series.csv").refusal(),
             Says("is an input"));
  CHECK_THAT(tseg.shell("tseg segment series.csv >>series.csv").refusal(), Says("is an input"));
  CHECK_THAT(tseg.shell("tseg fuzzy series.csv --plot new.svg --scree ./new.svg").refusal(),
             Says("both write"));
  CHECK_THAT(tseg.shell("tseg scenarios calibrate runs.csv -o new.svg --plot new.svg").refusal(),
             Says("both write"));
  CHECK(contents(tseg) == before);
}

TEST_CASE("Each output replaces its own kind, and the list of them is complete") {
  const Program tseg;
  write_inputs(tseg);
  for (const Use& use : uses) {
    for (const std::string& option : use.outputs) {
      const std::string target = option == "--output" ? "again.json" : "again.svg";
      INFO(line_of(use, option, target));
      tseg.write(target, "");
      for (int time = 0; time < 2; ++time) CHECK(tseg.shell(line_of(use, option, target)).err.empty());
      CHECK(tseg.read(target).size() > 100);
    }
    const std::string help = tseg.shell("tseg " + use.command + " --help").out;
    const std::regex writer(R"((--[a-z-]+) [A-Z]+\.[a-z]+)");
    for (std::sregex_iterator found(help.begin(), help.end(), writer), end; found != end; ++found) {
      const auto tries = [&](const Use& other) {
        return other.command == use.command && std::ranges::count(other.outputs, found->str(1)) > 0;
      };
      CHECK(std::ranges::any_of(uses, tries));
    }
  }
  CHECK_THAT(tseg.shell("tseg segment series.csv --plot /dev/stdout | cat").out, Says("</svg>"));
}
