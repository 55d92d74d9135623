#include "plan/peaks.hpp"

#include "core/arithmetic.hpp"
#include "plan/pool.hpp"

#include <algorithm>

namespace fragpool::plan {

Plan plan_peaks(const Problem& pool, const PeakOptions& options, const CostModel& model) {
    const auto extent = extent_of(pool.input);
    const auto images = extent[axis::n];
    const Shape result{Layout::nw, {images, options.top}};

    Plan plan;
    const auto input = plan.add_slot(Slot::Role::input, pool.input, pool.input_dtype);
    const auto values = plan.add_slot(Slot::Role::output, result, DType::f32);
    const auto indices = plan.add_slot(Slot::Role::indices, result, DType::i32);
    const auto add_entries = [&](std::int64_t count) {
        return plan.add_scratch({images, 1, 1, count, 2}, DType::i32);
    };

    const auto maxima = plan.add_scratch(extent, pool.input_dtype);
    add_pool(plan, pool, model, input, {maxima});

    auto lists = extent[axis::d] * extent[axis::h] * extent[axis::w] * extent[axis::c];
    std::int64_t length = 1;
    auto entries = add_entries(lists);
    plan.passes.push_back({ListPeaks{options.threshold}, {input, maxima}, {entries}});

    while (lists > 2) {
        const MergePeaks merge{lists, length, std::min<std::int64_t>(2 * length, options.top)};
        lists = ceil_div(lists, 2);
        length = merge.merged_length;
        const auto merged = add_entries(lists * length);
        plan.passes.push_back({merge, {entries}, {merged}});
        entries = merged;
    }
    plan.passes.push_back({MergePeaks{lists, length, options.top}, {entries}, {values, indices}});
    plan.kind = Kind::tree;
    return plan;
}

} // namespace fragpool::plan
