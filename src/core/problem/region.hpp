#pragma once

#include "core/problem/window.hpp"

#include <fragpool/options.hpp>
#include <fragpool/result.hpp>

// From the region that options ask for (sliding, adaptive, global or axes) to windows.

namespace fragpool {

/// The window of each axis. The shape and the options have passed their own checks.
Result<Windows> resolve_windows(const Shape& input, const PoolOptions& options);

/// Spreads one number, or one per spatial axis, over the axes. The others get `fallback`.
Result<Extent> per_spatial_axis(std::string_view name, const Sizes& values, Layout layout,
                                const Extent& fallback);

} // namespace fragpool
