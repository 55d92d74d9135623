#pragma once

#include "plan/cost_model.hpp"
#include "plan/plan.hpp"

// What can be saved in a plan that was joined from many. It changes no result.

namespace fragpool::plan {

/// Whether a map reads that argument only at its own texel.
bool is_in_place(const Map& map, const Map::Argument& argument);

/// Of all its cells, with its maps. An app's loops count once.
double cost_of(const Plan& plan, const Pass& pass, const CostModel& model);

/// Moves each map and conversion into a neighbour's read or write, where that costs less.
void fuse(Plan& plan, const CostModel& model);

/// The kernel and the maps around it, for people.
std::string describe(const Pass& pass);

} // namespace fragpool::plan
