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

/// Adjacent taps are fetched as one blend, from the first on.
struct Pairs {
    int lone_taps = 0; ///< So many in the middle are fetched alone.

    bool operator==(const Pairs&) const = default;
};

/// The taps of each fetch.
std::vector<Range> fetches_of(std::int64_t taps, const std::optional<Pairs>& pairs);

/// One fetch that stands for one or two weighted taps.
struct Blend {
    float offset; ///< In whole 256ths, as a texture unit would round it.
    float first_weight;
    float second_weight;
};
Blend blend_for(std::span<const float> weights, const Range& taps);

} // namespace fragpool
