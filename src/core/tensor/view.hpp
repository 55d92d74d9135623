// One step from tensors to a view of them. It can be taken again from tensors that are stored in
// another way, which is how a pipeline follows a new binding.

#pragma once

#include "core/tensor/shape.hpp"

#include <fragpool/yuv.hpp>

#include <variant>

namespace fragpool {

/// The same texels in the same order.
struct Reshaped {};

struct Cropped {
    Extent origin;
};

/// From a position in the view to one in what it shows: x and y swap, and then count backwards.
struct Oriented {
    bool swaps = false;
    bool flips_x = false;
    bool flips_y = false;

    bool operator==(const Oriented&) const = default;
};

/// Lane `i` of group `g` shows the channel `4 * g + channels[i]`. That holds a list and a range.
struct Picked {
    std::array<std::int64_t, 4> channels;
};

inline constexpr std::size_t max_planes = 3;

/// Planes as RGB.
struct Decoded {
    YuvFormat format;
    YuvOptions options;
    int pixel_stride = 1; ///< Of U and V, where each has a plane.

    bool operator==(const Decoded&) const = default;
};

using View = std::variant<Reshaped, Cropped, Oriented, Picked, Decoded>;

} // namespace fragpool
