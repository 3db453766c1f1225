#pragma once

#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>
#include <sys/wait.h>

#include "scratch.hpp"

namespace tseg::testing {

struct Outcome {
  int status;
  std::string out, err;

  /// Standard output, parsed. Throws the program's own message if it failed.
  nlohmann::json json() const {
    if (status != 0) throw std::runtime_error(err);
    return nlohmann::json::parse(out);
  }

  /// The message, if the program failed as it should: status 1 or 2, and one line on standard error.
  std::string refusal() const {
    const bool proper = (status == 1 || status == 2) && std::ranges::count(err, '\n') == 1;
    return proper ? err : "no proper refusal: status " + std::to_string(status);
  }
};

/// Runs the built program in a temporary folder, so that files go by their bare names.
///
///     Program tseg;
///     tseg.write("y.csv", "0\n0\n9\n9\n");
///     CHECK(tseg.run({"segment", "y.csv", "--json"}).json()["borders"][0] == 2);
class Program : public Scratch {
 public:
  Outcome run(const std::vector<std::string>& arguments, std::string_view input = "") const {
    std::string command = "tseg";
    for (const auto& argument : arguments) command += ' ' + quoted(argument);
    return shell(command, input);
  }

  /// Runs a line of shell, in which `tseg` is the program: for pipes and redirections.
  Outcome shell(const std::string& line, std::string_view input = "") const {
    write(".in", input);
    const std::string script = "tseg() { " + quoted(TSEG_PROGRAM) + " \"$@\"; }; cd " + quoted(path("")) +
                               " && (" + line + ") <.in >.out 2>.err";
    const int status = std::system(script.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read(".out"), read(".err")};
  }

 private:
  static std::string quoted(const std::string& word) {
    std::string result = "'";
    for (const char c : word) result += c == '\'' ? std::string("'\\''") : std::string(1, c);
    return result + "'";
  }
};

}  // namespace tseg::testing
