#pragma once

#include "gl/texture.hpp"

namespace fragpool::gl {

/// Checks the app's texture against `spec`, as far as this version of GL can.
Result<TexturePtr> wrap_texture(const Context& context, GLuint name, const TextureSpec& spec);

} // namespace fragpool::gl
