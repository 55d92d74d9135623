#pragma once

#include <CLI/CLI.hpp>

namespace cli {

/// Sorts the commands and their flags into groups, and gives each command an example.
void arrange_help(CLI::App& app);

} // namespace cli
