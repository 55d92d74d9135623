#include "ops/bindings.hpp"

#include "core/error.hpp"
#include "ops/tensor_state.hpp"

namespace fragpool::ops {
namespace {

Result<void> check_boxes(const plan::Plan& plan, std::int64_t count, const Tensor& boxes) {
    const auto& shape = boxes.shape();
    const auto columns = shape[shape.rank() - 1];
    if (boxes.dtype() != DType::f32 || (columns != 4 && columns != 5) ||
        shape.elements() != count * columns || !is_channels_last(shape)) {
        return invalid("boxes is ", boxes.dtype(), " of shape ", shape,
                       ", but the operator needs f32 of shape [", count, ",4] or [", count, ",5]");
    }
    const auto& input = plan.slots[*plan.slot_of(plan::port::input)].shape;
    if (columns == 4 && extent_of(input)[axis::n] > 1) {
        return invalid("boxes of shape ", shape,
                       " needs each image's number first, since the input has shape ", input);
    }
    return {};
}

Result<void> check_mask(const Shape& input, const Shape& mask) {
    auto one_channel = extent_of(input);
    one_channel[axis::c] = 1;
    if (extent_of(mask) != extent_of(input) && extent_of(mask) != one_channel) {
        return invalid("mask has shape ", mask, ", but needs that of the input, ", input,
                       ", with its channels or one");
    }
    return {};
}

Result<void> check_fit(const BackendPtr& backend, const plan::Plan& plan, const plan::Port& port,
                       const Tensor& tensor) {
    using Takes = plan::Port::Takes;
    const auto* state = TRY(own_tensor(backend, tensor, port.name));
    const auto& slot = plan.slots[port.slot];
    switch (port.takes) {
    case Takes::boxes: return check_boxes(plan, slot.shape[0], tensor);
    case Takes::mask: return check_mask(slot.shape, tensor.shape());
    case Takes::anything:
        if (state->texture() == nullptr && plan.kind != plan::Kind::empty) {
            return invalid(port.name, " of shape ", tensor.shape(), " has no element to read");
        }
        return {};
    default: break;
    }
    const bool converts = port.takes == Takes::any_number && tensor.dtype() != DType::i32;
    // The axis order matters only to host memory, so a borrowed hwc frame fits an nhwc slot.
    if (state->storage.view.extent != extent_of(slot.shape) ||
        (tensor.dtype() != slot.dtype && !converts)) {
        return invalid(port.name, " is ", tensor.dtype(), " of shape ", tensor.shape(),
                       ", but the operator needs ", slot.dtype, " of shape ", slot.shape);
    }
    return {};
}

Result<void> check_unshared(std::span<const Binding> bindings, const Binding& written) {
    const auto level_of = [](const Tensor& tensor) {
        return Access::state(tensor)->storage.structure.mip_level;
    };
    for (const auto& [port, tensor] : bindings) {
        if (port != written.port && overlap_of(tensor, written.tensor) == Overlap::same_level) {
            return invalid(port, " and ", written.port, " are the same texture, ",
                           Access::state(tensor)->texture()->name,
                           ": an operator cannot work in place");
        }
        if (overlap_of(tensor, written.tensor) == Overlap::other_level &&
            level_of(tensor) > level_of(written.tensor)) {
            return fail(ErrorCode::unsupported, "under the quirk base-level-crash, ", written.port,
                        " cannot be a lower level of the texture of ", port,
                        ": go through another tensor");
        }
    }
    return {};
}

/// A texture has one base level at a time.
Result<void> check_one_level(const plan::Plan& plan, std::span<const Binding> bindings,
                             const Binding& read) {
    for (const auto& [port, tensor] : bindings) {
        if (find(plan.inputs, port) && overlap_of(tensor, read.tensor) == Overlap::other_level) {
            return fail(ErrorCode::unsupported, read.port, " and ", port,
                        " are two levels of one texture, which cannot both be read");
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
                               {plan::port::boxes, bindings.boxes},
                               {plan::port::mask, bindings.mask},
                               {plan::port::output, bindings.output}};
    for (const auto& [name, tensor] : bindings.named) {
        named.push_back({name, tensor});
    }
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
        TRY(check_one_level(plan, bindings, {port.name, *tensor}));
    }
    for (const auto& port : plan.outputs) {
        if (const auto* tensor = bound_to(bindings, port.name)) {
            TRY(check_fit(backend, plan, port, *tensor));
            TRY(check_writable(*Access::state(*tensor), port.name));
            TRY(check_unshared(bindings, {port.name, *tensor}));
        }
    }
    for (const auto& binding : bindings) {
        if (!plan.slot_of(binding.port)) {
            return invalid(binding.port, " is bound, but this operator has none");
        }
        if (bound_to(bindings, binding.port) != &binding.tensor) {
            return invalid(binding.port, " is bound twice");
        }
    }
    return {};
}

} // namespace fragpool::ops
