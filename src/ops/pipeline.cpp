#include "ops/pipeline.hpp"

#include "core/text.hpp"
#include "ops/draws.hpp"
#include "ops/upload.hpp"
#include "plan/scratch.hpp"
#include "shader/compose.hpp"
#include "shader/pass_kernel.hpp"

namespace fragpool::ops {
namespace {

using plan::SlotId;
using Role = plan::Slot::Role;

constexpr std::array bindable{Role::input, Role::output_gradient, Role::indices, Role::output};

const Tensor& given_for(Role role, const Bindings& bindings) {
    switch (role) {
    case Role::output: return bindings.output;
    case Role::indices: return bindings.indices;
    case Role::output_gradient: return bindings.output_gradient;
    default: return bindings.input;
    }
}

Result<void> check_fit(const TensorState& tensor, const plan::Slot& slot) {
    // A gradient is summed in f32 whatever it arrives as.
    const auto dtype = tensor.storage.dtype;
    const bool converts = slot.role == Role::output_gradient && dtype != DType::i32;
    // The axis order matters only to host memory, so a borrowed hwc frame fits an nhwc slot.
    if (tensor.storage.extent != extent_of(slot.shape) || (dtype != slot.dtype && !converts)) {
        return invalid(name_of(slot.role), " is ", dtype, " of shape ", tensor.shape,
                       ", but the operator needs ", slot.dtype, " of shape ", slot.shape);
    }
    return {};
}

Result<void> check_unshared(const Bindings& bindings, Role written) {
    const auto& texture = Access::state(given_for(written, bindings))->texture;
    for (const auto role : bindable) {
        const auto& other = Access::state(given_for(role, bindings));
        if (role != written && texture && other && other->texture &&
            other->texture->name == texture->name) {
            return invalid(name_of(role), " and ", name_of(written), " are the same texture, ",
                           texture->name, ": pooling cannot work in place");
        }
    }
    return {};
}

} // namespace

Result<Pipeline> Pipeline::plan(const BackendPtr& backend, const plan::Request& request,
                                const Shape& input, DType dtype) {
    auto planned =
        backend ? plan::make_plan(request, input, dtype, backend->cost_model) : backend_gone();
    if (!planned) {
        return planned.error();
    }
    Pipeline pipeline;
    for (const auto& slot : planned->slots) {
        const auto storage =
            choose_storage(extent_of(slot.shape), slot.dtype, backend->device->capabilities());
        if (!storage) {
            return storage.error();
        }
        pipeline.storages_.push_back(*storage);
    }
    pipeline.textures_.resize(planned->slots.size());
    pipeline.tensors_.resize(planned->slots.size());
    pipeline.reserved_.resize(planned->slots.size());
    pipeline.plan_ = std::make_shared<const plan::Plan>(std::move(*planned));
    return pipeline;
}

bool Pipeline::is_idle() const {
    return plan_->kind == plan::Kind::empty ||
           (plan_->kind == plan::Kind::identity && !output_given_);
}

Result<void> Pipeline::warm_up(const BackendPtr& backend) {
    if (is_idle()) {
        return {};
    }
    return guarded(backend, [&]() -> Result<void> {
        auto& device = *backend->device;
        for (const auto& pass : plan_->passes) {
            auto description = shader::describe_pass(pass, storages_);
            const auto stage = stage_for(device, description, {});
            if (auto program = device.program(shader::compose(std::move(description), stage));
                !program) {
                return program.error();
            }
        }
        for (const auto id : plan_->passes.back().outputs) {
            if (auto reserved = reserve_output(backend, id); !reserved) {
                return reserved;
            }
        }
        return reserve_scratch(device);
    });
}

Result<void> Pipeline::check(const BackendPtr& backend, const Bindings& bindings) const {
    for (const auto role : bindable) {
        const auto& given = given_for(role, bindings);
        const auto id = plan_->find(role);
        if (!id && given) {
            return invalid(name_of(role), " is bound, but this operator has none");
        }
        if (!id || (!given && plan_->writes(*id))) {
            continue;
        }
        const auto tensor = own_tensor(backend, given, name_of(role));
        auto checked = tensor ? check_fit(**tensor, plan_->slots[*id]) : tensor.error();
        if (checked && plan_->writes(*id)) {
            checked = check_writable(**tensor, name_of(role));
            checked = checked ? check_unshared(bindings, role) : checked;
        }
        if (!checked) {
            return checked;
        }
    }
    return {};
}

Result<void> Pipeline::bind(const BackendPtr& backend, const Bindings& bindings) {
    output_given_ = static_cast<bool>(bindings.output);
    draws_.clear();
    bound_ = true;
    return guarded(backend, [&]() -> Result<void> {
        for (const auto role : bindable) {
            const auto id = plan_->find(role);
            const auto& given = given_for(role, bindings);
            if (!id) {
                continue;
            }
            if (given) {
                reserved_[*id] = {};
                assign(*id, given);
            } else if (plan_->kind == plan::Kind::identity) {
                const auto& input = *Access::state(bindings.input);
                assign(*id, make_tensor(backend, slot(role).shape, input.storage, input.texture));
            } else if (auto reserved = reserve_output(backend, *id); reserved) {
                assign(*id, reserved_[*id]);
            } else {
                return reserved;
            }
        }
        return is_idle() ? Result<void>{} : prepare_draws(*backend->device);
    });
}

void Pipeline::assign(SlotId id, const Tensor& tensor) {
    tensors_[id] = tensor;
    storages_[id] = Access::state(tensor)->storage;
    textures_[id] = Access::state(tensor)->texture;
}

Result<void> Pipeline::reserve_output(const BackendPtr& backend, SlotId id) {
    // A result that is fed back as an input can no longer be written.
    const auto& state = Access::state(reserved_[id]);
    const auto is_read = [&](SlotId other) {
        return !plan_->writes(other) && textures_[other] && textures_[other] == state->texture;
    };
    bool usable = state != nullptr;
    for (SlotId other = 0; usable && other < textures_.size(); ++other) {
        usable = !is_read(other);
    }
    if (usable) {
        return {};
    }
    auto tensor = allocate(backend, plan_->slots[id].shape, plan_->slots[id].dtype);
    if (!tensor) {
        return tensor.error();
    }
    reserved_[id] = std::move(*tensor);
    return {};
}

Result<void> Pipeline::reserve_scratch(gl::Device& device) {
    for (const auto& shared : plan::share_scratch(*plan_, storages_)) {
        if (textures_[shared.slots.front()]) {
            continue;
        }
        const auto texture = device.acquire(shared.spec);
        if (!texture) {
            return texture.error();
        }
        for (const auto id : shared.slots) {
            textures_[id] = *texture;
        }
    }
    return {};
}

std::vector<gl::TexturePtr> Pipeline::textures_of(const std::vector<SlotId>& slots) const {
    std::vector<gl::TexturePtr> textures;
    textures.reserve(slots.size());
    for (const auto id : slots) {
        textures.push_back(textures_[id]);
    }
    return textures;
}

Result<void> Pipeline::prepare_draws(gl::Device& device) {
    if (auto reserved = reserve_scratch(device); !reserved) {
        return reserved;
    }
    for (const auto& pass : plan_->passes) {
        auto draw = prepare_draw(device, shader::describe_pass(pass, storages_),
                                 textures_of(pass.inputs), textures_of(pass.outputs));
        if (!draw) {
            return draw.error();
        }
        draws_.push_back(std::move(*draw));
    }
    return {};
}

Result<void> Pipeline::run(const BackendPtr& backend) const {
    return guarded(backend, [&]() -> Result<void> {
        for (const auto& draw : draws_) {
            backend->device->run(draw);
        }
        return {};
    });
}

const plan::Slot& Pipeline::slot(Role role) const {
    return plan_->slots[plan_->find(role).value_or(0)];
}

Tensor Pipeline::tensor(Role role) const {
    const auto id = plan_->find(role);
    return id ? tensors_[*id] : Tensor{};
}

} // namespace fragpool::ops
