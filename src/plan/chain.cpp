#include "plan/chain.hpp"

#include "core/stations.hpp"
#include "core/storage.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace fragpool::plan {
namespace {

Extent extent_after(Extent extent, const Sweeps& sweeps) {
    for (const Axis a : axis::all) {
        if (sweeps[a]) {
            extent[a] = sweeps[a]->cells() * (a == axis::c ? 4 : 1);
        }
    }
    return extent;
}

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

void batch_innermost_loop(Sweeps& sweeps, std::int64_t batch) {
    for (const Axis a : axis::innermost_first) {
        if (auto& sweep = sweeps[a]) {
            // Adaptive and transposed loops are mostly too short to fill a batch.
            const bool is_long = sweep->chunks || !(sweep->window.adaptive || sweep->transposed);
            sweep->batch = is_long && !sweep->unrolled ? batch : 1;
            return;
        }
    }
}

/// Whether the accumulator would leave no registers for several taps at once.
bool is_cramped(const Stations& stations, const CostModel& model) {
    const auto& reduction = stations.reduction;
    return model.has_few_registers &&
           (reduction.ranks() ||
            (reduction.kind == ReductionTraits::Kind::spreads && !stations.sums_powers) ||
            (stations.indexed && stations.admit.has_tensor()));
}

/// A sort takes a row at a time, and gains more if all its rows are unrolled.
std::int64_t unrolling_budget(const Reducer& reducer, const CostModel& model) {
    constexpr std::int64_t one_row = 9;
    if (is_cramped(reducer, model)) {
        return reducer.sorts() ? one_row : 1;
    }
    return reducer.sorts() ? 2 * model.max_unrolled : model.max_unrolled;
}

/// With the longest batches whose repeated taps keep the pass within the bound.
void batch_loops(Reduce& reduce, const CostModel& model) {
    const bool one_by_one =
        is_cramped(reduce.reducer, model) || reduce.members.front().accumulator.walks_each_lane;
    for (auto batch = one_by_one ? 1 : model.loop_batch; batch >= 1; batch /= 2) {
        for (auto& source : reduce.sources) {
            batch_innermost_loop(source.sweeps, batch);
        }
        if (reduce.taps() <= model.max_taps) {
            return;
        }
    }
}

bool is_unrolled(const Sweeps& sweeps) {
    return std::all_of(sweeps.begin(), sweeps.end(),
                       [](const auto& sweep) { return !sweep || sweep->unrolled; });
}

/// A second copy of the taps, with no tests, is for many taps in a tensor that is mostly inside.
bool pays_to_split_edges(const Reduce& reduce, const CostModel& model) {
    bool has_tests = false;
    for (const auto& source : reduce.sources) {
        if (source.views.size() > 1) {
            return false;
        }
        for (const auto& sweep : source.sweeps) {
            if (sweep && (!sweep->unrolled || sweep->disk ||
                          sweep->window.inputs < model.inner_windows * sweep->window.extent())) {
                return false;
            }
            has_tests =
                has_tests || (sweep && (sweep->window.overhangs() || !source.views.empty()));
        }
    }
    constexpr std::int64_t many = 9;
    return has_tests && model.inner_windows > 0 && reduce.taps() >= many;
}

struct TreeLevel {
    std::int64_t taps; ///< For each fragment of the next pass.
    double cost;       ///< Of that pass and all after it.
};

TreeLevel cheapest_level(const CostModel& model, double texels, std::int64_t taps,
                         std::size_t bytes) {
    TreeLevel best{taps, taps <= model.max_taps
                             ? model.pass_cost(texels, static_cast<double>(taps), bytes)
                             : std::numeric_limits<double>::infinity()};
    constexpr std::int64_t narrowest = 16;
    for (auto width = model.max_taps; width >= std::min(narrowest, model.max_taps); width /= 4) {
        if (width < taps) {
            const auto chunks = ceil_div(taps, width);
            const auto cost = model.pass_cost(texels * static_cast<double>(chunks),
                                              static_cast<double>(width), bytes) +
                              cheapest_level(model, texels, chunks, bytes).cost;
            best = cost < best.cost ? TreeLevel{width, cost} : best;
        }
    }
    return best;
}

/// Shares `budget` taps among the axes as evenly as the short ones allow.
Sweeps chunked(Sweeps sweeps, std::int64_t budget, std::int64_t batch) {
    std::vector<Sweep*> pending;
    for (auto& sweep : sweeps) {
        if (sweep) {
            sweep->unrolled = false;
            sweep->chunks = 1;
            pending.push_back(&*sweep);
        }
    }
    batch_innermost_loop(sweeps, batch);
    while (!pending.empty()) {
        const auto shortest = std::min_element(
            pending.begin(), pending.end(), [](auto* a, auto* b) { return a->taps() < b->taps(); });
        const auto even =
            std::pow(static_cast<double>(budget) + 0.5, 1.0 / static_cast<double>(pending.size()));
        auto& sweep = **shortest;
        const auto batches =
            std::max<std::int64_t>(1, static_cast<std::int64_t>(even) / sweep.batch);
        sweep.chunks = ceil_div(sweep.taps(), batches * sweep.batch);
        budget /= sweep.taps();
        pending.erase(shortest);
    }
    return sweeps;
}

} // namespace

Partial Chain::start(std::vector<SlotId> slots, Reads reads) const {
    const auto extent = extent_of(plan_.slots[slots.front()].shape);
    return {{reads}, std::move(slots), extent};
}

/// A bound on the elements that a cell sums. It is loose on purpose: were it to move with the
/// input's size, so would the dtypes, and with them the programs.
double Chain::most_terms(const Partial& partial) const {
    if (!reducer_.lengths) {
        return std::pow(static_cast<double>(model_.max_taps), partial.passes);
    }
    return static_cast<double>(elements_of(partial.terms));
}

Extent Chain::terms_of(std::span<const Reading> readings) const {
    auto terms = readings.front().partial.terms;
    for (const Axis a : axis::all) {
        if (!reducer_.lengths || !readings.front().sweeps[a]) {
            continue;
        }
        const auto length = (*reducer_.lengths)[a];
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

std::size_t Chain::texel_bytes(const Extent& extent) const {
    const auto lanes = static_cast<std::size_t>(extent[axis::c] <= 2 ? extent[axis::c] : 4);
    constexpr double typical_terms = 64;
    std::size_t bytes = 0;
    const auto members =
        choose_members(reducer_, {.terms = typical_terms, .searches_digits = digit_.has_value()});
    for (const auto dtype : word_dtypes(reducer_, members, typical_terms)) {
        bytes += lanes * size_of(dtype);
    }
    return bytes;
}

double Chain::burden_of_scratch() const {
    if (reducer_.sums_powers) {
        return 2; // Two words, of six times the input's size.
    }
    return reducer_.weight == Weight::table ? 1.5 : 1;
}

Partial Chain::reduce(std::span<const Reading> readings) {
    const auto& first = readings.front();
    Partial result{{Reads::partials},
                   {},
                   extent_after(first.partial.extent, first.sweeps),
                   terms_of(readings),
                   first.partial.passes + 1};
    if (first.table) {
        result.extent[axis::n] = plan_.slots[*first.table].shape[0];
    }
    terms_ = most_terms(result);
    const auto limited = [&](const Sweeps& sweeps) {
        return limit_unrolling(sweeps, unrolling_budget(reducer_, model_));
    };
    const bool is_first =
        readings.size() == 1 && first.partial.passes == 0 && !first.sweeps[axis::c];
    result.members = choose_members(
        reducer_, {terms_, is_first, is_unrolled(limited(first.sweeps)), digit_.has_value()});
    for (const auto dtype : word_dtypes(reducer_, result.members, terms_)) {
        auto extent = result.extent;
        if (reducer_.admit.is_alike_in_lanes &&
            result.slots.size() >= result.members.front().accumulator.words.size()) {
            extent[axis::c] = 1; // It is the tally.
        }
        result.slots.push_back(plan_.add_scratch(extent, dtype));
    }

    Reduce kernel{.reducer = reducer_, .members = result.members, .digit = digit_};
    std::vector<SlotId> inputs;
    for (const auto& [partial, sweeps, table] : readings) {
        kernel.sources.push_back({partial, limited(sweeps)});
        inputs.insert(inputs.end(), partial.slots.begin(), partial.slots.end());
    }
    for (const auto& extra : {first.table, prefix_}) {
        if (extra) {
            inputs.push_back(*extra);
        }
    }
    batch_loops(kernel, model_);
    kernel.splits_edges = pays_to_split_edges(kernel, model_);
    plan_.passes.push_back({std::move(kernel), std::move(inputs), result.slots});
    return result;
}

Partial Chain::tree(Partial partial, Sweeps sweeps) {
    auto final_extent = extent_after(partial.extent, sweeps);
    final_extent[axis::c] = groups_of(final_extent[axis::c]);
    const auto texels = static_cast<double>(elements_of(final_extent));

    for (;;) {
        batch_innermost_loop(sweeps, model_.loop_batch);
        const auto taps = taps_of(sweeps);
        const auto level = cheapest_level(model_, texels, taps, texel_bytes(partial.extent));
        if (level.taps == taps) {
            return reduce(std::array{Reading{partial, sweeps}});
        }
        plan_.uses(Kind::tree);
        sweeps = chunked(sweeps, level.taps, model_.loop_batch);
        partial = reduce(std::array{Reading{partial, sweeps}});
        for (auto& sweep : sweeps) {
            if (sweep) {
                sweep = Sweep{Window::tiling(sweep->destinations(), *sweep->chunks)};
            }
        }
    }
}

Partial Chain::rounds(const Partial& partial, Sweeps sweeps) {
    constexpr std::int64_t most_rounds = 4096;
    auto chunks =
        chunked(sweeps, std::max<std::int64_t>(2, model_.max_taps - 1), model_.loop_batch);
    const auto cells = elements_of(extent_after(partial.extent, sweeps));
    const auto count =
        elements_of(extent_after(partial.extent, chunks)) / std::max<std::int64_t>(cells, 1);
    if (taps_of(sweeps) <= model_.max_taps || count > most_rounds ||
        cells * count <= cells + elements_of(partial.extent)) {
        return tree(partial, sweeps);
    }
    plan_.uses(Kind::tree);
    std::vector<Reading> readings{{partial, {}}};
    for (std::int64_t round = 0;; ++round) {
        auto rest = round;
        for (auto& sweep : chunks) {
            if (sweep) {
                sweep->round = rest % *sweep->chunks;
                rest /= *sweep->chunks;
            }
        }
        readings.front().sweeps = chunks;
        auto result = reduce(readings);
        if (round == count - 1) {
            return result;
        }
        readings.resize(2);
        readings.back().partial = std::move(result);
    }
}

SlotId Chain::finish(Finish finish, TensorType result) {
    constexpr double largest_short_sum = 1 << 19;
    finish.short_sums = reducer_.adds_codes() && largest_sum(reducer_, terms_) <= largest_short_sum;
    auto& pass = plan_.passes.back();
    plan_.slots.resize(pass.outputs.front());
    pass.outputs = {plan_.add_slot(std::move(result))};
    std::get<Reduce>(pass.kernel).finish = finish;
    return pass.outputs.front();
}

SlotId Chain::add_indices() {
    auto& outputs = plan_.passes.back().outputs;
    outputs.push_back(plan_.add_slot({plan_.slots[outputs.front()].shape, DType::i32}));
    return outputs.back();
}

} // namespace fragpool::plan
