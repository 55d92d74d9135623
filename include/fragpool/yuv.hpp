#pragma once

#include <cstddef>
#include <span>

// docs/views.md has the exact rules.

namespace fragpool {

/// The planes of a frame of `H` by `W` pixels. Half of an odd side is rounded up.
enum class YuvFormat {
    nv12, ///< Y, and `[H/2, W/2, 2]` as U and V.
    nv21, ///< Y, and the same as V and U.
    i420, ///< Y, U and V.
    yv12, ///< Y, V and U.
    yuyv, ///< One of `[H, W, 2]` or `[H, W/2, 4]`. `W` is even.
    uyvy,
};

enum class YuvMatrix { bt601, bt709, bt2020 };

enum class YuvRange {
    /// The source's usual one: full for a `YuvImage`, as Android's cameras give it, and limited for
    /// planes that are tensors already.
    automatic,
    limited, ///< Black is 16 and white is 235, as in video.
    full,    ///< As in JPEG.
};

struct YuvOptions {
    YuvMatrix matrix = YuvMatrix::bt601;
    YuvRange range = YuvRange::automatic;

    bool operator==(const YuvOptions&) const = default;
};

/// A frame in host memory, as Android's `YUV_420_888` gives it. A plane's last row may end with its
/// last sample, and a plane may be longer than the image needs.
struct YuvImage {
    int width{};
    int height{};
    std::span<const std::byte> y{};
    std::span<const std::byte> u{};
    std::span<const std::byte> v{};
    // In bytes. 0 is for rows with no padding.
    std::size_t y_row_stride{};
    std::size_t uv_row_stride{};
    int uv_pixel_stride = 1; ///< 2 where U and V take turns.
};

} // namespace fragpool
