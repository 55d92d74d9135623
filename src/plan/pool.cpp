#include "plan/pool.hpp"

#include "core/dtype.hpp"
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
    const bool counts = problem.reduction->kind == ReductionTraits::Kind::counts;
    return {.reduction = problem.reduction,
            .element = counts ? DType::u8 : problem.input_dtype,
            .p = problem.p,
            .indexed = problem.indexed,
            .ties = problem.ties,
            .numbering = problem.numbering,
            .lengths = fixed_lengths(problem),
            .admit = problem.admit,
            .skipped = problem.skipped,
            .filling = problem.filling,
            .binning = problem.binning,
            .ranking = {problem.thousandths},
            .glsl = problem.glsl};
}

Partial elements_for(Chain& chain) {
    std::vector slots{*chain.plan().slot_of(port::input)};
    if (const auto mask = chain.plan().slot_of(port::mask)) {
        slots.push_back(*mask);
    }
    return chain.start(std::move(slots));
}

/// Finds an element two bits at a time, by counting. An `f16` has 19 bits as an `f32`.
SlotId find_by_digits(Plan& plan, const Problem& problem, const CostModel& model,
                      const Shape& shape, const Region& region) {
    const auto dtype = problem.input_dtype;
    const int last = dtype == DType::f16 ? 12 : 0;
    auto arithmetic = arithmetic_of(problem);
    std::optional<SlotId> found;
    for (int shift = 8 * static_cast<int>(is_float(dtype) ? 4 : size_of(dtype)) - 2; shift >= last;
         shift -= 2) {
        arithmetic.ranking = {problem.thousandths, shift, found.has_value()};
        Chain chain(plan, model, arithmetic, found);
        region(chain, elements_for(chain));
        found = shift > last ? chain.finish({.narrows = true}, shape, DType::i32)
                             : chain.finish({{}, problem.conversion}, shape, problem.output_dtype);
    }
    return *found;
}

} // namespace

Plan begin_pool(const Problem& problem) {
    Plan plan{cat(problem.reduction->name, " pool")};
    plan.add_input(port::input, problem.input, problem.input_dtype);
    if (problem.admit.has_mask()) {
        plan.add_input(port::mask, problem.input, DType::u8, Port::Takes::mask);
    }
    return plan;
}

std::vector<SlotId> pool_region(Plan& plan, const Problem& problem, const CostModel& model,
                                const Shape& shape, const Region& region) {
    if (problem.reduction->ranks() && !problem.sliding) {
        return {find_by_digits(plan, problem, model, shape, region)};
    }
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
