// Sliding, adaptive and global windows: in one pass, or an axis at a time.

#pragma once

#include "plan/reduce/chain.hpp"

namespace fragpool::plan {

/// The sweeps of a problem's windows, unrolled where that pays.
Sweeps sweeps_over(const Problem& problem, const CostModel& model);

/// What `reduce_windows` costs for each output texel.
double cost_of_windows(const Chain& chain, const Extent& extent, const Sweeps& sweeps);

/// One pass or tree for all axes, or a run of passes for each.
void reduce_windows(Chain& chain, const Problem& problem, Partial partial, const Sweeps& sweeps);

} // namespace fragpool::plan
