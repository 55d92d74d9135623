#pragma once

#include "gl/textures/texture.hpp"

#include <span>

namespace fragpool::gl {

inline constexpr std::array<GLenum, max_outputs> attachments{
    GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT2, GL_COLOR_ATTACHMENT3};

/// Makes `texture.framebuffer`, if it is not there yet.
Result<void> make_renderable(const Context& context, Texture& texture);

/// Makes one framebuffer for several targets, if they are all ours. Attaching them for each draw
/// costs NVIDIA's driver the time of six short passes.
void join_targets(const Context& context, std::span<Texture* const> targets);

/// Or 0.
GLuint joint_framebuffer_of(const Context& context, std::span<Texture* const> targets);

/// For a texture of our own.
Result<void> fill_with_zeros(const Context& context, Texture& texture);

/// Attaches a layer to the framebuffer that is bound to `target`.
void attach(const Api& gl, GLenum target, GLenum attachment, const Texture& texture, int layer);

} // namespace fragpool::gl
