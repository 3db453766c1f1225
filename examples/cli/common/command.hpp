#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tseg/core/error.hpp>
#include <tseg/core/index.hpp>

#include "file_guard.hpp"

namespace CLI {
class App;
}

namespace tseg::cli {

/// Arguments that make no sense together. It ends the program with status 2; any other error, with 1.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// An option that the method would ignore is more likely a mistake.
inline void only_with(bool given, const char* option, bool applies, const char* needed) {
  if (given && !applies) throw UsageError(std::string(option) + " needs " + needed);
}

/// A command's arguments and action. It hides CLI11, which is slow to compile, from the commands' files.
///
///     Command command = program.subcommand("count", "Count the rows");
///     auto& options = command.state<Options>();
///     command.input("FILE", options.file, "The table");
///     command.option("-k,--top", options.top, "How many to show");
///     command.action([&options] { count(options); });
class Command {
 public:
  explicit Command(CLI::App& app) : app_(&app) {}

  /// A command that has subcommands requires one of them.
  Command subcommand(const std::string& name, const std::string& description);

  /// Runs once all the arguments have been accepted, and `FileGuard` has passed the files.
  void action(std::function<void()> run);

  /// Text at the end of `--help`.
  void footer(const std::string& text);

  /// The same command, whose options are listed under a heading of their own.
  Command group(std::string heading) const {
    Command result = *this;
    result.group_ = std::move(heading);
    return result;
  }

  /// A place for the options' values that lasts as long as the program.
  template <class State>
  State& state() {
    static std::vector<std::unique_ptr<State>> states;
    return *states.emplace_back(std::make_unique<State>());
  }

  /// A file to read: a required argument, unless its name is an option's. The vector takes one or more.
  void input(const std::string& name, std::string& target, const std::string& help);
  void input(const std::string& name, std::vector<std::string>& target, const std::string& help);

  /// An option that names a file to write.
  void output(const std::string& names, std::string& target, OutputKind kind, const std::string& help);

  void flag(const std::string& names, bool& target, const std::string& help);

  /// The target is a `std::string`, `double` or `Index`, or a `std::optional` or `std::vector` of one. It
  /// keeps its value if the option is absent. A vector's values are joined by commas, or the option is
  /// repeated.
  /// `--help` calls the value `placeholder`.
  template <class Target>
  void option(const std::string& names, Target& target, const std::string& help,
              const std::string& placeholder = "") {
    add(names, placeholder.empty() ? describe(target) : placeholder, help, is_list<Target>,
        [&target, names](const std::string& text) { assign(target, text, names); });
  }

  /// One of some words, into a `std::string` or a `std::optional` of one.
  template <class Target>
  void choice(const std::string& names, Target& target, const std::vector<std::string>& words,
              const std::string& help) {
    add_choice(names, words, help, [&target, words](std::size_t chosen) { target = words[chosen]; });
  }

  /// One of some words, each of which stands for a value.
  template <class Value, class Target>
  void mapped(const std::string& names, Target& target,
              const std::vector<std::pair<std::string, Value>>& values, const std::string& help) {
    std::vector<std::string> words;
    for (const auto& entry : values) words.push_back(entry.first);
    add_choice(names, words, help, [&target, values](std::size_t chosen) { target = values[chosen].second; });
  }

  /// Makes an option that has been added compulsory.
  void require(const std::string& name);

 private:
  void add(const std::string& names, const std::string& placeholder, const std::string& help, bool list,
           std::function<void(const std::string&)> take);
  void add_choice(const std::string& names, const std::vector<std::string>& words, const std::string& help,
                  std::function<void(std::size_t)> take);

  template <class Target>
  static constexpr bool is_list = requires(Target target) { target.emplace_back(); };

  static void assign(std::string& target, const std::string& text, const std::string& names);
  static void assign(double& target, const std::string& text, const std::string& names);
  static void assign(Index& target, const std::string& text, const std::string& names);
  template <class Value>
  static void assign(std::optional<Value>& target, const std::string& text, const std::string& names) {
    assign(target.emplace(), text, names);
  }
  template <class Value>
  static void assign(std::vector<Value>& target, const std::string& text, const std::string& names) {
    assign(target.emplace_back(), text, names);
  }

  static std::string describe(const std::string&) { return "TEXT"; }
  static std::string describe(double) { return "X"; }
  static std::string describe(Index) { return "N"; }
  template <class Value>
  static std::string describe(const std::optional<Value>&) {
    return describe(Value{});
  }
  template <class Value>
  static std::string describe(const std::vector<Value>&) {
    return describe(Value{}) + ",...";
  }

  CLI::App* app_;
  std::shared_ptr<FileGuard> files_ = std::make_shared<FileGuard>();
  std::string group_ = "Options";
};

/// Lets `add_commands` describe the program, then runs the command that the arguments name. Returns the exit
/// status, after one line on standard error if that is not 0.
int run_program(int argc, char** argv, void (*add_commands)(Command program));

}  // namespace tseg::cli
