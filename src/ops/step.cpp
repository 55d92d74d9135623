#include "ops/step.hpp"

#include "core/error.hpp"
#include "gl/framebuffer.hpp"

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
    return gl::make_renderable(device.context(), texture);
}

/// Compute, if it was asked for and can store to all the outputs. Otherwise fragment, with the
/// outputs made renderable.
Result<Dispatch> choose_dispatch(gl::Device& device, std::span<const gl::TexturePtr> outputs) {
    const auto storable = [](const gl::TexturePtr& texture) {
        return texture->immutable && texture->spec.format.is_image_format();
    };
    if (device.dispatch() == Dispatch::compute &&
        std::all_of(outputs.begin(), outputs.end(), storable)) {
        return Dispatch::compute;
    }
    for (const auto& output : outputs) {
        TRY(make_target(device, *output));
    }
    return Dispatch::fragment;
}

} // namespace

Result<void> Step::prepare(BackendState& backend, const shader::Call& call) {
    auto& device = *backend.device;
    const auto dispatch = TRY(choose_dispatch(device, draw.outputs));
    if (!program || program->key.dispatch != dispatch || !program->key.fits(call)) {
        program =
            TRY(backend.programs.get(device, shader::key_of(call, dispatch, device.quirks())));
    }
    draw.program = &program->program;
    draw.area = call.output(0).view.size;
    draw.uniforms.clear();
    for (const auto& parameter : program->parameters) {
        draw.uniforms.push_back(parameter(call));
    }
    return {};
}

Result<void> run_script(BackendState& backend, plan::Script script, const Stored& input,
                        const Stored& output) {
    const gl::DebugGroup group(backend.device->gl(), script.name);
    const plan::Pass pass{std::move(script), {0}, {1}};
    const std::array storages{input.storage, output.storage};
    Step step{{}, {.inputs = {input.texture}, .outputs = {output.texture}}};
    TRY(step.prepare(backend, {pass, storages}));
    backend.device->run(step.draw);
    return {};
}

} // namespace fragpool::ops
