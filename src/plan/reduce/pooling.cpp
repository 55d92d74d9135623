// A pool's inputs, its chain and its outputs, for any region.

#include "plan/reduce/pooling.hpp"

#include "plan/reduce/ranks.hpp"
#include "plan/reduce/windows.hpp"

namespace fragpool::plan {

Plan begin_pool(const Problem& problem, const std::string& name) {
    Plan plan{name};
    plan.add_input(port::input, problem.input);
    if (problem.mask) {
        plan.add_input(port::mask, *problem.mask);
    }
    if (problem.boxes) {
        plan.add_input(port::boxes, *problem.boxes);
    }
    return plan;
}

Partial elements_for(Chain& chain, const Problem& problem) {
    std::vector slots{*chain.plan().slot_of(port::input)};
    if (problem.mask) {
        slots.push_back(*chain.plan().slot_of(port::mask));
    }
    auto elements = chain.start(std::move(slots));
    elements.remaps = problem.remaps;
    for (const Axis a : axis::all) {
        elements.extent[a] = problem.windows[a] ? problem.windows[a]->inputs : elements.extent[a];
    }
    return elements;
}

std::vector<SlotId> pool_region(Plan& plan, const Problem& problem, const CostModel& model,
                                const Shape& shape, const Sweeping& sweep) {
    const Method method(problem, model);
    if (method.reduction.ranks() && !method.sorts()) {
        return {find_by_rank(plan, problem, model, shape, sweep)};
    }
    Chain chain(plan, model, method);
    sweep(chain, elements_for(chain, problem));
    std::vector results{chain.finish({problem.counted}, {shape, problem.output.dtype})};
    if (problem.reducer.indexed) {
        results.push_back(chain.add_result(DType::i32));
    }
    while (results.size() < problem.reducer.statistics.size()) {
        results.push_back(chain.add_result(DType::f32));
    }
    return results;
}

void end_pool(Plan& plan, std::span<const SlotId> results) {
    for (const auto slot : results) {
        plan.outputs.push_back({plan.outputs.empty() ? port::output : port::indices, slot});
    }
}

Sweeping windows_of(const Problem& problem, const CostModel& model) {
    return [&](Chain& chain, const Partial& elements) {
        reduce_windows(chain, problem, elements, sweeps_over(problem, model));
    };
}

Result<Plan> plan_over_region(const Problem& problem, const CostModel& model,
                              const std::string& name, const Pooling& pooling) {
    if (problem.has_bin_table()) {
        return plan_bins(problem, model, name, pooling);
    }
    auto plan = begin_pool(problem, name);
    end_pool(plan, pooling(plan, problem.output.shape, windows_of(problem, model)));
    return plan;
}

} // namespace fragpool::plan
