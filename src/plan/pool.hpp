#pragma once

#include "plan/chain.hpp"

#include <functional>

// What the plans of all pools share, whatever their region.

namespace fragpool::plan {

/// A plan with the pool's inputs, and no pass yet.
Plan begin_pool(const Problem& problem);

/// Adds the passes that take the elements to one cell for each result.
using Region = std::function<void(Chain&, const Partial& elements)>;

/// Pools the plan's input into new slots of that shape: the values, and the indices if there are
/// any.
std::vector<SlotId> pool_region(Plan& plan, const Problem& problem, const CostModel& model,
                                const Shape& shape, const Region& region);

/// Makes them the plan's outputs.
void end_pool(Plan& plan, std::span<const SlotId> results);

} // namespace fragpool::plan
