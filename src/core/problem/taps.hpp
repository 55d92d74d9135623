// The weights of a window's taps.

#pragma once

#include "core/problem/window.hpp"
#include "core/request/settings.hpp"

#include <fragpool/result.hpp>

namespace fragpool {

/// Refuses weights that do not fit the windows of a tensor in that layout.
Result<void> check_taps(const Settings& settings, Layout layout, const Windows& windows);

/// On a spatial axis whose window has `length` taps. For an average they add up to 1.
std::vector<float> weights_on(Axis a, std::int64_t length, const Settings& settings, bool averages);

} // namespace fragpool
