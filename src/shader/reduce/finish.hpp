#pragma once

#include "shader/builder.hpp"

namespace fragpool::shader {

/// From a `vec4` to what a writer of that dtype takes. The writer saturates.
std::string rounded_for(DType dtype, const std::string& values);

/// Appends to `body` the statements that turn the accumulator into results, and write them.
void add_finish(Builder& builder, Lines& body, const Key& key);

} // namespace fragpool::shader
