// A plane of a dma-buf as a texture. Drivers check little, so all is checked here first.

#pragma once

#include "gl/textures/texture.hpp"

namespace fragpool::gl {

/// Of the whole buffer. Makes no GL call.
Result<std::uint64_t> size_of_dma_buf(int fd);

/// The bytes that a driver may touch when it draws so many rows.
std::uint64_t bytes_to_draw(const Quirks& quirks, std::uint64_t rows, std::uint64_t stride);

/// Refuses a plane that its buffer cannot hold. Makes no GL call.
Result<void> check_plane(const PlaneImage& image, const TexelFormat& format);

/// Of a plane that has passed that check. Needs a guard.
Result<TexturePtr> import_plane(const Context& context, const Sharing& sharing,
                                const PlaneImage& image, const TexelFormat& format);

} // namespace fragpool::gl
