// Bands add two passes, so they are taken only where the model says that full texels repay them.

#include "plan/reduce/bands.hpp"

#include "core/arithmetic.hpp"
#include "plan/reduce/windows.hpp"

namespace fragpool::plan {
namespace {

struct Banding {
    Axis axis;
    Padded margins{Border::none};
    Sweeps windows{};
    Extent spread_extent{};
    Extent pooled_extent{};
};

Banding cut(const Problem& problem, const Sweeps& sweeps) {
    const auto output = extent_of(problem.output.shape);
    Banding banding{output[axis::h] > 1 ? axis::h : axis::w};
    banding.margins.inner = banding.spread_extent = banding.pooled_extent = output;
    banding.spread_extent[axis::c] = banding.pooled_extent[axis::c] = 4;
    banding.pooled_extent[banding.axis] = ceil_div(output[banding.axis], 4);
    for (const Axis a : axis::all) {
        if (!sweeps[a] && a != banding.axis) {
            continue;
        }
        auto sweep = sweeps[a].value_or(Sweep{Window::tiling(output[a], 1), true});
        auto& window = sweep.window;
        window.outputs = banding.pooled_extent[a];
        const auto padded = (window.outputs - 1) * window.stride + window.extent();
        banding.margins.has_margin[a] =
            a == banding.axis || window.before > 0 || padded > window.inputs;
        banding.margins.before[a] = window.before;
        banding.margins.inner[a] = window.inputs;
        banding.spread_extent[a] = window.inputs = padded;
        window.before = window.after = 0;
        banding.windows[a] = sweeps[a] ? std::optional(sweep) : std::nullopt;
    }
    return banding;
}

bool pays(const Chain& chain, const Problem& problem, const Sweeps& sweeps,
          const Banding& banding) {
    const auto& model = chain.model();
    const auto output = extent_of(problem.output.shape);
    const auto count = [](const Extent& extent) {
        return static_cast<double>(elements_of(extent));
    };
    const auto bytes = size_of(problem.output.dtype);
    // Compute cannot store to a texel of under four bytes.
    const auto narrow = count(output) * (bytes < 4 ? model.fragment_penalty : 1);

    // The margins shrink from pass to pass.
    auto between = banding.pooled_extent;
    if (const auto& sweep = banding.windows[banding.axis]) {
        between[banding.axis] += sweep->window.extent() / sweep->window.stride / 2;
    }
    const auto banded =
        count(banding.spread_extent) / 4 * model.texel_cost(4, 4 * size_of(problem.input.dtype)) +
        count(between) / 4 * cost_of_windows(chain, between, banding.windows) +
        narrow * model.texel_cost(1, bytes) + 2 * model.pass;
    // Every position in the four bands must still be an `int`.
    const auto& along = banding.windows[banding.axis];
    const auto reach =
        4 * (banding.spread_extent[banding.axis] + (along ? along->window.stride : 0));
    return elements_of(banding.spread_extent) <= count_limit / 4 && reach <= count_limit / 2 &&
           banded * chain.method().burden_of_scratch() <
               narrow * cost_of_windows(chain, output, sweeps);
}

} // namespace

std::optional<SlotId> pool_in_bands(Chain& chain, const Problem& problem, Partial elements) {
    const auto& reducer = problem.reducer;
    if (elements.extent[axis::c] != 1 || !reducer.lengths || reducer.indexed ||
        reducer.reduction.ranks()) {
        return std::nullopt;
    }
    const auto sweeps = sweeps_over(problem, chain.model());
    const auto banding = cut(problem, sweeps);
    if (!pays(chain, problem, sweeps, banding)) {
        return std::nullopt;
    }
    const auto a = banding.axis;
    const auto length = banding.pooled_extent[a];
    elements.remaps.emplace_back(banding.margins);
    elements.remaps.emplace_back(Banded{a, length * (sweeps[a] ? sweeps[a]->window.stride : 1)});
    elements.extent = banding.spread_extent;
    reduce_windows(chain, problem, chain.reduce({elements, {}}), banding.windows);
    const auto pooled =
        chain.finish({problem.counted, Banded{a, length}},
                     {shape_of(banding.pooled_extent, Layout::ndhwc), problem.output.dtype});

    const auto y = chain.plan().add_slot(problem.output);
    Script collect{.name = "collect_bands",
                   .inputs = {"x"},
                   .outputs = {"y"},
                   .constants = {Script::flag("VERTICAL", a == axis::h)},
                   .parameters = {{"starts", glm::ivec3(length, 2 * length, 3 * length)}}};
    collect.reads_in_line.fill(true);
    collect.reads_in_line[a] = false;
    chain.plan().passes.push_back({collect, {pooled}, {y}});
    return y;
}

} // namespace fragpool::plan
