// A texel's place comes from `gl_FragCoord`, since varyings are too coarse on some Mali GPUs.

#include "shader/access/entry.hpp"

#include "shader/access/readers.hpp"

namespace fragpool::shader {
namespace {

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
    const auto invocations = key.team.value_or(plan::Team{}).invocations;
    builder.macro("TEAM", std::to_string(invocations));
    builder.declare("main", fmt::format("layout(local_size_x = {}, local_size_y = {}) in;",
                                        group_width, invocations / group_width));
    builder.declare("texel", "ivec3 texel = ivec3(0);");
    Lines body = {
        "texel = ivec3(gl_GlobalInvocationID);",
        fmt::format("if (any(greaterThanEqual(texel.xy, {}_area.xy))) {{ return; }}", output)};
    if (key.team) {
        builder.use_teams(key.team->texels);
        body = {fmt::format(
            "texel = ivec3(gl_WorkGroupID) * ivec3({0}, 1, 1) + ivec3(invocation() % {0}, 0, 0);",
            key.team->texels)};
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

void add_main(Builder& builder, const Key& key, std::span<const std::string> outputs,
              std::string_view kernel) {
    const auto& structure = key.target();
    const auto& output = outputs[key.targets.first];
    add_strip_uniforms(builder);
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
