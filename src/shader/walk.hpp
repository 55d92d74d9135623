#pragma once

#include "shader/builder.hpp"

namespace fragpool::shader {

/// Appends to `body` the statements that visit every tap of one source. With `rounds_late`, they
/// leave normalised codes unrounded.
///
/// A sweep from the bin table leaves its entry in `<axis>_bin`.
void add_walk(Builder& builder, Lines& body, const Key& key, std::size_t source, bool rounds_late);

} // namespace fragpool::shader
