#include "plan/plan.hpp"

namespace fragpool::plan {

std::optional<SlotId> find(const Ports& ports, std::string_view name) {
    for (const auto& port : ports) {
        if (port.name == name) {
            return port.slot;
        }
    }
    return std::nullopt;
}

std::string_view name_of(Kind kind) {
    static constexpr std::array names{"empty",     "identity", "subsample", "direct",
                                      "separable", "factored", "tree"};
    return names[static_cast<std::size_t>(kind)];
}

SlotId Plan::add_slot(const Shape& shape, DType dtype) {
    slots.push_back({shape, dtype});
    return slots.size() - 1;
}

SlotId Plan::add_scratch(const Extent& extent, DType dtype) {
    return add_slot(shape_of(extent, Layout::ndhwc), dtype);
}

SlotId Plan::add_input(std::string port, const Shape& shape, DType dtype, Port::Takes takes) {
    inputs.push_back({std::move(port), add_slot(shape, dtype), takes});
    return inputs.back().slot;
}

Ports Plan::join(const Plan& part, const Ports& feeds) {
    std::vector<SlotId> here;
    for (SlotId id = 0; id < part.slots.size(); ++id) {
        const auto* port = part.port_of(id);
        const auto fed = port != nullptr ? find(feeds, port->name) : std::nullopt;
        here.push_back(fed ? *fed : add_slot(part.slots[id].shape, part.slots[id].dtype));
    }
    for (auto pass : part.passes) {
        for (auto* ids : {&pass.inputs, &pass.outputs}) {
            for (auto& id : *ids) {
                id = here[id];
            }
        }
        passes.push_back(std::move(pass));
    }
    uses(part.kind);

    auto results = part.outputs;
    for (auto& result : results) {
        result.slot = here[result.slot];
    }
    return results;
}

std::optional<SlotId> Plan::slot_of(std::string_view port) const {
    const auto input = find(inputs, port);
    return input ? input : find(outputs, port);
}

const Port* Plan::port_of(SlotId slot) const {
    slot = slots[slot].part ? slots[slot].part->whole : slot;
    for (const auto* ports : {&inputs, &outputs}) {
        for (const auto& port : *ports) {
            if (port.slot == slot) {
                return &port;
            }
        }
    }
    return nullptr;
}

} // namespace fragpool::plan
