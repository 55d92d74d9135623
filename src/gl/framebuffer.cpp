#include "gl/framebuffer.hpp"

#include "core/error.hpp"
#include "gl/platform.hpp"
#include "gl/texture_parameters.hpp"

namespace fragpool::gl {

void attach(const Api& gl, GLenum target, GLenum attachment, const Texture& texture, int layer) {
    if (texture.spec.sampler == SamplerKind::array) {
        gl.FramebufferTextureLayer(target, attachment, texture.name, 0, layer);
    } else {
        gl.FramebufferTexture2D(target, attachment, GL_TEXTURE_2D, texture.name, texture.level);
    }
}

Result<void> make_renderable(const Context& context, Texture& texture) {
    if (texture.framebuffer) {
        return {};
    }
    const auto& gl = context.gl;
    auto framebuffer = context.generate(ObjectKind::framebuffer);
    if (!framebuffer) {
        return context.allocation_failure("a framebuffer");
    }
    const PlainTexture plain(context, texture, Access::draw);
    context.state.bind_draw_framebuffer(framebuffer.name());
    context.label(framebuffer, texture.spec.describe());
    attach(gl, GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
    if (gl.CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        return context.is_lost() ? lost_context()
                                 : fail(ErrorCode::unsupported, "this driver cannot render to a ",
                                        texture.spec.describe(), " texture");
    }
    texture.framebuffer = std::move(framebuffer);
    return {};
}

} // namespace fragpool::gl
