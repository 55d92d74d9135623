#pragma once

#include "plan/plan.hpp"

namespace fragpool::plan {

/// Settles each pass whose dispatch is `automatic`.
void choose_dispatches(Plan& plan);

} // namespace fragpool::plan
