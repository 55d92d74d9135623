#pragma once

#include "gl/textures/texture.hpp"

namespace fragpool::gl {

/// Checks a level of the app's texture against `spec`, as far as this version of GL can.
Result<TexturePtr> wrap_texture(const Context& context, GLuint name, GLint level,
                                const TextureSpec& spec);

} // namespace fragpool::gl
