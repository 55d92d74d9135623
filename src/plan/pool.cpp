#include "plan/pool.hpp"

#include "core/dtype.hpp"
#include "core/text.hpp"
#include "plan/bands.hpp"
#include "plan/operators.hpp"
#include "plan/windows.hpp"

#include <algorithm>

namespace fragpool::plan {
namespace {

bool only_subsamples(const Windows& windows) {
    const auto strided = [](const auto& window) { return window && window->stride > 1; };
    const auto wide = [](const auto& window) { return window && window->reach() > 1; };
    return std::any_of(windows.begin(), windows.end(), strided) &&
           std::none_of(windows.begin(), windows.end(), wide);
}

Partial elements_for(Chain& chain, const Problem& problem) {
    std::vector slots{*chain.plan().slot_of(port::input)};
    if (problem.mask) {
        slots.push_back(*chain.plan().slot_of(port::mask));
    }
    auto elements = chain.start(std::move(slots));
    elements.views = problem.views;
    for (const Axis a : axis::all) {
        elements.extent[a] = problem.windows[a] ? problem.windows[a]->inputs : elements.extent[a];
    }
    return elements;
}

/// Finds an element two bits at a time, by counting.
SlotId find_by_digits(Plan& plan, const Problem& problem, const CostModel& model,
                      const Shape& shape, const Region& region) {
    constexpr int bits_that_f16_lacks = 12; // Of the 32 that it has as an f32, in whole digits.
    const auto dtype = problem.input.dtype;
    const int last = dtype == DType::f16 ? bits_that_f16_lacks : 0;
    std::optional<SlotId> found;
    for (int shift = 8 * static_cast<int>(is_float(dtype) ? 4 : size_of(dtype)) - 2; shift >= last;
         shift -= 2) {
        Chain chain(plan, model, problem.reducer);
        chain.search({shift, !found, shift == last}, found);
        region(chain, elements_for(chain, problem));
        found = chain.finish({}, {shape, shift == last ? problem.output.dtype : DType::i32});
    }
    return *found;
}

} // namespace

Plan begin_pool(const Problem& problem) {
    Plan plan{fmt::format("{} pool", problem.reducer.reduction.name)};
    plan.add_input(port::input, problem.input);
    if (problem.mask) {
        plan.add_input(port::mask, *problem.mask);
    }
    if (problem.boxes) {
        plan.add_input(port::boxes, *problem.boxes);
    }
    return plan;
}

std::vector<SlotId> pool_region(Plan& plan, const Problem& problem, const CostModel& model,
                                const Shape& shape, const Region& region) {
    if (problem.reducer.reduction.ranks() && !problem.reducer.sorts()) {
        return {find_by_digits(plan, problem, model, shape, region)};
    }
    Chain chain(plan, model, problem.reducer);
    region(chain, elements_for(chain, problem));
    const auto y = chain.finish({problem.counted}, {shape, problem.output.dtype});
    return problem.reducer.indexed ? std::vector{y, chain.add_indices()} : std::vector{y};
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
    Chain banded(plan, model, problem.reducer);
    const auto y = pool_in_bands(banded, problem, elements_for(banded, problem));
    end_pool(plan, y ? std::vector{*y}
                     : pool_region(plan, problem, model, problem.output.shape, windows));

    if (problem.is_identity()) {
        plan.kind = Kind::identity;
    } else if (plan.passes.size() == 1 && only_subsamples(problem.windows)) {
        plan.kind = Kind::subsample;
    }
    return plan;
}

} // namespace fragpool::plan
