#include "plan/chain.hpp"

#include "core/arithmetic.hpp"
#include "core/dtype.hpp"
#include "core/storage.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace fragpool::plan {
namespace {

constexpr double largest_exact_f32 = 1 << 24;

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

/// With the longest batches whose repeated taps keep the pass within the bound.
void batch_loops(Reduce& reduce, const CostModel& model) {
    for (auto batch = model.loop_batch; batch >= 1; batch /= 2) {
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

double largest_sum(DType element, double terms) {
    const auto codes = codes_of(element);
    return terms * std::max(-static_cast<double>(codes.lowest), static_cast<double>(codes.highest));
}

struct TreeLevel {
    std::int64_t taps; ///< For each fragment of the next pass.
    double cost;       ///< Of that pass and all after it.
};

TreeLevel cheapest_level(const CostModel& model, double texels, std::int64_t taps) {
    TreeLevel best{taps, taps <= model.max_taps ? model.cost(texels, static_cast<double>(taps))
                                                : std::numeric_limits<double>::infinity()};
    constexpr std::int64_t narrowest = 16;
    for (auto width = model.max_taps; width >= std::min(narrowest, model.max_taps); width /= 4) {
        if (width < taps) {
            const auto chunks = ceil_div(taps, width);
            const auto cost =
                model.cost(texels * static_cast<double>(chunks), static_cast<double>(width)) +
                cheapest_level(model, texels, chunks).cost;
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

Partial Chain::start(std::vector<SlotId> slots) const {
    const auto extent = extent_of(plan_.slots[slots.front()].shape);
    return {std::move(slots), arithmetic_.filling ? arithmetic_.filling->extent : extent};
}

/// A bound on the elements that a cell sums. It is loose on purpose: were it to move with the
/// input's size, so would the dtypes, and with them the programs.
double Chain::most_terms(const Partial& partial) const {
    if (!arithmetic_.lengths) {
        return std::pow(static_cast<double>(model_.max_taps), partial.passes);
    }
    return static_cast<double>(elements_of(partial.terms));
}

Extent Chain::terms_of(std::span<const Reading> readings) const {
    auto terms = readings.front().partial.terms;
    for (const Axis a : axis::all) {
        if (!arithmetic_.lengths || !readings.front().sweeps[a]) {
            continue;
        }
        const auto whole = (*arithmetic_.lengths)[a];
        terms[a] = 0;
        for (const auto& reading : readings) {
            const auto& sweep = reading.sweeps[a];
            terms[a] +=
                sweep && sweep->unrolled ? reading.partial.terms[a] * sweep->window.taps : whole;
        }
        terms[a] = std::min(terms[a], whole);
    }
    return terms;
}

std::size_t Chain::texel_bytes(const Extent& extent) const {
    const auto lanes = static_cast<std::size_t>(extent[axis::c] <= 2 ? extent[axis::c] : 4);
    constexpr double typical_terms = 64;
    std::size_t bytes = 0;
    for (const auto& word : accumulator_for({}, typical_terms).words) {
        bytes += lanes * size_of(dtype_for(word, typical_terms));
    }
    return bytes;
}

bool Chain::adds_codes() const {
    return arithmetic_.reduction->kind == ReductionTraits::Kind::adds &&
           !is_float(arithmetic_.element) && !arithmetic_.weighs();
}

const Accumulator& Chain::accumulator_for(std::span<const Reading> readings, double terms) const {
    if (arithmetic_.indexed) {
        const bool in_order = readings.size() == 1 && readings[0].partial.passes == 0 &&
                              arithmetic_.reduction->ranks_values &&
                              arithmetic_.admit.admits_all() &&
                              is_unrolled(limit_unrolling(readings[0].sweeps, model_.max_unrolled));
        return in_order ? accumulators::ordered : accumulators::indexed;
    }
    if (arithmetic_.reduction == &large_lp) {
        return accumulators::scaled;
    }
    if (arithmetic_.nan_wins()) {
        return accumulators::nan_aware;
    }
    if (!adds_codes()) {
        return accumulators::plain;
    }
    return largest_sum(arithmetic_.element, terms) <= largest_exact_f32 ? accumulators::codes
                                                                        : accumulators::wide;
}

DType Chain::dtype_for(const Accumulator::Word& word, double terms) const {
    const auto element = arithmetic_.element;
    if (word.type == Accumulator::Word::Type::integer) {
        return DType::i32;
    }
    if (arithmetic_.reduction->selects() ||
        (terms == 1 && arithmetic_.reduction->is_linear() && !arithmetic_.weighs())) {
        return element;
    }
    const bool fits_u16 = adds_codes() && element == DType::u8 &&
                          terms * codes_of(element).highest <= codes_of(DType::u16).highest;
    return fits_u16 ? DType::u16 : DType::f32;
}

Partial Chain::reduce(std::span<const Reading> readings) {
    const auto& first = readings.front();
    Partial result{.slots = {},
                   .extent = extent_after(first.partial.extent, first.sweeps),
                   .terms = terms_of(readings),
                   .passes = first.partial.passes + 1};
    result.extent[axis::c] = first.bands ? 4 : result.extent[axis::c];
    if (first.table) {
        result.extent[axis::n] = plan_.slots[*first.table].shape[0];
    }
    const auto terms = terms_ = most_terms(result);
    result.accumulator = &accumulator_for(readings, terms);
    for (const auto& word : result.accumulator->words) {
        result.slots.push_back(plan_.add_scratch(result.extent, dtype_for(word, terms)));
    }

    Reduce kernel{arithmetic_, result.accumulator, {}};
    std::vector<SlotId> inputs;
    for (const auto& [partial, sweeps, bands, chords, table] : readings) {
        const bool matches = partial.slots.size() > 1 && !arithmetic_.admit.has_tensor();
        auto reads = matches ? Reads::matches : Reads::elements;
        if (partial.accumulator != nullptr) {
            reads = partial.slots.size() == result.slots.size() ? Reads::partials : Reads::sums;
        }
        kernel.sources.push_back(
            {reads, limit_unrolling(sweeps, model_.max_unrolled), bands, chords});
        inputs.insert(inputs.end(), partial.slots.begin(), partial.slots.end());
    }
    if (first.table) {
        inputs.push_back(*first.table);
    }
    batch_loops(kernel, model_);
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
        const auto level = cheapest_level(model_, texels, taps);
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

SlotId Chain::finish(Finish finish, const Shape& shape, DType dtype) {
    constexpr double largest_short_sum = 1 << 19;
    finish.short_sums =
        adds_codes() && largest_sum(arithmetic_.element, terms_) <= largest_short_sum;
    auto& pass = plan_.passes.back();
    plan_.slots.resize(pass.outputs.front());
    pass.outputs = {plan_.add_slot(shape, dtype)};
    std::get<Reduce>(pass.kernel).finish = finish;
    return pass.outputs.front();
}

SlotId Chain::add_indices() {
    auto& outputs = plan_.passes.back().outputs;
    outputs.push_back(plan_.add_slot(plan_.slots[outputs.front()].shape, DType::i32));
    return outputs.back();
}

} // namespace fragpool::plan
