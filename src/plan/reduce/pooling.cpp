#include "plan/reduce/pooling.hpp"

#include "core/tensor/dtype.hpp"
#include "core/text.hpp"
#include "plan/operators/operators.hpp"
#include "plan/reduce/bands.hpp"
#include "plan/reduce/ranks.hpp"
#include "plan/reduce/windows.hpp"

namespace fragpool::plan {
namespace {

bool only_subsamples(const Windows& windows) {
    const auto strided = [](const auto& window) { return window && window->stride > 1; };
    const auto wide = [](const auto& window) { return window && window->reach() > 1; };
    return any_of(windows, strided) && none_of(windows, wide);
}

Region windows_of(const Problem& problem, const CostModel& model) {
    return [&](Chain& chain, const Partial& elements) {
        reduce_windows(chain, problem, elements, sweeps_over(problem, model));
    };
}

std::string name_for(const Problem& problem) {
    return fmt::format("{} pool", problem.reducer.reduction.name);
}

} // namespace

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
                                const Shape& shape, const Region& region) {
    if (problem.reducer.reduction.ranks() && !problem.reducer.sorts()) {
        return {find_by_rank(plan, problem, model, shape, region)};
    }
    Chain chain(plan, model, problem.reducer);
    region(chain, elements_for(chain, problem));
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

Result<Plan> plan_over_region(const Problem& problem, const CostModel& model,
                              const std::string& name, const Pooling& pooling) {
    if (problem.has_bin_table()) {
        return plan_bins(problem, model, name, pooling);
    }
    auto plan = begin_pool(problem, name);
    end_pool(plan, pooling(plan, problem.output.shape, windows_of(problem, model)));
    return plan;
}

Result<Plan> plan_pool_in_bins(const Problem& problem, const CostModel& model) {
    return plan_bins(problem, model, name_for(problem),
                     [&](Plan& plan, const Shape& shape, const Region& region) {
                         return pool_region(plan, problem, model, shape, region);
                     });
}

Plan plan_pool(const Problem& problem, const CostModel& model) {
    auto plan = begin_pool(problem, name_for(problem));
    Chain banded(plan, model, problem.reducer);
    const auto y = pool_in_bands(banded, problem, elements_for(banded, problem));
    end_pool(plan, y ? std::vector{*y}
                     : pool_region(plan, problem, model, problem.output.shape,
                                   windows_of(problem, model)));

    if (problem.is_identity()) {
        plan.kind = Kind::identity;
    } else if (plan.passes.size() == 1 && only_subsamples(problem.windows)) {
        plan.kind = Kind::subsample;
    }
    return plan;
}

} // namespace fragpool::plan
