#pragma once

#include <fragpool/options.hpp>
#include <fragpool/result.hpp>

// What can be refused before the input's shape is known.

namespace fragpool {

inline constexpr int max_peaks = 256;

Result<void> check_pool(Reduction reduction, const PoolOptions& options);
Result<void> check_gradient(Reduction reduction, const PoolOptions& options);
Result<void> check_unpool(const UnpoolOptions& options);
Result<void> check_peaks(const PeakOptions& options);

/// The max pool that unpooling undoes.
PoolOptions pool_behind(const UnpoolOptions& options);

/// The max pool that a peak must equal.
PoolOptions pool_behind(const PeakOptions& options);

bool is_bounded(const Clamp& clamp);

} // namespace fragpool
