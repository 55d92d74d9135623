// From the region that options ask for (sliding, adaptive, global or axes) to windows.

#pragma once

#include "core/problem/window.hpp"
#include "core/request/request.hpp"

#include <fragpool/result.hpp>

namespace fragpool {

/// The window of each axis. The shape and the region have passed their own checks. An axis
/// that would pass through has none, unless its one tap `is_weighted`.
Result<Windows> resolve_windows(const Shape& input, const Region& region, bool is_weighted);

/// Spreads one number, or one per spatial axis, over the axes. The others get `fallback`.
Result<Extent> per_spatial_axis(std::string_view name, const Sizes& values, Layout layout,
                                const Extent& fallback);

} // namespace fragpool
