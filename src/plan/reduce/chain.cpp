#include "plan/reduce/chain.hpp"

#include "core/request/stations.hpp"
#include "core/tensor/storage.hpp"

#include <algorithm>
#include <bit>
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
           (reduction.ranks() || stations.counting || !stations.statistics.empty() ||
            (reduction.kind == ReductionTraits::Kind::spreads && !stations.sums_powers) ||
            (stations.indexed && !stations.admit.admits_all()));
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
void batch_loops(Reduce& reduce, const CostModel& model, std::int64_t most_taps) {
    const bool one_by_one =
        is_cramped(reduce.reducer, model) || reduce.members.front().accumulator.walks_each_lane;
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

/// A second copy of the taps, with no tests, is for many taps in a tensor that is mostly inside.
bool pays_to_split_edges(const Reduce& reduce, const CostModel& model) {
    bool has_tests = false;
    for (const auto& source : reduce.sources) {
        if (source.remaps.size() > 1) {
            return false;
        }
        for (const auto& sweep : source.sweeps) {
            if (sweep && (!sweep->unrolled || sweep->disk ||
                          sweep->window.inputs < model.inner_windows * sweep->window.extent())) {
                return false;
            }
            has_tests =
                has_tests || (sweep && (sweep->window.overhangs() || !source.remaps.empty()));
        }
    }
    constexpr std::int64_t many = 16;
    return has_tests && model.inner_windows > 0 && reduce.taps() >= many;
}

/// A last pass may have to run without teams, so it keeps to the taps that a box's fragment may
/// have.
std::int64_t most_in_last_team(const CostModel& model) {
    return 16 * model.max_taps;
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
        choose_members(reducer_, {.terms = typical_terms, .digit_bits = digit_ ? digit_->bits : 0});
    for (const auto& word : words_of(reducer_, members, typical_terms)) {
        bytes += lanes * size_of(word.dtype);
    }
    return bytes;
}

double Chain::burden_of_scratch() const {
    if (reducer_.sums_powers) {
        return 2; // Two words, of six times the input's size.
    }
    return reducer_.weight == Weight::table ? 1.5 : 1;
}

/// A team stores to image formats, of which none is narrow.
std::vector<SlotId> Chain::add_words(const Partial& partial, bool for_teams) {
    std::vector<SlotId> slots;
    for (auto [dtype, is_tally] : words_of(reducer_, partial.members, partial.most_terms)) {
        auto extent = partial.extent;
        extent[axis::c] = is_tally && reducer_.admit.is_alike_in_lanes ? 1 : extent[axis::c];
        if (for_teams) {
            extent[axis::c] = extent[axis::c] == 2 ? 3 : extent[axis::c];
            dtype = dtype == DType::i32 ? dtype : DType::f32;
        }
        slots.push_back(plan_.add_scratch(extent, dtype));
    }
    return slots;
}

void Chain::add_pass(std::span<const Reading> readings, const Partial& result, bool has_teams,
                     std::int64_t most_taps) {
    Reduce kernel{
        .reducer = reducer_, .members = result.members, .digit = digit_, .has_teams = has_teams};
    std::vector<SlotId> inputs;
    for (const auto& [partial, sweeps, table, leaves_idle_cells] : readings) {
        kernel.skips_idle_cells = leaves_idle_cells;
        kernel.sources.push_back(
            {partial, limit_unrolling(sweeps, unrolling_budget(reducer_, model_))});
        inputs.insert(inputs.end(), partial.slots.begin(), partial.slots.end());
    }
    for (const auto& extra : {readings.front().table, prefix_}) {
        if (extra) {
            inputs.push_back(*extra);
        }
    }
    batch_loops(kernel, model_, most_taps);
    kernel.splits_edges = pays_to_split_edges(kernel, model_);
    plan_.passes.push_back({std::move(kernel), std::move(inputs), result.slots});
}

Partial Chain::reduce(std::span<const Reading> readings, bool has_teams) {
    const auto& first = readings.front();
    Partial result{{Reads::partials},
                   {},
                   extent_after(first.partial.extent, first.sweeps),
                   terms_of(readings),
                   first.partial.passes + 1};
    auto most_taps = model_.max_taps;
    if (has_teams || first.table) {
        most_taps = std::max<std::int64_t>(
            most_taps, std::bit_ceil(static_cast<std::uint32_t>(taps_of(first.sweeps))));
        result.extent[axis::n] =
            first.table ? plan_.slots[*first.table].shape[0] : result.extent[axis::n];
    }
    result.most_terms = reducer_.lengths
                            ? static_cast<double>(elements_of(result.terms))
                            : first.partial.most_terms * static_cast<double>(most_taps);

    const bool reads_elements = first.partial.reads != Reads::partials;
    result.members = choose_members(
        reducer_, {.terms = result.most_terms,
                   .is_first = readings.size() == 1 && reads_elements && !first.sweeps[axis::c] &&
                               (!has_teams || reducer_.counting),
                   .is_unrolled = is_unrolled(
                       limit_unrolling(first.sweeps, unrolling_budget(reducer_, model_))),
                   .digit_bits = digit_ ? digit_->bits : 0});
    if (reducer_.has_rows()) {
        result.extent[axis::c] = 4 * reducer_.channels *
                                 groups_per_channel(reducer_, result.members.front().accumulator);
    } else if (result.members.front().accumulator == accumulators::wide_digits) {
        result.extent[axis::c] = 4;
    }
    result.slots = add_words(result, has_teams);

    add_pass(readings, result, has_teams, most_taps);
    return latest_ = result;
}

std::int64_t Chain::taps_for_teams(const Partial& partial, const Sweeps& sweeps,
                                   double texels) const {
    constexpr double few_cells = 4096;
    constexpr std::int64_t enough_teams = 512;
    const auto taps = taps_of(sweeps);
    const bool counts = reducer_.counting && partial.passes == 0;
    const auto is_plain_loop = [](const auto& sweep) {
        return !sweep || !(sweep->transposed || sweep->unrolled);
    };
    const bool may_share = model_.has_teams && texels <= few_cells && taps >= team_size &&
                           !sweeps[axis::c] && reducer_.element != DType::i32 &&
                           !reducer_.reduction.is_users && all_of(sweeps, is_plain_loop);
    if (counts ? reducer_.counting->counter_bits < 32 : !may_share) {
        return 0;
    }
    if (taps <= most_in_last_team(model_) && !counts) {
        return taps;
    }
    const std::int64_t even = taps * std::llround(texels) / enough_teams;
    const auto least = std::max(8 * team_size, ceil_div(taps, most_in_last_team(model_) / 5));
    return std::min(std::max(counts ? 0 : even, least),
                    counts ? count_limit : model_.max_taps * team_size);
}

Partial Chain::tree(Partial partial, Sweeps sweeps) {
    auto final_extent = extent_after(partial.extent, sweeps);
    final_extent[axis::c] =
        reducer_.has_rows() ? reducer_.channels * ceil_div(reducer_.rows, reducer_.counting ? 4 : 1)
                            : groups_of(final_extent[axis::c]);
    const auto texels = static_cast<double>(elements_of(final_extent));

    for (;;) {
        batch_innermost_loop(sweeps, model_.loop_batch);
        const auto taps = taps_of(sweeps);
        const auto for_teams = taps_for_teams(partial, sweeps, texels);
        const bool counts = reducer_.counting && partial.passes == 0;
        auto width = for_teams > 0
                         ? for_teams
                         : cheapest_level(model_, texels, taps, texel_bytes(partial.extent)).taps;
        if (counts && for_teams == 0) {
            width = std::min(
                {taps, model_.max_taps, (std::int64_t{1} << reducer_.counting->counter_bits) - 1});
        }
        if (width == taps && (for_teams == 0 || taps <= most_in_last_team(model_))) {
            return reduce(std::array{Reading{partial, sweeps}}, for_teams > 0);
        }
        plan_.uses(Kind::tree);
        sweeps = chunked(sweeps, width, model_.loop_batch);
        partial = reduce(std::array{Reading{partial, sweeps}}, for_teams > 0);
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
    finish.short_sums =
        reducer_.adds_codes() && largest_sum(reducer_, latest_.most_terms) <= largest_short_sum;
    if (reducer_.counting && latest_.members.front().accumulator != accumulators::counts) {
        reduce(std::array{Reading{latest_, {}}}); // Counters are not yet counts.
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
