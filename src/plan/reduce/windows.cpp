// Costs are compared for each output texel, so the input's size sways the choice, and with it the
// programs, only where it crops a window, or where a second pass would take longer to start than
// the first to run.

#include "plan/reduce/windows.hpp"

#include "core/tensor/storage.hpp"
#include "plan/reduce/disk.hpp"
#include "plan/reduce/factoring.hpp"
#include "plan/reduce/tree.hpp"

#include <utility>

namespace fragpool::plan {
namespace {

/// Bands have their margins above and below, which the passes down the columns use up.
constexpr std::array axis_order{axis::h, axis::w, axis::d, axis::n, axis::c};

/// Unrolling puts a window's length into its programs. That pays only if the length is the same for
/// every input, which it is not once the window is cropped to a short axis.
bool unrolls(const Window& window, const CostModel& model) {
    const bool fits = window.taps < window.inputs || window.inputs > model.short_axis;
    return fits && window.taps <= 2 * model.short_axis + 1;
}

/// Whether a border makes the axis several times as long as it is.
bool is_mostly_margin(const Partial& input, Axis a) {
    const auto* padded =
        input.remaps.empty() ? nullptr : std::get_if<Padded>(&input.remaps.front());
    return padded != nullptr && input.extent[a] > 3 * padded->inner[a] + 64;
}

/// Takes an axis's margins out of the input's remap, so that passes along other axes do not work on
/// them, and gives the remap that puts them back. A constant keeps one place on each side, since
/// the other axes make something else of it, and that place is then repeated.
Padded defer_margins(Partial& input, Axis a) {
    auto& padded = std::get<Padded>(input.remaps.front());
    const bool is_constant = padded.border == Border::constant;
    const auto kept = is_constant ? 1 : 0;
    Padded later{.border = is_constant ? Border::edge : padded.border, .repeats = padded.repeats};
    later.has_margin[a] = true;
    later.before[a] = std::exchange(padded.before[a], kept) - kept;
    input.extent[a] = padded.inner[a] + kept + kept;
    return later;
}

struct Choice {
    double cost = 0;
    bool by_axis = false;
    PerAxis<Factoring> factorings{};
};

bool is_over_at_once(const Chain& chain, const Extent& extent, const Sweeps& sweeps) {
    const auto taps = taps_of(sweeps);
    const auto width = std::max(static_cast<double>(chain.method().texel_bytes(extent)) / 8, 1.0);
    const auto texels = static_cast<double>(texels_of(extent_after(extent, sweeps)));
    return taps <= chain.model().max_taps &&
           width * texels * static_cast<double>(taps) < chain.model().fetches_in_a_start;
}

Choice choose(const Chain& chain, const Extent& extent, const Sweeps& sweeps,
              bool must_separate = false) {
    const auto bytes = chain.method().texel_bytes(extent);
    Choice separate{.by_axis = true};
    bool overlaps = false;
    for (const Axis a : axis_order) {
        if (const auto& sweep = sweeps[a]) {
            separate.factorings[a] = cheapest_factoring(chain, *sweep, bytes);
            // Earlier passes still hold the rows that this axis will stride over.
            separate.cost = separate.cost * static_cast<double>(sweep->window.stride) +
                            separate.factorings[a].cost;
            overlaps = overlaps || (!sweep->window.adaptive && sweep->window.coverage() > 1);
        }
    }
    const auto element_bytes =
        static_cast<std::size_t>(lanes_of(extent[axis::c])) * size_of(chain.method().element);
    const Choice together{
        chain.model().texel_cost(static_cast<double>(taps_of(sweeps)), bytes, element_bytes)};
    const bool pays = overlaps && !is_over_at_once(chain, extent, sweeps) &&
                      separate.cost * chain.method().burden_of_scratch() < together.cost;
    return pays || must_separate ? separate : together;
}

} // namespace

Sweeps sweeps_over(const Problem& problem, const CostModel& model) {
    const auto windows = in_texels(problem.windows);
    Sweeps sweeps;
    for (const Axis a : axis::all) {
        if (const auto& window = windows[a]) {
            const bool is_weighted = problem.reducer.weight == Weight::table;
            const bool is_unrolled =
                problem.region.disk || (problem.reducer.lengths && unrolls(*window, model));
            sweeps[a] = {.window = is_unrolled || is_weighted ? *window : window->cropped(),
                         .unrolled = is_unrolled};
            if (is_weighted) {
                sweeps[a]->from = Weighted{};
            }
        }
    }
    return sweeps;
}

double cost_of_windows(const Chain& chain, const Extent& extent, const Sweeps& sweeps) {
    return choose(chain, extent, sweeps).cost;
}

void reduce_windows(Chain& chain, const Problem& problem, Partial partial, const Sweeps& sweeps) {
    if (problem.region.disk && problem.region.window[0] > 1) {
        reduce_disk(chain, partial, sweeps);
        return;
    }
    if (problem.reducer.reduction.ranks() && problem.reducer.lengths) {
        chain.reduce({partial, sweeps});
        return;
    }
    // Or a long border would cost the product of its lengths.
    PerAxis<std::optional<Padded>> deferred;
    bool defers = false;
    bool is_first = true;
    for (const Axis a : axis_order) {
        if (sweeps[a] && !std::exchange(is_first, false) && is_mostly_margin(partial, a)) {
            deferred[a] = defer_margins(partial, a);
            defers = true;
        }
    }
    const auto choice = choose(chain, partial.extent, sweeps, defers);
    if (!choice.by_axis) {
        reduce_tree(chain, partial, sweeps);
        return;
    }
    int axes = 0;
    for (const Axis a : axis_order) {
        if (auto& margins = deferred[a]) {
            margins->inner = partial.extent;
            partial.remaps = {*margins};
            partial.extent[a] = sweeps[a]->window.inputs;
        }
        if (sweeps[a]) {
            partial =
                reduce_factored(chain, partial, a, *sweeps[a], choice.factorings[a].block_taps);
            ++axes;
        }
    }
    chain.plan().uses(axes > 1 ? Kind::separable : Kind::direct);
}

} // namespace fragpool::plan
