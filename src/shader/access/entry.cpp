// A texel's place comes from `gl_FragCoord`, since varyings are too coarse on some Mali GPUs.

#include "shader/access/entry.hpp"

#include "shader/access/readers.hpp"
#include "shader/access/texels.hpp"

namespace fragpool::shader {
namespace {

Divisors stored_divisors(const std::string& y, const Structure& structure) {
    return {stored_size(y, structure), y + "_stored_groups", structure.is_folded() ? "" : y};
}

void find_cell_by_parts(Lines& body, const Structure& structure, const std::string& y) {
    const auto parts = structure.packing.parts();
    for (std::size_t part = 0; part < parts.size(); ++part) {
        split_place(body, fmt::format("texel.{}", "xyz"[part]), parts[part],
                    stored_divisors(y, structure));
    }
}

void find_folded_cell(Lines& body, const Key& key, const std::string& y) {
    body.push_back(fmt::format("uint serial = folded_serial(texel, {}_folding);", y));
    body.push_back(key.quirks.unwritten_outputs || key.target().is_view() || key.is_strip ||
                           !watched_loops(key).empty()
                       ? fmt::format("serial = min(serial, uint({}_texels - 1));", y)
                       : fmt::format("if (serial >= uint({}_texels)) {{ return; }}", y));
    split_place(body, "int(serial)", key.target().packing.letters(),
                stored_divisors(y, key.target()));
}

/// Invocations take the cells in the order of the packing, so that neighbours store side by side.
void find_cell_in_grid(Builder& builder, Lines& body, const Key& key) {
    const auto& structure = key.target();
    const auto groups = [](const Draw& draw) { return static_cast<int>(draw.cells()[axis::c]); };
    builder.uniform("drawn_size", [](const Draw& draw) { return as_cell(draw.cells()); });
    builder.uniform("drawn_reciprocals",
                    [](const Draw& draw) { return 1.0F / glm::vec4(as_cell(draw.cells())); });
    builder.uniform("drawn_groups", groups);
    builder.uniform("drawn_per_group",
                    [=](const Draw& draw) { return 1.0F / static_cast<float>(groups(draw)); });
    builder.uniform("drawn_texels",
                    [](const Draw& draw) { return static_cast<int>(elements_of(draw.cells())); });
    builder.uniform("drawn_rows", [](const Draw& draw) { return draw.grid().size.height; });
    body.push_back(fmt::format("int serial = {} * {} + texel.x;",
                               structure.is_long ? "(texel.z * drawn_rows + texel.y)" : "texel.y",
                               group_width));
    body.emplace_back("if (uint(serial) >= uint(drawn_texels)) { return; }");
    auto letters = structure.packing.letters();
    std::erase_if(letters, [&](char letter) {
        return letter == ',' || (letter == 'c' && structure.is_stored_in_one_group());
    });
    split_place(body, "serial", letters,
                {"drawn_size", "drawn_groups", structure.is_long ? "" : "drawn"});
    if (key.is_strip) {
        body.emplace_back("cell += strip_start;");
    }
}

/// From the texture's cell to the view's. Says whether the draw covers some that are not its own.
bool enter_view(Lines& body, const Key& key, const std::string& y) {
    const auto& structure = key.target();
    if (structure.is_moved) {
        body.push_back(fmt::format("cell -= {}_origin;", y));
    }
    const auto before = body.size();
    const bool is_a_box = structure.one_plane && !structure.is_folded() && !structure.is_foreign;
    if ((structure.is_moved || key.is_strip) && !is_a_box) {
        body.push_back(
            fmt::format("is_skipped = any(greaterThanEqual(uvec4(cell{}), uvec4({}_size)));",
                        key.is_strip ? " - strip_start" : "", key.is_strip ? "strip" : y));
    }
    if (structure.lanes && !structure.lanes->from_one_group) {
        body.push_back(
            fmt::format("group -= {}_first_group + {};", y, key.targets.group_step(structure)));
        body.push_back(
            fmt::format("is_skipped = is_skipped || uint(4 * group + {}) >= uint({}_channels);",
                        key.targets.first_lane, y));
    }
    return body.size() > before;
}

void add_strip_uniforms(Builder& builder) {
    builder.uniform("strip_start", [](const Draw& draw) {
        Extent start{};
        start[draw.pass.strip->axis] = draw.pass.strip->cells.begin;
        return as_cell(start);
    });
    builder.uniform("strip_size", [](const Draw& draw) { return as_cell(draw.cells()); });
}

Lines find_compute_texel(Builder& builder, const Key& key, const std::string& output) {
    const auto invocations = key.team.value_or(plan::Team{}).invocations;
    builder.macro("TEAM", std::to_string(invocations));
    builder.declare("main", fmt::format("layout(local_size_x = {}, local_size_y = {}) in;",
                                        group_width, invocations / group_width));
    builder.declare("texel", "ivec3 texel = ivec3(0);");
    Lines body{"texel = ivec3(gl_GlobalInvocationID);"};
    if (key.team) {
        builder.use_teams(key.team->texels);
        body = {fmt::format(
            "texel = ivec3(gl_WorkGroupID) * ivec3({0}, 1, 1) + ivec3(invocation() % {0}, 0, 0);",
            key.team->texels)};
    } else if (!key.has_grid()) {
        body.push_back(
            fmt::format("if (any(greaterThanEqual(texel.xy, {}_area.xy))) {{ return; }}", output));
    }
    if ((key.target().is_view() || key.is_strip) && !key.has_grid()) {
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
    return has_layers(key.target().medium)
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
    if (key.has_grid()) {
        find_cell_in_grid(builder, body, key);
    } else if (structure.is_folded()) {
        find_folded_cell(body, key, output);
    } else {
        find_cell_by_parts(body, structure, output);
    }
    const bool may_skip = !key.has_grid() && enter_view(body, key, output);
    body.push_back(fmt::format("{}{}();", may_skip ? "if (!is_skipped) " : "", kernel));
    // It comes last, since llvmpipe indexes arrays wrongly once a neighbour is discarded.
    const auto* reduce = std::get_if<ReduceForm>(&key.kernel);
    const auto* script = std::get_if<plan::Script>(&key.kernel);
    if (key.dispatch == Dispatch::fragment &&
        (may_skip || (reduce != nullptr && reduce->skips_idle_cells) ||
         (script != nullptr && script->skips))) {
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
