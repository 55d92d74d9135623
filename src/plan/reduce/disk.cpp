// The rows are taken from the rim inwards, so that the blocks only ever grow, each from the one
// before.

#include "plan/reduce/disk.hpp"

#include "plan/reduce/tree.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace fragpool::plan {
namespace {

/// The longest power of two within the row at that distance from the centre.
std::int64_t block_for(std::int64_t radius, std::int64_t row) {
    const auto half = static_cast<unsigned>(std::sqrt(radius * radius - row * row));
    return std::bit_floor(2 * half + 1);
}

Sweep at_centre(Window window) {
    window.before -= window.taps / 2;
    window.taps = 1;
    return {window, true};
}

} // namespace

// A tap that is clamped to the image's edge stays within the disk, so none needs a mask.
void reduce_disk(Chain& chain, const Partial& input, const Sweeps& sweeps) {
    chain.plan().uses(Kind::factored);
    const auto& down = sweeps[axis::h]->window;
    auto across = sweeps[axis::w]->window;
    const auto radius = across.taps / 2;
    const auto padded = (across.outputs - 1) * across.stride + across.taps;
    // A row is four taps: two blocks above the centre, and two below.
    const auto most_rows = std::max<std::int64_t>(1, chain.model().max_taps / 4 - 1);

    auto blocks = input;
    std::int64_t block = 1;
    const auto rows_of = [&](Range rows) {
        Sweeps centre = along(axis::h, at_centre(down));
        centre[axis::w] = at_centre(across);
        centre[axis::h]->from = DiskRows{radius, block, rows};
        centre[axis::w]->from = DiskRows{radius, block, {0, 1}};
        return Reading{blocks, centre};
    };
    auto so_far = rows_of({radius, radius + 1});
    for (auto end = radius; end > 0;) {
        if (const auto longer = block_for(radius, end - 1); longer > block) {
            const Window over_blocks{.inputs = across.inputs,
                                     .outputs = padded - longer + 1,
                                     .taps = longer / block,
                                     .dilation = block,
                                     .before = across.before};
            blocks = reduce_tree(chain, blocks, along(axis::w, {over_blocks, true}));
            block = longer;
            across.inputs = over_blocks.outputs;
            across.before = 0;
        }
        auto begin = end - 1;
        while (begin > 0 && end - begin < most_rows && block_for(radius, begin - 1) == block) {
            --begin;
        }
        so_far = {chain.reduce(std::array{rows_of({begin, end}), so_far}), {}};
        end = begin;
    }
}

} // namespace fragpool::plan
