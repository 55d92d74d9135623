#pragma once

#include "cli/flags/arguments.hpp"

#include <fragpool/backend.hpp>

namespace cli {

/// The command's call as a pipeline, whose outputs have the names of a prepared operator's. `shape`
/// is that of a program's outputs.
fragpool::Operator record_call(fragpool::Backend& backend, const Arguments& arguments,
                               const fragpool::Bindings& bindings,
                               const fragpool::Shape& shape = {});

/// Runs it as often as `--repeat` says.
void print_median_time(fragpool::Backend& backend, fragpool::Operator pipeline, int runs);

} // namespace cli
