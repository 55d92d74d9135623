#include "ops/draws.hpp"

#include "core/error.hpp"
#include "gl/framebuffer.hpp"
#include "shader/compose.hpp"

#include <algorithm>

namespace fragpool::ops {
namespace {

/// A complete framebuffer is not enough: a driver can report one for a format that it disowns.
Result<void> make_target(gl::Device& device, gl::Texture& texture) {
    const auto component = texture.spec.format.component;
    if ((component == Component::f32 && !device.capabilities().f32_targets) ||
        (component == Component::f16 && !device.capabilities().f16_targets)) {
        return fail(ErrorCode::unsupported, "this driver cannot render to ",
                    texture.spec.format.name());
    }
    return gl::make_renderable(device.driver(), texture);
}

} // namespace

Result<Dispatch> choose_stage(gl::Device& device, const gl::Draw& draw) {
    const auto storable = [](const gl::TexturePtr& texture) {
        return texture->immutable && texture->spec.format.is_image_format();
    };
    if (device.dispatch() == Dispatch::compute &&
        std::all_of(draw.outputs.begin(), draw.outputs.end(), storable)) {
        return Dispatch::compute;
    }
    for (const auto& output : draw.outputs) {
        if (auto renderable = make_target(device, *output); !renderable) {
            return renderable.error();
        }
    }
    return Dispatch::fragment;
}

Result<void> set_program(gl::Device& device, gl::Draw& draw, shader::Description program,
                         Dispatch stage) {
    draw.area = program.outputs.front().storage.texture;
    const auto source = shader::compose(std::move(program), stage);
    const auto compiled = device.program(source);
    if (!compiled) {
        return compiled.error();
    }
    draw.program = *compiled;
    draw.uniforms.clear();
    for (const auto& uniform : source.uniforms) {
        draw.uniforms.push_back(uniform.value);
    }
    return {};
}

Result<void> draw_once(gl::Device& device, shader::Description program, gl::TexturePtr input,
                       gl::TexturePtr output) {
    gl::Draw draw{.inputs = {std::move(input)}, .outputs = {std::move(output)}};
    const auto stage = choose_stage(device, draw);
    auto ready = stage ? set_program(device, draw, std::move(program), *stage) : stage.error();
    if (ready) {
        device.run(draw);
    }
    return ready;
}

} // namespace fragpool::ops
