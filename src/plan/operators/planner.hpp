#pragma once

#include "plan/cost_model.hpp"
#include "plan/plan.hpp"

namespace fragpool::plan {

/// The request has passed `check`. Its passes take their values from `values`, which starts as a
/// copy of it, and may be changed later.
Result<Plan> make_plan(const Request& request, const std::shared_ptr<const Request>& values,
                       const Signature& signature, const CostModel& model);

/// The same where nothing will change.
Result<Plan> make_plan(const Request& request, const Signature& signature, const CostModel& model);

/// Its passes follow the values that are set later.
Planning planning_of(const Settings& settings, const Signature& signature);

} // namespace fragpool::plan
