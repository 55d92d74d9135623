#include "plan/plan.hpp"

#include "core/arithmetic.hpp"
#include "core/text.hpp"

#include <algorithm>

namespace fragpool::plan {
namespace {

std::string describe(Axis a, const Sweep& sweep) {
    const auto& window = sweep.window;
    return cat(" ", axis::letters.substr(a, 1), ":", sweep.taps(),
               window.adaptive ? " adaptive" : "",
               window.stride > 1 && window.outputs > 1 ? cat(" stride ", window.stride) : "",
               window.dilation > 1 ? cat(" dilation ", window.dilation) : "",
               sweep.transposed ? " transposed" : "",
               sweep.chunks ? cat(" in ", *sweep.chunks, " chunks") : "");
}

std::string describe(const Fold& fold) {
    auto text = cat(fold.arithmetic.reduction->name, " (", name_of(fold.accumulator), "), taps");
    for (const auto& source : fold.sources) {
        text += &source == &fold.sources.front() ? "" : " plus";
        const auto length = text.size();
        for (const Axis a : axis::all) {
            text += source.sweeps[a] ? describe(a, *source.sweeps[a]) : "";
        }
        text += text.size() == length ? " 1" : "";
    }
    return text + (fold.finish ? ", finish" : "");
}

std::string describe(const ListPeaks& list) {
    return cat("list the peaks above ", list.threshold);
}

std::string describe(const MergePeaks& merge) {
    return cat("merge ", merge.lists, " lists of ", merge.length, " peaks in pairs");
}

} // namespace

std::int64_t Sweep::taps() const {
    if (unrolled) {
        return window.taps;
    }
    return ceil_div(transposed ? window.coverage() : window.reach(), chunks.value_or(1));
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

bool Plan::writes(SlotId slot) const {
    return std::any_of(passes.begin(), passes.end(), [&](const Pass& pass) {
        return std::find(pass.outputs.begin(), pass.outputs.end(), slot) != pass.outputs.end();
    });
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

std::string describe(const Pass& pass) {
    return std::visit([](const auto& kernel) { return describe(kernel); }, pass.kernel);
}

} // namespace fragpool::plan
