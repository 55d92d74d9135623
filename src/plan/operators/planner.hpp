#pragma once

#include "core/request/settable.hpp"
#include "plan/cost_model.hpp"
#include "plan/plan.hpp"

namespace fragpool::plan {

/// The request has passed `check`. Its passes point at `settings`, which may be changed later.
Result<Plan> make_plan(const Request& request, const std::shared_ptr<const Settings>& settings,
                       const Signature& signature, const CostModel& model);

/// The same where nothing will change.
Result<Plan> make_plan(const Request& request, const Signature& signature, const CostModel& model);

/// Its passes follow the values that are set later.
Planning planning_of(const SettableRequest& request, const Signature& signature);

} // namespace fragpool::plan
