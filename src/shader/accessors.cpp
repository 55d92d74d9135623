#include "shader/accessors.hpp"

#include "core/dtype.hpp"
#include "core/text.hpp"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <bit>

namespace fragpool::shader {
namespace {

/// One tensor of a call.
struct Operand {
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

std::string_view values_type(DType dtype) {
    return dtype == DType::i32 ? "ivec4" : "vec4";
}

/// From (column, row, 1) to the projective coordinates of that texel's centre.
glm::mat3 external_transform(const View& view) {
    const auto matrix = glm::make_mat4(view.transform.data());
    const auto column = matrix[0] / static_cast<float>(view.size.width);
    const auto row = matrix[1] / static_cast<float>(view.size.height);
    const auto origin = matrix[3] + 0.5F * (column + row);
    return {column.x, column.y, column.w, row.x, row.y, row.w, origin.x, origin.y, origin.w};
}

glm::ivec4 as_cell(const Extent& extent) {
    return {extent[axis::w], extent[axis::h], extent[axis::d], extent[axis::n]};
}

void add_view_uniforms(Builder& builder, const std::string& name, Operand operand) {
    const auto add = [&](const char* suffix, auto get) {
        builder.uniform(name + suffix,
                        [=](const Call& call) { return get(operand.storage(call).view); });
    };
    using namespace axis;
    add("_size", [](const View& v) { return as_cell(v.extent); });
    add("_whole", [](const View& v) { return as_cell(v.whole); });
    add("_origin", [](const View& v) { return as_cell(v.origin); });
    add("_channels", [](const View& v) { return static_cast<int>(v.extent[c]); });
    add("_groups", [](const View& v) { return static_cast<int>(v.groups()); });
    add("_columns", [](const View& v) { return static_cast<int>(v.columns()); });
    add("_texels", [](const View& v) { return static_cast<int>(v.texels()); });
    builder.uniform(name + "_area", [=](const Call& call) {
        const auto area = operand.storage(call).area();
        return glm::ivec4(area.size.width, area.size.height, area.x, area.y);
    });
    add("_per_group", [](const View& v) { return 1.0F / static_cast<float>(v.groups()); });
    add("_reciprocals", [](const View& v) { return 1.0F / glm::vec2(v.whole[h], v.whole[d]); });
    add("_folding", [](const View& v) {
        const auto bits = [](int side) { return std::bit_width(static_cast<unsigned>(side - 1)); };
        return glm::ivec2(bits(v.size.width), bits(v.size.height));
    });
    add("_transform", external_transform);
}

/// The size of the tensor that fills the texture.
std::string whole_of(const std::string& name, const Structure& structure) {
    return name + (structure.cropped ? "_whole" : "_size");
}

std::string column_of(const std::string& name, const Structure& structure) {
    return structure.one_group ? "at.x" : cat("at.x * ", name, "_groups + g");
}

std::string row_of(const std::string& name, const Structure& structure) {
    return structure.one_plane ? "at.y" : cat("row_of(at, ", whole_of(name, structure), ")");
}

std::string texel_of(const std::string& name, const Structure& structure) {
    return cat("ivec2(", column_of(name, structure), ", ", row_of(name, structure), ")");
}

std::string fetch(const std::string& name, const Structure& structure) {
    if (structure.is_folded()) {
        return cat("texelFetch(", name, ", folded_texel(", row_of(name, structure), " * ", name,
                   "_columns + ", column_of(name, structure), ", ", name, "_folding), 0)");
    }
    const auto texel = texel_of(name, structure);
    if (structure.sampler == SamplerKind::external) {
        return cat("texture(", name, ", external_coordinates(", texel, ", ", name, "_transform))");
    }
    auto fetched = cat("texelFetch(", name, ", ", texel, ", ", structure.mip_level, ")");
    switch (structure.format.family) {
    case Family::luminance_alpha: return fetched + ".xwww";
    case Family::alpha: return fetched + ".wwww";
    case Family::srgb: // A fetch is decoded whatever the sampler says.
        return cat("textureLod(", name, ", (vec2(", texel, ") + 0.5) / vec2(textureSize(", name,
                   ", ", structure.mip_level, ")), ", structure.mip_level, ".0)");
    default: return fetched;
    }
}

/// At the corner that the four texels share.
std::string gather(const std::string& name, const Structure& structure) {
    return cat("textureGather(", name, ", vec2(", texel_of(name, structure),
               " + 1) / vec2(textureSize(", name, ", 0)))");
}

/// Normalised codes come out a little off.
std::string decode(const std::string& texel, const Structure& structure) {
    if (structure.holds_float_bits()) {
        return cat(structure.dtype == DType::f32 ? "uintBitsToFloat(" : "bits_to_half(", texel,
                   ")");
    }
    if (structure.is_normalised()) {
        return cat(texel, " * ", codes_of(structure.dtype).highest, ".0");
    }
    return is_float(structure.dtype) || structure.dtype == DType::i32 ? texel
                                                                      : cat("vec4(", texel, ")");
}

std::string encode_half(const Structure& structure, const ShaderQuirks& quirks) {
    if (structure.holds_float_bits()) {
        return "half_to_bits(round_to_half(values))";
    }
    const std::string rounded = quirks.truncated_halves ? "round_to_half(values)" : "values";
    return quirks.no_infinite_halves ? cat("finite_overflow(", rounded, ")") : rounded;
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
        return cat("values * (1.0 / ", codes.highest, ".0)");
    }
    return cat(prefix_of(structure.format), "vec4(clamp(values, ", codes.lowest, ".0, ",
               codes.highest, ".0))");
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
    const auto fill = cat("values.", lanes, " = ", values_type(structure.dtype), "(0, 0, 0, ",
                          alpha, ").", lanes, ";");
    return structure.one_group ? fill : cat("if (group == ", name, "_groups - 1) { ", fill, " }");
}

void add_reader(Builder& builder, const std::string& name, const Structure& structure) {
    builder.sampler(name,
                    cat(prefix_of(structure.format), "sampler", dimensions_of(structure.sampler)));
    const auto offer = [&](const char* verb, const std::string& values) {
        std::vector body{cat("return ", values, ";")};
        if (structure.cropped) {
            body.insert(body.begin(), cat("at += ", name, "_origin;"));
        }
        builder.function(values_type(structure.dtype), verb + name, "ivec4 at, int g", body);
    };
    const auto skimmed = decode(fetch(name, structure), structure);
    offer("skim_", skimmed);
    offer("read_", structure.is_normalised() ? cat("roundEven(", skimmed, ")") : skimmed);
    offer("gather_", decode(gather(name, structure), structure));
    builder.macro("settle_" + name, structure.is_normalised() ? "roundEven" : "");
}

void add_writer(Builder& builder, const std::string& name, const Key& key, std::size_t index) {
    const auto& structure = key.outputs[index];
    const auto prefix = prefix_of(structure.format);
    const auto parameter = cat(values_type(structure.dtype), " values");
    if (!key.targets.has(index)) {
        builder.function("void", "write_" + name, parameter, {});
        return;
    }
    const auto location = index - key.targets.first;
    std::vector<std::string> body;
    if (structure.last_lanes < 4) {
        body.push_back(fill_spare_lanes(name, structure));
    }
    if (key.dispatch == Dispatch::compute) {
        builder.declare(name, cat("layout(binding = ", location, ", ", structure.format.name(),
                                  ") uniform writeonly highp ", prefix, "image",
                                  dimensions_of(structure.sampler), " ", name, ";"));
        body.push_back(cat("imageStore(", name, structure.is_folded() ? ", ivec3" : ", ivec2",
                           "(texel), ", encode(structure, key.quirks), ");"));
    } else {
        builder.declare(name,
                        cat("layout(location = ", location, ") out ", prefix, "vec4 ", name, ";"));
        body.push_back(cat(name, " = ", encode(structure, key.quirks), ";"));
    }
    builder.function("void", "write_" + name, parameter, body);
}

void find_picture_cell(std::vector<std::string>& body, const Structure& structure,
                       const std::string& y) {
    const auto* w = structure.one_group ? "texel.x" : "w";
    if (!structure.one_group) {
        body.push_back(cat("int w = quotient(texel.x, ", y, "_per_group);"));
        body.push_back(cat("group = texel.x - w * ", y, "_groups;"));
    }
    body.push_back(structure.one_plane ? cat("cell = ivec4(", w, ", texel.y, 0, 0);")
                                       : cat("cell = cell_in_row(", w, ", texel.y, ",
                                             whole_of(y, structure), ", ", y, "_reciprocals);"));
}

void find_folded_cell(std::vector<std::string>& body, const Key& key, const std::string& y) {
    body.push_back(cat("uint serial = folded_serial(texel, ", y, "_folding);"));
    body.push_back(key.quirks.unwritten_outputs || key.target().cropped ||
                           !watched_loops(key).empty()
                       ? cat("serial = min(serial, uint(", y, "_texels - 1));")
                       : cat("if (serial >= uint(", y, "_texels)) { return; }"));
    if (!key.target().one_group) {
        body.push_back(cat("group = int(serial % uint(", y, "_groups));"));
        body.push_back(cat("serial /= uint(", y, "_groups);"));
    }
    body.push_back(cat("cell = nth_cell(int(serial), ", whole_of(y, key.target()), ");"));
}

std::string find_fragment_texel(Builder& builder, const Key& key, const std::string& y) {
    builder.declare("fp_across", "in vec2 fp_across;");
    builder.declare(layer_uniform, cat("uniform int ", layer_uniform, ";"));
    const auto place = key.quirks.flipped_frag_coord
                           ? cat("ivec2(fp_across * vec2(", y, "_area.xy)) + ", y, "_area.zw")
                           : "gl_FragCoord.xy";
    return key.target().is_folded() ? cat("ivec3 texel = ivec3(", place, ", ", layer_uniform, ");")
                                    : cat("ivec2 texel = ivec2(", place, ");");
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
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        add_reader(builder, inputs[i], key.inputs[i]);
        add_view_uniforms(builder, inputs[i], {&Call::input, i});
    }
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        add_writer(builder, outputs[i], key, i);
        add_view_uniforms(builder, outputs[i], {&Call::output, i});
    }
    builder.declare("cell", "ivec4 cell = ivec4(0);");
    builder.declare("group", key.target().one_group ? "const int group = 0;" : "int group = 0;");
}

void add_main(Builder& builder, const Key& key, std::span<const std::string> outputs,
              std::string_view kernel) {
    const auto& structure = key.target();
    const auto& output = outputs[key.targets.first];
    std::vector<std::string> body;
    builder.macro("LEAVE", key.dispatch == Dispatch::compute ? "return" : "discard");
    if (key.dispatch == Dispatch::compute) {
        builder.declare("main", cat("layout(local_size_x = ", group_width,
                                    ", local_size_y = ", group_height, ") in;"));
        builder.declare("texel", "ivec3 texel = ivec3(0);");
        body = {"texel = ivec3(gl_GlobalInvocationID);",
                cat("if (any(greaterThanEqual(texel.xy, ", output, "_area.xy))) { return; }")};
        if (structure.cropped) {
            body.push_back(cat("texel.xy += ", output, "_area.zw;"));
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
        body.push_back(cat("cell -= ", output, "_origin;"));
    }
    if (structure.cropped && (structure.is_folded() || !structure.one_plane)) {
        body.push_back(
            cat("if (any(greaterThanEqual(uvec4(cell), uvec4(", output, "_size)))) { LEAVE; }"));
    }
    body.push_back(cat(kernel, "();"));
    if (auto loops = watched_loops(key); !loops.empty()) {
        builder.watch_loops(std::move(loops));
        builder.declare(probe_uniform, cat("uniform int ", probe_uniform, ";"));
        body.emplace_back("probe_loops();");
    }
    builder.function("void", "main", "", body);
}

} // namespace fragpool::shader
