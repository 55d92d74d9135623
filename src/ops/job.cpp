#include "ops/job.hpp"

#include "core/error.hpp"
#include "core/user_program.hpp"
#include "ops/tensor_state.hpp"
#include "plan/placement.hpp"

#include <algorithm>

namespace fragpool::ops {

using plan::SlotId;

namespace {

/// Whether each cell has the same texel in all the outputs.
bool fits_one_draw(const shader::Call& call) {
    const auto place = [&](std::size_t index) {
        const auto& [structure, view] = call.output(index);
        auto whole = view.whole;
        whole[axis::c] = 0;
        return std::tuple(structure.cropped, structure.sampler, whole, view.origin);
    };
    for (std::size_t i = 1; i < call.pass.outputs.size(); ++i) {
        if (place(i) != place(0)) {
            return false;
        }
    }
    return true;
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
    if (plan_->kind == plan::Kind::identity) {
        return {};
    }
    const auto guard = TRY(enter(backend));
    if (plan_->kind == plan::Kind::empty) {
        return prepare_steps(backend, {});
    }
    // Held here, so that `prepare_steps` finds them in the cache.
    std::vector<Step> compiled(plan_->passes.size());
    for (std::size_t i = 0; i < compiled.size(); ++i) {
        TRY(compiled[i].compile(*backend, {plan_->passes[i], storages_}));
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
        if (state.use_count() == 1 && state->texture.use_count() == 1 && state->texture->owned) {
            bytes += state->texture->spec.bytes();
        }
    }
    return bytes;
}

Result<void> Job::bind(const BackendPtr& backend, std::span<const Binding> bindings) {
    is_bound_ = true;
    for (const auto& [port, tensor] : bindings) {
        assign(*plan_->slot_of(port), tensor);
    }
    if (plan_->kind == plan::Kind::identity && bound_to(bindings, plan::port::output) == nullptr) {
        const auto& input = *Access::state(*bound_to(bindings, plan::port::input));
        assign(plan_->outputs.front().slot, make_tensor(backend, output_slot().shape, input));
        steps_.clear();
        return {};
    }
    return prepare_steps(backend, bindings);
}

void Job::assign(SlotId id, const Tensor& tensor) {
    storages_[id] = Access::state(tensor)->storage;
    places_[id] = {Access::state(tensor)->texture.get(), tensor};
}

/// Gives an unbound output a tensor: the one it had, unless that has been fed back.
Result<void> Job::supply(const BackendPtr& backend, const plan::Port& output,
                         std::span<const Binding> bindings) {
    const auto& place = places_[output.slot];
    const auto feeds_back = [&](const Binding& binding) {
        return sharing_of(binding.tensor, place.tensor) != Sharing::none;
    };
    if (bound_to(bindings, output.name) != nullptr ||
        (place.supplied && std::none_of(bindings.begin(), bindings.end(), feeds_back))) {
        return {};
    }
    const auto& slot = plan_->slots[output.slot];
    const auto tensor = TRY(allocate_tensor(backend, slot.shape, slot.dtype));
    assign(output.slot, tensor);
    places_[output.slot].supplied = true;
    return {};
}

Result<void> Job::reserve_scratch(BackendState& backend) {
    const auto wanted = plan::share_scratch(*plan_, storages_);
    TRY(scratch_.complete(backend, wanted));
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        for (const auto id : wanted[i].slots) {
            places_[id].texture = scratch_[i];
        }
    }
    return {};
}

void Job::find_textures(std::span<const SlotId> slots, std::vector<gl::Texture*>& textures) const {
    textures.clear();
    for (const auto id : slots) {
        const auto& part = plan_->slots[id].part;
        textures.push_back(places_[part ? part->whole : id].texture);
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
        const std::span outputs(call.pass.outputs);
        const std::size_t at_once = fits_one_draw(call) ? outputs.size() : 1;
        for (std::size_t first = 0; first < outputs.size(); first += at_once) {
            call.only = at_once < outputs.size() ? std::optional(first) : std::nullopt;
            steps_.resize(std::max(steps_.size(), ++count));
            auto& step = steps_[count - 1];
            if (std::exchange(step.pass, i) != i) {
                step.program = nullptr;
            }
            find_textures(call.pass.inputs, step.draw.inputs);
            find_textures(outputs.subspan(first, at_once), step.draw.outputs);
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

Result<void> Job::run(const BackendPtr& backend) const {
    const auto guard = TRY(enter(backend));
    const gl::DebugGroup group(backend->device->gl(), plan_->name);
    for (const auto& step : steps_) {
        backend->device->run(step.draw);
    }
    return {};
}

Tensor Job::tensor(std::string_view port) const {
    const auto id = plan_->slot_of(port);
    return id && is_bound() ? places_[*id].tensor : Tensor{};
}

} // namespace fragpool::ops
