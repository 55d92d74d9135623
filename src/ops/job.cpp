#include "ops/job.hpp"

#include "core/error.hpp"
#include "ops/tensor_state.hpp"
#include "plan/placement.hpp"

#include <algorithm>

namespace fragpool::ops {

using plan::SlotId;

Result<Job> Job::create(const BackendState& backend, const plan::Request& request,
                        const Shape& input, DType dtype) {
    auto planned = TRY(plan::make_plan(request, input, dtype, backend.cost_model));
    Job job;
    job.storages_ = TRY(plan::choose_storages(planned, backend.device->capabilities()));
    job.places_.resize(planned.slots.size());
    job.plan_ = std::make_shared<const plan::Plan>(std::move(planned));
    return job;
}

Result<void> Job::warm_up(const BackendPtr& backend) {
    if (plan_->kind == plan::Kind::identity) {
        return {};
    }
    return prepare_steps(backend, {});
}

Result<void> Job::bind(const BackendPtr& backend, std::span<const Binding> bindings) {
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
    places_[id] = {Access::state(tensor)->texture, tensor};
}

/// Gives an unbound output a tensor: the one it had, unless that has been fed back.
Result<void> Job::supply(const BackendPtr& backend, const plan::Port& output,
                         std::span<const Binding> bindings) {
    const auto& place = places_[output.slot];
    const auto feeds_back = [&](const Binding& binding) {
        return share_texture(binding.tensor, place.tensor);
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

Result<void> Job::reserve_scratch(gl::Device& device) {
    for (const auto& shared : plan::share_scratch(*plan_, storages_)) {
        const auto texture = TRY(device.acquire(shared.spec));
        for (const auto id : shared.slots) {
            places_[id].texture = texture;
        }
    }
    return {};
}

void Job::find_textures(std::span<const SlotId> slots,
                        std::vector<gl::TexturePtr>& textures) const {
    textures.clear();
    for (const auto id : slots) {
        textures.push_back(places_[id].texture);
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
        TRY(reserve_scratch(*backend->device));
        steps_.resize(plan_->passes.size());
    }
    for (std::size_t i = 0; i < steps_.size(); ++i) {
        const auto& pass = plan_->passes[i];
        find_textures(pass.inputs, steps_[i].draw.inputs);
        find_textures(pass.outputs, steps_[i].draw.outputs);
        TRY(steps_[i].prepare(*backend, {pass, storages_}));
    }
    return {};
}

bool Job::is_bound() const {
    return static_cast<bool>(places_[plan_->inputs.front().slot].tensor);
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
