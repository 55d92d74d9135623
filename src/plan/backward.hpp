#pragma once

#include "plan/cost_model.hpp"
#include "plan/plan.hpp"

// A fragment cannot scatter, so these run a pool's windows backwards: each input position gathers
// from the outputs whose windows cover it.

namespace fragpool::plan {

Plan plan_gradient(const Problem& pool, DType dtype, const CostModel& model);
Plan plan_unpool(const Problem& pool, const CostModel& model);

} // namespace fragpool::plan
