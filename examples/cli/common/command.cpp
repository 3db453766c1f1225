#include "command.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <new>
#include <sstream>

#include <CLI/CLI.hpp>
#include <fast_float/fast_float.h>

#include <tseg/io/text.hpp>

#include "terminal.hpp"

namespace tseg::cli {
namespace {

int complain(std::string_view cause, int status) {
  warn(cause);
  return status;
}

std::string joined(const std::vector<std::string>& words, const char* separator) {
  std::string text;
  for (const auto& word : words) text += (text.empty() ? "" : separator) + word;
  return text;
}

/// Names the commands to choose from if that is what is lacking, and where to find help otherwise.
std::string explain(const CLI::App& program, const CLI::ParseError& error) {
  const CLI::App* app = &program;
  std::string path = app->get_name();
  while (!app->get_subcommands().empty()) {
    app = app->get_subcommands().front();
    path += ' ' + app->get_name();
  }
  std::vector<std::string> commands;
  for (const CLI::App* command : app->get_subcommands({})) commands.push_back(command->get_name());
  if (commands.empty()) return error.what() + ("; see " + path + " --help");
  const auto unknown = app->remaining();
  return "expected a command (" + joined(commands, ", ") + ")" +
         (unknown.empty() ? "" : ", not " + io::in_quotes(unknown.front())) + "; see " + path + " --help";
}

}  // namespace

Command Command::subcommand(const std::string& name, const std::string& description) {
  app_->require_subcommand(1);
  CLI::App* command = app_->add_subcommand(name, description);
  command->require_subcommand(0, 0)->footer("");
  return Command(*command);
}

void Command::action(std::function<void()> run) {
  app_->callback([run = std::move(run), files = files_] {
    files->check();
    run();
  });
}

void Command::footer(const std::string& text) { app_->footer(text); }
void Command::require(const std::string& name) { app_->get_option(name)->required(); }

void Command::input(const std::string& name, std::string& target, const std::string& help) {
  add(name, name.starts_with('-') ? "FILE" : "", help, false,
      [&target, name, files = files_](const std::string& text) {
        assign(target, text, name);
        files->inputs.push_back(text);
      });
  if (!name.starts_with('-')) require(name);
}

void Command::input(const std::string& name, std::vector<std::string>& target, const std::string& help) {
  add(name, "", help, true, [&target, name, files = files_](const std::string& text) {
    assign(target, text, name);
    files->inputs.push_back(text);
  });
  app_->get_option(name)->required()->delimiter('\0')->expected(1, -1)->allow_extra_args();
}

void Command::output(const std::string& names, std::string& target, OutputKind kind,
                     const std::string& help) {
  const std::string option = names.substr(names.rfind(',') + 1);
  add(names, kind == OutputKind::plot ? "FILE.svg" : "DATABASE.json", help, false,
      [&target, option, kind, files = files_](const std::string& text) {
        assign(target, text, option);
        files->outputs.push_back({option, text, kind});
      });
}

void Command::flag(const std::string& names, bool& target, const std::string& help) {
  app_->add_flag_callback(names, [&target] { target = true; }, help)->group(group_);
}

void Command::add(const std::string& names, const std::string& placeholder, const std::string& help,
                  bool list, std::function<void(const std::string&)> take) {
  const CLI::callback_t take_all = [take = std::move(take)](const CLI::results_t& texts) {
    for (const auto& text : texts) take(text);
    return true;
  };
  CLI::Option* option = app_->add_option(names, take_all, help)->type_name(placeholder)->group(group_);
  if (list) option->delimiter(',')->take_all();
}

void Command::add_choice(const std::string& names, const std::vector<std::string>& words,
                         const std::string& help, std::function<void(std::size_t)> take) {
  add(names, joined(words, "|"), help, false,
      [names, words, take = std::move(take)](const std::string& text) {
        const auto found =
            std::ranges::find_if(words, [&](auto& word) { return io::detail::same_letters(word, text); });
        if (found == words.end()) {
          detail::fail<UsageError>(names, " must be one of ", joined(words, ", "), "; got ",
                                   io::in_quotes(text));
        }
        take(static_cast<std::size_t>(found - words.begin()));
      });
}

void Command::assign(std::string& target, const std::string& text, const std::string& names) {
  if (text.empty()) detail::fail<UsageError>(names, " must not be empty");
  target = text;
}

void Command::assign(double& target, const std::string& text, const std::string& names) {
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), target);
  if (error != std::errc{} || *end != '\0' || std::isnan(target)) {
    detail::fail<UsageError>(names, " must be a number; got ", io::in_quotes(text));
  }
}

void Command::assign(Index& target, const std::string& text, const std::string& names) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), target);
  if (error != std::errc{} || *end != '\0') {
    detail::fail<UsageError>(names, " must be a whole number; got ", io::in_quotes(text));
  }
}

int run_program(int argc, char** argv, void (*add_commands)(Command program)) {
  // A closed pipe or a file past its quota then fails the write, which is reported like any other error.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  CLI::App program(
      "Segment and watch time series, match event-interval sequences and classify response curves.", "tseg");
  program.set_version_flag("--version", "tseg " TSEG_VERSION, "Print the version and exit");
  try {
    add_commands(Command(program));
    try {
      program.parse(argc, argv);
    } catch (const CLI::Success& request) {
      std::ostringstream help;
      program.exit(request, help, help);
      print(help.str());
    }
    flush_output();
    return 0;
  } catch (const CLI::ParseError& error) {
    return complain(explain(program, error), 2);
  } catch (const UsageError& error) {
    return complain(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return complain("out of memory; use fewer rows or columns", 1);
  } catch (const std::exception& error) {
    return complain(error.what(), 1);
  }
}

}  // namespace tseg::cli
