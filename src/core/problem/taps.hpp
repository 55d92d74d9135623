#pragma once

#include "core/problem/window.hpp"

#include <fragpool/options.hpp>
#include <fragpool/result.hpp>

// The weights of a window's taps.

namespace fragpool {

inline bool has_taps(const PoolOptions& options) {
    return !options.taps.empty() || !options.sigma.empty();
}

/// Refuses weights that do not fit the windows of a tensor in that layout.
Result<void> check_taps(const PoolOptions& options, Layout layout, const Windows& windows);

/// On a spatial axis whose window has `length` taps. For an average they add up to 1.
std::vector<float> weights_on(Axis a, std::int64_t length, const PoolOptions& options,
                              bool averages);

} // namespace fragpool
