#include "core/text.hpp"
#include "plan/chain.hpp"
#include "plan/operators.hpp"

// A fragment cannot scatter, so these run a pool's windows backwards: each input position gathers
// from the outputs whose windows cover it.

namespace fragpool::plan {
namespace {

Sweeps transposed(const Problem& pool) {
    const auto windows = in_texels(pool.windows);
    Sweeps sweeps;
    for (const Axis a : axis::all) {
        if (const auto& window = windows[a]) {
            sweeps[a] = Sweep{.window = *window, .transposed = true};
        }
    }
    return sweeps;
}

/// Each output's gradient over the count that its window divided by.
SlotId add_shares(Plan& plan, const Problem& pool, const CostModel& model, SlotId dy) {
    Chain chain(plan, model, {.reduction = pool.reduction, .element = DType::f32});
    chain.tree(chain.start({dy}), {});
    return chain.finish({pool.counted}, pool.output, DType::f32);
}

SlotId add_winners(Plan& plan, Problem pool, const CostModel& model, SlotId x) {
    pool.indexed = true;
    pool.output_dtype = pool.input_dtype;
    return *find(plan.join(plan_pool(pool, model), {{port::input, x}}), port::indices);
}

/// Without indices to match, the sum factors by axis like the pool itself.
void sum_by_axis(Chain& chain, Partial partial, const Sweeps& sweeps) {
    chain.plan().uses(Kind::separable);
    for (const Axis a : axis::innermost_first) {
        if (sweeps[a]) {
            partial = chain.tree(partial, along(a, *sweeps[a]));
        }
    }
}

} // namespace

Plan plan_gradient(const Problem& pool, DType dtype, const CostModel& model) {
    Plan plan{cat(pool.reduction->name, " gradient")};
    const auto x = plan.add_input(port::input, pool.input, pool.input_dtype);
    const auto dy = plan.add_input(port::output_gradient, pool.output, dtype);

    const auto sweeps = transposed(pool);
    Chain chain(plan, model,
                {.reduction = traits_of(Reduction::sum),
                 .element = DType::f32,
                 .matching = pool.numbering});
    if (pool.reduction->selects()) {
        chain.tree(chain.start({dy, add_winners(plan, pool, model, x)}), sweeps);
    } else if (const auto shares = chain.start({add_shares(plan, pool, model, dy)});
               taps_of(sweeps) > model.max_unrolled) {
        sum_by_axis(chain, shares, sweeps);
    } else {
        chain.tree(shares, sweeps);
    }
    plan.outputs = {{port::output, chain.finish({}, pool.input, dtype)}};
    return plan;
}

Plan plan_unpool(const Problem& pool, const CostModel& model) {
    Plan plan{"unpool"};
    const auto values = plan.add_input(port::input, pool.output, pool.input_dtype);
    const auto indices = plan.add_input(port::indices, pool.output, DType::i32);

    const Numbering arrival{row_major_steps(extent_of(pool.output), {axis::d, axis::h, axis::w})};
    Chain chain(plan, model,
                {.reduction = &overwrite,
                 .element = pool.input_dtype,
                 .indexed = true,
                 .ties = Ties::last,
                 .numbering = arrival,
                 .matching = pool.numbering});
    chain.tree(chain.start({values, indices}), transposed(pool));
    plan.outputs = {{port::output, chain.finish({}, pool.input, pool.input_dtype)}};
    return plan;
}

} // namespace fragpool::plan
