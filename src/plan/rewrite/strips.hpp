#pragma once

#include "plan/cost_model.hpp"
#include "plan/plan.hpp"

// A plan in parts: for less memory, for many boxes, and for draws that a phone would reset.

namespace fragpool::plan {

/// The same results in `count` turns along one axis. Scratch that lives within a turn holds only
/// what that turn reads. The slots of `plan` keep their numbers.
Plan in_strips(const Plan& plan, Axis a, std::int64_t count);

/// Cuts each pass that would take longer than the model allows a draw.
void cut_long_draws(Plan& plan, const CostModel& model);

} // namespace fragpool::plan
