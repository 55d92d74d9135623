#pragma once

#include "plan/cost_model.hpp"
#include "plan/plan.hpp"

namespace fragpool::plan {

/// Max pool, list what equals it, then merge the one-entry lists until one is left for each image.
Plan plan_peaks(const Problem& pool, const PeakOptions& options, const CostModel& model);

} // namespace fragpool::plan
