// The kernel of every reduction.

#pragma once

#include "shader/builder.hpp"

namespace fragpool::shader {

/// Adds a whole reducing program, and returns its label.
std::string add_kernel(Builder& builder, const Key& key, const ReduceForm& reduce);

} // namespace fragpool::shader
