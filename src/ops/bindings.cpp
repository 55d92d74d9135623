#include "ops/bindings.hpp"

#include "core/error.hpp"
#include "ops/tensor_state.hpp"

namespace fragpool::ops {
namespace {

using Role = plan::Slot::Role;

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
    const auto& target = given_for(written, bindings);
    for (const auto role : bindable) {
        if (role != written && share_texture(given_for(role, bindings), target)) {
            return invalid(name_of(role), " and ", name_of(written), " are the same texture, ",
                           Access::state(target)->texture->name, ": pooling cannot work in place");
        }
    }
    return {};
}

Result<void> check_binding(const BackendPtr& backend, const plan::Slot& slot, bool written,
                           const Bindings& bindings) {
    const auto& given = given_for(slot.role, bindings);
    if (written && !given) {
        return {};
    }
    const auto tensor = own_tensor(backend, given, name_of(slot.role));
    if (auto fits = tensor ? check_fit(**tensor, slot) : tensor.error(); !fits || !written) {
        return fits;
    }
    const auto writable = check_writable(**tensor, name_of(slot.role));
    return writable ? check_unshared(bindings, slot.role) : writable;
}

} // namespace

const Tensor& given_for(Role role, const Bindings& bindings) {
    switch (role) {
    case Role::output: return bindings.output;
    case Role::indices: return bindings.indices;
    case Role::output_gradient: return bindings.output_gradient;
    default: return bindings.input;
    }
}

Result<void> check_bindings(const BackendPtr& backend, const plan::Plan& plan,
                            const Bindings& bindings) {
    for (const auto role : bindable) {
        if (const auto id = plan.find(role)) {
            if (auto checked =
                    check_binding(backend, plan.slots[*id], plan.is_result(*id), bindings);
                !checked) {
                return checked;
            }
        } else if (given_for(role, bindings)) {
            return invalid(name_of(role), " is bound, but this operator has none");
        }
    }
    return {};
}

} // namespace fragpool::ops
