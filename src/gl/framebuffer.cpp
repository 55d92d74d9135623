#include "gl/framebuffer.hpp"

#include "core/error.hpp"
#include "gl/texture_parameters.hpp"

namespace fragpool::gl {

void attach(const Api& gl, GLenum attachment, const Texture& texture, int layer) {
    if (texture.spec.sampler == SamplerKind::array) {
        gl.FramebufferTextureLayer(GL_FRAMEBUFFER, attachment, texture.name, 0, layer);
    } else {
        gl.FramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture.name, 0);
    }
}

Result<void> make_renderable(const Context& context, Texture& texture) {
    if (texture.framebuffer) {
        return {};
    }
    const auto& gl = context.gl;
    auto framebuffer = context.generate(ObjectKind::framebuffer);
    if (!framebuffer) {
        return allocation_failure(gl, "a framebuffer");
    }
    const PlainTexture plain(gl, texture);
    gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer.name());
    context.label(framebuffer, texture.spec.describe());
    attach(gl, GL_COLOR_ATTACHMENT0, texture, 0);
    if (gl.CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        return is_lost(gl) ? lost_context()
                           : fail(ErrorCode::unsupported, "this driver cannot render to a ",
                                  texture.spec.describe(), " texture");
    }
    texture.framebuffer = std::move(framebuffer);
    return {};
}

} // namespace fragpool::gl
