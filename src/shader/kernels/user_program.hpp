#pragma once

#include "shader/builder.hpp"

namespace fragpool::shader {

/// Adds an app's own program, with the accessors that docs/programs.md lists. Returns its label.
std::string add_kernel(Builder& builder, const Key& key, const plan::UserProgram& program);

/// Offers `<name>_at` and its kin, for the input that we call `x`.
void offer_input(Builder& builder, const Key& key, const std::string& name, const std::string& x,
                 const Structure& structure);

} // namespace fragpool::shader
