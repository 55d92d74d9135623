#pragma once

#include <fragpool/yuv.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace fragpool {

/// Describes a GL texture, and does not own it. The sizes are those of its level 0.
struct Texture {
    std::uint32_t name{};
    std::uint32_t format{}; ///< The sized internal format, such as `GL_RGBA8`.
    int width{};
    int height{};
    int layers{};           ///< How many an array or a 3D texture has.
    std::uint32_t target{}; ///< `GL_TEXTURE_2D_ARRAY` or `GL_TEXTURE_3D`. 0 is `GL_TEXTURE_2D`.
};

/// Describes a `GL_TEXTURE_EXTERNAL_OES` texture, which is read as `u8` `[height, width,
/// channels]`.
struct ExternalTexture {
    std::uint32_t name{};
    int width{};  ///< The picture's, after `transform`.
    int height{}; ///< The picture's, after `transform`.
    int channels = 4;
    /// The matrix that `SurfaceTexture.getTransformMatrix` gives, which is column-major and has its
    /// origin at the bottom left. Element `[y, x]` is the texel nearest to `transform * ((x + 0.5)
    /// / width, 1 - (y + 0.5) / height, 0, 1)`. The default is a vertical flip, which gives the
    /// rows as they are stored.
    std::array<float, 16> transform{1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1};
};

/// The bytes from the start of one row to that of the next, where rows are padded as in a camera's
/// planes. A row is the axis `w` and whatever follows it in the layout. The last row needs no
/// padding.
struct RowStride {
    explicit RowStride(std::size_t stride_in_bytes) : bytes(stride_in_bytes) {}
    std::size_t bytes;
};

/// Describes a GL buffer object that holds a tensor from `offset` bytes on, and does not own it.
struct Buffer {
    std::uint32_t name{};
    std::size_t offset{};
};

/// Describes a picture in Linux's shared memory, as V4L2, libcamera and encoders do.
struct DmaBuf {
    /// Where one plane lies. The library does not close the descriptor.
    struct Plane {
        int fd = -1;
        std::size_t offset{};
        std::size_t stride{}; ///< From one row to the next, in bytes.
    };

    std::uint32_t fourcc{}; ///< The format, as `drm_fourcc.h` numbers it.
    int width{};
    int height{};
    std::array<Plane, 3> planes{};
    std::uint64_t modifier{}; ///< DRM's format modifier. 0 is linear, as V4L2's buffers are.
    YuvOptions yuv{};         ///< The colours of a YUV format.
};

} // namespace fragpool
