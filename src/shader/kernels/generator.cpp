#include "shader/kernels/generator.hpp"

#include "shader/access/accessors.hpp"
#include "shader/access/entry.hpp"
#include "shader/kernels/user_program.hpp"
#include "shader/reduce/reduce.hpp"

namespace fragpool::shader {
namespace {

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
    for (const auto* file : {"half", "packing", "admit", "finishing", "sampling"}) {
        builder.include(fmt::format("{}.glsl", file));
    }
    auto label = std::visit([&](const auto& kernel) { return add_kernel(builder, key, kernel); },
                            key.kernel);
    return std::move(builder).link(std::move(label));
}

std::string vertex_source() {
    Builder builder(Dispatch::fragment);
    builder.include("triangle.glsl");
    return std::move(builder).link({}).source.text;
}

} // namespace fragpool::shader
