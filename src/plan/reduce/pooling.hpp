// What the plans of all pools share, whatever their region.

#pragma once

#include "plan/reduce/chain.hpp"

#include <functional>

namespace fragpool::plan {

/// A plan with the pool's inputs, and no pass yet.
Plan begin_pool(const Problem& problem, const std::string& name);

/// Those inputs, as a chain starts from them.
Partial elements_for(Chain& chain, const Problem& problem);

/// Adds the passes that take the elements to one cell for each result.
using Sweeping = std::function<void(Chain&, const Partial& elements)>;

Sweeping windows_of(const Problem& problem, const CostModel& model);

/// Pools the plan's input into new slots of that shape: the values, and the indices if there are
/// any.
std::vector<SlotId> pool_region(Plan& plan, const Problem& problem, const CostModel& model,
                                const Shape& shape, const Sweeping& sweep);

/// Does the like of that.
using Pooling = std::function<std::vector<SlotId>(Plan&, const Shape&, const Sweeping&)>;

/// A plan of that pooling, over the problem's windows or its bins.
Result<Plan> plan_over_region(const Problem& problem, const CostModel& model,
                              const std::string& name, const Pooling& pooling);
/// The same for bins in a table.
Result<Plan> plan_bins(const Problem& problem, const CostModel& model, const std::string& name,
                       const Pooling& pooling);

/// Makes them the plan's outputs.
void end_pool(Plan& plan, std::span<const SlotId> results);

} // namespace fragpool::plan
