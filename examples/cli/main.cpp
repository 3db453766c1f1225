#include "common/command.hpp"

namespace tseg::cli {

// Each is defined in the folder of its name.
void add_segment(Command program);
void add_watch(Command program);
void add_monitor(Command program);
void add_fuzzy(Command program);
void add_events(Command program);
void add_scenarios(Command program);

static void add_commands(Command program) {
  add_segment(program);
  add_watch(program);
  add_monitor(program);
  add_fuzzy(program);
  add_events(program);
  add_scenarios(program);
}

}  // namespace tseg::cli

int main(int argc, char** argv) { return tseg::cli::run_program(argc, argv, tseg::cli::add_commands); }
