#pragma once

#include "plan/fold_chain.hpp"

#include <vector>

// A long window that overlaps its neighbours shares work with them. One pass folds short blocks at
// every stride; the next folds a dilated run of those blocks, plus the taps left over. The blocks
// are a window themselves, and may be factored again. Nothing is subtracted, so nothing cancels.

namespace fragpool::plan {

/// A window as `blocks` blocks of `block_taps` taps, then `leftover` taps.
struct Split {
    std::int64_t blocks;
    std::int64_t block_taps;
    std::int64_t leftover;
};

struct Factoring {
    std::vector<Split> splits; ///< Outermost first; none for a single pass.
    double cost;               ///< For each output texel.
};

Factoring cheapest_factoring(const Sweep& sweep, const CostModel& model);

/// Folds `input` along one axis.
Stage fold_factored(FoldChain& chain, const Stage& input, Axis a, const Sweep& sweep,
                    std::span<const Split> splits);

} // namespace fragpool::plan
