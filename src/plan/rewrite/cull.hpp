#pragma once

#include "plan/plan.hpp"

namespace fragpool::plan {

/// Drops the passes that no output needs, and a pool's values or indices that nothing reads.
void cull(Plan& plan);

} // namespace fragpool::plan
