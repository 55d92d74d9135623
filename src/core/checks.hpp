#pragma once

#include <fragpool/options.hpp>
#include <fragpool/result.hpp>

#include <string_view>

// What can be refused by looking at a tensor alone, or at options alone.

namespace fragpool {

inline constexpr int max_peaks = 4096;

/// `role` names the tensor in the message.
Result<void> check_tensor(const Shape& shape, DType dtype, std::string_view role);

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
