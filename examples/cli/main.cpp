#include "command.hpp"

namespace tseg::cli {

// Each is defined in the file of its name.

static void add_commands([[maybe_unused]] Command program) {}

}  // namespace tseg::cli

int main(int argc, char** argv) { return tseg::cli::run_program(argc, argv, tseg::cli::add_commands); }
