#pragma once

#include "plan/pool.hpp"

// Counting elements into bins: for a histogram, and to find an element by its rank.

namespace fragpool::plan {

/// The problem's reducer, with counters that suit its region, and with room for so many bins.
Reducer counting_by(const Problem& problem, const CostModel& model, std::int64_t bins);

/// Finds each result's key a few bits at a time, from the top.
SlotId find_by_rank(Plan& plan, const Problem& problem, const CostModel& model, const Shape& shape,
                    const Region& region);

} // namespace fragpool::plan
