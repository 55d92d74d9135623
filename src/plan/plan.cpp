#include "plan/plan.hpp"

#include "core/arithmetic.hpp"
#include "core/storage.hpp"

#include <algorithm>

namespace fragpool::plan {

std::int64_t Sweep::taps() const {
    if (unrolled) {
        return window.taps;
    }
    return ceil_div(transposed ? window.coverage() : window.reach(), chunks.value_or(1));
}

Sweeps along(Axis a, const Sweep& sweep) {
    Sweeps sweeps;
    sweeps[a] = sweep;
    return sweeps;
}

Windows in_texels(Windows windows) {
    if (auto& channels = windows[axis::c]) {
        channels = Window::tiling(1, groups_of(channels->inputs));
    }
    return windows;
}

std::int64_t taps_of(const Sweeps& sweeps) {
    std::int64_t taps = 1;
    for (const auto& sweep : sweeps) {
        taps = saturating_mul(taps, sweep ? sweep->taps() : 1);
    }
    return taps;
}

SlotId Plan::add_slot(Slot::Role role, const Shape& shape, DType dtype) {
    slots.push_back({role, shape, dtype});
    return slots.size() - 1;
}

SlotId Plan::add_scratch(const Extent& extent, DType dtype) {
    return add_slot(Slot::Role::scratch, shape_of(extent, Layout::ndhwc), dtype);
}

std::optional<SlotId> Plan::find(Slot::Role role) const {
    for (SlotId id = 0; id < slots.size(); ++id) {
        if (slots[id].role == role) {
            return id;
        }
    }
    return std::nullopt;
}

bool Plan::is_result(SlotId slot) const {
    return std::find(results().begin(), results().end(), slot) != results().end();
}

std::string_view name_of(Kind kind) {
    static constexpr std::array names{"empty",     "identity", "subsample", "direct",
                                      "separable", "factored", "tree"};
    return names[static_cast<std::size_t>(kind)];
}

std::string_view name_of(Slot::Role role) {
    static constexpr std::array names{"input", "output", "indices", "output_gradient", "scratch"};
    return names[static_cast<std::size_t>(role)];
}

std::string_view name_of(Accumulator accumulator) {
    static constexpr std::array names{"plain", "wide", "indexed"};
    return names[static_cast<std::size_t>(accumulator)];
}

} // namespace fragpool::plan
