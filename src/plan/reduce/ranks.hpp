// A median or a percentile of more elements than a fragment can sort.

#pragma once

#include "plan/reduce/pooling.hpp"

namespace fragpool::plan {

/// Finds each result's key a few bits at a time, from the top, by counting elements.
SlotId find_by_rank(Plan& plan, const Problem& problem, const CostModel& model, const Shape& shape,
                    const Sweeping& sweep);

} // namespace fragpool::plan
