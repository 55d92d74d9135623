// The walk of a source whose taps are taken two at a time, by the texture unit's blend.

#pragma once

#include "shader/builder.hpp"

namespace fragpool::shader {

/// What `add_walk` is for any other source.
void add_blended_walk(Builder& builder, Lines& body, const Key& key, std::size_t source);

} // namespace fragpool::shader
