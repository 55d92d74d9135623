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
                                      "separable", "factored", "tree",      "pipeline"};
    return names[static_cast<std::size_t>(kind)];
}

SlotId Plan::add_slot(TensorType type) {
    slots.push_back({std::move(type)});
    return slots.size() - 1;
}

SlotId Plan::add_scratch(const Extent& extent, DType dtype) {
    return add_slot({shape_of(extent, Layout::ndhwc), dtype});
}

SlotId Plan::add_unstored(TensorType type) {
    slots.push_back({std::move(type), {}, false});
    return slots.size() - 1;
}

SlotId Plan::add_input(std::string port, TensorType type) {
    inputs.push_back({std::move(port), add_slot(std::move(type))});
    return inputs.back().slot;
}

SlotId Plan::add_conversion(SlotId x, const Conversion& conversion, const TensorType& type) {
    const auto y = add_slot(type);
    passes.push_back({.kernel = Copy{},
                      .inputs = {add_unstored(type), x},
                      .outputs = {y},
                      .fusion = {{{conversion, {{"x", 1}}}}}});
    return y;
}

Ports Plan::join(const Plan& other, const Ports& feeds) {
    std::vector<std::optional<SlotId>> fed(other.slots.size());
    for (const auto& input : other.inputs) {
        const auto feed = find(feeds, input.name);
        fed[input.slot] = feed ? *feed : add_input(input.name, other.slots[input.slot]);
    }
    for (const auto& output : other.outputs) {
        if (const auto feed = find(feeds, output.name)) {
            fed[output.slot] = feed;
        }
    }
    std::vector<SlotId> here;
    for (SlotId id = 0; id < other.slots.size(); ++id) {
        here.push_back(fed[id] ? *fed[id] : add_slot(other.slots[id]));
    }
    for (SlotId id = 0; id < other.slots.size(); ++id) {
        slots[here[id]].is_stored = other.slots[id].is_stored;
        if (auto part = other.slots[id].part) {
            for (auto& source : part->of) {
                source = here[source];
            }
            slots[here[id]].part = std::move(part);
        }
    }
    for (auto pass : other.passes) {
        for (auto* ids : {&pass.inputs, &pass.outputs}) {
            for (auto& id : *ids) {
                id = here[id];
            }
        }
        passes.push_back(std::move(pass));
    }
    uses(other.kind);
    batches = std::max(batches, other.batches);

    auto results = other.outputs;
    for (auto& result : results) {
        result.slot = here[result.slot];
    }
    return results;
}

std::optional<SlotId> Plan::slot_of(std::string_view port) const {
    const auto input = find(inputs, port);
    return input ? input : find(outputs, port);
}

std::vector<SlotId> Plan::holders_of(std::vector<SlotId> pending) const {
    std::vector<SlotId> holders;
    while (!pending.empty()) {
        const auto slot = pending.back();
        pending.pop_back();
        if (const auto& part = slots[slot].part) {
            pending.insert(pending.end(), part->of.begin(), part->of.end());
        } else {
            holders.push_back(slot);
        }
    }
    return holders;
}

const Port* Plan::port_of(SlotId slot) const {
    slot = holder_of(slot);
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
