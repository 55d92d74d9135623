#pragma once

#include "shader/builder.hpp"

namespace fragpool::shader {

/// Appends to `body` the statements that visit every tap of one source. With `skims`, they leave
/// normalised codes unrounded.
///
/// A listed sweep leaves its entry of the table in `<axis>_bin`.
void add_walk(Builder& builder, std::vector<std::string>& body, const Key& key, std::size_t source,
              bool skims);

} // namespace fragpool::shader
