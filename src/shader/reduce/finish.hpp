// The finish station, which only a reduction's last pass has.

#pragma once

#include "shader/builder.hpp"

namespace fragpool::shader {

/// Appends to `body` the statements that turn the accumulator into results, and write them.
void add_finish(Builder& builder, Lines& body, const Key& key);

} // namespace fragpool::shader
