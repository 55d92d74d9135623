#pragma once

#include "arguments.hpp"
#include "plan/cost_model.hpp"
#include "plan/plan.hpp"

namespace fuzz {

/// Aborts unless each pass is within what a shader can count and loop over, and a driver can bind.
/// Some of its ports get a runtime's storage.
void check_plan(const fragpool::plan::Plan& plan, const fragpool::plan::CostModel& model,
                Arguments& any);

} // namespace fuzz
