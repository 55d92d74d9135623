// A warp's samples, as a function of the grid's cell.

#pragma once

#include "shader/builder.hpp"

namespace fragpool::shader {

/// Adds `vec4 blended_<x>(vec2 place, int image, int g)`, the tent around a position in pixels.
void add_blending(Builder& builder, const Key& key, const std::string& x);

/// Adds the function `name`, of `(ivec4 at, int g)`, for one of the key's maps. `inputs` names all
/// those of the pass.
void add_sampler(Builder& builder, const Key& key, std::size_t map, const std::string& name,
                 const Lines& inputs);

} // namespace fragpool::shader
