// What a plan's ports refuse: another shape, a tensor that cannot be written, and one that is also
// read.

#include "ops/jobs/bindings.hpp"

#include "core/error.hpp"
#include "core/request/option_table.hpp"
#include "ops/tensors/overlap.hpp"

namespace fragpool::ops {
namespace {

constexpr std::string_view unnamed = "(unnamed ";

Result<void> check_fit(const BackendPtr& backend, const plan::Plan& plan, const plan::Port& port,
                       const Tensor& tensor) {
    const auto* state = TRY(own_tensor(backend, tensor, spell_word(port.name)));
    const auto& slot = plan.slots[port.slot];
    // The axis order matters only to host memory, so a borrowed hwc frame fits an nhwc slot.
    if (state->storage.geometry.extent != extent_of(slot.shape) || tensor.dtype() != slot.dtype) {
        return invalid("{} is {} of shape {}, but the operator needs {} of shape {}",
                       spell_word(port.name), tensor.dtype(), tensor.shape(), slot.dtype,
                       slot.shape);
    }
    return {};
}

/// A texture's parts may all be written, but no draw can read one and write another.
Result<void> check_unshared(const plan::Plan& plan, std::span<const Binding> bindings,
                            const Binding& written) {
    const auto& state = state_of(written.tensor);
    const bool is_memory =
        state.storage.structure.is_buffer() || (state.texture() && state.texture()->imported);
    const auto level_of = [](const Tensor& tensor) {
        return state_of(tensor).storage.structure.mip_level;
    };
    for (const auto& [port, tensor] : bindings) {
        const bool may_be_beside = state.storage.structure.is_buffer() || find(plan.outputs, port);
        const bool clashes = may_be_beside
                                 ? share_elements(tensor, written.tensor)
                                 : overlap_of(tensor, written.tensor) == Overlap::same_level;
        if (port != written.port && clashes) {
            return invalid("{} and {} {}{}: an operator cannot work in place",
                           role_of({port, tensor}), role_of(written),
                           is_memory ? "overlap in one buffer" : "are the same texture",
                           state.texture() != nullptr && !state.texture()->imported
                               ? fmt::format(", {}", state.texture()->name)
                               : "");
        }
        if (overlap_of(tensor, written.tensor) == Overlap::other_level &&
            level_of(tensor) > level_of(written.tensor)) {
            return fail(ErrorCode::unsupported,
                        "under the quirk base-level-crash, {} cannot be a lower level of the "
                        "texture of {}: go through another tensor",
                        role_of(written), role_of({port, tensor}));
        }
    }
    return {};
}

/// A texture has one base level at a time.
Result<void> check_one_level(const plan::Plan& plan, std::span<const Binding> bindings,
                             const Binding& read) {
    for (const auto& [port, tensor] : bindings) {
        if (find(plan.inputs, port) && overlap_of(tensor, read.tensor) == Overlap::other_level) {
            return fail(ErrorCode::unsupported,
                        "{} and {} are two levels of one texture, which cannot both be read",
                        role_of(read), role_of({port, tensor}));
        }
    }
    return {};
}

} // namespace

std::string unnamed_port(std::size_t number) {
    return fmt::format("{}{})", unnamed, number);
}

std::string names_of_ports(const plan::Plan& plan) {
    std::string names;
    for (const auto* ports : {&plan.inputs, &plan.outputs}) {
        for (const auto& [name, slot] : *ports) {
            names += name.starts_with(unnamed)
                         ? ""
                         : fmt::format("{}'{}'", names.empty() ? "" : ", ", name);
        }
    }
    return names.empty() ? "none" : names;
}

std::string role_of(const Binding& binding) {
    const auto& [port, tensor] = binding;
    return port.starts_with(unnamed)
               ? fmt::format("an unnamed {} tensor of shape {}", tensor.dtype(), tensor.shape())
               : spell_word(port);
}

std::vector<Binding> by_port(const Bindings& bindings) {
    std::vector<Binding> named{
        {port::input, bindings.input},     {port::output_gradient, bindings.output_gradient},
        {port::indices, bindings.indices}, {port::points, bindings.points},
        {port::boxes, bindings.boxes},     {port::mask, bindings.mask},
        {port::output, bindings.output}};
    for (const auto& [name, tensor] : bindings.named) {
        named.push_back({name, tensor});
    }
    std::erase_if(named, [](const Binding& binding) { return is_left_out(binding.tensor); });
    return named;
}

Result<void> check_none_failed(const Bindings& bindings) {
    for (const auto& binding : by_port(bindings)) {
        TRY(check_not_failed(binding.tensor));
    }
    return {};
}

Signature signature_of(const Request& request, TensorType leading,
                       std::span<const Binding> bindings) {
    const auto* program = std::get_if<ProgramOptions>(&request);
    Signature signature{std::move(leading)};
    for (const auto& [name, tensor] : bindings) {
        const bool is_other_input = program != nullptr
                                        ? contains(program->inputs, name)
                                        : std::holds_alternative<MapRequest>(request) ||
                                              !has_word("input output indices points", name);
        if (is_other_input) {
            signature.others.emplace(name, state_of(tensor).type());
        }
    }
    return signature;
}

const Tensor* bound_to(std::span<const Binding> bindings, std::string_view port) {
    const auto* found = first_of(bindings, [&](const Binding& it) { return it.port == port; });
    return found != nullptr ? &found->tensor : nullptr;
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
            TRY(check_writable(state_of(*tensor), role_of({port.name, *tensor})));
            TRY(check_unshared(plan, bindings, {port.name, *tensor}));
        }
    }
    for (const auto& binding : bindings) {
        if (!plan.slot_of(binding.port)) {
            return invalid("{} is bound, but this operator has none", spell_word(binding.port));
        }
        if (bound_to(bindings, binding.port) != &binding.tensor) {
            return invalid("{} is bound twice", binding.port);
        }
    }
    return {};
}

} // namespace fragpool::ops
