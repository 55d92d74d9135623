#pragma once

#include "shader/builder.hpp"

namespace fragpool::shader {

/// Adds a whole program around an app's own body. docs/programs.md lists the names that it offers,
/// which are a promise.
void add_user_kernel(Builder& builder, const Key& key, const plan::Script& script);

} // namespace fragpool::shader
