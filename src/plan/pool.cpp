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
    const Finish finish{problem.counted, problem.clamp};
    auto y = pool_in_bands(chain, problem, x, finish);
    if (!y) {
        reduce_windows(chain, chain.start({x}), sweeps_over(problem, model));
        y = chain.finish(finish, problem.output, problem.output_dtype);
    }
    plan.outputs.push_back({port::output, *y});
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
