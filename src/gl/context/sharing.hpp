// The EGL extensions by which a context shares memory and fences with other devices.

#pragma once

#include "core/error.hpp"
#include "core/ranges.hpp"
#include "gl/context/api.hpp"

#include <fragpool/interop.hpp>

#include <bit>
#include <optional>

namespace fragpool::gl {

/// One plane of a dma-buf, as an image by itself.
struct PlaneImage {
    DmaBuf::Plane plane;
    std::uint32_t fourcc;
    std::uint64_t modifier;
    int width;
    int height;
};

inline constexpr std::uint64_t linear_modifier = 0;
/// DRM's "invalid" one, which leaves the layout to the driver.
inline constexpr std::uint64_t implicit_modifier = (std::uint64_t{1} << 56) - 1;

/// Its letters, or else its number.
inline std::string name_of_fourcc(std::uint32_t fourcc) {
    const auto letters = std::bit_cast<std::array<char, 4>>(fourcc);
    return all_of(letters, [](char letter) { return letter >= ' ' && letter <= '~'; })
               ? fmt::format("'{}'", std::string_view(letters.data(), letters.size()))
               : fmt::format("0x{:x}", fourcc);
}

/// It is an interface so that a browser's build needs no EGL. All of it needs the context current.
class Sharing {
public:
    Sharing() = default;
    Sharing(const Sharing&) = delete;
    Sharing& operator=(const Sharing&) = delete;
    virtual ~Sharing() = default;

    virtual bool can_import() const = 0;
    /// Makes the image the storage of the bound `GL_TEXTURE_2D`.
    virtual Result<void> import_image(const Api& gl, const PlaneImage& image) const = 0;

    /// Flushes, and gives a sync file. Nothing if the driver cannot make one.
    virtual std::optional<int> fence(const Api& gl) const = 0;
    /// Says whether the GPU will wait for it. The caller keeps its descriptor.
    virtual bool wait_on_gpu(int sync_file) const = 0;
};

} // namespace fragpool::gl
