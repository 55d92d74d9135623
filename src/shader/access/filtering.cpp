// Both take normalised coordinates, so the texture's own size is among their uniforms.

#include "shader/access/filtering.hpp"

namespace fragpool::shader {
namespace {

std::string swizzle_of(const Structure& structure) {
    std::string lanes;
    for (const auto channel : structure.lanes.value_or(Lanes{{0, 1, 2, 3}, true}).channels) {
        lanes += "xyzw"[channel % 4];
    }
    return lanes;
}

/// The coordinates of the outermost centres.
glm::vec4 bounds_of(const Structure& structure, const Geometry& geometry) {
    const auto map = to_texture(structure, geometry);
    const auto sides = sides_of(geometry.extent);
    const auto stored = structure.orientation.swaps ? glm::dvec2(sides.y, sides.x) : sides;
    const auto first = 0.5 * glm::dvec2(map) + glm::dvec2(map.z, map.w);
    const auto last = first + (stored - 1.0) * glm::dvec2(map);
    return {glm::min(first, last), glm::max(first, last)};
}

/// The codes in one lane of the 2x2 texels from `first` on.
std::string gathered(const std::string& name, std::string_view first, int lane,
                     const ShaderQuirks& quirks) {
    return fmt::format("{3}(255.0 * textureGather({0}, coordinates_{0}({1} + 1.0), {2}))", name,
                       first, lane, quirks.coarse_unorm ? "roundEven" : "");
}

void gather_frame(Lines& body, const std::string& name, const Structure& structure,
                  const ShaderQuirks& quirks) {
    const auto chroma = [&](bool is_v) {
        const int second = is_v != structure.yuv->is_v_first() ? 1 : 0;
        const bool share_a_plane = structure.planes.size() == 2;
        return gathered(fmt::format("{}_plane{}", name, share_a_plane ? 2 : 2 + second),
                        "half_first", share_a_plane ? second : 0, quirks);
    };
    if (structure.is_moved) {
        const auto& [swaps, flips_x, flips_y] = structure.orientation;
        body.push_back(fmt::format("place = vec2({}_origin.xy) + vec2({}, {}) * place.{};", name,
                                   flips_x ? -1 : 1, flips_y ? -1 : 1, swaps ? "yx" : "xy"));
    }
    const auto& [matrix, range] = structure.yuv->options;
    body.insert(body.end(),
                {"vec2 first = floor(place);", "vec2 half_first = floor(0.5 * first);",
                 "bvec2 are_apart = greaterThan(first, 2.0 * half_first);",
                 fmt::format("vec4 lumas = {};", gathered(name + "_plane1", "first", 0, quirks)),
                 fmt::format("vec4 us = for_each_pixel({}, are_apart);", chroma(false)),
                 fmt::format("vec4 vs = for_each_pixel({}, are_apart);", chroma(true)),
                 fmt::format("return blend_as_rgb(lumas, us, vs, place - first, {}, {}).{};",
                             luma_shares(matrix), range == YuvRange::full, swizzle_of(structure))});
}

} // namespace

glm::dvec4 to_texture(const Structure& structure, const Geometry& geometry) {
    const glm::dvec2 size(geometry.size.width, geometry.size.height);
    const glm::dvec2 signs(structure.orientation.flips_x ? -1 : 1,
                           structure.orientation.flips_y ? -1 : 1);
    const auto [x, y, layer] =
        structure.packing.texel_of(geometry.origin, in_groups(geometry.stored));
    return {signs / size, (glm::dvec2(x, y) + 0.5 - 0.5 * signs) / size};
}

void add_blend(Builder& builder, const std::string& name, const Structure& structure,
               const Argument& argument) {
    builder.uniform(name + "_to_texture", [=](const Draw& draw) {
        return glm::vec4(to_texture(structure, argument.geometry(draw)));
    });
    builder.uniform(name + "_bounds", [=](const Draw& draw) {
        return bounds_of(structure, argument.geometry(draw));
    });
    builder.function("vec2", "steps_" + name, "vec2 pixels",
                     {fmt::format("return pixels.{} * {}_to_texture.xy;",
                                  structure.orientation.swaps ? "yx" : "xy", name)});
    builder.function("vec2", "coordinates_" + name, "vec2 place",
                     {fmt::format("return steps_{0}(place) + {0}_to_texture.zw;", name)});
    // The texture's own clamp serves unless the view has an origin.
    const auto held = structure.is_moved
                          ? fmt::format("clamp(place, {0}_bounds.xy, {0}_bounds.zw)", name)
                          : "place";
    builder.function(
        "vec4", "blend_" + name, "vec2 place",
        {fmt::format("return textureLod({}, {}, 0.0).{};", name, held, swizzle_of(structure))});
}

void add_gathering(Builder& builder, const std::string& name, const Structure& structure,
                   const ShaderQuirks& quirks) {
    Lines body{fmt::format("place = clamp(place - 0.5, vec2(0.0), vec2({}_size.xy - 1));", name)};
    if (structure.yuv) {
        gather_frame(body, name, structure, quirks);
    } else {
        body.push_back(fmt::format("return vec4(blend_gathered({}, fract(place)));",
                                   gathered(name, "floor(place)", 0, quirks)));
    }
    builder.require_es31();
    builder.function("vec4", "gathered_" + name, "vec2 place", body);
}

} // namespace fragpool::shader
