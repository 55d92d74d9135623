// The write station, and the list of all that a kernel is offered.

#include "shader/access/accessors.hpp"

#include "core/tensor/dtype.hpp"
#include "shader/access/buffers.hpp"
#include "shader/access/filtering.hpp"
#include "shader/access/maps.hpp"
#include "shader/access/readers.hpp"
#include "shader/access/texels.hpp"

namespace fragpool::shader {
namespace {

bool is_external(const Structure& structure) {
    return structure.medium == Medium::external || any_of(structure.planes, is_external);
}

bool is_gathered(const Key& key, std::size_t input) {
    return any_of(key.fusion.maps, [&](const plan::Map& map) {
        const auto* sampler = std::get_if<Sampler>(&map.function);
        return sampler != nullptr && sampler->gathers && map.arguments.front().input == input;
    });
}

/// The maximum or minimum of halves is one already.
bool needs_rounding(const Key& key) {
    const auto* reduce = std::get_if<ReduceForm>(&key.kernel);
    return reduce == nullptr || !reduce->reduction.selects() || reduce->element != DType::f16 ||
           reduce->conversion != Conversion{} || !reduce->statistics.empty() || key.fusion.tail;
}

std::string encode_half(const Structure& structure, const Key& key) {
    const bool store_may_truncate = structure.holds_float_bits() || key.quirks.truncated_halves;
    const std::string rounded =
        store_may_truncate && needs_rounding(key) ? "round_to_half(values)" : "values";
    if (structure.holds_float_bits()) {
        return fmt::format("half_to_bits({})", rounded);
    }
    return key.quirks.no_infinite_halves ? fmt::format("finite_overflow({})", rounded) : rounded;
}

/// From `values` to a texel.
std::string encode(const Structure& structure, const Key& key) {
    switch (structure.dtype) {
    case DType::f32:
        return !structure.holds_float_bits()                  ? "values"
               : structure.format.component == Component::u32 ? "floatBitsToUint(values)"
                                                              : "floatBitsToInt(values)";
    case DType::f16: return encode_half(structure, key);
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
/// it. More, or a foreign packing, are a network's layer, whose next one takes them for zeros.
std::string fill_spare_lanes(const std::string& name, const Structure& structure) {
    const auto lanes = spare_lanes(structure);
    const int alpha = !structure.one_group || structure.is_foreign ? 0
                      : structure.dtype == DType::u8 || structure.is_normalised()
                          ? codes_of(structure.dtype).highest
                          : 1;
    const auto fill = fmt::format("values.{} = {}(0, 0, 0, {}).{};", lanes,
                                  values_type(structure.dtype), alpha, lanes);
    return structure.one_group ? fill
                               : fmt::format("if (group == {}_groups - 1) {{ {} }}", name, fill);
}

/// Declares `at` and `g`: where the cell and its group are stored.
void find_stored_cell(Lines& body, const std::string& name, const Key& key) {
    const auto& structure = key.target();
    body.push_back(
        fmt::format("ivec4 at = cell{};", structure.is_moved ? " + " + name + "_origin" : ""));
    body.push_back(structure.lanes ? fmt::format("int g = group + {}_first_group + {};", name,
                                                 key.targets.group_step(structure))
                                   : "int g = group;");
}

/// Stores `values` from a compute program.
void add_store(Builder& builder, Lines& body, const std::string& name, const Key& key,
               std::size_t index) {
    const auto& structure = key.outputs[index];
    const auto encoded = encode(structure, key);
    if (key.team) {
        body.push_back(fmt::format("if (invocation() >= {}) {{ return; }}", key.team->texels));
    }
    if (key.has_grid()) {
        find_stored_cell(body, name, key);
    }
    if (structure.is_buffer()) {
        const auto stores =
            store_in_buffer(builder, name, structure, encoded, key.targets.colour_mask(structure));
        body.insert(body.end(), stores.begin(), stores.end());
        return;
    }
    builder.declare(
        name, fmt::format("layout(binding = {}, {}) uniform writeonly highp {}image{} {};",
                          index - key.targets.first, structure.format.name(),
                          prefix_of(structure.format), dimensions_of(structure.medium), name));
    const auto texel = key.has_grid()          ? texel_of(name, structure)
                       : structure.is_folded() ? "texel"
                                               : "texel.xy";
    body.push_back(fmt::format("imageStore({}, {}, {});", name, texel, encoded));
}

void add_writer(Builder& builder, const std::string& name, const Key& key, std::size_t index) {
    const auto& structure = key.outputs[index];
    const auto parameter = fmt::format("{} values", values_type(structure.dtype));
    if (!key.targets.has(index)) {
        builder.function("void", "write_" + name, parameter, {});
        return;
    }
    const auto* verb = key.fusion.tail ? "store_" : "write_";

    Lines body;
    if (structure.lanes) {
        const auto shift = static_cast<std::size_t>(structure.lanes->channels[0]);
        body.push_back(
            fmt::format("values = values.{};", std::string_view("xyzwxyzw").substr(4 - shift, 4)));
    } else if (structure.last_lanes < 4) {
        body.push_back(fill_spare_lanes(name, structure));
    }
    if (key.dispatch == Dispatch::compute) {
        add_store(builder, body, name, key, index);
    } else {
        builder.declare(name,
                        fmt::format("layout(location = {}) out {}vec4 {};",
                                    index - key.targets.first, prefix_of(structure.format), name));
        body.push_back(fmt::format("{} = {};", name, encode(structure, key)));
    }
    builder.function("void", verb + name, parameter, body);
}

void add_extensions(Builder& builder, const Key& key) {
    if (any_of(key.inputs, is_external)) {
        if (key.quirks.unlisted_external_essl3) {
            builder.extension("GL_OES_EGL_image_external", "enable");
        }
        builder.extension("GL_OES_EGL_image_external_essl3", "enable");
    }
    for (auto i = key.targets.first; i < key.outputs.size() && key.targets.has(i); ++i) {
        if (key.dispatch == Dispatch::compute && !key.outputs[i].is_buffer() &&
            key.outputs[i].format.is_narrow()) {
            builder.extension("GL_NV_image_formats", "require");
            return;
        }
    }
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
        if (is_gathered(key, i)) {
            add_gathering(builder, names[i], key.inputs[i], key.quirks);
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
    add_maps(builder, key, names, outputs.front());
    builder.declare("is_skipped", "bool is_skipped = false;");
    builder.declare("cell", "ivec4 cell = ivec4(0);");
    builder.declare("group", key.target().is_stored_in_one_group() ? "const int group = 0;"
                                                                   : "int group = 0;");
}

} // namespace fragpool::shader
