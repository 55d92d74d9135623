#pragma once

#include "plan/cost_model.hpp"
#include "plan/plan.hpp"

namespace fragpool::plan {

/// Appends the passes that pool `input` into `outputs`: the values and, if asked, the indices.
void add_pool(Plan& plan, const Problem& problem, const CostModel& model, SlotId input,
              std::vector<SlotId> outputs);

Plan plan_pool(const Problem& problem, const CostModel& model);

} // namespace fragpool::plan
