#include "plan/factoring.hpp"

#include "core/arithmetic.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fragpool::plan {
namespace {

/// The split that leaves the fewest taps if `passes` passes share the window evenly.
std::optional<Split> best_split(const Window& window, int passes, std::int64_t max_taps) {
    // Blocks start on multiples of the stride, and lie at least two strides apart.
    const auto unit = window.stride / std::gcd(window.stride, window.dilation);
    const auto even = std::llround(std::pow(static_cast<double>(window.taps), 1.0 / passes));
    constexpr std::int64_t leeway = 3;

    std::optional<Split> best;
    double fewest = 0;
    for (auto blocks = std::max<std::int64_t>(2, even - leeway); blocks <= even + leeway;
         ++blocks) {
        const auto block_taps = window.taps / blocks / unit * unit;
        const auto leftover = window.taps - blocks * block_taps;
        const auto taps =
            static_cast<double>(blocks + leftover) +
            (passes - 1) * std::pow(static_cast<double>(block_taps), 1.0 / (passes - 1));
        if (block_taps >= 2 * unit && blocks + leftover <= max_taps && (!best || taps < fewest)) {
            best = Split{blocks, block_taps, leftover};
            fewest = taps;
        }
    }
    return best;
}

std::optional<Factoring> factor_into(Window window, int passes, const CostModel& model) {
    Factoring factoring{{}, 0};
    for (; passes > 1; --passes) {
        const auto split = best_split(window, passes, model.max_taps);
        if (!split) {
            return std::nullopt;
        }
        factoring.splits.push_back(*split);
        factoring.cost += model.write + static_cast<double>(split->blocks + split->leftover);
        window.taps = split->block_taps;
    }
    factoring.cost += model.write + static_cast<double>(window.reach());
    return factoring;
}

} // namespace

Factoring cheapest_factoring(const Sweep& sweep, const CostModel& model) {
    Factoring whole{{}, model.write + static_cast<double>(sweep.taps())};
    if (sweep.window.adaptive || sweep.window.outputs == 1 ||
        (!sweep.unrolled && sweep.taps() <= model.short_axis)) {
        return whole;
    }
    // More passes than the bound on taps calls for save little, and each needs a texture.
    const auto needed = std::log(static_cast<double>(sweep.window.taps)) /
                        std::log(static_cast<double>(model.max_taps) / 2);
    const auto factoring =
        factor_into(sweep.window, std::max(2, static_cast<int>(std::ceil(needed))), model);
    return factoring && factoring->cost < whole.cost ? *factoring : whole;
}

Partial reduce_factored(Chain& chain, const Partial& input, Axis a, const Sweep& sweep,
                        std::span<const Split> splits) {
    const auto& window = sweep.window;
    if (splits.empty()) {
        return chain.tree(input, along(a, sweep));
    }
    chain.plan().uses(Kind::factored);
    const auto& split = splits.front();
    const auto block_length = split.block_taps * window.dilation;
    const auto step = block_length / window.stride;

    // Block j starts where window j does. Only those that can touch the input are computed.
    Window blocks = window;
    blocks.taps = split.block_taps;
    const auto last = std::min(window.outputs - 1 + (split.blocks - 1) * step,
                               floor_div(window.inputs - 1 + window.before, window.stride));
    const auto first = std::clamp<std::int64_t>(
        ceil_div(window.before - blocks.extent() + 1, window.stride), 0, last);
    blocks.outputs = last - first + 1;
    blocks.before -= first * window.stride;

    const Window run{.inputs = blocks.outputs,
                     .outputs = window.outputs,
                     .taps = split.blocks,
                     .dilation = step,
                     .before = first};
    std::vector<Reading> readings{
        {reduce_factored(chain, input, a, {blocks, sweep.unrolled}, splits.subspan(1)),
         along(a, {run, sweep.unrolled})}};
    if (split.leftover > 0) {
        Window rest = window;
        rest.taps = split.leftover;
        rest.before -= split.blocks * block_length;
        readings.push_back({input, along(a, {rest, sweep.unrolled})});
    }
    return chain.reduce(readings);
}

} // namespace fragpool::plan
