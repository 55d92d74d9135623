// How one pass of a chain reads: what is unrolled, how its loops are batched, and whether its edges
// are apart.

#include "plan/reduce/chain.hpp"

#include "plan/blends.hpp"

#include <algorithm>
#include <bit>

namespace fragpool::plan {
namespace {

/// Keeps unrolling from the innermost axis outwards while the program stays small.
Sweeps limit_unrolling(Sweeps sweeps, std::int64_t budget) {
    for (const Axis a : axis::innermost_first) {
        if (auto& sweep = sweeps[a]) {
            sweep->unrolled = sweep->unrolled && sweep->window.taps <= budget;
            budget = sweep->unrolled ? budget / sweep->window.taps : 0;
        }
    }
    return sweeps;
}

/// A sort takes a row at a time, and gains more if all its rows are unrolled.
std::int64_t unrolling_budget(const Method& method, const CostModel& model) {
    constexpr std::int64_t one_row = 9;
    if (model.has_few_registers && method.is_bulky()) {
        return method.sorts() ? one_row : 1;
    }
    return method.sorts() ? 2 * model.max_unrolled : model.max_unrolled;
}

/// With the longest batches whose repeated taps keep the pass within the bound.
void batch_loops(Reduce& reduce, const CostModel& model, std::int64_t most_taps) {
    const bool one_by_one = (model.has_few_registers && reduce.method.is_bulky()) ||
                            reduce.precision.accumulator().walks_each_lane;
    for (auto batch = one_by_one ? 1 : model.loop_batch; batch >= 1; batch /= 2) {
        for (auto& source : reduce.sources) {
            batch_innermost_loop(source.sweeps, batch);
        }
        if (reduce.taps() <= most_taps) {
            return;
        }
    }
}

bool is_unrolled(const Sweeps& sweeps) {
    return all_of(sweeps, [](const auto& sweep) { return !sweep || sweep->unrolled; });
}

bool is_chunked(const Sweeps& sweeps) {
    return any_of(sweeps, [](const auto& sweep) { return sweep && sweep->chunks; });
}

/// A second copy of the taps, with no tests, is for many taps in a tensor that is mostly inside.
bool pays_to_split_edges(const Reduce& reduce, const CostModel& model) {
    bool has_tests = false;
    for (const auto& source : reduce.sources) {
        if (source.remaps.size() > 1) {
            return false;
        }
        for (const auto& sweep : source.sweeps) {
            if (sweep && (!sweep->unrolled || sweep->is<DiskRows>() ||
                          sweep->window.inputs < model.inner_windows * sweep->window.extent())) {
                return false;
            }
            has_tests =
                has_tests || (sweep && (sweep->window.overhangs() || !source.remaps.empty()));
        }
    }
    // With fewer, the tests cost less than the longer program does.
    constexpr std::int64_t many = 16;
    return has_tests && model.inner_windows > 0 && reduce.taps() >= many;
}

} // namespace

Partial Chain::start(std::vector<SlotId> slots, Reads reads) const {
    const auto extent = extent_of(plan_.slots[slots.front()].shape);
    return {{reads}, std::move(slots), extent};
}

Extent Chain::terms_of(std::span<const Reading> readings) const {
    auto terms = readings.front().partial.terms;
    for (const Axis a : axis::all) {
        if (!method_.lengths || !readings.front().sweeps[a]) {
            continue;
        }
        const auto length = (*method_.lengths)[a];
        terms[a] = 0;
        for (const auto& reading : readings) {
            const auto& sweep = reading.sweeps[a];
            terms[a] +=
                sweep && sweep->unrolled ? reading.partial.terms[a] * sweep->window.taps : length;
        }
        terms[a] = std::min(terms[a], length);
    }
    return terms;
}

Partial Chain::reduce(std::span<const Reading> readings) {
    const auto& first = readings.front();
    std::vector<Source> sources;
    std::vector<SlotId> inputs;
    std::vector<DType> dtypes;
    for (const auto& reading : readings) {
        dtypes.push_back(plan_.slots[reading.partial.slots.front()].dtype);
        sources.push_back(
            {reading.partial, limit_unrolling(reading.sweeps, unrolling_budget(method_, model_))});
        inputs.insert(inputs.end(), reading.partial.slots.begin(), reading.partial.slots.end());
    }
    for (const auto& extra : {first.table, context_}) {
        if (extra) {
            inputs.push_back(*extra);
        }
    }

    // Only a cell of a box or of a team may have more taps than the model's bound.
    const auto most_taps = std::max<std::int64_t>(
        model_.max_taps, first.table || first.team
                             ? std::bit_ceil(static_cast<std::uint32_t>(taps_of(first.sweeps)))
                             : 0);
    Partial result{{Reads::partials},
                   {},
                   extent_after(first.partial.extent, first.sweeps),
                   terms_of(readings)};
    result.most_terms = method_.lengths ? static_cast<double>(elements_of(result.terms))
                                        : first.partial.most_terms * static_cast<double>(most_taps);
    const Workload work{.terms = result.most_terms,
                        .reads_elements = first.partial.reads != Reads::partials,
                        .merges_words = readings.size() > 1 || first.sweeps[axis::c] || first.team,
                        .is_unrolled = is_unrolled(sources.front().sweeps)};
    Reduce kernel{method_, precision_of(method_, work), std::move(sources)};
    batch_loops(kernel, model_, most_taps);
    if (!first.team) {
        pair_taps(kernel, model_, dtypes);
    }
    kernel.splits_edges = pays_to_split_edges(kernel, model_);

    result.members = kernel.precision.members;
    // A blur can afford one rounding to bytes, of a whole axis's sum, but not one for each chunk.
    auto stored = method_;
    stored.rounds_between_axes &= !is_chunked(first.sweeps);
    for (auto& word : words_of(stored, result.members, result.most_terms, result.extent)) {
        result.slots.push_back(plan_.add_slot(std::move(word)));
    }
    result.extent = extent_of(plan_.slots[result.slots.front()].shape);
    plan_.passes.push_back({.kernel = std::move(kernel),
                            .inputs = std::move(inputs),
                            .outputs = result.slots,
                            .team = first.team});
    return latest_ = result;
}

SlotId Chain::finish(const Finish& finish, TensorType result) {
    if (!latest_.members.front().accumulator.can_finish()) {
        reduce({latest_});
    }
    auto& pass = plan_.passes.back();
    plan_.slots.resize(pass.outputs.front());
    pass.outputs = {plan_.add_slot(std::move(result))};
    std::get<Reduce>(pass.kernel).finish = finish;
    return pass.outputs.front();
}

SlotId Chain::add_result(DType dtype) {
    auto& outputs = plan_.passes.back().outputs;
    outputs.push_back(plan_.add_slot({plan_.slots[outputs.front()].shape, dtype}));
    return outputs.back();
}

} // namespace fragpool::plan
