#include "shader/generator.hpp"

#include "core/text.hpp"
#include "shader/accessors.hpp"
#include "shader/reduce.hpp"
#include "shader/user_kernel.hpp"

namespace fragpool::shader {
namespace {

std::string add_kernel(Builder& builder, const Key& key, const plan::Script& script) {
    if (!script.body.empty()) {
        add_user_kernel(builder, key, script);
        return script.name;
    }
    for (const auto& [name, text] : script.constants) {
        builder.macro(name, text);
    }
    for (std::size_t i = 0; i < script.parameters.size(); ++i) {
        const auto& [name, zero] = script.parameters[i];
        builder.uniform(name, zero, [i](const Call& call) {
            return std::get<plan::Script>(call.pass.kernel).parameters[i].value;
        });
    }
    builder.include(script.long_products ? "products/long.glsl" : "products/short.glsl");
    for (const auto* file : {"host_order", "admit", "window", "finishing"}) {
        builder.include(cat(file, ".glsl"));
    }
    add_accessors(builder, key, script.inputs, script.outputs);
    builder.include(cat("scripts/", script.name, ".glsl"));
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
    const bool whole = reduce != nullptr
                           ? reduce->whole
                           : !key.inputs.empty() && key.inputs.front().dtype == DType::i32;
    builder.include(whole ? "numbers/whole.glsl" : "numbers/real.glsl");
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
