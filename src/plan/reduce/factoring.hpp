// A long window that overlaps its neighbours shares work with them. One pass reduces short blocks
// at every stride; the next reduces a dilated run of those blocks, plus the taps left over. A max
// or a min takes those as one more block, which overlaps. The blocks are a window themselves, and
// may be factored again. Nothing is subtracted, so nothing cancels.

#pragma once

#include "plan/reduce/chain.hpp"

#include <vector>

namespace fragpool::plan {

struct Factoring {
    std::vector<std::int64_t> block_taps; ///< Outermost first; none for a single pass.
    double cost;                          ///< For each output texel.
};

/// For scratch texels of that many bytes.
Factoring cheapest_factoring(const Chain& chain, const Sweep& sweep, std::size_t bytes);

/// Reduces `input` along one axis.
Partial reduce_factored(Chain& chain, const Partial& input, Axis a, const Sweep& sweep,
                        std::span<const std::int64_t> block_taps);

/// The transpose: gives each input of the window the reduction of the outputs that cover it.
Partial gather_factored(Chain& chain, const Partial& outputs, Axis a, const Window& uncropped);

} // namespace fragpool::plan
