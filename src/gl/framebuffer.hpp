#pragma once

#include "gl/texture.hpp"

namespace fragpool::gl {

/// Makes `texture.framebuffer`, if it is not there yet. Leaves framebuffer bindings changed.
Result<void> make_renderable(const Context& context, Texture& texture);

/// Attaches a layer to the bound framebuffer.
void attach(const Api& gl, GLenum attachment, const Texture& texture, int layer);

} // namespace fragpool::gl
