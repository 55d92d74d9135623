// A fragment cannot scatter, so these run a pool's windows backwards: each input position gathers
// from the outputs whose windows cover it.
//
// Where many cover it, the gradient goes one axis at a time, and taps past the limit are taken in
// rounds.

#include "plan/operators/operators.hpp"
#include "plan/reduce/factoring.hpp"
#include "plan/reduce/tree.hpp"

namespace fragpool::plan {
namespace {

Sweeps transposed(const Problem& pool) {
    auto sweeps = looping_over(pool.windows);
    for (auto& sweep : sweeps) {
        if (sweep) {
            sweep->from = Transposed{};
        }
    }
    return sweeps;
}

/// Each output's gradient over the count that its window divided by.
SlotId add_shares(Plan& plan, const Problem& pool, const CostModel& model, SlotId dy) {
    Chain chain(plan, model, Method({.reduction = pool.reducer.reduction, .element = DType::f32}));
    reduce_tree(chain, chain.start({dy}), {});
    return chain.finish({pool.counted}, {pool.output.shape, DType::f32});
}

Chain summing(Plan& plan, const CostModel& model, const Numbering& matching = {}) {
    Method method({.reduction = traits_of(Reduction::sum), .element = DType::f32});
    method.matching = matching;
    return {plan, model, method};
}

SlotId add_average_gradient(Plan& plan, const Problem& pool, const CostModel& model, SlotId dy,
                            DType dtype) {
    const auto sweeps = transposed(pool);
    auto chain = summing(plan, model);
    auto partial = chain.start({add_shares(plan, pool, model, dy)});
    if (taps_of(sweeps) <= model.max_unrolled) {
        reduce_tree(chain, partial, sweeps);
        return chain.finish({}, {pool.input.shape, dtype});
    }
    plan.uses(Kind::separable);
    for (const Axis a : axis::innermost_first) {
        if (sweeps[a]) {
            partial = gather_factored(chain, partial, a, sweeps[a]->window);
        }
    }
    return chain.finish({}, {pool.input.shape, dtype});
}

/// The pool along one axis, and that of the other axes which follows it.
std::pair<Problem, Problem> split_off(const Problem& pool, Axis a) {
    auto extent = extent_of(pool.input.shape);
    extent[a] = pool.windows[a]->outputs;
    std::pair parts{pool, pool};
    auto& [first, rest] = parts;
    first.output.shape = rest.input.shape = shape_of(extent, pool.input.shape.layout());
    first.windows = {};
    rest.reducer.numbering = {row_major_steps(extent, {axis::d, axis::h, axis::w})};
    std::swap(first.windows[a], rest.windows[a]);
    return parts;
}

/// A box's first extreme is the first among its rows' first extremes, and so for the last. So where
/// many windows overlap, the gradient goes back through one pool for each axis.
SlotId add_extreme_gradient(Plan& plan, Problem pool, const CostModel& model, SlotId x, SlotId dy,
                            DType dtype) {
    pool.reducer.indexed = true;
    pool.is_identity = false;
    pool.output.dtype = pool.input.dtype;
    auto swept = spatial_axes_of(pool.input.shape.layout());
    std::erase_if(swept, [&](Axis a) { return !pool.windows[a]; });
    std::optional<Problem> rest;
    if (swept.size() > 1 && taps_of(transposed(pool)) > model.max_unrolled) {
        plan.uses(Kind::separable);
        std::tie(pool, rest) = split_off(pool, swept.back());
    }
    const auto found = plan.join(plan_pool(pool, model), {{port::input, x}});
    if (rest) {
        dy = add_extreme_gradient(plan, *rest, model, *find(found, port::output), dy, DType::f32);
    }
    auto chain = summing(plan, model, pool.reducer.numbering);
    reduce_in_rounds(chain, chain.start({dy, *find(found, port::indices)}, Reads::matches),
                     transposed(pool));
    return chain.finish({}, {pool.input.shape, dtype});
}

} // namespace

Plan plan_gradient(const Problem& pool, TensorType output_gradient, DType dtype,
                   const CostModel& model) {
    const auto& reduction = pool.reducer.reduction;
    Plan plan{fmt::format("{} gradient", reduction.name)};
    const auto x = plan.add_input(port::input, pool.input);
    const auto dy = plan.add_input(port::output_gradient, std::move(output_gradient));
    plan.outputs = {{port::output, reduction.selects()
                                       ? add_extreme_gradient(plan, pool, model, x, dy, dtype)
                                       : add_average_gradient(plan, pool, model, dy, dtype)}};
    return plan;
}

Plan plan_unpool(const Problem& pool, const CostModel& model) {
    Plan plan{"unpool"};
    const auto values = plan.add_input(port::input, pool.output);
    const auto indices = plan.add_input(port::indices, {pool.output.shape, DType::i32});

    // Of several values with one index, the last to arrive stays.
    Method method(
        {.reduction = overwrite, .element = pool.input.dtype, .indexed = true, .ties = Ties::last});
    method.numbering = {row_major_steps(extent_of(pool.output.shape), {axis::d, axis::h, axis::w})};
    method.matching = pool.reducer.numbering;
    Chain chain(plan, model, method);
    reduce_in_rounds(chain, chain.start({values, indices}, Reads::matches), transposed(pool));
    plan.outputs = {{port::output, chain.finish({}, pool.input)}};
    return plan;
}

} // namespace fragpool::plan
