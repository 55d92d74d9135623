#include "ops/draws.hpp"

#include "core/text.hpp"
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

Dispatch stage_for(const gl::Device& device, const shader::Description& program,
                   std::span<const gl::TexturePtr> textures) {
    const auto image_format = [](const shader::Operand& output) {
        return output.storage.texture.format.is_image_format();
    };
    const auto immutable = [](const gl::TexturePtr& texture) {
        return !texture || texture->immutable;
    };
    const bool storable =
        std::all_of(program.outputs.begin(), program.outputs.end(), image_format) &&
        std::all_of(textures.begin(), textures.end(), immutable);
    return storable ? device.dispatch() : Dispatch::fragment;
}

Result<gl::Draw> prepare_draw(gl::Device& device, shader::Description program,
                              std::vector<gl::TexturePtr> inputs,
                              std::vector<gl::TexturePtr> outputs) {
    const auto stage = stage_for(device, program, outputs);
    gl::Draw draw{nullptr,
                  {},
                  std::move(inputs),
                  std::move(outputs),
                  program.outputs.front().storage.texture};
    if (stage == Dispatch::fragment) {
        for (const auto& output : draw.outputs) {
            if (auto renderable = make_target(device, *output); !renderable) {
                return renderable.error();
            }
        }
    }
    const auto source = shader::compose(std::move(program), stage);
    const auto compiled = device.program(source);
    if (!compiled) {
        return compiled.error();
    }
    draw.program = *compiled;
    for (const auto& uniform : source.uniforms) {
        draw.uniforms.push_back(uniform.value);
    }
    return draw;
}

Result<void> draw_once(gl::Device& device, shader::Description program, gl::TexturePtr input,
                       gl::TexturePtr output) {
    const auto draw =
        prepare_draw(device, std::move(program), {std::move(input)}, {std::move(output)});
    if (!draw) {
        return draw.error();
    }
    device.run(*draw);
    return {};
}

} // namespace fragpool::ops
