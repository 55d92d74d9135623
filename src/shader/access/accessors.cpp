#include "shader/access/accessors.hpp"

#include "core/tensor/dtype.hpp"
#include "core/text.hpp"
#include "shader/access/maps.hpp"
#include "shader/access/readers.hpp"

namespace fragpool::shader {
namespace {

bool is_external(const Structure& structure) {
    return structure.sampler == SamplerKind::external || any_of(structure.planes, is_external);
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
    const auto lanes = spare_lanes(structure);
    const int alpha = !structure.one_group ? 0
                      : structure.dtype == DType::u8 || structure.is_normalised()
                          ? codes_of(structure.dtype).highest
                          : 1;
    const auto fill = fmt::format("values.{} = {}(0, 0, 0, {}).{};", lanes,
                                  values_type(structure.dtype), alpha, lanes);
    return structure.one_group ? fill
                               : fmt::format("if (group == {}_groups - 1) {{ {} }}", name, fill);
}

/// Of a reduce: one, but for the counts of a block of bins.
int texels_of_team(const Key& key) {
    if (const auto* script = std::get_if<plan::Script>(&key.kernel)) {
        return script->team_texels;
    }
    return key.reduce().accumulator() == plan::accumulators::team_counters ? 64 : 1;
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
    if (structure.lanes) {
        const auto shift = static_cast<std::size_t>(structure.lanes->channels[0]);
        body.push_back(
            fmt::format("values = values.{};", std::string_view("xyzwxyzw").substr(4 - shift, 4)));
    } else if (structure.last_lanes < 4) {
        body.push_back(fill_spare_lanes(name, structure));
    }
    if (key.dispatch == Dispatch::compute) {
        builder.declare(
            name,
            fmt::format("layout(binding = {}, {}) uniform writeonly highp {}image{} {};", location,
                        structure.format.name(), prefix, dimensions_of(structure.sampler), name));
        body.push_back(fmt::format(
            "{}imageStore({}{}(texel), {});",
            key.has_teams ? fmt::format("if (invocation() < {}) ", texels_of_team(key)) : "", name,
            structure.is_folded() ? ", ivec3" : ", ivec2", encode(structure, key.quirks)));
    } else {
        builder.declare(
            name, fmt::format("layout(location = {}) out {}vec4 {};", location, prefix, name));
        body.push_back(fmt::format("{} = {};", name, encode(structure, key.quirks)));
    }
    builder.function("void", verb + name, parameter, body);
}

void find_picture_cell(Lines& body, const Structure& structure, const std::string& y) {
    const auto* w = structure.is_stored_in_one_group() ? "texel.x" : "w";
    if (!structure.is_stored_in_one_group()) {
        body.push_back(fmt::format("int w = quotient(texel.x, {}_per_group);", y));
        body.push_back(fmt::format("group = texel.x - w * {}_stored_groups;", y));
    }
    body.push_back(structure.one_plane
                       ? fmt::format("cell = ivec4({}, texel.y, 0, 0);", w)
                       : fmt::format("cell = cell_in_row({}, texel.y, {}, {}_reciprocals);", w,
                                     stored_size(y, structure), y));
}

void find_folded_cell(Lines& body, const Key& key, const std::string& y) {
    body.push_back(fmt::format("uint serial = folded_serial(texel, {}_folding);", y));
    body.push_back(key.quirks.unwritten_outputs || key.target().is_view() || key.is_strip ||
                           !watched_loops(key).empty()
                       ? fmt::format("serial = min(serial, uint({}_texels - 1));", y)
                       : fmt::format("if (serial >= uint({}_texels)) {{ return; }}", y));
    if (!key.target().is_stored_in_one_group()) {
        body.push_back(fmt::format("group = int(serial % uint({}_stored_groups));", y));
        body.push_back(fmt::format("serial /= uint({}_stored_groups);", y));
    }
    body.push_back(fmt::format("cell = nth_cell(int(serial), {});", stored_size(y, key.target())));
}

/// From the texture's cell to the view's. Says whether the draw covers some that are not its own.
bool enter_view(Lines& body, const Key& key, const std::string& y) {
    const auto& structure = key.target();
    if (structure.is_moved) {
        body.push_back(fmt::format("cell -= {}_origin;", y));
    }
    const auto before = body.size();
    if ((structure.is_moved || key.is_strip) && (structure.is_folded() || !structure.one_plane)) {
        body.push_back(
            fmt::format("is_skipped = any(greaterThanEqual(uvec4(cell{}), uvec4({}_size)));",
                        key.is_strip ? " - strip_start" : "", key.is_strip ? "strip" : y));
    }
    if (structure.lanes && !structure.lanes->from_one_group) {
        const auto lane = key.targets.first_lane;
        body.push_back(fmt::format("group -= {}_first_group + {};", y,
                                   structure.lanes->channels[static_cast<std::size_t>(lane)] / 4));
        body.push_back(fmt::format(
            "is_skipped = is_skipped || uint(4 * group + {}) >= uint({}_channels);", lane, y));
    }
    return body.size() > before;
}

void add_extensions(Builder& builder, const Key& key) {
    if (any_of(key.inputs, is_external)) {
        if (key.quirks.unlisted_external_essl3) {
            builder.extension("GL_OES_EGL_image_external", "enable");
        }
        builder.extension("GL_OES_EGL_image_external_essl3", "enable");
    }
    const auto is_narrow = [](const Structure& output) { return output.format.is_narrow(); };
    if (key.dispatch == Dispatch::compute && any_of(key.outputs, is_narrow)) {
        builder.extension("GL_NV_image_formats", "require");
    }
}

void add_strip_uniforms(Builder& builder) {
    builder.uniform("strip_start", [](const Draw& draw) {
        Extent start{};
        start[draw.pass.strip->axis] = draw.pass.strip->cells.begin;
        return as_cell(start);
    });
    builder.uniform("strip_size", [](const Draw& draw) {
        const auto& strip = *draw.pass.strip;
        auto extent = draw.target().geometry.extent;
        extent[strip.axis] = strip.cells.end - strip.cells.begin;
        return as_cell(extent);
    });
}

Lines find_compute_texel(Builder& builder, const Key& key, const std::string& output) {
    const bool sorts = key.has_teams && std::holds_alternative<plan::Script>(key.kernel);
    const auto members = sorts ? sorting_team_size : team_size;
    builder.macro("TEAM", std::to_string(members));
    builder.declare("main", fmt::format("layout(local_size_x = {}, local_size_y = {}) in;",
                                        group_width, members / group_width));
    builder.declare("texel", "ivec3 texel = ivec3(0);");
    Lines body = {
        "texel = ivec3(gl_GlobalInvocationID);",
        fmt::format("if (any(greaterThanEqual(texel.xy, {}_area.xy))) {{ return; }}", output)};
    if (key.has_teams) {
        builder.use_teams(texels_of_team(key));
        body = {fmt::format(
            "texel = ivec3(gl_WorkGroupID) * ivec3({0}, 1, 1) + ivec3(invocation() % {0}, 0, 0);",
            texels_of_team(key))};
    }
    if (key.target().is_moved || key.is_strip) {
        body.push_back(fmt::format("texel.xy += {}_area.zw;", output));
    }
    return body;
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
    add_extensions(builder, key);
    Lines names(inputs.begin(), inputs.end());
    for (std::size_t i = 0; i < key.inputs.size(); ++i) {
        if (i >= inputs.size()) {
            names.push_back(fmt::format("z{}", i + 1));
        }
        if (key.fusion.is_stored(i)) {
            add_readers(builder, names[i], key.inputs[i], {&Draw::input, i}, key.quirks);
        }
        add_geometry_uniforms(builder, names[i], {&Draw::input, i});
    }
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        add_writer(builder, outputs[i], key, i);
        add_geometry_uniforms(builder, outputs[i], {&Draw::output, i});
        builder.uniform(outputs[i] + "_area", [i](const Draw& draw) {
            const auto area = draw.area(i);
            return glm::ivec4(area.size.width, area.size.height, area.x, area.y);
        });
    }
    add_strip_uniforms(builder);
    add_maps(builder, key, names, outputs.front());
    builder.declare("is_skipped", "bool is_skipped = false;");
    builder.declare("cell", "ivec4 cell = ivec4(0);");
    builder.declare("group", key.target().is_stored_in_one_group() ? "const int group = 0;"
                                                                   : "int group = 0;");
}

void add_main(Builder& builder, const Key& key, std::span<const std::string> outputs,
              std::string_view kernel) {
    const auto& structure = key.target();
    const auto& output = outputs[key.targets.first];
    auto body = key.dispatch == Dispatch::compute
                    ? find_compute_texel(builder, key, output)
                    : Lines{find_fragment_texel(builder, key, output)};
    if (key.quirks.fast_math) {
        body.emplace_back("texel.x += int(isnan(float(texel.x)));");
    }
    if (structure.is_folded()) {
        find_folded_cell(body, key, output);
    } else {
        find_picture_cell(body, structure, output);
    }
    const bool may_skip = enter_view(body, key, output);
    body.push_back(fmt::format("{}{}();", may_skip ? "if (!is_skipped) " : "", kernel));
    // It comes last, since llvmpipe indexes arrays wrongly once a neighbour is discarded.
    const auto* reduce = std::get_if<ReduceForm>(&key.kernel);
    if (key.dispatch == Dispatch::fragment &&
        (may_skip || (reduce != nullptr && reduce->skips_idle_cells))) {
        body.emplace_back("if (is_skipped) { discard; }");
    }
    if (auto loops = watched_loops(key); !loops.empty()) {
        builder.watch_loops(std::move(loops));
        builder.declare(probe_uniform, fmt::format("uniform int {};", probe_uniform));
        body.emplace_back("probe_loops();");
    }
    builder.function("void", "main", "", body);
}

} // namespace fragpool::shader
