#pragma once

#include "workload.hpp"

#include <fragpool/backend.hpp>

#include <filesystem>

// Each throws, with the reason, if it cannot run or if its result is wrong.

namespace bench {

/// A prepared operator on a resident input.
Contender fragpool_resident(fragpool::Backend& backend, const Workload& workload);

/// The same with an upload before each run and a download after it.
Contender fragpool_with_transfers(fragpool::Backend& backend, const Workload& workload);

/// The same with the GL calls of a draw skipped, which leaves the library's own host time.
Contender fragpool_muted(const Workload& workload);

/// A pass that fetches one texel for each one of the same output: no pool can be faster.
Contender copy_floor(const Workload& workload);

/// The draws that `tfjs/capture.cjs` recorded. With `band`, a slow one shades only some rows.
Contender tfjs(const Workload& workload, const std::filesystem::path& captures, bool band);

Contender xnnpack(const Workload& workload);

} // namespace bench
