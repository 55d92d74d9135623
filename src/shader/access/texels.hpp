// A packing in GLSL, both ways: from a cell to its texel, and from a texel to its cell.

#pragma once

#include "shader/builder.hpp"

namespace fragpool::shader {

/// The uniform with the size of the tensor that fills the texture.
std::string stored_size(const std::string& name, const Structure& structure);

/// Where the group `g` of the cell `at` lies along one part of the packing. In a dense one it is
/// the `channel`.
std::string place_in(std::string_view part, const std::string& name, const Structure& structure);

/// The same in a texture, as `texelFetch` takes it.
std::string texel_of(const std::string& name, const Structure& structure);

/// The uniforms that a place is divided by.
struct Divisors {
    std::string size;
    std::string groups;
    std::string reciprocals_of; ///< The name before `_reciprocals`. Empty if the place may be long.
};

/// Sets the coordinates of `cell`, and `group`, that one part has.
void split_place(Lines& body, std::string place, std::string_view part, const Divisors& divisors);

} // namespace fragpool::shader
