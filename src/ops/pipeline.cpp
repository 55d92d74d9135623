#include "ops/pipeline.hpp"

#include "ops/bindings.hpp"
#include "ops/draws.hpp"
#include "ops/tensor_state.hpp"
#include "plan/placement.hpp"
#include "shader/pass_kernel.hpp"

#include <algorithm>

namespace fragpool::ops {

using plan::SlotId;

Result<Pipeline> Pipeline::create(const BackendPtr& backend, const plan::Request& request,
                                  const Shape& input, DType dtype) {
    auto planned = plan::make_plan(request, input, dtype, backend->cost_model);
    if (!planned) {
        return planned.error();
    }
    auto storages = plan::choose_storages(*planned, backend->device->capabilities());
    if (!storages) {
        return storages.error();
    }
    Pipeline pipeline;
    pipeline.storages_ = std::move(*storages);
    pipeline.places_.resize(planned->slots.size());
    pipeline.plan_ = std::make_shared<const plan::Plan>(std::move(*planned));
    return pipeline;
}

Result<void> Pipeline::warm_up(const BackendPtr& backend) {
    if (plan_->kind == plan::Kind::identity) {
        return {};
    }
    return guarded(backend, [&] { return prepare_draws(backend, {}); });
}

Result<void> Pipeline::bind(const BackendPtr& backend, const Bindings& bindings) {
    for (const auto role : bindable) {
        const auto id = plan_->find(role);
        if (id && given_for(role, bindings)) {
            assign(*id, given_for(role, bindings));
        }
    }
    if (plan_->kind == plan::Kind::identity && !bindings.output) {
        const auto& input = *Access::state(bindings.input);
        assign(plan_->results().front(),
               make_tensor(backend, output_slot().shape, input.storage, input.texture));
        draws_.clear();
        return {};
    }
    return guarded(backend, [&] { return prepare_draws(backend, bindings); });
}

void Pipeline::assign(SlotId id, const Tensor& tensor) {
    storages_[id] = Access::state(tensor)->storage;
    places_[id] = {Access::state(tensor)->texture, tensor};
}

/// Gives an unbound output a tensor: the one it had, unless that has been fed back.
Result<void> Pipeline::supply(const BackendPtr& backend, SlotId id, const Bindings& bindings) {
    const auto& slot = plan_->slots[id];
    const auto fed_back = [&](auto role) {
        return share_texture(given_for(role, bindings), places_[id].tensor);
    };
    if (given_for(slot.role, bindings) ||
        (places_[id].supplied && std::none_of(bindable.begin(), bindable.end(), fed_back))) {
        return {};
    }
    const auto tensor = allocate_tensor(backend, slot.shape, slot.dtype);
    if (!tensor) {
        return tensor.error();
    }
    assign(id, *tensor);
    places_[id].supplied = true;
    return {};
}

Result<void> Pipeline::reserve_scratch(gl::Device& device) {
    for (const auto& shared : plan::share_scratch(*plan_, storages_)) {
        const auto texture = device.acquire(shared.spec);
        if (!texture) {
            return texture.error();
        }
        for (const auto id : shared.slots) {
            places_[id].texture = *texture;
        }
    }
    return {};
}

std::vector<gl::TexturePtr> Pipeline::textures_of(std::span<const SlotId> slots) const {
    std::vector<gl::TexturePtr> textures;
    textures.reserve(slots.size());
    for (const auto id : slots) {
        textures.push_back(places_[id].texture);
    }
    return textures;
}

bool Pipeline::is_stored_as_before(const plan::Pass& pass) const {
    const auto same = [&](SlotId id) { return storages_[id] == storages_of_draws_[id]; };
    return std::all_of(pass.inputs.begin(), pass.inputs.end(), same) &&
           std::all_of(pass.outputs.begin(), pass.outputs.end(), same);
}

Result<void> Pipeline::prepare_draws(const BackendPtr& backend, const Bindings& bindings) {
    auto& device = *backend->device;
    for (const auto id : plan_->results()) {
        if (auto supplied = supply(backend, id, bindings); !supplied) {
            return supplied;
        }
    }
    if (plan_->kind == plan::Kind::empty) {
        return {};
    }
    if (draws_.empty()) {
        if (auto reserved = reserve_scratch(device); !reserved) {
            return reserved;
        }
        draws_.resize(plan_->passes.size());
    }
    for (std::size_t i = 0; i < draws_.size(); ++i) {
        const auto& pass = plan_->passes[i];
        auto& draw = draws_[i];
        draw.inputs = textures_of(pass.inputs);
        draw.outputs = textures_of(pass.outputs);
        const auto stage = choose_stage(device, draw);
        if (!stage) {
            return stage.error();
        }
        // Apps bind a new texture every frame, and that must not generate the GLSL again.
        if (draw.program != nullptr && draw.program->stage() == *stage &&
            is_stored_as_before(pass)) {
            continue;
        }
        if (auto set = set_program(device, draw, shader::describe_pass(pass, storages_), *stage);
            !set) {
            return set;
        }
    }
    storages_of_draws_ = storages_;
    return {};
}

bool Pipeline::is_bound() const {
    return static_cast<bool>(places_[*plan_->find(plan::Slot::Role::input)].tensor);
}

Result<void> Pipeline::run(const BackendPtr& backend) const {
    return guarded(backend, [&]() -> Result<void> {
        for (const auto& draw : draws_) {
            backend->device->run(draw);
        }
        return {};
    });
}

const plan::Slot& Pipeline::output_slot() const {
    return plan_->slots[plan_->results().front()];
}

Tensor Pipeline::tensor(plan::Slot::Role role) const {
    const auto id = plan_->find(role);
    return id && is_bound() ? places_[*id].tensor : Tensor{};
}

} // namespace fragpool::ops
