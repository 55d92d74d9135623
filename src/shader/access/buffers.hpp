// Elements that lie as in memory: in a compute program's storage buffer, or in a plane of bytes.
// The functions are for the group `g` of the stored cell `at`.

#pragma once

#include "shader/builder.hpp"

namespace fragpool::shader {

/// Gives an expression for its values.
std::string load_from_buffer(Builder& builder, const std::string& name, const Structure& structure);

/// The same for an `Unpacked` view.
std::string load_from_bytes(Builder& builder, const std::string& name, const Structure& structure);

/// Gives the statements that store the lanes of `colour_mask`, from a vector of their bits.
Lines store_in_buffer(Builder& builder, const std::string& name, const Structure& structure,
                      const std::string& bits, unsigned colour_mask);

} // namespace fragpool::shader
