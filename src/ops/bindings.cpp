#include "ops/bindings.hpp"

#include "core/error.hpp"
#include "ops/tensor_state.hpp"

namespace fragpool::ops {
namespace {

Result<const TensorState*> check_fit(const BackendPtr& backend, const plan::Plan& plan,
                                     const plan::Port& port, const Tensor& tensor) {
    const auto* state = TRY(own_tensor(backend, tensor, port.name));
    const auto& slot = plan.slots[port.slot];
    // A gradient is summed in f32 whatever it arrives as.
    const bool converts = port.name == plan::port::output_gradient && tensor.dtype() != DType::i32;
    // The axis order matters only to host memory, so a borrowed hwc frame fits an nhwc slot.
    if (state->storage.view.extent != extent_of(slot.shape) ||
        (tensor.dtype() != slot.dtype && !converts)) {
        return invalid(port.name, " is ", tensor.dtype(), " of shape ", tensor.shape(),
                       ", but the operator needs ", slot.dtype, " of shape ", slot.shape);
    }
    return state;
}

Result<void> check_unshared(std::span<const Binding> bindings, const Binding& written) {
    for (const auto& [port, tensor] : bindings) {
        if (port != written.port && share_texture(tensor, written.tensor)) {
            return invalid(port, " and ", written.port, " are the same texture, ",
                           Access::state(tensor)->texture->name, ": pooling cannot work in place");
        }
    }
    return {};
}

} // namespace

std::vector<Binding> by_port(const Bindings& bindings) {
    std::vector<Binding> named{{plan::port::input, bindings.input},
                               {plan::port::output_gradient, bindings.output_gradient},
                               {plan::port::indices, bindings.indices},
                               {plan::port::points, bindings.points},
                               {plan::port::output, bindings.output}};
    std::erase_if(named, [](const Binding& binding) { return !binding.tensor; });
    return named;
}

const Tensor* bound_to(std::span<const Binding> bindings, std::string_view port) {
    for (const auto& binding : bindings) {
        if (binding.port == port) {
            return &binding.tensor;
        }
    }
    return nullptr;
}

Result<void> check_bindings(const BackendPtr& backend, const plan::Plan& plan,
                            std::span<const Binding> bindings) {
    for (const auto& port : plan.inputs) {
        const auto* tensor = bound_to(bindings, port.name);
        TRY(check_fit(backend, plan, port, tensor != nullptr ? *tensor : Tensor{}));
    }
    for (const auto& port : plan.outputs) {
        if (const auto* tensor = bound_to(bindings, port.name)) {
            const auto* state = TRY(check_fit(backend, plan, port, *tensor));
            TRY(check_writable(*state, port.name));
            TRY(check_unshared(bindings, {port.name, *tensor}));
        }
    }
    for (const auto& binding : bindings) {
        if (!plan.slot_of(binding.port)) {
            return invalid(binding.port, " is bound, but this operator has none");
        }
    }
    return {};
}

} // namespace fragpool::ops
