#pragma once

#include "shader/builder.hpp"

namespace fragpool::shader {

/// The names of the inputs that a source reads: `x` for the first source, and `x2` for its second
/// word or its indices.
std::vector<std::string> inputs_of(const ReduceForm& reduce, std::size_t source);

/// Appends to `body` the statements that put every tap of one source into the accumulator.
/// With `skims`, they leave normalised codes unrounded.
void add_taps(Builder& builder, std::vector<std::string>& body, const ReduceForm& reduce,
              std::size_t source, bool skims);

} // namespace fragpool::shader
