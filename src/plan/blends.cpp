// The budget of a weighted sum is one code before its last rounding. A share of 8 bits costs up to
// half a code of the pair's weight, and so do bytes between the axes.

#include "plan/blends.hpp"

namespace fragpool::plan {
namespace {

bool can_pair(const Sweep& sweep) {
    return sweep.unrolled && sweep.window.dilation == 1 && !sweep.window.adaptive &&
           !sweep.chunks && (sweep.is<InWindow>() || sweep.is<Weighted>());
}

/// A blend that is clamped to the image shows a border of `edge`.
bool can_pair(const Source& source) {
    const auto is_edge = [](const Remap& remap) {
        const auto* padded = std::get_if<Padded>(&remap);
        return padded != nullptr && padded->border == Border::edge;
    };
    return source.reads != Reads::matches && source.remaps.size() <= 1 &&
           all_of(source.remaps, is_edge) && all_of(axis::all, [&](Axis a) {
               return !source.sweeps[a] ||
                      ((a == axis::h || a == axis::w) && can_pair(*source.sweeps[a]));
           });
}

} // namespace

int lone_taps_of(std::int64_t taps, bool is_first_axis) {
    const auto least = static_cast<int>(taps % 4); // That leaves whole pairs on each side.
    return least == 1 && (is_first_axis || taps > 13) ? 5 : least;
}

void pair_taps(Reduce& reduce, const CostModel& model, std::span<const DType> sources_dtypes) {
    const auto& method = reduce.method;
    const bool is_exact = model.blends_exactly && method.reduction.is_linear() &&
                          reduce.precision.accumulator() == accumulators::codes;
    const bool is_close =
        model.blends_closely && method.sums_halves && method.weight == Weight::table;
    if ((!is_exact && !is_close) || reduce.precision.members.size() > 1 ||
        !method.admit.admits_all() || !method.statistics.empty() || method.has_rows()) {
        return;
    }
    for (std::size_t i = 0; i < reduce.sources.size(); ++i) {
        auto& source = reduce.sources[i];
        if (sources_dtypes[i] != DType::u8 || !can_pair(source)) {
            continue;
        }
        for (const Axis a : {axis::w, axis::h}) {
            if (auto& sweep = source.sweeps[a]; sweep && sweep->window.taps > 1) {
                sweep->pairs = {method.rounds_between_axes
                                    ? lone_taps_of(sweep->window.taps, a == axis::h)
                                    : 0};
                if (!is_exact) {
                    break;
                }
            }
        }
    }
}

bool may_round_between_axes(const Problem& problem, const CostModel& model) {
    // With fewer taps, the second axis would not average the roundings away.
    constexpr std::int64_t fewest_taps = 9;
    const auto is_fit = [&](Axis a) {
        const auto& window = problem.windows[a];
        return a != axis::h && a != axis::w
                   ? !window || window->taps == 1
                   : window && window->taps >= fewest_taps && window->taps % 2 == 1 &&
                         window->taps <= model.max_unrolled && !window->overhangs();
    };
    return model.blends_closely && model.blends_exactly && problem.is_gaussian &&
           problem.input.dtype == DType::u8 && problem.region.border == Border::edge &&
           all_of(axis::all, is_fit);
}

bool may_blend_rows(const Warp& warp, const CostModel& model) {
    const auto& sampler = warp.sampler;
    return model.blends_closely && sampler.gives == Sampler::Gives::linear &&
           !sampler.premultiplies && warp.input.dtype == DType::u8 &&
           warp.output.dtype == DType::u8 && !warp.stations.conversion.scales &&
           !warp.stations.admit.has_mask();
}

} // namespace fragpool::plan
