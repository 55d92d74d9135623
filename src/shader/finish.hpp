#pragma once

#include "shader/builder.hpp"

namespace fragpool::shader {

/// Appends to `body` the statements that turn the accumulator into results, and write them.
void add_finish(Builder& builder, std::vector<std::string>& body, const Key& key);

} // namespace fragpool::shader
