#include "ops/job.hpp"

#include "core/error.hpp"
#include "core/user_program.hpp"
#include "gl/framebuffer.hpp"
#include "ops/tensor_state.hpp"
#include "plan/placement.hpp"

#include <algorithm>

namespace fragpool::ops {

using plan::SlotId;

namespace {

/// The outputs from `first` on that one draw can write: each cell has the same texel in them all.
shader::Targets targets_from(std::size_t first, const shader::Call& call, const Quirks& quirks) {
    const auto place = [&](std::size_t index) {
        const auto& [structure, view] = call.output(index);
        auto whole = view.whole;
        whole[axis::c] = 0;
        return std::tuple(structure.cropped, structure.sampler, whole, view.origin);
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

} // namespace

Result<Job> Job::create(const BackendState& backend, const plan::Request& request,
                        const Shape& input, DType dtype) {
    auto planned = TRY(plan::make_plan(request, input, dtype, backend.cost_model));
    Job job;
    job.storages_ = TRY(plan::choose_storages(planned, backend.device->capabilities()));
    job.places_.resize(planned.slots.size());
    job.plan_ = std::make_shared<const plan::Plan>(std::move(planned));
    return job;
}

Result<void> Job::warm_up(const BackendPtr& backend, std::optional<Job>& replaced) {
    is_prepared_ = true;
    const auto guard = TRY(enter(backend));
    if (plan_->kind == plan::Kind::empty) {
        return prepare_steps(backend, {});
    }
    // Held here, so that `prepare_steps` finds them in the cache.
    std::vector<Step> compiled(plan_->passes.size());
    for (std::size_t i = 0; i < compiled.size(); ++i) {
        shader::Call call{plan_->passes[i], storages_};
        call.targets = targets_from(0, call, backend->device->quirks());
        TRY(compiled[i].compile(*backend, call));
    }
    const auto& textures = backend->device->textures();
    if (const auto bytes = bytes_wanted(*backend); !textures.check_room(bytes, 0, "")) {
        TRY(textures.check_room(bytes, replaced ? replaced->bytes_held_alone() : 0,
                                "the operator"));
        replaced.reset();
    }
    return prepare_steps(backend, {});
}

/// For its outputs, and the scratch that it cannot share.
std::size_t Job::bytes_wanted(BackendState& backend) {
    const auto wanted = plan::share_scratch(*plan_, storages_);
    scratch_.adopt(backend, wanted);
    std::size_t bytes = 0;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        bytes += scratch_[i] == nullptr ? wanted[i].spec.bytes() : 0;
    }
    for (const auto& output : plan_->outputs) {
        bytes += storages_[output.slot].texture().bytes();
    }
    return bytes;
}

std::size_t Job::bytes_held_alone() const {
    auto bytes = scratch_.bytes_held_alone();
    for (const auto& place : places_) {
        const auto& state = Access::state(place.tensor);
        if (state.use_count() == 1 && state->contents.use_count() == 1 &&
            state->contents->texture.use_count() == 1 && state->texture()->owned) {
            bytes += state->texture()->spec.bytes();
        }
    }
    return bytes;
}

Result<void> Job::bind(const BackendPtr& backend, std::span<const Binding> bindings) {
    is_bound_ = true;
    for (const auto& [port, tensor] : bindings) {
        assign(*plan_->slot_of(port), tensor);
    }
    for (const auto& output : plan_->outputs) {
        if (const auto* tensor = bound_to(bindings, output.name)) {
            TRY(unshare(backend, *Access::state(*tensor)));
        }
    }
    return prepare_steps(backend, bindings);
}

void Job::share_input(const BackendPtr& backend, const Tensor& input) {
    const auto& state = *Access::state(input);
    assign(plan_->outputs.front().slot,
           make_tensor(backend, output_slot().shape, state.storage, {state.contents->texture}));
    is_bound_ = true;
}

Result<void> Job::expose_outputs(const BackendPtr& backend) const {
    for (const auto& output : plan_->outputs) {
        if (!only_shares()) {
            TRY(expose(backend, *Access::state(places_[output.slot].tensor)));
        }
    }
    return {};
}

bool Job::only_shares() const {
    const auto& output = places_[plan_->outputs.front().slot];
    return plan_->kind == plan::Kind::identity && output.supplied &&
           can_share_texture(*Access::state(output.tensor)) &&
           can_share_texture(*Access::state(tensor(plan::port::input)));
}

void Job::assign(SlotId id, const Tensor& tensor) {
    storages_[id] = Access::state(tensor)->storage;
    places_[id] = {.tensor = tensor};
}

/// Gives an unbound output a tensor: the one it had, unless that has been fed back.
Result<void> Job::supply(const BackendPtr& backend, const plan::Port& output,
                         std::span<const Binding> bindings) {
    const auto& place = places_[output.slot];
    const auto feeds_back = [&](const Binding& binding) {
        return overlap_of(binding.tensor, place.tensor) != Overlap::none;
    };
    if (bound_to(bindings, output.name) != nullptr ||
        (place.supplied && std::none_of(bindings.begin(), bindings.end(), feeds_back))) {
        return {};
    }
    const auto& slot = plan_->slots[output.slot];
    const auto tensor = TRY(allocate_tensor(backend, slot.shape, slot.dtype,
                                            is_prepared_ ? Filled::zeros : Filled::anything));
    assign(output.slot, tensor);
    places_[output.slot].supplied = true;
    return {};
}

Result<void> Job::reserve_scratch(BackendState& backend) {
    const auto wanted = plan::share_scratch(*plan_, storages_);
    TRY(scratch_.complete(backend, wanted));
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        for (const auto id : wanted[i].slots) {
            places_[id].scratch = scratch_[i];
        }
    }
    return {};
}

void Job::find_textures(Step& step, shader::Targets targets) const {
    const auto texture_of = [&](SlotId id) {
        const auto& part = plan_->slots[id].part;
        const auto& place = places_[part ? part->whole : id];
        return place.tensor ? Access::state(place.tensor)->texture() : place.scratch;
    };
    const auto& pass = plan_->passes[step.pass];
    step.draw.inputs.clear();
    std::transform(pass.inputs.begin(), pass.inputs.end(), std::back_inserter(step.draw.inputs),
                   texture_of);
    step.draw.outputs.clear();
    for (auto i = targets.first; i < std::min(targets.end, pass.outputs.size()); ++i) {
        step.draw.outputs.push_back(texture_of(pass.outputs[i]));
    }
}

Result<void> Job::prepare_steps(const BackendPtr& backend, std::span<const Binding> bindings) {
    const auto guard = TRY(enter(backend));
    for (const auto& output : plan_->outputs) {
        TRY(supply(backend, output, bindings));
    }
    if (plan_->kind == plan::Kind::empty) {
        return {};
    }
    if (steps_.empty()) {
        TRY(reserve_scratch(*backend));
    }
    plan::crop_parts(*plan_, storages_);
    std::size_t count = 0;
    for (std::size_t i = 0; i < plan_->passes.size(); ++i) {
        shader::Call call{plan_->passes[i], storages_};
        for (std::size_t first = 0; first < call.pass.outputs.size(); first = call.targets.end) {
            call.targets = targets_from(first, call, backend->device->quirks());
            steps_.resize(std::max(steps_.size(), ++count));
            auto& step = steps_[count - 1];
            if (std::exchange(step.pass, i) != i) {
                step.program = nullptr;
            }
            find_textures(step, call.targets);
            TRY(step.prepare(*backend, call));
        }
    }
    steps_.resize(count);
    return {};
}

Result<void> Job::set_uniforms(const plan::Request& request) {
    const auto* program = std::get_if<ProgramOptions>(&request);
    if (program == nullptr) {
        return {};
    }
    for (const auto& [name, type, value] : program->uniforms) {
        if (!value) {
            return invalid("uniform '", name, "' is unset");
        }
        for (auto& step : steps_) {
            const auto& names = step.program->uniforms;
            if (const auto used = std::find(names.begin(), names.end(), name);
                used != names.end()) {
                step.draw.uniforms[static_cast<std::size_t>(used - names.begin())] =
                    as_uniform(*value);
            }
        }
    }
    return {};
}

Result<void> Job::run(const BackendPtr& backend) {
    const auto guard = TRY(enter(backend));
    if (only_shares()) {
        Access::state(output())->contents->texture =
            Access::state(tensor(plan::port::input))->contents->texture;
        return {};
    }
    if (plan_->kind == plan::Kind::identity && is_prepared_) {
        // It may have shared until now.
        TRY(expose_outputs(backend));
        if (places_[plan_->outputs.front().slot].supplied) {
            TRY(gl::make_renderable(backend->device->context(),
                                    *Access::state(output())->texture()));
        }
    }
    const gl::DebugGroup group(backend->device->gl(), plan_->name);
    for (auto& step : steps_) {
        // A tensor that shared its texture has another once it is written.
        find_textures(step, step.program->key.targets);
        TRY(backend->device->run(step.draw));
    }
    return {};
}

Tensor Job::tensor(std::string_view port) const {
    const auto id = plan_->slot_of(port);
    return id && is_bound() ? places_[*id].tensor : Tensor{};
}

} // namespace fragpool::ops
