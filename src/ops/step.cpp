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

/// Compute, if it was asked for and can store to all the outputs. A tensor with no texture yet
/// will get one of the backend's own.
Dispatch choose_dispatch(const gl::Device& device, const shader::Call& call, const gl::Draw& draw) {
    const auto is_storable = [](const gl::Texture* output) { return output->is_storable; };
    const auto is_written = [&](const gl::Texture* input) {
        return input != nullptr && draw.writes_beside(*input);
    };
    bool stores = std::all_of(draw.outputs.begin(), draw.outputs.end(), is_storable) &&
                  std::none_of(draw.inputs.begin(), draw.inputs.end(), is_written);
    for (std::size_t i = 0; i < call.pass.outputs.size(); ++i) {
        stores = stores && call.output(i).structure.format.is_image_format();
    }
    return stores ? device.dispatch() : Dispatch::fragment;
}

} // namespace

Result<void> Step::compile(BackendState& backend, const shader::Call& call) {
    auto& device = *backend.device;
    const auto dispatch = choose_dispatch(device, call, draw);
    if (!program || program->key.dispatch != dispatch || !program->key.fits(call)) {
        program = TRY(backend.programs.get(device, shader::key_of(call, dispatch, device.quirks(),
                                                                  device.capabilities().compute)));
    }
    return {};
}

Result<void> Step::prepare(BackendState& backend, const shader::Call& call) {
    TRY(compile(backend, call));
    if (program->key.dispatch == Dispatch::fragment) {
        for (auto* output : draw.outputs) {
            TRY(make_target(*backend.device, *output));
        }
    }
    draw.program = &program->program;
    draw.area = call.target().area();
    draw.keeps_rest = call.target().structure.cropped;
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
    Step step{.draw = {.inputs = {input.texture}, .outputs = {output.texture}}};
    TRY(step.prepare(backend, {pass, storages}));
    return backend.device->run(step.draw);
}

} // namespace fragpool::ops
