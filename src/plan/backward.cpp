#include "plan/backward.hpp"

#include "plan/fold_chain.hpp"
#include "plan/pool.hpp"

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
    const auto shares = plan.add_scratch(extent_of(pool.output), DType::f32);
    FoldChain chain(plan, model, {.reduction = pool.reduction, .element = DType::f32});
    chain.tree(chain.start({dy}), {});
    chain.finish({pool.counted}, {shares});
    return shares;
}

SlotId add_winners(Plan& plan, Problem pool, const CostModel& model, SlotId x) {
    pool.indexed = true;
    pool.output_dtype = pool.input_dtype;
    const auto values = plan.add_scratch(extent_of(pool.output), pool.output_dtype);
    const auto winners = plan.add_scratch(extent_of(pool.output), DType::i32);
    add_pool(plan, pool, model, x, {values, winners});
    return winners;
}

/// Without indices to match, the sum factors by axis like the pool itself.
void sum_by_axis(FoldChain& chain, Stage stage, const Sweeps& sweeps) {
    chain.uses(Kind::separable);
    for (const Axis a : axis::innermost_first) {
        if (sweeps[a]) {
            stage = chain.tree(stage, along(a, *sweeps[a]));
        }
    }
}

} // namespace

Plan plan_gradient(const Problem& pool, DType dtype, const CostModel& model) {
    Plan plan;
    const auto x = plan.add_slot(Slot::Role::input, pool.input, pool.input_dtype);
    const auto dy = plan.add_slot(Slot::Role::output_gradient, pool.output, dtype);
    const auto dx = plan.add_slot(Slot::Role::output, pool.input, dtype);

    const auto sweeps = transposed(pool);
    FoldChain chain(plan, model,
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
    chain.finish({}, {dx});
    return plan;
}

Plan plan_unpool(const Problem& pool, const CostModel& model) {
    Plan plan;
    const auto values = plan.add_slot(Slot::Role::input, pool.output, pool.input_dtype);
    const auto indices = plan.add_slot(Slot::Role::indices, pool.output, DType::i32);
    const auto output = plan.add_slot(Slot::Role::output, pool.input, pool.input_dtype);

    const Numbering arrival{row_major_steps(extent_of(pool.output), {axis::d, axis::h, axis::w})};
    FoldChain chain(plan, model,
                    {.reduction = &overwrite,
                     .element = pool.input_dtype,
                     .indexed = true,
                     .ties = Ties::last,
                     .numbering = arrival,
                     .matching = pool.numbering});
    chain.tree(chain.start({values, indices}), transposed(pool));
    chain.finish({}, {output});
    return plan;
}

} // namespace fragpool::plan
