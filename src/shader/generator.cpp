#include "shader/generator.hpp"

#include "core/text.hpp"
#include "shader/accessors.hpp"
#include "shader/reduce.hpp"
#include "shader/user_kernel.hpp"

namespace fragpool::shader {
namespace {

std::string add_kernel(Builder& builder, const Key& key, const plan::Script& script) {
    for (const auto& [name, text] : script.constants) {
        builder.macro(name, text);
    }
    for (std::size_t i = 0; i < script.parameters.size(); ++i) {
        builder.uniform(
            script.parameters[i].name, script.parameters[i].value, [i](const Call& call) {
                const auto& parameter = std::get<plan::Script>(call.pass.kernel).parameters[i];
                return parameter.look_up != nullptr ? parameter.look_up(*call.pass.request)
                                                    : parameter.value;
            });
    }
    builder.include(script.long_products ? "products/long.glsl" : "products/short.glsl");
    for (const auto* file : {"host_order", "admit", "window", "bin_table", "finishing"}) {
        builder.include(fmt::format("{}.glsl", file));
    }
    add_accessors(builder, key, script.inputs, script.outputs);
    builder.include(fmt::format("scripts/{}.glsl", script.name));
    add_main(builder, key, script.outputs, script.entry.empty() ? "kernel" : script.entry);
    return script.label();
}

} // namespace

Shader generate(const Key& key) {
    Builder builder(key.dispatch);
    builder.macro("half_to_bits",
                  key.quirks.broken_half_packing ? "pack_halves_by_hand" : "pack_halves");
    builder.macro("select", key.quirks.interpolated_mix ? "select_by_branch" : "mix");
    builder.macro("select_one", key.quirks.interpolated_mix ? "select_one_by_branch" : "mix");
    builder.include("common.glsl");
    const auto* reduce = std::get_if<ReduceForm>(&key.kernel);
    const bool is_i32 = reduce != nullptr
                            ? reduce->element == DType::i32
                            : !key.inputs.empty() && key.inputs.front().dtype == DType::i32;
    builder.include(is_i32 ? "numbers/i32.glsl" : "numbers/real.glsl");
    builder.include("half.glsl");
    builder.include("packing.glsl");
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
