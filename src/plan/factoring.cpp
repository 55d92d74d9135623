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

/// Of the first `count` windows, keeps those that can touch the input. Returns how many it skipped.
std::int64_t keep_those_touching(Window& window, std::int64_t count) {
    const auto last =
        std::min(count - 1, floor_div(window.inputs - 1 + window.before, window.stride));
    const auto first = std::clamp<std::int64_t>(
        ceil_div(window.before - window.extent() + 1, window.stride), 0, last);
    window.outputs = last - first + 1;
    window.before -= first * window.stride;
    return first;
}

/// The windows without their first taps.
Window after(Window window, std::int64_t taps) {
    window.taps -= taps;
    window.before -= taps * window.dilation;
    return window;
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
    const auto step = split.block_taps * window.dilation / window.stride;

    // Block j starts where window j does.
    Window blocks = window;
    blocks.taps = split.block_taps;
    const auto first = keep_those_touching(blocks, window.outputs + (split.blocks - 1) * step);
    const Window run{.inputs = blocks.outputs,
                     .outputs = window.outputs,
                     .taps = split.blocks,
                     .dilation = step,
                     .before = first};
    std::vector<Reading> readings{
        {reduce_factored(chain, input, a, {blocks, sweep.unrolled}, splits.subspan(1)),
         along(a, {run, sweep.unrolled})}};
    if (split.leftover > 0) {
        const auto rest = after(window, split.blocks * split.block_taps);
        readings.push_back({input, along(a, {rest, sweep.unrolled})});
    }
    return chain.reduce(readings);
}

/// Blocks of one stride tile the input, so each input lies in one of them. What a block gathers is
/// a run of consecutive outputs, which is a forward window.
Partial gather_factored(Chain& chain, const Partial& outputs, Axis a, const Window& whole) {
    const auto window = whole.cropped();
    const auto common = std::gcd(window.stride, window.dilation);
    const auto step = window.dilation / common;
    Window blocks = window;
    blocks.taps = window.stride / common;
    const auto count = window.taps / blocks.taps;
    if (whole.adaptive || whole.coverage() <= chain.model().short_axis || count < 2) {
        return chain.tree(outputs, along(a, {.window = whole, .transposed = true}));
    }
    const auto first = keep_those_touching(blocks, window.outputs + (count - 1) * step);
    const Window run{.inputs = window.outputs,
                     .outputs = blocks.outputs,
                     .taps = count,
                     .dilation = step,
                     .before = (count - 1) * step - first};
    const Sweep forward{run};
    std::vector<Reading> readings{
        {reduce_factored(chain, outputs, a, forward,
                         cheapest_factoring(forward, chain.model()).splits),
         along(a, {.window = blocks, .transposed = true})}};
    if (const auto rest = after(window, count * blocks.taps); rest.taps > 0) {
        readings.push_back({outputs, along(a, {.window = rest, .transposed = true})});
    }
    return chain.reduce(readings);
}

} // namespace fragpool::plan
