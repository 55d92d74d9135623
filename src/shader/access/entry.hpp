// From a fragment or an invocation to the cell of the output that it computes. This is the only
// GLSL that knows how a program is dispatched.

#pragma once

#include "shader/builder.hpp"

namespace fragpool::shader {

/// Sets `cell` and `group` from the storage of the key's target, and calls `kernel`. A kernel that
/// sets `is_skipped` and returns leaves its texel as it was.
void add_main(Builder& builder, const Key& key, std::span<const std::string> outputs,
              std::string_view kernel = "kernel");

} // namespace fragpool::shader
