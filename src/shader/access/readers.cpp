// The read station. A view's lanes are picked from what its moved position finds, in a texture or
// in decoded planes.

#include "shader/access/readers.hpp"

#include "core/tensor/dtype.hpp"
#include "shader/access/accessors.hpp"
#include "shader/access/buffers.hpp"
#include "shader/access/filtering.hpp"
#include "shader/access/texels.hpp"

#include <glm/gtc/type_ptr.hpp>

#include <bit>

namespace fragpool::shader {
namespace {

/// From (column, row, 1) to the projective coordinates of that texel's centre.
glm::mat3 external_transform(const Geometry& geometry) {
    const auto matrix = glm::make_mat4(geometry.transform.data());
    // The matrix has its origin at the bottom left, and a tensor at the top left.
    const auto column = matrix[0] / static_cast<float>(geometry.size.width);
    const auto row = -matrix[1] / static_cast<float>(geometry.size.height);
    const auto origin = matrix[3] + matrix[1] + 0.5F * (column + row);
    return {column.x, column.y, column.w, row.x, row.y, row.w, origin.x, origin.y, origin.w};
}

/// Of its centre, as `textureLod` takes them.
std::string coordinates_of(const std::string& texel, const std::string& name,
                           const Structure& structure) {
    const auto size = fmt::format("textureSize({}, {})", name, structure.mip_level);
    if (structure.medium == Medium::array) {
        return fmt::format("(vec3({}) + vec3(0.5, 0.5, 0.0)) / vec3({}.xy, 1.0)", texel, size);
    }
    return fmt::format("(vec{0}({1}) + 0.5) / vec{0}({2})",
                       structure.medium == Medium::volume ? 3 : 2, texel, size);
}

std::string fetch(const std::string& name, const Structure& structure) {
    const auto texel = texel_of(name, structure);
    if (structure.medium == Medium::external) {
        return fmt::format("texture({}, external_coordinates({}, {}_transform))", name, texel,
                           name);
    }
    auto fetched = fmt::format("texelFetch({}, {}, {})", name, texel, structure.mip_level);
    switch (structure.format.family) {
    case Family::luminance_alpha: return fetched + ".xwww";
    case Family::alpha: return fetched + ".wwww";
    case Family::srgb: // A fetch is decoded whatever the sampler says.
        return fmt::format("textureLod({}, {}, {}.0)", name, coordinates_of(texel, name, structure),
                           structure.mip_level);
    default: return fetched;
    }
}

/// At the corner that the four texels share.
std::string gather(const std::string& name, const Structure& structure) {
    return fmt::format("textureGather({}, vec2({} + 1) / vec2(textureSize({}, 0)))", name,
                       texel_of(name, structure), name);
}

/// Normalised codes come out a little off.
std::string decode(const std::string& texel, const Structure& structure) {
    if (structure.holds_float_bits()) {
        return structure.dtype == DType::f32
                   ? fmt::format("{}intBitsToFloat({})",
                                 structure.format.component == Component::u32 ? "u" : "", texel)
                   : fmt::format("bits_to_half({})", texel);
    }
    if (structure.has_fractions) {
        return fmt::format("roundEven(clamp({}, 0.0, 1.0) * {}.0)", texel,
                           codes_of(structure.dtype).highest);
    }
    if (structure.is_normalised()) {
        return fmt::format("{} * {}.0", texel, codes_of(structure.dtype).highest);
    }
    return is_float(structure.dtype) || structure.dtype == DType::i32
               ? texel
               : fmt::format("vec4({})", texel);
}

/// Statements that take `at` from the view to what is stored.
Lines move_to_stored(const std::string& name, const Structure& structure) {
    if (!structure.is_moved) {
        return {};
    }
    const auto& [swaps, flips_x, flips_y] = structure.orientation;
    return {fmt::format("at = {}_origin + ivec4({}at.{}, {}at.{}, at.zw);", name,
                        flips_x ? "-" : "", swaps ? 'y' : 'x', flips_y ? "-" : "",
                        swaps ? 'x' : 'y')};
}

/// The lanes of a view, from the stored texels that `read` gives.
std::string pick_lanes(Lines& body, const std::string& name, const Structure& structure,
                       const std::string& read) {
    if (!structure.lanes) {
        return read + "(at, g)";
    }
    const auto& [channels, from_one_group] = *structure.lanes;
    const auto type = values_type(structure.dtype);
    std::string lanes;
    for (std::size_t lane = 0; lane < channels.size(); ++lane) {
        const auto step = channels[lane] / 4;
        const auto earlier = std::span(channels).first(lane);
        const auto is_in_texel = [&](std::int64_t other) { return other / 4 == step; };
        if (none_of(earlier, is_in_texel)) {
            // The last group of a range may have no lanes in the texel after its first.
            const auto group = structure.one_group ? "{0}_first_group + {1}"
                               : step == 0         ? "{0}_first_group + g"
                                           : "min({0}_first_group + g + 1, {0}_stored_groups - 1)";
            body.push_back(
                fmt::format("{} texel{} = {}(at, {});", type, step, read,
                            from_one_group ? "0" : fmt::format(fmt::runtime(group), name, step)));
        }
        lanes += fmt::format("{}texel{}.{}", lanes.empty() ? "" : ", ", step,
                             "xyzw"[channels[lane] % 4]);
    }
    return fmt::format("{}({})", type, lanes);
}

/// The four bytes of the two pixels that share their chroma.
std::string pair_of(const Structure& packed, auto plane) {
    return packed.last_lanes == 4 ? plane(0, "at.x >> 1", "at.y")
                                  : fmt::format("vec4({}.xy, {}.xy)", plane(0, "at.x & ~1", "at.y"),
                                                plane(0, "at.x | 1", "at.y"));
}

/// Declares the codes `luma` and `chroma`, from the planes that `plane(number, x, y)` reads.
Lines read_planes(const Structure& structure, auto plane) {
    const auto format = structure.yuv->format;
    if (structure.planes.size() == 1) {
        const bool is_yuyv = format == YuvFormat::yuyv;
        return {fmt::format("vec4 pair = {};", pair_of(structure.planes[0], plane)),
                fmt::format("float luma = (at.x & 1) == 0 ? pair.{} : pair.{};",
                            is_yuyv ? 'x' : 'y', is_yuyv ? 'z' : 'w'),
                fmt::format("vec2 chroma = pair.{};", is_yuyv ? "yw" : "xz")};
    }
    const auto sample = [&](int number) {
        return plane(number, structure.yuv->pixel_stride == 2 ? "at.x & ~1" : "at.x >> 1",
                     "at.y >> 1");
    };
    const bool is_v_first = structure.yuv->is_v_first();
    return {fmt::format("float luma = {}.x;", plane(0, "at.x", "at.y")),
            structure.planes.size() == 2
                ? fmt::format("vec2 chroma = {}.{};", sample(1), is_v_first ? "yx" : "xy")
                : fmt::format("vec2 chroma = vec2({}.x, {}.x);", sample(is_v_first ? 2 : 1),
                              sample(is_v_first ? 1 : 2))};
}

/// Returns the texel, in codes.
std::string decode_planes(Lines& body, const std::string& name, const Structure& structure,
                          const ShaderQuirks& quirks) {
    body = read_planes(structure, [&](int number, const char* x, const char* y) {
        return fmt::format("read_{}{}_plane{}(ivec4({}, {}, at.zw), 0)",
                           quirks.coarse_unorm ? "" : "unrounded_", name, number + 1, x, y);
    });
    const auto& [matrix, range] = structure.yuv->options;
    return fmt::format("rgb_of(luma, chroma, {}, {})", luma_shares(matrix),
                       range == YuvRange::full);
}

} // namespace

std::string_view prefix_of(const TexelFormat& format) {
    switch (format.scalar()) {
    case ScalarKind::unsigned_integer: return "u";
    case ScalarKind::signed_integer: return "i";
    case ScalarKind::real: break;
    }
    return "";
}

std::string_view dimensions_of(Medium medium) {
    switch (medium) {
    case Medium::array: return "2DArray";
    case Medium::volume: return "3D";
    case Medium::external: return "ExternalOES";
    default: return "2D";
    }
}

void add_geometry_uniforms(Builder& builder, const std::string& name, const Argument& argument) {
    const auto add = [&](const char* suffix, auto get) {
        builder.uniform(name + suffix,
                        [=](const Draw& draw) { return get(argument.geometry(draw)); });
    };
    using namespace axis;
    add("_size", [](const Geometry& v) { return as_cell(v.extent); });
    add("_stored_size", [](const Geometry& v) { return as_cell(v.stored); });
    add("_origin", [](const Geometry& v) { return as_cell(v.origin); });
    add("_channels", [](const Geometry& v) { return static_cast<int>(v.extent[c]); });
    add("_groups", [](const Geometry& v) { return static_cast<int>(groups_of(v.extent[c])); });
    add("_stored_groups", [](const Geometry& v) { return static_cast<int>(v.groups()); });
    add("_first_group", [](const Geometry& v) { return static_cast<int>(v.first_group); });
    add("_stored_channels", [](const Geometry& v) { return static_cast<int>(v.stored[c]); });
    add("_texels", [](const Geometry& v) { return static_cast<int>(v.texels()); });
    add("_per_group", [](const Geometry& v) { return 1.0F / static_cast<float>(v.groups()); });
    add("_reciprocals", [](const Geometry& v) { return 1.0F / glm::vec4(as_cell(v.stored)); });
    add("_folding", [](const Geometry& v) {
        const auto bits = [](int side) { return std::bit_width(static_cast<unsigned>(side - 1)); };
        return glm::ivec2(bits(v.size.width), bits(v.size.height));
    });
    add("_transform", external_transform);
    const auto start_in = [&](const char* suffix, std::size_t elements) {
        builder.uniform(name + suffix, [=](const Draw& draw) {
            const auto dtype = (draw.*argument.list)(argument.index).structure.dtype;
            return static_cast<int>(argument.geometry(draw).offset % binding_alignment /
                                    (elements * size_of(dtype)));
        });
    };
    start_in("_first_element", 1);
    start_in("_first_texel", 4);
}

std::string_view spare_lanes(const Structure& structure) {
    return std::string_view("xyzw").substr(static_cast<std::size_t>(structure.last_lanes));
}

void add_readers(Builder& builder, const std::string& name, const Structure& structure,
                 const Argument& argument, const ShaderQuirks& quirks) {
    for (std::size_t i = 0; i < structure.planes.size(); ++i) {
        const auto plane = fmt::format("{}_plane{}", name, i + 1);
        auto of_plane = argument;
        of_plane.planes.push_back(i);
        add_geometry_uniforms(builder, plane, of_plane);
        add_readers(builder, plane, structure.planes[i], of_plane, quirks);
    }
    const auto offer = [&](const char* verb, Lines body, const std::string& values) {
        body.push_back(fmt::format("return {};", values));
        builder.function(values_type(structure.dtype), verb + name, "ivec4 at, int g", body);
    };
    // NVIDIA's compiler takes a factor of 255 from the wrong lane if lanes are moved after it.
    const bool scales_last =
        structure.lanes && structure.is_normalised() && !structure.has_planes();
    Lines body;
    auto texel = scales_last             ? fetch(name, structure)
                 : structure.yuv         ? decode_planes(body, name, structure, quirks)
                 : structure.unpacked    ? load_from_bytes(builder, name, structure)
                 : structure.is_buffer() ? load_from_buffer(builder, name, structure)
                                         : decode(fetch(name, structure), structure);
    if (structure.is_view()) {
        offer("read_stored_", body, texel);
        body = move_to_stored(name, structure);
        texel = pick_lanes(body, name, structure, "read_stored_" + name);
        texel = scales_last ? decode(texel, structure) : texel;
    }
    const bool is_off = structure.is_normalised() && !structure.yuv && !structure.has_fractions;
    offer("read_unrounded_", body, texel);
    offer("read_", body, is_off ? fmt::format("roundEven({})", texel) : texel);
    if (!structure.has_planes() && !structure.is_buffer()) {
        builder.sampler(name, fmt::format("{}sampler{}", prefix_of(structure.format),
                                          dimensions_of(structure.medium)));
        offer("gather_", move_to_stored(name, structure),
              decode(gather(name, structure), structure));
        builder.macro("rounded_" + name, is_off ? "roundEven" : "");
    }
    if (structure.can_be_blended()) {
        add_blend(builder, name, structure, argument);
    }
}

} // namespace fragpool::shader
