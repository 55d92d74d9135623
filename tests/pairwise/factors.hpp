#pragma once

#include "pairwise/covering.hpp"
#include "plan/cost_model.hpp"

namespace test {

/// All that a call can vary, and what the manual says of which go together.
const Covering& calls_and_plans();

/// Under it, a small tensor takes the plans that a frame takes on the mix's class of GPU.
fragpool::plan::CostModel model_of(const Mix& mix, const fragpool::Capabilities& driver);

} // namespace test
