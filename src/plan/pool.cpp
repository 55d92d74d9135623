#include "core/text.hpp"
#include "plan/factoring.hpp"
#include "plan/operators.hpp"

#include <algorithm>

namespace fragpool::plan {
namespace {

/// Unrolling puts a window's length into its programs. That pays only if the length is the same for
/// every input, which it is not once the window is cropped to a short axis.
bool unrolls(const Window& window, const CostModel& model) {
    const bool fits = window.taps < window.inputs || window.inputs > model.short_axis;
    return fits && window.taps <= 2 * model.short_axis + 1;
}

std::optional<Extent> fixed_lengths(const Problem& problem) {
    Extent lengths{};
    for (const Axis a : axis::all) {
        lengths[a] = problem.windows[a].value_or(Window{}).taps;
    }
    return problem.sliding ? std::optional(lengths) : std::nullopt;
}

Sweeps sweeps_over(const Problem& problem, const CostModel& model) {
    const auto windows = in_texels(problem.windows);
    Sweeps sweeps;
    for (const Axis a : axis::all) {
        if (const auto& window = windows[a]) {
            sweeps[a] = problem.sliding && unrolls(*window, model) ? Sweep{*window, true}
                                                                   : Sweep{window->cropped()};
        }
    }
    return sweeps;
}

/// One pass for all axes, or a run of passes for each. Costs are compared for each output texel,
/// so the input's size sways the choice, and with it the programs, only where it crops a window.
void reduce_windows(Chain& chain, Partial partial, const Sweeps& sweeps) {
    const auto& model = chain.model();
    PerAxis<Factoring> factorings{};
    double separate_cost = 0;
    int axes = 0;
    bool overlaps = false;
    for (const Axis a : axis::innermost_first) {
        if (const auto& sweep = sweeps[a]) {
            factorings[a] = cheapest_factoring(*sweep, model);
            // Earlier passes still hold the rows that this axis will stride over.
            separate_cost =
                separate_cost * static_cast<double>(sweep->window.stride) + factorings[a].cost;
            overlaps = overlaps || (!sweep->window.adaptive && sweep->window.coverage() > 1);
            ++axes;
        }
    }
    if (!overlaps || model.write + static_cast<double>(taps_of(sweeps)) <= separate_cost) {
        chain.tree(partial, sweeps);
        return;
    }
    chain.plan().uses(axes > 1 ? Kind::separable : Kind::direct);
    for (const Axis a : axis::innermost_first) {
        if (sweeps[a]) {
            partial = reduce_factored(chain, partial, a, *sweeps[a], factorings[a].splits);
        }
    }
}

bool only_subsamples(const Windows& windows) {
    const auto strided = [](const auto& window) { return window && window->stride > 1; };
    const auto wide = [](const auto& window) { return window && window->reach() > 1; };
    return std::any_of(windows.begin(), windows.end(), strided) &&
           std::none_of(windows.begin(), windows.end(), wide);
}

} // namespace

Plan plan_pool(const Problem& problem, const CostModel& model) {
    Plan plan{cat(problem.reduction->name, " pool")};
    const auto x = plan.add_input(port::input, problem.input, problem.input_dtype);
    Chain chain(plan, model,
                {.reduction = problem.reduction,
                 .element = problem.input_dtype,
                 .p = problem.p,
                 .indexed = problem.indexed,
                 .ties = problem.ties,
                 .numbering = problem.numbering,
                 .lengths = fixed_lengths(problem)});
    reduce_windows(chain, chain.start({x}), sweeps_over(problem, model));
    const auto y =
        chain.finish({problem.counted, problem.clamp}, problem.output, problem.output_dtype);
    plan.outputs.push_back({port::output, y});
    if (problem.indexed) {
        plan.outputs.push_back({port::indices, chain.add_indices()});
    }

    if (problem.is_identity()) {
        plan.kind = Kind::identity;
    } else if (plan.passes.size() == 1 && only_subsamples(problem.windows)) {
        plan.kind = Kind::subsample;
    }
    return plan;
}

} // namespace fragpool::plan
