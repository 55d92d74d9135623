// Each kind of kernel adds its own definitions and `main`, on top of the files that all share.

#include "shader/kernels/generator.hpp"

#include "core/request/user_program.hpp"
#include "shader/access/accessors.hpp"
#include "shader/access/conversion.hpp"
#include "shader/access/entry.hpp"
#include "shader/access/maps.hpp"
#include "shader/reduce/reduce.hpp"

namespace fragpool::shader {
namespace {

/// The body's writes go to a global, so that an output that it skips is 0.
void offer_output(Builder& builder, const std::string& name, const std::string& y, DType dtype) {
    const auto type = values_type(dtype);
    builder.declare(y + "_values", fmt::format("{} {}_values = {}(0);", type, y, type));
    builder.function("void", "keep_" + y, "vec4 values",
                     {fmt::format("{}_values = {};", y, rounded_for(dtype, "values"))});
    builder.offer(
        name + "_write",
        fmt::format("void {}_write(vec4 fp_values) {{ fp_keep_{}(fp_values); }}", name, y));
    builder.offer(
        name + "_write_int",
        fmt::format("void {}_write_int(ivec4 fp_values) {{ fp_{}_values = {}(fp_values); }}", name,
                    y, type));
}

/// With the accessors that docs/programs.md lists.
std::string add_kernel(Builder& builder, const Key& key, const plan::UserProgram& program) {
    auto inputs = numbered_names("x", program.inputs.size());
    inputs.resize(program.inputs.size());
    const auto outputs = numbered_names("y", program.outputs.size());
    add_accessors(builder, key, inputs, outputs);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        offer_input(builder, key, program.inputs[i], inputs[i], key.inputs[i]);
    }
    std::vector<std::string> body{"kernel();"};
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        offer_output(builder, program.outputs[i], outputs[i], key.outputs[i].dtype);
        body.push_back(fmt::format("write_{}({}_values);", outputs[i], outputs[i]));
    }
    // The plus keeps a body from assigning to them.
    for (const auto& [name, ours] : {std::pair{"out_at", "cell"},
                                     {"out_group", "group"},
                                     {"out_size", "y_size"},
                                     {"out_channels", "y_channels"}}) {
        builder.offer(name, fmt::format("#define {} (+fp_{})", name, ours));
    }
    builder.user_code(program.code, "void kernel();\n");
    builder.function("void", "run_body", "", body);
    add_main(builder, key, outputs, "run_body");
    return "program";
}

/// What a script shares with the other kernels: the fill and the conversion.
void add_stations(Builder& builder, const Key& key, const plan::Script& script) {
    const auto input = key.inputs.empty() ? DType::f32 : key.inputs.front().dtype;
    const auto result = key.result().dtype;
    builder.flag("HAS_FINE_CODES", !key.quirks.coarse_unorm);
    const auto filled = script.conversion ? DType::f32 : input;
    builder.uniform_in(filled, "fill",
                       [filled](const Draw& draw) { return draw.settings().fill_for(filled); });
    if (script.conversion) {
        builder.function(
            values_type(result), "converted", "vec4 values",
            {fmt::format("return {};", converted(builder, *script.conversion,
                                                 {"values", DType::f32, "y_channels"}, result))});
    }
}

std::string add_kernel(Builder& builder, const Key& key, const plan::Script& script) {
    for (const auto& [name, text] : script.constants) {
        builder.macro(name, text);
    }
    for (std::size_t i = 0; i < script.parameters.size(); ++i) {
        builder.uniform(
            script.parameters[i].name, script.parameters[i].value, [i](const Draw& draw) {
                const auto& parameter = std::get<plan::Script>(draw.pass.kernel).parameters[i];
                return parameter.look_up != nullptr ? parameter.look_up(draw.settings())
                                                    : parameter.value;
            });
    }
    for (const auto* file : {"host_order", "window", "bin_table", "boxes"}) {
        builder.include(fmt::format("{}.glsl", file));
    }
    add_accessors(builder, key, script.inputs, script.outputs);
    add_stations(builder, key, script);
    builder.include("top_k.glsl");
    builder.include(fmt::format("scripts/{}.glsl", script.name));
    add_main(builder, key, script.outputs, script.entry.empty() ? "kernel" : script.entry);
    return script.label();
}

std::string add_kernel(Builder& builder, const Key& key, plan::Copy /*copy*/) {
    add_accessors(builder, key, Lines{"x"}, Lines{"y"});
    builder.function("void", "kernel", "", {"write_y(read_x(cell, group));"});
    add_main(builder, key, Lines{"y"});
    return "copy";
}

bool has_long_products(const Key& key) {
    const auto samples_far = [](const plan::Map& map) {
        const auto* sampler = std::get_if<Sampler>(&map.function);
        return sampler != nullptr && sampler->long_products;
    };
    const auto* reduce = std::get_if<ReduceForm>(&key.kernel);
    const auto* script = std::get_if<plan::Script>(&key.kernel);
    return (reduce != nullptr && reduce->long_products) ||
           (script != nullptr && script->long_products) || any_of(key.fusion.maps, samples_far);
}

} // namespace

Shader generate(const Key& key) {
    Builder builder(key.dispatch);
    builder.macro("half_to_bits",
                  key.quirks.broken_half_packing ? "pack_halves_by_hand" : "pack_halves");
    builder.macro("select", key.quirks.interpolated_mix ? "select_by_branch" : "mix");
    builder.macro("select_one", key.quirks.interpolated_mix ? "select_one_by_branch" : "mix");
    builder.include("common.glsl");
    builder.include("team.glsl");
    const auto* reduce = std::get_if<ReduceForm>(&key.kernel);
    const bool is_i32 = reduce != nullptr
                            ? reduce->element == DType::i32
                            : !key.inputs.empty() && key.inputs.front().dtype == DType::i32;
    const bool splits = reduce != nullptr && reduce->splits_edges;
    builder.declare("is_inner", splits ? "bool is_inner = false;" : "const bool is_inner = false;");
    builder.include(is_i32 ? "numbers/i32.glsl" : "numbers/real.glsl");
    builder.include(has_long_products(key) ? "products/long.glsl" : "products/short.glsl");
    // In three parts, and as a uniform, which no compiler adds up.
    builder.uniform("quarter_turn", [](const Draw&) {
        return glm::vec3(1.5703125, 4.837512969970703125e-4, 7.54978995489188e-8);
    });
    for (const auto* file : {"half", "packing", "words", "admit", "finishing", "sampling"}) {
        builder.include(fmt::format("{}.glsl", file));
    }
    auto label = std::visit([&](const auto& kernel) { return add_kernel(builder, key, kernel); },
                            key.kernel);
    return std::move(builder).link(std::move(label));
}

ProgramSource blend_probe() {
    Builder builder(Dispatch::fragment);
    builder.sampler("x", "sampler2D");
    builder.sampler("places", "isampler2D");
    builder.include("probe_blends.glsl");
    auto source = std::move(builder).link("probe of blends").source;
    source.blends.set(0);
    return source;
}

std::string vertex_source() {
    Builder builder(Dispatch::fragment);
    builder.include("triangle.glsl");
    return std::move(builder).link({}).source.text;
}

} // namespace fragpool::shader
