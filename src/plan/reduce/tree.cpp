// The widths of a tree come from the cost model, so its depth follows the input's size.

#include "plan/reduce/tree.hpp"

#include "core/tensor/storage.hpp"

#include <cmath>
#include <limits>

namespace fragpool::plan {
namespace {

struct Width {
    std::int64_t taps; ///< For each fragment of the next pass.
    double cost;       ///< Of that pass and all after it.
};

Width cheapest_width(const CostModel& model, double texels, std::int64_t taps, std::size_t bytes) {
    Width best{taps, taps <= model.max_taps
                         ? model.pass_cost(texels, static_cast<double>(taps), bytes)
                         : std::numeric_limits<double>::infinity()};
    // A narrower pass would spend more on its store than on its taps.
    constexpr std::int64_t narrowest = 16;
    for (auto width = model.max_taps; width >= std::min(narrowest, model.max_taps); width /= 4) {
        if (width < taps) {
            const auto chunks = ceil_div(taps, width);
            const auto cost = model.pass_cost(texels * static_cast<double>(chunks),
                                              static_cast<double>(width), bytes) +
                              cheapest_width(model, texels, chunks, bytes).cost;
            best = cost < best.cost ? Width{width, cost} : best;
        }
    }
    return best;
}

/// Of a tree that ends in so many texels.
TreeLevel next_level(const Chain& chain, const Partial& partial, const Sweeps& sweeps,
                     double texels) {
    const auto& method = chain.method();
    const auto& model = chain.model();
    const auto accumulator =
        precision_of(method, {.reads_elements = partial.reads != Reads::partials}).accumulator();
    if (const auto level = level_for_teams(method, accumulator, sweeps, texels, model)) {
        return *level;
    }
    const auto taps = taps_of(sweeps);
    // Packed counters are dear to write, so each takes all that it can hold.
    const auto width =
        accumulator.counter_bits > 0
            ? std::min({taps, model.max_taps, accumulator.most_taps()})
            : cheapest_width(model, texels, taps, method.texel_bytes(partial.extent)).taps;
    return {width, width == taps};
}

/// Shares `budget` taps among the axes as evenly as the short ones allow.
Sweeps chunked(Sweeps sweeps, std::int64_t budget, std::int64_t batch) {
    std::vector<Sweep*> pending;
    for (auto& sweep : sweeps) {
        if (sweep) {
            sweep->unrolled = false;
            sweep->chunks = Sweep::Chunks{};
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
        sweep.chunks->count = ceil_div(sweep.taps(), batches * sweep.batch);
        budget /= sweep.taps();
        pending.erase(shortest);
    }
    return sweeps;
}

} // namespace

Partial reduce_tree(Chain& chain, Partial partial, Sweeps sweeps) {
    const auto& method = chain.method();
    const auto batch = chain.model().loop_batch;
    const auto last =
        words_of(method, precision_of(method, {}).members, 1, extent_after(partial.extent, sweeps));
    const auto texels = static_cast<double>(texels_of(extent_of(last.front().shape)));
    for (;;) {
        batch_innermost_loop(sweeps, batch);
        const auto [width, is_last, team] = next_level(chain, partial, sweeps, texels);
        sweeps = is_last ? sweeps : chunked(sweeps, width, batch);
        partial = chain.reduce({.partial = partial, .sweeps = sweeps, .team = team});
        for (const auto word : team ? partial.slots : std::vector<SlotId>()) {
            widen_for_team(chain.plan().slots[word]);
        }
        if (is_last) {
            return partial;
        }
        chain.plan().uses(Kind::tree);
        for (auto& sweep : sweeps) {
            if (sweep) {
                sweep = Sweep{Window::tiling(sweep->destinations(), sweep->chunks->count)};
            }
        }
    }
}

Partial reduce_in_rounds(Chain& chain, const Partial& partial, Sweeps sweeps) {
    // Each round is a pass, so past this a tree is the lesser evil.
    constexpr std::int64_t most_rounds = 4096;
    const auto& model = chain.model();
    // One tap of each round is the result of the round before.
    auto chunks = chunked(sweeps, std::max<std::int64_t>(2, model.max_taps - 1), model.loop_batch);
    const auto cells = elements_of(extent_after(partial.extent, sweeps));
    const auto count =
        elements_of(extent_after(partial.extent, chunks)) / std::max<std::int64_t>(cells, 1);
    if (taps_of(sweeps) <= model.max_taps || count > most_rounds ||
        cells * count <= cells + elements_of(partial.extent)) {
        return reduce_tree(chain, partial, sweeps);
    }
    chain.plan().uses(Kind::tree);
    std::vector<Reading> readings{{partial, {}}};
    for (std::int64_t round = 0;; ++round) {
        auto rest = round;
        for (auto& sweep : chunks) {
            if (sweep) {
                sweep->chunks->round = rest % sweep->chunks->count;
                rest /= sweep->chunks->count;
            }
        }
        readings.front().sweeps = chunks;
        auto result = chain.reduce(readings);
        if (round == count - 1) {
            return result;
        }
        readings.resize(2);
        readings.back().partial = std::move(result);
    }
}

} // namespace fragpool::plan
