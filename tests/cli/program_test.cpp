// What all commands share: arguments, reading options, exit status and output.

#include "support/program.hpp"

#include "support/catch.hpp"

using tseg::testing::Program;

namespace {

const std::string step = "0\n0\n0\n9\n9\n9\n";
const std::string segment = "tseg segment - --model mean --segments 2 ";

}  // namespace

TEST_CASE("Wrong arguments get one line and status 2") {
  const Program tseg;
  for (const auto& [line, message] : std::vector<std::pair<std::string, std::string>>{
           {"tseg", "expected a command (segment"},
           {"tseg sgment", "not \"sgment\""},
           {"tseg events", "see tseg events --help"},
           {"tseg segment", "FILE is required"},
           {segment + "--nonsense", "--nonsense"},
           {segment + "--skip 1.5", "--skip must be a whole number"},
           {segment + "--penalty 1x", "--penalty must be a number"},
           {segment + "--decimal dot", "one of point, comma"}}) {
    INFO(line);
    const auto outcome = tseg.shell(line, step);
    CHECK(outcome.status == 2);
    CHECK(outcome.out.empty());
    CHECK_THAT(outcome.refusal(), Says(message));
  }
  const auto help = tseg.run({"segment", "--help"});
  CHECK(help.status == 0);
  CHECK_THAT(help.out, Says("--encoding"));
  CHECK_THAT(tseg.run({"--version"}).out, Says("tseg 0."));
}

TEST_CASE("The option that a message names settles it") {
  const Program tseg;
  const std::string dates = "date,y\n01/02/2024,0\n02/02/2024,0\n03/02/2024,9\n04/02/2024,9\n";
  for (const auto& [text, option] :
       std::vector<std::pair<std::string, std::string>>{{dates, "--dates day-first"},
                                                        {"0,5\n0,5\n9,5\n9,5\n", "--decimal comma"},
                                                        {"\xB0\n0\n0\n9\n9\n", "--encoding windows-1252"},
                                                        {"time,y\n1,0\n1,0\n2,9\n1,9\n", "--time none"}}) {
    INFO(text);
    CHECK_THAT(tseg.shell(segment, text).refusal(), Says("standard input, line") && Says(option));
    CHECK(tseg.shell(segment + "--json " + option, text).json()["borders"][0] == 2);
  }
  const auto marked = tseg.shell(segment + "--json --missing -999,Bad", "0\n-999\n0\n9\nBad\n9\n");
  CHECK(marked.json()["cost"] == 0);
}

TEST_CASE("A name cannot steer the terminal") {
  const auto outcome = Program().shell(segment, "a\x1B[2Jb\n" + step);
  CHECK_THAT(outcome.out, Says("a [2Jb"));
}

TEST_CASE("A full disk or a closed pipe is an error") {
  const Program tseg;
  if (std::filesystem::exists("/dev/full")) {
    CHECK_THAT(tseg.shell(segment + ">/dev/full", step).refusal(), Says("cannot write to standard output"));
  }
  std::string steps;
  for (int i = 0; i < 1000; ++i) steps += step;
  const auto piped =
      tseg.shell("(tseg segment - --model mean --segments 2000 --json; echo $? >status) | :", steps);
  CHECK_THAT(piped.err, Says("cannot write to standard output"));
  CHECK(tseg.read("status") == "1\n");

  const auto unsaved = tseg.shell(segment + "--json --plot no/plot.svg", step);
  CHECK_THAT(unsaved.refusal(), Says("cannot write no/plot.svg"));
  CHECK(unsaved.out.empty());
}
