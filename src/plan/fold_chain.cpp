#include "plan/fold_chain.hpp"

#include "core/arithmetic.hpp"
#include "core/dtype.hpp"
#include "core/storage.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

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
Sweeps shape_loops(Sweeps sweeps, const CostModel& model) {
    auto budget = model.max_unrolled;
    bool innermost = true;
    for (const Axis a : axis::innermost_first) {
        if (auto& sweep = sweeps[a]) {
            sweep->unrolled = sweep->unrolled && sweep->window.taps <= budget;
            budget = sweep->unrolled ? budget / sweep->window.taps : 0;
            // Adaptive and transposed loops are mostly too short to fill a batch.
            const bool is_long = sweep->chunks || !(sweep->window.adaptive || sweep->transposed);
            sweep->batch = std::exchange(innermost, false) && is_long ? model.loop_batch : 1;
        }
    }
    return sweeps;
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
Sweeps chunked(Sweeps sweeps, std::int64_t budget) {
    std::vector<Sweep*> pending;
    for (auto& sweep : sweeps) {
        if (sweep) {
            sweep->unrolled = false;
            pending.push_back(&*sweep);
        }
    }
    while (!pending.empty()) {
        const auto shortest = std::min_element(
            pending.begin(), pending.end(), [](auto* a, auto* b) { return a->taps() < b->taps(); });
        const auto even =
            std::pow(static_cast<double>(budget) + 0.5, 1.0 / static_cast<double>(pending.size()));
        auto& sweep = **shortest;
        sweep.chunks = ceil_div(sweep.taps(), static_cast<std::int64_t>(even));
        budget /= sweep.taps();
        pending.erase(shortest);
    }
    return sweeps;
}

} // namespace

void FoldChain::uses(Kind kind) {
    plan_.kind = std::max(plan_.kind, kind);
}

Stage FoldChain::start(std::vector<SlotId> slots) const {
    const auto extent = extent_of(plan_.slots[slots.front()].shape);
    return {std::move(slots), extent};
}

/// A bound on the elements that a cell sums. It is loose on purpose: were it to move with the
/// input's size, so would the dtypes, and with them the programs.
double FoldChain::most_terms(const Stage& stage) const {
    if (!arithmetic_.lengths) {
        return std::pow(static_cast<double>(model_.max_taps), stage.passes);
    }
    double terms = 1;
    for (const Axis a : axis::all) {
        terms *= stage.swept[a] ? static_cast<double>((*arithmetic_.lengths)[a]) : 1;
    }
    return terms;
}

Accumulator FoldChain::accumulator_for(double terms) const {
    if (arithmetic_.indexed) {
        return Accumulator::indexed;
    }
    if (is_float(arithmetic_.element) ||
        arithmetic_.reduction->kind != ReductionTraits::Kind::adds) {
        return Accumulator::plain;
    }
    const auto codes = codes_of(arithmetic_.element);
    const bool exact = terms * std::max(-codes.lowest, codes.highest) <= largest_exact_f32;
    return exact ? Accumulator::plain : Accumulator::wide;
}

std::vector<DType> FoldChain::dtypes_for(Accumulator accumulator, double terms) const {
    const auto element = arithmetic_.element;
    switch (accumulator) {
    case Accumulator::wide: return {DType::i32, DType::i32};
    case Accumulator::indexed: return {element, DType::i32};
    case Accumulator::plain: break;
    }
    if (arithmetic_.reduction->selects()) {
        return {element};
    }
    const bool fits_u16 = arithmetic_.reduction->kind == ReductionTraits::Kind::adds &&
                          element == DType::u8 &&
                          terms * codes_of(element).highest <= codes_of(DType::u16).highest;
    return {fits_u16 ? DType::u16 : DType::f32};
}

Stage FoldChain::fold(std::span<const Reading> readings) {
    const auto& first = readings.front();
    Stage result{.slots = {},
                 .extent = extent_after(first.stage.extent, first.sweeps),
                 .passes = first.stage.passes + 1};
    for (const Axis a : axis::all) {
        result.swept[a] = first.stage.swept[a] || first.sweeps[a];
    }
    const auto terms = most_terms(result);
    const auto accumulator = accumulator_for(terms);
    result.accumulator = accumulator;
    for (const auto dtype : dtypes_for(accumulator, terms)) {
        result.slots.push_back(plan_.add_scratch(result.extent, dtype));
    }

    Fold fold{arithmetic_, accumulator, {}};
    std::vector<SlotId> inputs;
    for (const auto& [stage, sweeps] : readings) {
        // To a wide accumulator, the exact sums of a plain one are just more elements.
        auto reads = stage.slots.size() == 1 ? Source::Reads::elements : Source::Reads::matches;
        reads = stage.accumulator == accumulator ? Source::Reads::partials : reads;
        fold.sources.push_back({reads, stage.slots, shape_loops(sweeps, model_)});
        inputs.insert(inputs.end(), stage.slots.begin(), stage.slots.end());
    }
    plan_.passes.push_back({std::move(fold), std::move(inputs), result.slots});
    return result;
}

Stage FoldChain::tree(Stage stage, Sweeps sweeps) {
    auto final_extent = extent_after(stage.extent, sweeps);
    final_extent[axis::c] = groups_of(final_extent[axis::c]);
    const auto texels = static_cast<double>(elements_of(final_extent));

    for (;;) {
        const auto taps = taps_of(sweeps);
        const auto level = cheapest_level(model_, texels, taps);
        if (level.taps == taps) {
            return fold(std::array{Reading{stage, sweeps}});
        }
        uses(Kind::tree);
        sweeps = chunked(sweeps, level.taps);
        stage = fold(std::array{Reading{stage, sweeps}});
        for (auto& sweep : sweeps) {
            if (sweep) {
                sweep = Sweep{Window::tiling(sweep->destinations(), *sweep->chunks)};
            }
        }
    }
}

void FoldChain::finish(const Finish& finish, std::vector<SlotId> outputs) {
    auto& pass = plan_.passes.back();
    for (std::size_t i = 0; i < pass.outputs.size(); ++i) {
        plan_.slots.pop_back();
    }
    pass.outputs = std::move(outputs);
    std::get<Fold>(pass.kernel).finish = finish;
}

} // namespace fragpool::plan
