// Reading several texels in one fetch: the texture unit's blend, and gathers.

#pragma once

#include "shader/access/readers.hpp"

namespace fragpool::shader {

/// From a position in a view, in pixels, to its texture's coordinates, once its axes are swapped:
/// two scales, and two offsets.
glm::dvec4 to_texture(const Structure& structure, const Geometry& geometry);

/// For a storage that `can_be_blended`. `blend_<name>(vec2)` is the linear filter, from 0 to 1 and
/// clamped to the image. It takes `coordinates_<name>` of a position, plus any `steps_<name>`.
void add_blend(Builder& builder, const std::string& name, const Structure& structure,
               const Argument& argument);

/// For a storage that `can_be_gathered`, `gathered_<name>(vec2 place)` is what `blended_<name>`
/// gives, from one fetch for each stored channel.
void add_gathering(Builder& builder, const std::string& name, const Structure& structure,
                   const ShaderQuirks& quirks);

} // namespace fragpool::shader
