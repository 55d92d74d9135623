// From a position in a tensor, through its views, to a fetch.

#pragma once

#include "shader/builder.hpp"

namespace fragpool::shader {

/// Finds one tensor of a draw, or one of its planes.
struct Argument {
    const Storage& (Draw::*list)(std::size_t) const;
    std::size_t index;
    std::vector<std::size_t> planes{}; ///< A plane may have planes itself.

    const Geometry& geometry(const Draw& draw) const {
        const auto* found = &(draw.*list)(index).geometry;
        for (const auto plane : planes) {
            found = &found->planes[plane];
        }
        return *found;
    }
};

inline glm::ivec4 as_cell(const Extent& extent) {
    return {extent[axis::w], extent[axis::h], extent[axis::d], extent[axis::n]};
}

/// That of `ivec4` or `uvec4`, if the format's texels are such.
std::string_view prefix_of(const TexelFormat& format);
/// What ends the name of a sampler's or an image's type.
std::string_view dimensions_of(Medium medium);

/// Offers `<name>_size` and the other uniforms that place a tensor.
void add_geometry_uniforms(Builder& builder, const std::string& name, const Argument& argument);

/// Offers the functions that read an input, which `add_accessors` describes.
void add_readers(Builder& builder, const std::string& name, const Structure& structure,
                 const Argument& argument, const ShaderQuirks& quirks);

/// Those of its last group that hold no channel, as a swizzle.
std::string_view spare_lanes(const Structure& structure);

} // namespace fragpool::shader
