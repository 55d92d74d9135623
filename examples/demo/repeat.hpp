#pragma once

#include "arguments.hpp"

#include <fragpool/backend.hpp>

namespace demo {

/// Records the command's call, and times its runs. `shape` is that of a program's outputs.
void print_median_time(fragpool::Backend& backend, const Arguments& arguments,
                       const fragpool::PoolOptions& options, const fragpool::Bindings& bindings,
                       const fragpool::Shape& shape);

} // namespace demo
