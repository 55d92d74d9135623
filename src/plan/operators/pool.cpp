// A pool is a conversion if each window is one element. Otherwise it reduces its windows, in bands
// where those pay, or the bins of its table.

#include "plan/operators/operators.hpp"
#include "plan/reduce/bands.hpp"
#include "plan/reduce/pooling.hpp"

namespace fragpool::plan {
namespace {

bool only_subsamples(const Windows& windows) {
    const auto strided = [](const auto& window) { return window && window->stride > 1; };
    const auto wide = [](const auto& window) { return window && window->reach() > 1; };
    return any_of(windows, strided) && none_of(windows, wide);
}

std::string name_for(const Problem& problem) {
    return fmt::format("{} pool", problem.reducer.reduction.name);
}

std::vector<SlotId> add_pool(Plan& plan, const Problem& problem, const CostModel& model) {
    if (problem.only_converts()) {
        return {plan.add_conversion(*plan.slot_of(port::input), problem.reducer.conversion,
                                    problem.output)};
    }
    Chain banded(plan, model, {problem, model});
    if (const auto y = pool_in_bands(banded, problem, elements_for(banded, problem))) {
        return {*y};
    }
    return pool_region(plan, problem, model, problem.output.shape, windows_of(problem, model));
}

} // namespace

Result<Plan> plan_pool_in_bins(const Problem& problem, const CostModel& model) {
    return plan_bins(problem, model, name_for(problem),
                     [&](Plan& plan, const Shape& shape, const Sweeping& sweep) {
                         return pool_region(plan, problem, model, shape, sweep);
                     });
}

Plan plan_pool(const Problem& problem, const CostModel& model) {
    auto plan = begin_pool(problem, name_for(problem));
    end_pool(plan, add_pool(plan, problem, model));
    if (problem.is_identity) {
        plan.kind = Kind::identity;
    } else if (plan.passes.size() == 1 && only_subsamples(problem.windows)) {
        plan.kind = Kind::subsample;
    }
    return plan;
}

} // namespace fragpool::plan
