// A window of `k` taps takes about `2 * sqrt(k)` in two passes. The search tries the counts of
// blocks near that root.

#include "plan/reduce/factoring.hpp"

#include "core/arithmetic.hpp"
#include "plan/reduce/tree.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fragpool::plan {
namespace {

/// Blocks start on multiples of the stride, which is every so many taps.
std::int64_t unit_of(const Window& window) {
    return window.stride / std::gcd(window.stride, window.dilation);
}

bool may_overlap(const Chain& chain, const Window& window) {
    return chain.method().reduction.selects() && unit_of(window) == 1;
}

/// The cheapest way to share a window among `passes` passes, each taking about the same.
std::optional<Factoring> factor_into(const Chain& chain, Window window, int passes,
                                     std::size_t bytes) {
    const auto& model = chain.model();
    if (passes == 1) {
        return Factoring{{}, model.texel_cost(static_cast<double>(window.reach()), bytes, bytes)};
    }
    const auto unit = unit_of(window);
    const bool overlaps = may_overlap(chain, window);
    const auto taps = window.taps;
    const auto even = std::llround(std::pow(static_cast<double>(taps), 1.0 / passes));
    // A count near the root may leave fewer taps over than the root itself.
    constexpr std::int64_t leeway = 3;
    std::optional<Factoring> best;
    for (auto blocks = std::max<std::int64_t>(2, even - leeway); blocks <= even + leeway;
         ++blocks) {
        window.taps = overlaps ? ceil_div(taps, blocks) : taps / blocks / unit * unit;
        if (window.taps < 2 * unit) {
            break;
        }
        const auto fetches =
            overlaps ? ceil_div(taps, window.taps) : taps / window.taps + taps % window.taps;
        auto factoring = factor_into(chain, window, passes - 1, bytes);
        if (factoring && fetches <= model.max_taps) {
            factoring->block_taps.insert(factoring->block_taps.begin(), window.taps);
            factoring->cost += model.texel_cost(static_cast<double>(fetches), bytes, bytes);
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
    Factoring best{{}, model.texel_cost(static_cast<double>(sweep.taps()), bytes, bytes)};
    if (sweep.window.adaptive || sweep.is<Weighted>() || !chain.method().statistics.empty() ||
        sweep.window.outputs == 1 || (!sweep.unrolled && sweep.taps() <= model.short_axis)) {
        return best;
    }
    // More passes than the bound on taps calls for pay only for narrow texels, and only where no
    // leftover keeps one more texture alive.
    const auto needed = std::log(static_cast<double>(sweep.window.taps)) /
                        std::log(static_cast<double>(model.max_taps) / 2);
    const int fewest = std::max(2, static_cast<int>(std::ceil(needed)));
    const bool may_add = sweep.unrolled && bytes <= 4 && may_overlap(chain, sweep.window);
    for (int passes = fewest; passes <= fewest + (may_add ? 1 : 0); ++passes) {
        const auto factoring = factor_into(chain, sweep.window, passes, bytes);
        best = factoring && factoring->cost * chain.method().burden_of_scratch() < best.cost
                   ? *factoring
                   : best;
    }
    return best;
}

Partial reduce_factored(Chain& chain, const Partial& input, Axis a, const Sweep& sweep,
                        std::span<const std::int64_t> block_taps) {
    const auto& window = sweep.window;
    if (block_taps.empty()) {
        return reduce_tree(chain, input, along(a, sweep));
    }
    chain.plan().uses(Kind::factored);
    Window blocks = window;
    blocks.taps = block_taps.front();
    const auto count = window.taps / blocks.taps;
    const auto leftover = after(window, count * blocks.taps);
    const bool overlaps = leftover.taps > 0 && may_overlap(chain, window);

    // Block j starts where window j does.
    const auto in_blocks = [&](std::int64_t taps) {
        return taps * window.dilation / window.stride;
    };
    const auto last = in_blocks(overlaps ? window.taps - blocks.taps : (count - 1) * blocks.taps);
    blocks.outputs = window.outputs + last;
    // A short window has few blocks in the padding, and with them its run needs no test of range.
    const bool keeps_all =
        sweep.unrolled && blocks.outputs <= 2 * window.outputs + chain.model().short_axis;
    const auto first = keeps_all ? 0 : keep_those_touching(blocks, blocks.outputs);
    Window over_blocks{.inputs = blocks.outputs,
                       .outputs = window.outputs,
                       .taps = count,
                       .dilation = in_blocks(blocks.taps),
                       .before = first};
    const auto reduced =
        reduce_factored(chain, input, a, {blocks, sweep.unrolled}, block_taps.subspan(1));
    std::vector<Reading> readings{{reduced, along(a, {over_blocks, sweep.unrolled})}};
    if (overlaps) {
        over_blocks.taps = 1;
        over_blocks.before -= last;
        readings.push_back({reduced, along(a, {over_blocks, true})});
    } else if (leftover.taps > 0) {
        readings.push_back({input, along(a, {leftover, sweep.unrolled})});
    }
    return chain.reduce(readings);
}

/// Blocks of one stride tile the input, so each input lies in one of them. What a block gathers is
/// a run of consecutive outputs, which is a forward window.
Partial gather_factored(Chain& chain, const Partial& outputs, Axis a, const Window& uncropped) {
    const auto window = uncropped.cropped();
    const auto common = std::gcd(window.stride, window.dilation);
    const auto step = window.dilation / common;
    Window blocks = window;
    blocks.taps = window.stride / common;
    const auto count = window.taps / blocks.taps;
    if (uncropped.adaptive || uncropped.coverage() <= chain.model().short_axis || count < 2) {
        return reduce_tree(chain, outputs, along(a, {.window = uncropped, .from = Transposed{}}));
    }
    const auto first = keep_those_touching(blocks, window.outputs + (count - 1) * step);
    const Window over_blocks{.inputs = window.outputs,
                             .outputs = blocks.outputs,
                             .taps = count,
                             .dilation = step,
                             .before = (count - 1) * step - first};
    const Sweep forward{over_blocks};
    std::vector<Reading> readings{
        {reduce_factored(
             chain, outputs, a, forward,
             cheapest_factoring(chain, forward, chain.method().texel_bytes(outputs.extent))
                 .block_taps),
         along(a, {.window = blocks, .from = Transposed{}})}};
    if (const auto rest = after(window, count * blocks.taps); rest.taps > 0) {
        readings.push_back({outputs, along(a, {.window = rest, .from = Transposed{}})});
    }
    return chain.reduce(readings);
}

} // namespace fragpool::plan
