// A cost model is a guess. Tuning plans an operator under some other guesses, and times them.

#pragma once

#include "ops/jobs/job.hpp"

#include <chrono>

namespace fragpool::ops {

/// The plan that a tuning has chosen, or else the backend's own. Makes no GL call.
Result<Job> best_known_job(BackendState& backend, const plan::Planning& planning);

/// The fastest job, with the tensors of `current`, which is bound.
Result<Job> tuned(const BackendPtr& backend, const Job& current, const plan::Planning& planning,
                  std::chrono::milliseconds budget);

} // namespace fragpool::ops
