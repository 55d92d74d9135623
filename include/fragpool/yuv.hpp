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

/// The standard whose coefficients turn YUV into RGB.
enum class YuvMatrix { bt601, bt709, bt2020 };

/// The codes that stand for black and white.
enum class YuvRange {
    /// The source's usual range. That is full for a `YuvImage`, as Android's cameras give it, and
    /// limited for planes that are tensors already.
    automatic,
    limited, ///< Black is 16 and white is 235, as in video.
    full,    ///< Black is 0 and white is 255, as in JPEG.
};

/// Says how a frame's YUV codes stand for colours.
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
    /// The bytes from one row of luma to the next. 0 is for rows with no padding.
    std::size_t y_row_stride{};
    /// The bytes from one row of chroma to the next. 0 is for rows with no padding.
    std::size_t uv_row_stride{};
    /// The bytes from one chroma sample to the next: 1, or 2 where U and V take turns.
    int uv_pixel_stride = 1;
};

} // namespace fragpool
