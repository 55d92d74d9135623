// The region station: one walker takes each cell through its taps.

#pragma once

#include "shader/builder.hpp"

namespace fragpool::shader {

/// Appends to `body` the statements that visit every tap of one source. With `rounds_late`, they
/// leave normalised codes unrounded.
///
/// A sweep from the bin table leaves its entry in `<axis>_bin`.
void add_walk(Builder& builder, Lines& body, const Key& key, std::size_t source, bool rounds_late);

/// Calls the walks once for inner cells and once for the others. `is_inner` is a constant in each,
/// so a compiler drops the first one's tests.
Lines split_at_edges(Builder& builder, const Lines& walks);

} // namespace fragpool::shader
