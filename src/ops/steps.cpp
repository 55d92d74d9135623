#include "core/error.hpp"
#include "gl/framebuffer.hpp"
#include "ops/job.hpp"

#include <algorithm>

// From a job's passes to its draws.

namespace fragpool::ops {
namespace {

/// The outputs from `first` on that one draw can write: each cell has the same texel in them all.
shader::Targets targets_from(std::size_t first, const shader::Call& call, const Quirks& quirks) {
    const auto place = [&](std::size_t index) {
        const auto& [structure, geometry] = call.output(index);
        auto uncropped = geometry.uncropped;
        uncropped[axis::c] = 0;
        return std::tuple(structure.cropped, structure.sampler, uncropped, geometry.origin);
    };
    constexpr std::size_t narrow_pixel_bytes = 32;
    std::size_t bytes = 0;
    for (auto end = first; end < call.pass.outputs.size(); ++end) {
        // A tile's memory gives even a narrower texel four bytes.
        bytes += std::max<std::size_t>(call.output(end).structure.format.bytes(), 4);
        if (place(end) != place(first) || (quirks.narrow_targets && bytes > narrow_pixel_bytes)) {
            return {first, end};
        }
    }
    return {first};
}

/// A complete framebuffer is not enough: a driver can report one for a format that it disowns.
Result<void> make_target(gl::Device& device, gl::Texture& texture) {
    const auto component = texture.spec.format.component;
    if ((component == Component::f32 && !device.capabilities().f32_targets) ||
        (component == Component::f16 && !device.capabilities().f16_targets)) {
        return fail(ErrorCode::unsupported, "this driver cannot render to {}",
                    texture.spec.format.name());
    }
    return gl::make_renderable(device.context(), texture);
}

/// The pass's own, unless compute cannot store to all its outputs. A tensor with no texture yet
/// will get one of the backend's own.
Dispatch dispatch_for(const shader::Call& call, const gl::Draw& draw) {
    const auto is_storable = [](const gl::Texture* output) { return output->is_storable; };
    const auto is_written = [&](const gl::Texture* input) {
        return input != nullptr && draw.writes_beside(*input);
    };
    bool stores = std::all_of(draw.outputs.begin(), draw.outputs.end(), is_storable) &&
                  std::none_of(draw.inputs.begin(), draw.inputs.end(), is_written);
    for (std::size_t i = 0; i < call.pass.outputs.size(); ++i) {
        stores = stores && call.output(i).structure.format.is_image_format();
    }
    return stores ? call.pass.dispatch : Dispatch::fragment;
}

} // namespace

/// A step that stays as it was keeps its program.
void Job::lay_out_steps(const Quirks& quirks) {
    std::size_t count = 0;
    for (std::size_t pass = 0; pass < plan_->passes.size(); ++pass) {
        const shader::Call call{plan_->passes[pass], storages_};
        for (std::size_t first = 0; first < call.pass.outputs.size(); ++count) {
            const auto targets = targets_from(first, call, quirks);
            steps_.resize(std::max(steps_.size(), count + 1));
            if (steps_[count].pass != pass || steps_[count].targets != targets) {
                steps_[count] = {pass, targets};
            }
            first = targets.end;
        }
    }
    steps_.resize(count);
}

void Job::find_textures(Step& step) const {
    const auto texture_of = [&](plan::SlotId id) {
        const auto& place = places_[plan_->holder_of(id)];
        return place.tensor ? Access::state(place.tensor)->texture() : place.scratch;
    };
    const auto& pass = plan_->passes[step.pass];
    step.draw.inputs.clear();
    for (std::size_t i = 0; i < pass.inputs.size(); ++i) {
        if (pass.fusion.is_stored(i)) {
            step.draw.inputs.push_back(texture_of(pass.inputs[i]));
        }
    }
    step.draw.outputs.clear();
    for (auto i = step.targets.first; i < std::min(step.targets.end, pass.outputs.size()); ++i) {
        step.draw.outputs.push_back(texture_of(pass.outputs[i]));
    }
}

/// The draw need not have its textures yet. Called again, it makes no text and allocates nothing,
/// unless the structure of a storage has changed.
Result<void> Job::compile(BackendState& backend, Step& step) const {
    auto& device = *backend.device;
    const auto call = call_of(step);
    const auto dispatch = dispatch_for(call, step.draw);
    if (!step.program || step.program->key.dispatch != dispatch || !step.program->key.fits(call)) {
        step.program =
            TRY(backend.programs.get(device, shader::key_of(call, dispatch, device.quirks(),
                                                            device.capabilities().compute)));
    }
    return {};
}

Result<void> Job::prepare_steps(BackendState& backend) {
    if (!plan::place_parts(*plan_, storages_)) {
        return fail(ErrorCode::unsupported,
                    "a tensor that was reshaped in place is now stored in another way, such as a "
                    "crop: record the calls again with it");
    }
    lay_out_steps(backend.device->quirks());
    for (auto& step : steps_) {
        find_textures(step);
        TRY(compile(backend, step));
        for (auto* output : step.draw.outputs) {
            if (step.program->key.dispatch == Dispatch::fragment) {
                TRY(make_target(*backend.device, *output));
            }
        }
        step.draw.program = &step.program->program;
        step.draw.keeps_rest = call_of(step).target().structure.cropped;
    }
    update_uniforms();
    return {};
}

void Job::move_crop(plan::SlotId slot, const Extent& origin) {
    plan_->slots[slot].part->origin = origin;
    plan::place_parts(*plan_, storages_);
    update_uniforms();
}

void Job::update_uniforms() {
    for (auto& step : steps_) {
        step.draw.area = call_of(step).target().area();
        const auto& parameters = step.program->parameters;
        step.draw.uniforms.resize(parameters.size());
        std::transform(parameters.begin(), parameters.end(), step.draw.uniforms.begin(),
                       [&](const auto& parameter) { return parameter(call_of(step)); });
    }
}

} // namespace fragpool::ops
