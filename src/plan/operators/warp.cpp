// The grid of samples is never stored: a map makes it where it is read.

#include "plan/blends.hpp"
#include "plan/operators/host_order.hpp"
#include "plan/operators/operators.hpp"
#include "plan/reduce/tree.hpp"

namespace fragpool::plan {
namespace {

/// Tells the sampler which axis holds what. A list that several axes make up is first given one.
SlotId add_placements(Plan& plan, const Warp& warp, Sampler& sampler, const CostModel& model) {
    using Placement = Sampler::Placement;
    const auto& shape = warp.placements.shape;
    const auto list = plan.add_input(warp.port, warp.placements);
    const auto extent = extent_of(shape);
    auto axes = axes_of(shape.layout());
    sampler.column_axis = axes.back();
    axes.pop_back();
    std::int64_t rows = 1;
    if (sampler.placement == Placement::affine || sampler.placement == Placement::projective) {
        sampler.row_axis = axes.back();
        rows = extent[axes.back()];
        axes.pop_back();
    }
    std::erase_if(axes, [&](Axis a) { return extent[a] == 1; });
    if (axes.empty() || (axes.size() == 1 && axes.front() != axis::c)) {
        sampler.list_axis = axes.empty() ? axis::n : axes.front();
        return list;
    }
    const Shape listed(Layout::nwc,
                       {extent_of(warp.output.shape)[axis::n], rows, extent[sampler.column_axis]});
    sampler.row_axis = axis::w;
    sampler.column_axis = axis::c;
    return plan.join(plan_repack(warp.placements, listed, model), {{port::input, list}})
        .front()
        .slot;
}

/// The averages of each pixel's samples.
SlotId pool_samples(Plan& plan, const Warp& warp, const std::vector<SlotId>& grids,
                    const CostModel& model) {
    constexpr std::int64_t most_unrolled = 2;
    Windows windows;
    Sweeps sweeps;
    for (const Axis a : {axis::h, axis::w}) {
        windows[a] = Window::tiling(extent_of(warp.output.shape)[a], warp.samples);
        sweeps[a] = Sweep{*windows[a], warp.samples <= most_unrolled};
    }
    Method method(warp.stations);
    method.lengths = {1, 1, warp.samples, warp.samples, 1};
    Chain chain(plan, model, method);
    reduce_tree(chain, chain.start(grids), sweeps);
    return chain.finish({windows}, warp.output);
}

} // namespace

Plan plan_warp(const Warp& warp, const CostModel& model) {
    Plan plan{"warp"};
    auto sampler = warp.sampler;
    sampler.is_one_to_a_pixel = warp.samples == 1;
    sampler.blends_rows = may_blend_rows(warp, model);
    std::vector stored{plan.add_input(port::input, warp.input)};
    if (!warp.port.empty()) {
        stored.push_back(add_placements(plan, warp, sampler, model));
    }
    auto grid = extent_of(warp.output.shape);
    grid[axis::h] *= warp.samples;
    grid[axis::w] *= warp.samples;
    std::vector grids{plan.add_unstored({shape_of(grid, Layout::nhwc), warp.stations.element})};
    if (warp.stations.admit.has_mask()) {
        grid[axis::c] = 1;
        grids.push_back(plan.add_unstored({shape_of(grid, Layout::nhwc), DType::f32}));
    }

    const auto first = plan.passes.size();
    const bool only_converts = warp.samples == 1 && grids.size() == 1;
    plan.outputs = {
        {port::output, only_converts
                           ? plan.add_conversion(grids[0], warp.stations.conversion, warp.output)
                           : pool_samples(plan, warp, grids, model)}};

    auto& pass = plan.passes[first];
    Map samples{sampler, {}, only_converts ? 1U : 0U};
    for (const auto slot : stored) {
        samples.arguments.push_back({"", pass.inputs.size()});
        pass.inputs.push_back(slot);
    }
    pass.fusion.maps.insert(pass.fusion.maps.begin(), samples);
    if (grids.size() > 1) {
        sampler.gives = Sampler::Gives::presence;
        pass.fusion.maps.push_back({sampler, samples.arguments, 1});
    }
    return plan;
}

} // namespace fragpool::plan
