#include "shader/accessors.hpp"

#include "core/dtype.hpp"
#include "core/text.hpp"
#include "shader/maps.hpp"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <bit>

namespace fragpool::shader {
namespace {

/// One tensor of a call.
struct Argument {
    const Storage& (Call::*list)(std::size_t) const;
    std::size_t index;

    const Storage& storage(const Call& call) const { return (call.*list)(index); }
};

std::string_view prefix_of(const TexelFormat& format) {
    switch (format.scalar()) {
    case ScalarKind::unsigned_integer: return "u";
    case ScalarKind::signed_integer: return "i";
    case ScalarKind::real: break;
    }
    return "";
}

std::string_view dimensions_of(SamplerKind sampler) {
    switch (sampler) {
    case SamplerKind::array: return "2DArray";
    case SamplerKind::external: return "ExternalOES";
    case SamplerKind::plain: break;
    }
    return "2D";
}

/// From (column, row, 1) to the projective coordinates of that texel's centre.
glm::mat3 external_transform(const Geometry& geometry) {
    const auto matrix = glm::make_mat4(geometry.transform.data());
    const auto column = matrix[0] / static_cast<float>(geometry.size.width);
    const auto row = matrix[1] / static_cast<float>(geometry.size.height);
    const auto origin = matrix[3] + 0.5F * (column + row);
    return {column.x, column.y, column.w, row.x, row.y, row.w, origin.x, origin.y, origin.w};
}

glm::ivec4 as_cell(const Extent& extent) {
    return {extent[axis::w], extent[axis::h], extent[axis::d], extent[axis::n]};
}

void add_geometry_uniforms(Builder& builder, const std::string& name, Argument argument) {
    const auto add = [&](const char* suffix, auto get) {
        builder.uniform(name + suffix,
                        [=](const Call& call) { return get(argument.storage(call).geometry); });
    };
    using namespace axis;
    add("_size", [](const Geometry& v) { return as_cell(v.extent); });
    add("_uncropped", [](const Geometry& v) { return as_cell(v.uncropped); });
    add("_origin", [](const Geometry& v) { return as_cell(v.origin); });
    add("_channels", [](const Geometry& v) { return static_cast<int>(v.extent[c]); });
    add("_groups", [](const Geometry& v) { return static_cast<int>(v.groups()); });
    add("_columns", [](const Geometry& v) { return static_cast<int>(v.columns()); });
    add("_texels", [](const Geometry& v) { return static_cast<int>(v.texels()); });
    builder.uniform(name + "_area", [=](const Call& call) {
        const auto area = argument.storage(call).area();
        return glm::ivec4(area.size.width, area.size.height, area.x, area.y);
    });
    add("_per_group", [](const Geometry& v) { return 1.0F / static_cast<float>(v.groups()); });
    add("_reciprocals",
        [](const Geometry& v) { return 1.0F / glm::vec2(v.uncropped[h], v.uncropped[d]); });
    add("_folding", [](const Geometry& v) {
        const auto bits = [](int side) { return std::bit_width(static_cast<unsigned>(side - 1)); };
        return glm::ivec2(bits(v.size.width), bits(v.size.height));
    });
    add("_transform", external_transform);
}

/// The size of the tensor that fills the texture.
std::string uncropped_size(const std::string& name, const Structure& structure) {
    return name + (structure.cropped ? "_uncropped" : "_size");
}

std::string column_of(const std::string& name, const Structure& structure) {
    return structure.one_group ? "at.x" : fmt::format("at.x * {}_groups + g", name);
}

std::string row_of(const std::string& name, const Structure& structure) {
    return structure.one_plane ? "at.y"
                               : fmt::format("row_of(at, {})", uncropped_size(name, structure));
}

std::string texel_of(const std::string& name, const Structure& structure) {
    return fmt::format("ivec2({}, {})", column_of(name, structure), row_of(name, structure));
}

std::string fetch(const std::string& name, const Structure& structure) {
    if (structure.is_folded()) {
        return fmt::format("texelFetch({}, folded_texel({} * {}_columns + {}, {}_folding), 0)",
                           name, row_of(name, structure), name, column_of(name, structure), name);
    }
    const auto texel = texel_of(name, structure);
    if (structure.sampler == SamplerKind::external) {
        return fmt::format("texture({}, external_coordinates({}, {}_transform))", name, texel,
                           name);
    }
    auto fetched = fmt::format("texelFetch({}, {}, {})", name, texel, structure.mip_level);
    switch (structure.format.family) {
    case Family::luminance_alpha: return fetched + ".xwww";
    case Family::alpha: return fetched + ".wwww";
    case Family::srgb: // A fetch is decoded whatever the sampler says.
        return fmt::format("textureLod({}, (vec2({}) + 0.5) / vec2(textureSize({}, {})), {}.0)",
                           name, texel, name, structure.mip_level, structure.mip_level);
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
        return fmt::format(
            "{}{})", structure.dtype == DType::f32 ? "uintBitsToFloat(" : "bits_to_half(", texel);
    }
    if (structure.is_normalised()) {
        return fmt::format("{} * {}.0", texel, codes_of(structure.dtype).highest);
    }
    return is_float(structure.dtype) || structure.dtype == DType::i32
               ? texel
               : fmt::format("vec4({})", texel);
}

std::string encode_half(const Structure& structure, const ShaderQuirks& quirks) {
    if (structure.holds_float_bits()) {
        return "half_to_bits(round_to_half(values))";
    }
    const std::string rounded = quirks.truncated_halves ? "round_to_half(values)" : "values";
    return quirks.no_infinite_halves ? fmt::format("finite_overflow({})", rounded) : rounded;
}

/// From `values` to a texel.
std::string encode(const Structure& structure, const ShaderQuirks& quirks) {
    switch (structure.dtype) {
    case DType::f32: return structure.holds_float_bits() ? "floatBitsToUint(values)" : "values";
    case DType::f16: return encode_half(structure, quirks);
    case DType::i32: return "values";
    default: break;
    }
    // Saturating turns the infinity that stands for "no element" into the neutral code. A
    // normalised store does that by itself.
    const auto codes = codes_of(structure.dtype);
    if (structure.is_normalised()) {
        return fmt::format("values * (1.0 / {}.0)", codes.highest);
    }
    return fmt::format("{}vec4(clamp(values, {}.0, {}.0))", prefix_of(structure.format),
                       codes.lowest, codes.highest);
}

/// Up to four channels are a picture, whose spare lanes become opaque black so that an app can show
/// it. More are a network's layer, whose next one takes them for zeros.
std::string fill_spare_lanes(const std::string& name, const Structure& structure) {
    const auto lanes =
        std::string_view("xyzw").substr(static_cast<std::size_t>(structure.last_lanes));
    const int alpha = !structure.one_group ? 0
                      : structure.dtype == DType::u8 || structure.is_normalised()
                          ? codes_of(structure.dtype).highest
                          : 1;
    const auto fill = fmt::format("values.{} = {}(0, 0, 0, {}).{};", lanes,
                                  values_type(structure.dtype), alpha, lanes);
    return structure.one_group ? fill
                               : fmt::format("if (group == {}_groups - 1) {{ {} }}", name, fill);
}

void add_reader(Builder& builder, const std::string& name, const Structure& structure) {
    builder.sampler(name, fmt::format("{}sampler{}", prefix_of(structure.format),
                                      dimensions_of(structure.sampler)));
    const auto offer = [&](const char* verb, const std::string& values) {
        std::vector body{fmt::format("return {};", values)};
        if (structure.cropped) {
            body.insert(body.begin(), fmt::format("at += {}_origin;", name));
        }
        builder.function(values_type(structure.dtype), verb + name, "ivec4 at, int g", body);
    };
    const auto unrounded = decode(fetch(name, structure), structure);
    offer("read_unrounded_", unrounded);
    offer("read_", structure.is_normalised() ? fmt::format("roundEven({})", unrounded) : unrounded);
    offer("gather_", decode(gather(name, structure), structure));
    builder.macro("rounded_" + name, structure.is_normalised() ? "roundEven" : "");
}

void add_writer(Builder& builder, const std::string& name, const Key& key, std::size_t index) {
    const auto& structure = key.outputs[index];
    const auto prefix = prefix_of(structure.format);
    const auto parameter = fmt::format("{} values", values_type(structure.dtype));
    if (!key.targets.has(index)) {
        builder.function("void", "write_" + name, parameter, {});
        return;
    }
    const auto* verb = key.fusion.tail ? "store_" : "write_";
    const auto location = index - key.targets.first;
    Lines body;
    if (structure.last_lanes < 4) {
        body.push_back(fill_spare_lanes(name, structure));
    }
    if (key.dispatch == Dispatch::compute) {
        builder.declare(
            name,
            fmt::format("layout(binding = {}, {}) uniform writeonly highp {}image{} {};", location,
                        structure.format.name(), prefix, dimensions_of(structure.sampler), name));
        body.push_back(fmt::format("imageStore({}{}(texel), {});", name,
                                   structure.is_folded() ? ", ivec3" : ", ivec2",
                                   encode(structure, key.quirks)));
    } else {
        builder.declare(
            name, fmt::format("layout(location = {}) out {}vec4 {};", location, prefix, name));
        body.push_back(fmt::format("{} = {};", name, encode(structure, key.quirks)));
    }
    builder.function("void", verb + name, parameter, body);
}

void find_picture_cell(Lines& body, const Structure& structure, const std::string& y) {
    const auto* w = structure.one_group ? "texel.x" : "w";
    if (!structure.one_group) {
        body.push_back(fmt::format("int w = quotient(texel.x, {}_per_group);", y));
        body.push_back(fmt::format("group = texel.x - w * {}_groups;", y));
    }
    body.push_back(structure.one_plane
                       ? fmt::format("cell = ivec4({}, texel.y, 0, 0);", w)
                       : fmt::format("cell = cell_in_row({}, texel.y, {}, {}_reciprocals);", w,
                                     uncropped_size(y, structure), y));
}

void find_folded_cell(Lines& body, const Key& key, const std::string& y) {
    body.push_back(fmt::format("uint serial = folded_serial(texel, {}_folding);", y));
    body.push_back(key.quirks.unwritten_outputs || key.target().cropped ||
                           !watched_loops(key).empty()
                       ? fmt::format("serial = min(serial, uint({}_texels - 1));", y)
                       : fmt::format("if (serial >= uint({}_texels)) {{ return; }}", y));
    if (!key.target().one_group) {
        body.push_back(fmt::format("group = int(serial % uint({}_groups));", y));
        body.push_back(fmt::format("serial /= uint({}_groups);", y));
    }
    body.push_back(
        fmt::format("cell = nth_cell(int(serial), {});", uncropped_size(y, key.target())));
}

std::string find_fragment_texel(Builder& builder, const Key& key, const std::string& y) {
    builder.declare("fp_across", "in vec2 fp_across;");
    builder.declare(layer_uniform, fmt::format("uniform int {};", layer_uniform));
    const auto place = key.quirks.flipped_frag_coord
                           ? fmt::format("ivec2(fp_across * vec2({}_area.xy)) + {}_area.zw", y, y)
                           : "gl_FragCoord.xy";
    return key.target().is_folded()
               ? fmt::format("ivec3 texel = ivec3({}, {});", place, layer_uniform)
               : fmt::format("ivec2 texel = ivec2({});", place);
}

} // namespace

void add_accessors(Builder& builder, const Key& key, std::span<const std::string> inputs,
                   std::span<const std::string> outputs) {
    const auto external = [](const Structure& s) { return s.sampler == SamplerKind::external; };
    if (std::any_of(key.inputs.begin(), key.inputs.end(), external)) {
        if (key.quirks.unlisted_external_essl3) {
            builder.extension("GL_OES_EGL_image_external", "enable");
        }
        builder.extension("GL_OES_EGL_image_external_essl3", "enable");
    }
    Lines names(inputs.begin(), inputs.end());
    for (std::size_t i = 0; i < key.inputs.size(); ++i) {
        if (i >= inputs.size()) {
            names.push_back(fmt::format("z{}", i + 1));
        }
        if (key.fusion.is_stored(i)) {
            add_reader(builder, names[i], key.inputs[i]);
        }
        add_geometry_uniforms(builder, names[i], {&Call::input, i});
    }
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        add_writer(builder, outputs[i], key, i);
        add_geometry_uniforms(builder, outputs[i], {&Call::output, i});
    }
    add_maps(builder, key, names, outputs.front());
    builder.declare("cell", "ivec4 cell = ivec4(0);");
    builder.declare("group", key.target().one_group ? "const int group = 0;" : "int group = 0;");
}

void add_main(Builder& builder, const Key& key, std::span<const std::string> outputs,
              std::string_view kernel) {
    const auto& structure = key.target();
    const auto& output = outputs[key.targets.first];
    Lines body;
    builder.macro("LEAVE", key.dispatch == Dispatch::compute ? "return" : "discard");
    if (key.dispatch == Dispatch::compute) {
        builder.declare("main", fmt::format("layout(local_size_x = {}, local_size_y = {}) in;",
                                            group_width, group_height));
        builder.declare("texel", "ivec3 texel = ivec3(0);");
        body = {
            "texel = ivec3(gl_GlobalInvocationID);",
            fmt::format("if (any(greaterThanEqual(texel.xy, {}_area.xy))) {{ return; }}", output)};
        if (structure.cropped) {
            body.push_back(fmt::format("texel.xy += {}_area.zw;", output));
        }
    } else {
        body = {find_fragment_texel(builder, key, output)};
    }
    if (key.quirks.fast_math) {
        body.emplace_back("texel.x += int(isnan(float(texel.x)));");
    }
    if (structure.is_folded()) {
        find_folded_cell(body, key, output);
    } else {
        find_picture_cell(body, structure, output);
    }
    if (structure.cropped) {
        body.push_back(fmt::format("cell -= {}_origin;", output));
    }
    if (structure.cropped && (structure.is_folded() || !structure.one_plane)) {
        body.push_back(fmt::format(
            "if (any(greaterThanEqual(uvec4(cell), uvec4({}_size)))) {{ LEAVE; }}", output));
    }
    body.push_back(fmt::format("{}();", kernel));
    if (auto loops = watched_loops(key); !loops.empty()) {
        builder.watch_loops(std::move(loops));
        builder.declare(probe_uniform, fmt::format("uniform int {};", probe_uniform));
        body.emplace_back("probe_loops();");
    }
    builder.function("void", "main", "", body);
}

} // namespace fragpool::shader
