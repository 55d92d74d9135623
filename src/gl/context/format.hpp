#pragma once

#include "core/tensor/texel.hpp"
#include "gl/context/api.hpp"

#include <optional>

namespace fragpool::gl {

GLenum internal_format(const TexelFormat& format);

/// The `format` and `type` with which host memory holds these texels as they are.
GLenum transfer_format(const TexelFormat& format);
GLenum transfer_type(const TexelFormat& format);

std::optional<TexelFormat> texel_format(GLenum internal_format);

/// Compressed ones included.
bool is_srgb(GLenum internal_format);

// For any medium but a buffer.

GLenum texture_target(Medium medium);
std::string_view target_name(Medium medium);

/// The query for what is bound to `texture_target(medium)`.
GLenum texture_binding(Medium medium);

} // namespace fragpool::gl
