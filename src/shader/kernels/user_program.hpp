#pragma once

#include "shader/builder.hpp"

namespace fragpool::shader {

/// Adds an app's own program, with the accessors that docs/programs.md lists. Returns its label.
std::string add_kernel(Builder& builder, const Key& key, const plan::UserProgram& program);

} // namespace fragpool::shader
