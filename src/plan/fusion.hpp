#pragma once

#include "plan/cost_model.hpp"
#include "plan/plan.hpp"

// What can be saved in a plan that was joined from many. Neither changes a result.

namespace fragpool::plan {

/// Drops the passes that no output needs.
void cull(Plan& plan);

/// Moves each map and conversion into a neighbour's read or write, where that costs less.
void fuse(Plan& plan, const CostModel& model);

/// The kernel and the maps around it, for people.
std::string describe(const Pass& pass);

} // namespace fragpool::plan
