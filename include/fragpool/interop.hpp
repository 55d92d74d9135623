#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <fragpool/yuv.hpp>

// Plain descriptions of GL objects and dma-bufs. None of them owns the object it names.

namespace fragpool {

/// A texture, with the size of its level 0.
struct Texture {
    std::uint32_t name{};
    std::uint32_t format{}; ///< The sized internal format, such as `GL_RGBA8`.
    int width{};
    int height{};
    int layers{};           ///< Of an array or a 3D texture.
    std::uint32_t target{}; ///< `GL_TEXTURE_2D_ARRAY` or `GL_TEXTURE_3D`. 0 is `GL_TEXTURE_2D`.
};

/// A `GL_TEXTURE_EXTERNAL_OES` texture, read as `u8` `[height, width, channels]`.
struct ExternalTexture {
    std::uint32_t name{};
    int width{};  ///< Of the picture after `transform`.
    int height{}; ///< Of the picture after `transform`.
    int channels = 4;
    /// Column-major, as `SurfaceTexture.getTransformMatrix` gives it, with its origin at the bottom
    /// left. Element `[y, x]` is the texel nearest to `transform * ((x + 0.5) / width,
    /// 1 - (y + 0.5) / height, 0, 1)`. The default flips, which gives the rows as they are stored.
    std::array<float, 16> transform{1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1};
};

/// From the start of one row to that of the next, where rows are padded as in a camera's planes. A
/// row is the axis `w` and whatever follows it in the layout. The last one needs no padding.
struct RowStride {
    explicit RowStride(std::size_t stride_in_bytes) : bytes(stride_in_bytes) {}
    std::size_t bytes;
};

/// A buffer object that holds a tensor from `offset` bytes on.
struct Buffer {
    std::uint32_t name{};
    std::size_t offset{};
};

/// A picture in Linux's shared memory, as V4L2, libcamera and encoders describe one.
struct DmaBuf {
    struct Plane {
        int fd = -1;
        std::size_t offset{};
        std::size_t stride{}; ///< From one row to the next, in bytes.
    };

    std::uint32_t fourcc{}; ///< DRM's, as in `drm_fourcc.h`.
    int width{};
    int height{};
    std::array<Plane, 3> planes{};
    std::uint64_t modifier{}; ///< DRM's. 0 is linear, as V4L2's buffers are.
    YuvOptions yuv{};
};

} // namespace fragpool
