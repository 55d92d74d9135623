#include "plan/factoring.hpp"

#include "core/arithmetic.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fragpool::plan {
namespace {

/// The cheapest way to share a window among `passes` passes, each taking about the same.
std::optional<Factoring> factor_into(const Chain& chain, Window window, int passes,
                                     std::size_t bytes) {
    const auto& model = chain.model();
    if (passes == 1) {
        return Factoring{{}, model.texel_cost(window.reach(), bytes)};
    }
    // Blocks start on multiples of the stride, and lie at least two strides apart.
    const auto unit = window.stride / std::gcd(window.stride, window.dilation);
    const auto taps = window.taps;
    const auto even = std::llround(std::pow(static_cast<double>(taps), 1.0 / passes));
    constexpr std::int64_t leeway = 3;
    std::optional<Factoring> best;
    for (auto blocks = std::max<std::int64_t>(2, even - leeway); blocks <= even + leeway;
         ++blocks) {
        const auto spacing = taps / blocks / unit * unit;
        const auto rest = taps - blocks * spacing;
        const auto split = chain.arithmetic().reduction->selects()
                               ? Split{blocks, spacing, spacing + rest, 0}
                               : Split{blocks, spacing, spacing, rest};
        if (spacing < 2 * unit || blocks + split.leftover > model.max_taps) {
            continue;
        }
        window.taps = split.block_taps;
        if (auto factoring = factor_into(chain, window, passes - 1, bytes)) {
            factoring->splits.insert(factoring->splits.begin(), split);
            factoring->cost += model.texel_cost(blocks + split.leftover, bytes);
            best = best && best->cost <= factoring->cost ? best : factoring;
        }
    }
    return best;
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

Factoring cheapest_factoring(const Chain& chain, const Sweep& sweep, std::size_t bytes) {
    const auto& model = chain.model();
    Factoring best{{}, model.texel_cost(sweep.taps(), bytes)};
    if (sweep.window.adaptive || sweep.window.outputs == 1 ||
        (!sweep.unrolled && sweep.taps() <= model.short_axis)) {
        return best;
    }
    // More passes than the bound on taps calls for pay only for narrow texels, and only where no
    // leftover keeps one more texture alive.
    const auto needed = std::log(static_cast<double>(sweep.window.taps)) /
                        std::log(static_cast<double>(model.max_taps) / 2);
    const int fewest = std::max(2, static_cast<int>(std::ceil(needed)));
    const bool may_add = sweep.unrolled && bytes <= 4 && chain.arithmetic().reduction->selects();
    for (int passes = fewest; passes <= fewest + (may_add ? 1 : 0); ++passes) {
        const auto factoring = factor_into(chain, sweep.window, passes, bytes);
        best = factoring && factoring->cost < best.cost ? *factoring : best;
    }
    return best;
}

Partial reduce_factored(Chain& chain, const Partial& input, Axis a, const Sweep& sweep,
                        std::span<const Split> splits) {
    const auto& window = sweep.window;
    if (splits.empty()) {
        return chain.tree(input, along(a, sweep));
    }
    chain.plan().uses(Kind::factored);
    const auto& split = splits.front();
    const auto step = split.spacing * window.dilation / window.stride;

    // Block j starts where window j does.
    Window blocks = window;
    blocks.taps = split.block_taps;
    blocks.outputs = window.outputs + (split.blocks - 1) * step;
    // A short window has few blocks in the padding, and with them its run needs no test of range.
    const bool keeps_all =
        sweep.unrolled && blocks.outputs <= 2 * window.outputs + chain.model().short_axis;
    const auto first = keeps_all ? 0 : keep_those_touching(blocks, blocks.outputs);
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
        {reduce_factored(
             chain, outputs, a, forward,
             cheapest_factoring(chain, forward, chain.texel_bytes(outputs.extent)).splits),
         along(a, {.window = blocks, .transposed = true})}};
    if (const auto rest = after(window, count * blocks.taps); rest.taps > 0) {
        readings.push_back({outputs, along(a, {.window = rest, .transposed = true})});
    }
    return chain.reduce(readings);
}

} // namespace fragpool::plan
