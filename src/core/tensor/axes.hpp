#pragma once

#include <fragpool/shape.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

// Below the API every tensor has the same five axes, whatever its rank and layout.

namespace fragpool {

using Axis = std::size_t;

namespace axis {
inline constexpr Axis n = 0;
inline constexpr Axis d = 1;
inline constexpr Axis h = 2;
inline constexpr Axis w = 3;
inline constexpr Axis c = 4;
inline constexpr std::array all{n, d, h, w, c};
inline constexpr std::array innermost_first{c, w, h, d, n};
inline constexpr std::string_view letters = "ndhwc";

constexpr std::string_view letter(Axis a) {
    return letters.substr(a, 1);
}
} // namespace axis

template <class T>
using PerAxis = std::array<T, axis::all.size()>;

/// An axis that the layout lacks has size 1.
using Extent = PerAxis<std::int64_t>;

/// Outermost first.
std::vector<Axis> axes_of(Layout layout);
std::vector<Axis> spatial_axes_of(Layout layout);

/// Itself, or else one that has the same axes and then channels.
Layout with_channels(Layout layout);

Extent extent_of(const Shape& shape);
Shape shape_of(const Extent& extent, Layout layout);

/// Saturates rather than overflows.
std::int64_t elements_of(const Extent& extent);

/// The step of each listed axis when they are counted in row-major order; 0 for the others.
Extent row_major_steps(const Extent& extent, const std::vector<Axis>& order);

/// Whether host memory holds the elements in `ndhwc` order.
bool is_channels_last(const Shape& shape);

} // namespace fragpool
