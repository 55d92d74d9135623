#include "gl/draw.hpp"

#include "core/arithmetic.hpp"
#include "gl/format.hpp"
#include "gl/framebuffer.hpp"
#include "gl/texture_parameters.hpp"

#include <optional>

namespace fragpool::gl {
namespace {

constexpr std::array<GLenum, max_outputs> attachments{GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};

void rasterise(const Context& context, const Draw& draw) {
    const auto& gl = context.gl;
    const auto& first = *draw.outputs.front();
    const auto count = static_cast<GLsizei>(draw.outputs.size());
    gl.BindFramebuffer(GL_FRAMEBUFFER, first.framebuffer.name());
    gl.Viewport(0, 0, draw.area.width, draw.area.height);
    if (count == 2) {
        gl.DrawBuffers(count, attachments.data());
    }
    for (int layer = 0; layer < draw.area.layers; ++layer) {
        if (first.spec.size.layers > 1) {
            attach(gl, attachments[0], first, layer);
        }
        if (count == 2) {
            attach(gl, attachments[1], *draw.outputs[1], layer);
        }
        // Spares a tiling GPU loading texels that are all about to be replaced.
        if (!context.quirks.harmful_invalidate) {
            gl.InvalidateFramebuffer(GL_FRAMEBUFFER, count, attachments.data());
        }
        draw.program->set_layer(gl, layer);
        gl.DrawArrays(GL_TRIANGLES, 0, 3);
    }
    // The framebuffer belongs to the first texture, and must not keep the second alive.
    if (count == 2) {
        gl.FramebufferTexture2D(GL_FRAMEBUFFER, attachments[1], GL_TEXTURE_2D, 0, 0);
        gl.DrawBuffers(1, attachments.data());
    }
}

void compute(const Api& gl, const Draw& draw) {
    GLuint unit = 0;
    for (const auto& output : draw.outputs) {
        const auto layered = output->spec.sampler == SamplerKind::array ? GL_TRUE : GL_FALSE;
        gl.BindImageTexture(unit++, output->name, 0, static_cast<GLboolean>(layered), 0,
                            GL_WRITE_ONLY, internal_format(output->spec.format));
    }
    gl.DispatchCompute(static_cast<GLuint>(ceil_div(draw.area.width, group_width)),
                       static_cast<GLuint>(ceil_div(draw.area.height, group_height)),
                       static_cast<GLuint>(draw.area.layers));
    // Every way in which the next pass, or the app, may touch a texture.
    gl.MemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                     GL_FRAMEBUFFER_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT);
}

} // namespace

void execute(const Context& context, const Draw& draw) {
    const auto& gl = context.gl;
    // Destroyed in reverse, which restores a texture that is listed twice correctly.
    std::array<std::optional<PlainTexture>, max_outputs + max_inputs> plain;
    std::size_t count = 0;
    for (const auto* textures : {&draw.outputs, &draw.inputs}) {
        for (const auto& texture : *textures) {
            plain[count++].emplace(gl, *texture);
        }
    }

    GLenum unit = GL_TEXTURE0;
    for (const auto& input : draw.inputs) {
        gl.ActiveTexture(unit++);
        input->bind(gl);
    }
    draw.program->use(gl, draw.uniforms);
    if (draw.program->dispatch() == Dispatch::compute) {
        compute(gl, draw);
    } else {
        rasterise(context, draw);
    }
}

} // namespace fragpool::gl
