// The app's buffer objects. Everything here needs a state guard.

#pragma once

#include "gl/textures/texture.hpp"

#include <fragpool/interop.hpp>

namespace fragpool::gl {

std::size_t size_of_bound(const Api& gl, GLenum target);

/// Whether `buffer` is a buffer object that GL may use, with `bytes` bytes after its offset. It is
/// left bound for unpacking.
Result<void> check_buffer(const Context& context, const Buffer& buffer, std::size_t bytes);

/// The same for the texels of `spec`, which it then stands for.
Result<TexturePtr> wrap_buffer(const Context& context, const Buffer& buffer,
                               const TextureSpec& spec);

/// What is bound for a program to reach them: whole words, from a multiple of `binding_alignment`.
BufferRange range_of(const Texture& buffer);

} // namespace fragpool::gl
