#include "core/arithmetic.hpp"
#include "plan/operators.hpp"

#include <algorithm>

// A max pool, a list of what equals it, then merges of those one-entry lists until one is left for
// each image.

namespace fragpool::plan {
namespace {

/// Merges `lists` sorted lists of `length` two by two, and keeps the best `kept` of each pair.
Script merge_script(std::int64_t lists, std::int64_t length, std::int64_t kept) {
    return {.name = "merge_peaks",
            .inputs = {"x"},
            .outputs = {"y"},
            .constants = {{"WRITE", "write_entry"}},
            .parameters = {{"lists", static_cast<int>(lists)},
                           {"list_length", static_cast<int>(length)},
                           {"kept", static_cast<int>(kept)}}};
}

} // namespace

Plan plan_peaks(const Problem& pool, const PeakOptions& options, const CostModel& model) {
    const auto extent = extent_of(pool.input);
    const auto images = extent[axis::n];

    Plan plan{"peaks", Kind::tree};
    const auto add_entries = [&](std::int64_t count) {
        return plan.add_scratch({images, 1, 1, count, 2}, DType::i32);
    };
    const auto x = plan.add_input(port::input, pool.input, pool.input_dtype);
    const auto maxima = *find(plan.join(plan_pool(pool, model), {{port::input, x}}), port::output);

    auto lists = extent[axis::d] * extent[axis::h] * extent[axis::w] * extent[axis::c];
    std::int64_t length = 1;
    auto entries = add_entries(lists);
    const Script list{"list_peaks", {"x", "maxima"}, {"y"}, {}, {{"threshold", options.threshold}}};
    plan.passes.push_back({list, {x, maxima}, {entries}});

    while (lists > 2) {
        const auto kept = std::min<std::int64_t>(2 * length, options.top);
        const auto merged = add_entries(ceil_div(lists, 2) * kept);
        plan.passes.push_back({merge_script(lists, length, kept), {entries}, {merged}});
        lists = ceil_div(lists, 2);
        length = kept;
        entries = merged;
    }

    const Shape result{Layout::nw, {images, options.top}};
    const auto values = plan.add_slot(result, DType::f32);
    const auto indices = plan.add_slot(result, DType::i32);
    auto last = merge_script(lists, length, options.top);
    last.outputs.emplace_back("indices");
    last.constants = {{"WRITE", "write_results"}};
    plan.passes.push_back({last, {entries}, {values, indices}});
    plan.outputs = {{port::output, values}, {port::indices, indices}};
    return plan;
}

} // namespace fragpool::plan
