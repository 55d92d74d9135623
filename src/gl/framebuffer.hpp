#pragma once

#include "gl/texture.hpp"

namespace fragpool::gl {

/// Makes `texture.framebuffer`, if it is not there yet.
Result<void> make_renderable(const Context& context, Texture& texture);

/// For a texture of our own.
Result<void> fill_with_zeros(const Context& context, Texture& texture);

/// Attaches a layer to the framebuffer that is bound to `target`.
void attach(const Api& gl, GLenum target, GLenum attachment, const Texture& texture, int layer);

} // namespace fragpool::gl
