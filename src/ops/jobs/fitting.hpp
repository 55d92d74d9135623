// Which of a plan's forms a job runs: the one with the fewest strips that fits the memory limit.

#pragma once

#include "ops/jobs/places.hpp"

namespace fragpool::ops {

/// Lays the places out again if they do not fit as they are. What only `replaced` holds counts as
/// free.
Result<void> fit(BackendState& backend, const plan::Plan& whole, Places& places,
                 const Places* replaced = nullptr);

} // namespace fragpool::ops
