// From a request to its plan.

#pragma once

#include "core/request/settable.hpp"
#include "plan/cost_model.hpp"
#include "plan/plan.hpp"

namespace fragpool::plan {

/// The request has passed `check`. Its passes point at `settings`, or else at a copy of its own.
Result<Plan> make_plan(const Request& request, const Signature& signature, const CostModel& model,
                       std::shared_ptr<const Settings> settings = nullptr);

/// Its passes follow the values that are set later.
Planning planning_of(const SettableRequest& request, const Signature& signature);

} // namespace fragpool::plan
