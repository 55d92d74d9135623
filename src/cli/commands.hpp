#pragma once

#include "cli/flags/arguments.hpp"

namespace cli {

/// Prints the driver's capabilities and its self-test, and throws if that fails.
void show_info(const Arguments& arguments);

/// Reads the files, runs the operator, and writes or prints the result.
void run_operator(Arguments arguments);

} // namespace cli
