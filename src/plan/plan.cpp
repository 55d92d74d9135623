// Building, joining and checking plans.

#include "plan/plan.hpp"

#include <cassert>

namespace fragpool::plan {
namespace {

/// The kernel has as many tensors as it names. Only maps add inputs to those.
void assert_fits_kernel(const Pass& pass) {
    [[maybe_unused]] const auto has = [&](std::size_t inputs, std::size_t outputs) {
        return pass.outputs.size() == outputs &&
               (pass.fusion.maps.empty() ? pass.inputs.size() == inputs
                                         : pass.inputs.size() >= inputs);
    };
    [[maybe_unused]] const auto* script = std::get_if<Script>(&pass.kernel);
    [[maybe_unused]] const auto* reduce = std::get_if<Reduce>(&pass.kernel);
    assert(script == nullptr || has(script->inputs.size(), script->outputs.size()));
    assert(reduce == nullptr || !reduce->finish ||
           pass.outputs.size() <= std::max<std::size_t>(reduce->method.statistics.size(),
                                                        reduce->method.indexed ? 2 : 1));
    assert(!std::holds_alternative<Copy>(pass.kernel) || has(1, 1));
    assert(!pass.fusion.tail || pass.outputs.size() == 1);
    assert(all_of(pass.fusion.maps,
                  [&](const Map& map) { return map.settings && map.result < pass.inputs.size(); }));
}

} // namespace

std::optional<SlotId> find(const Ports& ports, std::string_view name) {
    const auto* port = first_of(ports, [&](const Port& it) { return it.name == name; });
    return port != nullptr ? std::optional(port->slot) : std::nullopt;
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
        assert(!other.slots[id].part);
        here.push_back(fed[id] ? *fed[id] : add_slot(other.slots[id]));
        slots[here[id]].is_stored = other.slots[id].is_stored;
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

std::vector<std::size_t> Plan::ends_of_reads() const {
    std::vector<std::size_t> ends(slots.size());
    for (std::size_t i = 0; i < passes.size(); ++i) {
        for (const auto slot : holders_read_by(passes[i])) {
            ends[slot] = i + 1;
        }
    }
    return ends;
}

bool Plan::overwrites(SlotId slot) const {
    const auto* first_use = first_of(passes, [&](const Pass& pass) {
        return contains(holders_read_by(pass), slot) || contains(pass.outputs, slot);
    });
    return first_use != nullptr && !contains(holders_read_by(*first_use), slot);
}

std::size_t Plan::count_textures(const Pass& pass) const {
    std::size_t count = 0;
    for (std::size_t i = 0; i < pass.inputs.size(); ++i) {
        for (const auto holder :
             pass.fusion.is_stored(i) ? holders_of({pass.inputs[i]}) : std::vector<SlotId>()) {
            count += slots[holder].textures;
        }
    }
    return count;
}

const Port* Plan::port_of(SlotId slot) const {
    const auto is_it = [holder = holder_of(slot)](const Port& port) { return port.slot == holder; };
    const auto* input = first_of(inputs, is_it);
    return input != nullptr ? input : first_of(outputs, is_it);
}

void assert_sound(const Plan& plan) {
    std::vector<bool> is_written(plan.slots.size());
    for (const auto& pass : plan.passes) {
        assert_fits_kernel(pass);
        for (std::size_t i = 0; i < pass.inputs.size(); ++i) {
            assert(!pass.fusion.is_stored(i) ||
                   all_of(plan.holders_of({pass.inputs[i]}), [&](SlotId slot) {
                       return is_written[slot] || plan.port_of(slot) != nullptr;
                   }));
        }
        for (const auto slot : pass.outputs) {
            assert(plan.slots[plan.holder_of(slot)].is_stored);
            assert(plan.port_of(slot) != nullptr ||
                   !contains(plan.holders_read_by(pass), plan.holder_of(slot)));
            is_written[plan.holder_of(slot)] = true;
        }
    }
}

} // namespace fragpool::plan
