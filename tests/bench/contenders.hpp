#pragma once

#include "workload.hpp"

#include <fragpool/backend.hpp>

#include <filesystem>

// Each throws, with the reason, if it cannot run or if its result is wrong.

namespace bench {

enum class Extra { none, indices, transfers, into_buffer };
/// Changes an operator before its result is checked.
using Adjust = void (*)(fragpool::Operator&);

/// A prepared operator on a resident input, in a backend of its own. With `transfers`, an upload
/// comes before each run and a download after it. With `into_buffer`, a pipeline writes a dense
/// buffer.
Contender this_build(const Workload& workload, const fragpool::BackendOptions& options,
                     Extra extra = Extra::none, Adjust adjust = nullptr);

/// What `this_build` is for a case that is `in_runtime`.
Contender in_runtimes_memory(const Workload& workload, const fragpool::BackendOptions& options);
Contender runtimes_shader(const Workload& workload, bool has_tiles);

/// The same for one texel, which leaves what a dispatch and its barrier cost.
Contender idle_dispatch(const Workload& workload);

/// Records that many maps and filters of the input, and finishes them. It runs nothing.
Contender finishing(const Workload& workload, int calls);

/// `this_build` with the GL calls of a draw skipped, which leaves the library's own host time.
Contender muted(const Workload& workload);

/// As the files in `release` wrap it.
Contender last_release(const Workload& workload, const std::filesystem::path& module,
                       fragpool::Dispatch dispatch);

/// A pass that fetches one texel for each one of the same output: no pool can be faster.
Contender copy_floor(const Workload& workload);

/// The shaders of by_hand.hpp, whose results are within two codes.
Contender hand_written(const Workload& workload);

/// The draws that `capture_tfjs.cjs` recorded.
Contender tfjs(const Workload& workload, const std::filesystem::path& captures);

// On one core.
Contender xnnpack(const Workload& workload);
Contender opencv(const Workload& workload);

} // namespace bench
