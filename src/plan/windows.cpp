#include "plan/windows.hpp"

#include "plan/disk.hpp"
#include "plan/factoring.hpp"

// Costs are compared for each output texel, so the input's size sways the choice, and with it the
// programs, only where it crops a window.

namespace fragpool::plan {
namespace {

/// Bands have their margins above and below, which the passes down the columns use up.
constexpr std::array axis_order{axis::h, axis::w, axis::d, axis::n, axis::c};

/// Unrolling puts a window's length into its programs. That pays only if the length is the same for
/// every input, which it is not once the window is cropped to a short axis.
bool unrolls(const Window& window, const CostModel& model) {
    const bool fits = window.taps < window.inputs || window.inputs > model.short_axis;
    return fits && window.taps <= 2 * model.short_axis + 1;
}

struct Choice {
    double cost = 0;
    bool by_axis = false;
    PerAxis<Factoring> factorings{};
};

Choice choose(const Chain& chain, const Extent& extent, const Sweeps& sweeps) {
    const auto bytes = chain.texel_bytes(extent);
    Choice separate{.by_axis = true};
    bool overlaps = false;
    for (const Axis a : axis_order) {
        if (const auto& sweep = sweeps[a]) {
            separate.factorings[a] = cheapest_factoring(chain, *sweep, bytes);
            // Earlier passes still hold the rows that this axis will stride over.
            separate.cost = separate.cost * static_cast<double>(sweep->window.stride) +
                            separate.factorings[a].cost;
            overlaps = overlaps || (!sweep->window.adaptive && sweep->window.coverage() > 1);
        }
    }
    const Choice together{chain.model().texel_cost(static_cast<double>(taps_of(sweeps)), bytes)};
    return overlaps && separate.cost * chain.burden_of_scratch() < together.cost ? separate
                                                                                 : together;
}

} // namespace

Sweeps sweeps_over(const Problem& problem, const CostModel& model) {
    const auto windows = in_texels(problem.windows);
    Sweeps sweeps;
    for (const Axis a : axis::all) {
        if (const auto& window = windows[a]) {
            const bool is_weighted = problem.reducer.weight == Weight::table;
            const bool is_unrolled =
                problem.options.disk || (problem.reducer.lengths && unrolls(*window, model));
            sweeps[a] = {.window = is_unrolled || is_weighted ? *window : window->cropped(),
                         .unrolled = is_unrolled,
                         .is_weighted = is_weighted};
        }
    }
    return sweeps;
}

double cost_of_windows(const Chain& chain, const Extent& extent, const Sweeps& sweeps) {
    return choose(chain, extent, sweeps).cost;
}

void reduce_windows(Chain& chain, const Problem& problem, Partial partial, const Sweeps& sweeps) {
    if (problem.options.disk && problem.options.window[0] > 1) {
        reduce_disk(chain, partial, sweeps);
        return;
    }
    if (problem.reducer.reduction.ranks() && problem.reducer.lengths) {
        chain.reduce(std::array{Reading{partial, sweeps}});
        return;
    }
    const auto choice = choose(chain, partial.extent, sweeps);
    if (!choice.by_axis) {
        chain.tree(partial, sweeps);
        return;
    }
    int axes = 0;
    for (const Axis a : axis_order) {
        if (sweeps[a]) {
            partial =
                reduce_factored(chain, partial, a, *sweeps[a], choice.factorings[a].block_taps);
            ++axes;
        }
    }
    chain.plan().uses(axes > 1 ? Kind::separable : Kind::direct);
}

} // namespace fragpool::plan
