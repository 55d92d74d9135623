#pragma once

#include "core/texel.hpp"
#include "gl/context.hpp"

#include <atomic>

namespace fragpool::gl {

/// A texture, ours or the app's, with the GL objects that are kept for it.
struct Texture {
    TextureSpec spec;
    GLuint name = 0;
    Object owned; ///< Empty if the texture is the app's.
    bool immutable = true;

    /// The app knows the name, so it may have changed the parameters.
    std::atomic<bool> shared = false;

    /// Made for the first draw. Keeping it spares a tiling GPU a validation at each pass.
    Object framebuffer;
    /// Made for the first readback.
    Object pixel_buffer;

    void bind(const Api& gl) const;
};

using TexturePtr = std::shared_ptr<Texture>;

/// Allocates storage. Leaves the texture bound to the active unit.
Result<std::unique_ptr<Texture>> create_texture(const Context& context, const TextureSpec& spec);

/// Checks the app's texture against `spec`, as far as this version of GL can.
Result<TexturePtr> wrap_texture(const Api& gl, GLuint name, const TextureSpec& spec);

} // namespace fragpool::gl
