#include "plan/pool.hpp"

#include "core/text.hpp"
#include "plan/bands.hpp"
#include "plan/operators.hpp"
#include "plan/windows.hpp"

#include <algorithm>

namespace fragpool::plan {
namespace {

std::optional<Extent> fixed_lengths(const Problem& problem) {
    Extent lengths{};
    for (const Axis a : axis::all) {
        lengths[a] = problem.windows[a].value_or(Window{}).taps;
    }
    return problem.sliding ? std::optional(lengths) : std::nullopt;
}

bool only_subsamples(const Windows& windows) {
    const auto strided = [](const auto& window) { return window && window->stride > 1; };
    const auto wide = [](const auto& window) { return window && window->reach() > 1; };
    return std::any_of(windows.begin(), windows.end(), strided) &&
           std::none_of(windows.begin(), windows.end(), wide);
}

Arithmetic arithmetic_of(const Problem& problem) {
    return {.reduction = problem.reduction,
            .element = problem.input_dtype,
            .p = problem.p,
            .indexed = problem.indexed,
            .ties = problem.ties,
            .numbering = problem.numbering,
            .lengths = fixed_lengths(problem),
            .filling = problem.filling,
            .binning = problem.binning};
}

Partial elements_for(Chain& chain) {
    return chain.start({*chain.plan().slot_of(port::input)});
}

} // namespace

Plan begin_pool(const Problem& problem) {
    Plan plan{cat(problem.reduction->name, " pool")};
    plan.add_input(port::input, problem.input, problem.input_dtype);
    return plan;
}

std::vector<SlotId> pool_region(Plan& plan, const Problem& problem, const CostModel& model,
                                const Shape& shape, const Region& region) {
    Chain chain(plan, model, arithmetic_of(problem));
    region(chain, elements_for(chain));
    const auto y = chain.finish({problem.counted, problem.conversion}, shape, problem.output_dtype);
    return problem.indexed ? std::vector{y, chain.add_indices()} : std::vector{y};
}

void end_pool(Plan& plan, std::span<const SlotId> results) {
    for (const auto slot : results) {
        plan.outputs.push_back({plan.outputs.empty() ? port::output : port::indices, slot});
    }
}

Plan plan_pool(const Problem& problem, const CostModel& model) {
    auto plan = begin_pool(problem);
    const auto windows = [&](Chain& chain, const Partial& elements) {
        reduce_windows(chain, problem, elements, sweeps_over(problem, model));
    };
    Chain banded(plan, model, arithmetic_of(problem));
    const auto y = pool_in_bands(banded, problem, elements_for(banded));
    end_pool(plan,
             y ? std::vector{*y} : pool_region(plan, problem, model, problem.output, windows));

    if (problem.is_identity()) {
        plan.kind = Kind::identity;
    } else if (plan.passes.size() == 1 && only_subsamples(problem.windows)) {
        plan.kind = Kind::subsample;
    }
    return plan;
}

} // namespace fragpool::plan
