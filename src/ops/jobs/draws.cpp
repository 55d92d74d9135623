#include "core/error.hpp"
#include "gl/textures/framebuffer.hpp"
#include "ops/jobs/job.hpp"

#include <algorithm>

// From a job's passes to its draws.

namespace fragpool::ops {
namespace {

/// The outputs from `first` on that one draw can write: each cell has the same texel in them all.
shader::Targets targets_from(std::size_t first, const shader::Draw& draw, const Quirks& quirks) {
    const auto place = [&](std::size_t index) {
        const auto& [structure, geometry] = draw.output(index);
        auto stored = geometry.stored;
        stored[axis::c] = geometry.groups();
        // A colour mask holds for a whole draw, so a channel range is drawn alone.
        return std::tuple(structure.is_moved, structure.sampler, stored, geometry.origin,
                          structure.lanes ? index + 1 : 0);
    };
    constexpr std::size_t narrow_pixel_bytes = 32;
    std::size_t bytes = 0;
    for (auto end = first; end < draw.pass.outputs.size(); ++end) {
        // A tile's memory gives even a narrower texel four bytes.
        bytes += std::max<std::size_t>(draw.output(end).structure.format.bytes(), 4);
        if (place(end) != place(first) || end - first == max_outputs ||
            (quirks.narrow_targets && bytes > narrow_pixel_bytes)) {
            return {first, end};
        }
    }
    return {first, std::max(draw.pass.outputs.size(), max_outputs)};
}

/// Where the lanes of a channel range that one draw can write end. They lie in one texel of the
/// texture, and all groups or all but the last have them.
int end_of_lanes(int first, const Structure& output) {
    const int end =
        first + 4 - static_cast<int>(output.lanes->channels[static_cast<std::size_t>(first)] % 4);
    return std::min(end, first < output.last_lanes ? output.last_lanes : 4);
}

/// Calls `add` with the targets of each draw of a pass.
void for_each_draw(const shader::Draw& draw, const Quirks& quirks, auto add) {
    for (std::size_t first = 0; first < draw.pass.outputs.size();) {
        auto targets = targets_from(first, draw, quirks);
        const auto& output = draw.output(first).structure;
        do {
            targets.end_lane = output.lanes ? end_of_lanes(targets.first_lane, output) : 4;
            add(targets);
            targets.first_lane = targets.end_lane;
        } while (targets.first_lane < (output.one_group ? output.last_lanes : 4));
        first = targets.end;
    }
}

/// One bit for each lane of the texture that the draw writes.
unsigned colour_mask_of(const shader::Draw& draw) {
    const auto& lanes = draw.target().structure.lanes;
    const auto first = draw.targets.first_lane;
    const auto shift = lanes ? lanes->channels[static_cast<std::size_t>(first)] % 4 : 0;
    return ((1U << static_cast<unsigned>(draw.targets.end_lane - first)) - 1)
           << static_cast<unsigned>(shift);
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
Dispatch dispatch_for(const shader::Draw& draw, const gl::Draw& bound, const gl::Device& device) {
    const auto is_storable = [](const gl::Texture* output) { return output->is_storable; };
    const auto is_written = [&](const gl::Texture* input) {
        return input != nullptr && bound.writes_beside(*input);
    };
    bool stores = all_of(bound.outputs, is_storable) && none_of(bound.inputs, is_written);
    for (std::size_t i = 0; i < draw.pass.outputs.size(); ++i) {
        const auto& output = draw.output(i).structure;
        const auto component = output.format.component;
        stores = stores && !output.lanes && component != Component::unorm16 &&
                 (component != Component::f16 || !device.quirks().no_infinite_halves) &&
                 (!output.format.is_narrow() || device.gl().NV_image_formats != 0);
    }
    return stores ? draw.pass.dispatch : Dispatch::fragment;
}

} // namespace

/// A step that stays as it was keeps its program.
void Job::lay_out_steps(const Quirks& quirks) {
    std::size_t count = 0;
    for (std::size_t pass = 0; pass < plan_->passes.size(); ++pass) {
        for_each_draw({plan_->passes[pass], storages_}, quirks, [&](shader::Targets targets) {
            steps_.resize(std::max(steps_.size(), count + 1));
            if (steps_[count].pass != pass || steps_[count].targets != targets) {
                steps_[count] = {pass, targets};
            }
            ++count;
        });
    }
    steps_.resize(count);
}

void Job::add_textures(plan::SlotId id, std::vector<gl::Texture*>& textures) const {
    const auto& tensor = Access::state(places_[id].tensor);
    if (const auto& part = plan_->slots[id].part) {
        for (const auto source : part->of) {
            add_textures(source, textures);
        }
    } else if (tensor && tensor->storage.structure.yuv) {
        for (const auto& plane : tensor->planes()) {
            textures.push_back(Access::state(plane)->texture());
        }
    } else {
        textures.push_back(tensor ? tensor->texture() : places_[id].scratch);
    }
}

void Job::find_textures(Step& step) const {
    const auto& pass = plan_->passes[step.pass];
    step.draw.inputs.clear();
    for (std::size_t i = 0; i < pass.inputs.size(); ++i) {
        if (pass.fusion.is_stored(i)) {
            add_textures(pass.inputs[i], step.draw.inputs);
        }
    }
    step.draw.outputs.clear();
    for (auto i = step.targets.first; i < std::min(step.targets.end, pass.outputs.size()); ++i) {
        add_textures(pass.outputs[i], step.draw.outputs);
    }
}

/// The draw need not have its textures yet. Called again, it makes no text and allocates nothing,
/// unless the structure of a storage has changed.
Result<void> Job::compile(BackendState& backend, Step& step) const {
    auto& device = *backend.device;
    const auto draw = call_of(step);
    const auto dispatch = dispatch_for(draw, step.draw, device);
    if (!step.program || step.program->key().dispatch != dispatch ||
        !step.program->key().fits(draw)) {
        step.program =
            TRY(backend.programs.get(device, shader::key_of(draw, dispatch, device.quirks(),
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
        if (step.draw.inputs.size() > max_inputs) {
            return fail(
                ErrorCode::too_large,
                "a pass reads {} textures, with the planes of its YUV views, and the limit is {}",
                step.draw.inputs.size(), max_inputs);
        }
        TRY(compile(backend, step));
        if (step.program->key().dispatch == Dispatch::fragment) {
            for (auto* output : step.draw.outputs) {
                TRY(make_target(*backend.device, *output));
            }
            if (life_ == Life::repeated) {
                gl::join_targets(backend.device->context(), step.draw.outputs);
            }
        }

        const auto& strip = plan_->passes[step.pass].strip;
        step.draw.keeps_rest = call_of(step).target().structure.is_view() || strip;
        step.draw.flushes = strip && strip->is_cut;
        step.draw.colour_mask = colour_mask_of(call_of(step));
    }
    update_uniforms();
    return link_unless_in_background(backend);
}

/// Only once all its programs are started, so that the driver can compile them side by side.
Result<void> Job::link(gl::Device& device) {
    for (auto& step : steps_) {
        step.draw.program = TRY(step.program->linked(device));
    }
    is_linked_ = true;
    return {};
}

Result<void> Job::link_unless_in_background(BackendState& backend) {
    is_linked_ = false;
    const bool waits = !backend.compiles_in_background || life_ == Life::once;
    return waits || !is_linking(backend.device->gl()) ? link(*backend.device) : Result<void>();
}

bool Job::is_linking(const gl::Api& gl) const {
    return any_of(steps_, [&](const Step& step) { return step.program->is_linking(gl); });
}

Result<bool> Job::ready(const BackendPtr& backend) {
    if (!is_linked_) {
        const auto guard = TRY(enter(backend));
        TRY(link_unless_in_background(*backend));
    }
    return is_linked_;
}

void Job::move_crop(plan::SlotId slot, const Extent& origin) {
    plan_->slots[slot].part->view = Cropped{origin};
    plan::place_parts(*plan_, storages_);
}

void Job::update_uniforms() {
    for (auto& step : steps_) {
        step.draw.area = call_of(step).area(step.targets.first);
        const auto& parameters = step.program->parameters();
        step.draw.uniforms.resize(parameters.size());
        std::transform(parameters.begin(), parameters.end(), step.draw.uniforms.begin(),
                       [&](const auto& parameter) { return parameter(call_of(step)); });
    }
}

} // namespace fragpool::ops
