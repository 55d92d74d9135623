// One step from tensors to a view of them. It can be taken again from tensors that are stored in
// another way, which is how a pipeline follows a new binding.

#pragma once

#include "core/tensor/packing.hpp"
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

    bool is_v_first() const { return format == YuvFormat::nv21 || format == YuvFormat::yv12; }
    bool operator==(const Decoded&) const = default;
};

/// The shares of red and blue in luma, in GLSL.
constexpr std::string_view luma_shares(YuvMatrix matrix) {
    constexpr std::array shares{"vec2(0.299, 0.114)", "vec2(0.2126, 0.0722)",
                                "vec2(0.2627, 0.0593)"};
    return shares[static_cast<std::size_t>(matrix)];
}

/// One plane of bytes as elements in host order. That is how a dma-buf holds what no texture format
/// has. With two parts in the packing, a row of the plane is a row of the tensor. With one, the
/// rows are one run.
struct Unpacked {
    DType dtype;
    Packing packing;
    bool swaps_red_and_blue = false;

    static Unpacked of(const TensorType& type, bool is_one_run);
    bool is_interleaved() const { return packing.letters().ends_with('c'); }

    bool operator==(const Unpacked&) const = default;
};

/// One of the planes that a `Decoded` or an `Unpacked` view shows.
struct Plane {
    std::size_t number;
};

using View = std::variant<Reshaped, Cropped, Oriented, Picked, Decoded, Unpacked, Plane>;

} // namespace fragpool
