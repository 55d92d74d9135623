#pragma once

#include "core/tensor/texel.hpp"
#include "gl/context/context.hpp"

#include <atomic>

namespace fragpool::gl {

/// What a texture is to the dma-buf that it was imported from.
struct Import {
    Object texture;
    /// The buffer's device and inode. Unset on kernels that give all dma-bufs the same.
    std::optional<std::pair<std::uint64_t, std::uint64_t>> identity;
    std::uint64_t first_byte;
    std::uint64_t end;
    Result<void> drawing; ///< Whether the driver can draw to it.

    bool overlaps(const Import& other) const {
        return identity && identity == other.identity && first_byte < other.end &&
               other.first_byte < end;
    }
};

/// A texture, ours or the app's, with the GL objects that are kept for it. Bytes of the app's
/// buffer are one too, of that medium.
struct Texture {
    TextureSpec spec;
    GLuint name = 0;
    GLint level = 0;        ///< The one that `spec` describes.
    std::size_t offset = 0; ///< In a buffer.
    Object owned;           ///< Empty if the texture is the app's.
    std::optional<Import> imported;
    /// Immutable, and exactly of the format in `spec`, as an image unit needs. A buffer is if it
    /// can be bound as a storage buffer.
    bool is_storable = true;
    /// False if it holds less than the format in `spec` does.
    bool is_writable = true;
    bool has_depth = false;

    /// The app knows the name, so it may have changed the parameters.
    std::atomic<bool> shared = false;
    /// How many `ops::Holding`s it has.
    std::atomic<int> holders = 0;

    /// Made for the first draw. Keeping it spares a tiling GPU a validation at each pass.
    Object framebuffer;
    /// Made for the first readback.
    Object pixel_buffer;

    bool is_buffer() const { return spec.medium == Medium::buffer; }
    void bind(const Context& context, GLuint unit = 0) const;
};

using TexturePtr = std::shared_ptr<Texture>;

/// Of the texture that is bound to `target`.
bool is_immutable(const Api& gl, GLenum target);

/// Allocates storage. Leaves the texture bound to unit 0.
Result<std::unique_ptr<Texture>> create_texture(const Context& context, const TextureSpec& spec);

} // namespace fragpool::gl
