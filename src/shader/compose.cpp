#include "shader/compose.hpp"

#include "core/text.hpp"
#include "shader/accessors.hpp"
#include "shader/glsl_files.hpp"

#include <algorithm>

namespace fragpool::shader {
namespace {

template <class Predicate>
bool any_stored(const std::vector<Operand>& operands, Predicate predicate) {
    return std::any_of(operands.begin(), operands.end(),
                       [&](const Operand& operand) { return predicate(operand.storage); });
}

std::string preamble(const Description& program, Dispatch stage) {
    const auto external = [](const Storage& s) {
        return s.texture.sampler == SamplerKind::external;
    };
    const auto half = [](const Storage& s) { return s.dtype == DType::f16; };

    std::string text = stage == Dispatch::compute ? "#version 310 es\n" : "#version 300 es\n";
    if (any_stored(program.inputs, external)) {
        text += "#extension GL_OES_EGL_image_external_essl3 : require\n";
    }
    text += cat("precision highp float;\nprecision highp int;\n\n", //
                glsl_file("common.glsl"), "\n", glsl_file("packing.glsl"), "\n");
    if (any_stored(program.inputs, half) || any_stored(program.outputs, half)) {
        text += cat(glsl_file("half.glsl"), "\n");
    }
    return text + "ivec3 texel;\n";
}

std::string entry_point(Description& program, Dispatch stage) {
    const auto& output = program.outputs.front();
    if (stage == Dispatch::fragment) {
        return cat("\nuniform ivec4 ", layer_uniform, ";\nvoid main() {\n", //
                   "    texel = ivec3(gl_FragCoord.xy, ", layer_uniform, ".x);\n",
                   call_kernel(program, output), "}\n");
    }
    const auto& texture = output.storage.texture;
    const auto bounds = program.uniform("bounds", ints(texture.width, texture.height));
    return cat("\nlayout(local_size_x = ", group_width, ", local_size_y = ", group_height,
               ") in;\nvoid main() {\n",                      //
               "    texel = ivec3(gl_GlobalInvocationID);\n", //
               "    if (any(greaterThanEqual(texel.xy, ", bounds, ".xy))) { return; }\n",
               call_kernel(program, output), "}\n");
}

} // namespace

ProgramSource compose(Description program, Dispatch stage) {
    ProgramSource source{stage, preamble(program, stage), {}, {}};
    std::string accessors;
    for (const auto& input : program.inputs) {
        accessors += reader(program, input);
        source.samplers.push_back(input.name);
    }
    for (std::size_t i = 0; i < program.outputs.size(); ++i) {
        accessors += writer(program.outputs[i], i, stage);
    }
    const auto main = entry_point(program, stage);

    for (const auto& uniform : program.uniforms) {
        const bool real = std::holds_alternative<glm::vec4>(uniform.value);
        source.text += cat("uniform ", real ? "vec4 " : "ivec4 ", uniform.name, ";\n");
    }
    source.text += cat(accessors, "\n", program.body, main);
    source.uniforms = std::move(program.uniforms);
    return source;
}

std::string_view vertex_source() {
    return glsl_file("triangle.vert");
}

} // namespace fragpool::shader
