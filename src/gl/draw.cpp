#include "gl/draw.hpp"

#include "core/arithmetic.hpp"
#include "core/ranges.hpp"
#include "gl/context/format.hpp"
#include "gl/textures/app_buffer.hpp"
#include "gl/textures/framebuffer.hpp"
#include "gl/textures/parameters.hpp"

#include <optional>

namespace fragpool::gl {
namespace {

void rasterise(const Context& context, const Draw& draw, bool is_probe) {
    const auto& gl = context.gl;
    auto& state = context.state;
    const auto& outputs = draw.outputs;
    const auto count = static_cast<GLsizei>(outputs.size());
    const auto joint = joint_framebuffer_of(context, outputs);
    // Without one, the others are guests in the framebuffer of the first.
    const auto attached = joint != 0 ? 1 : outputs.size();
    state.bind_vertex_array(context.vertex_array.name());
    state.bind_draw_framebuffer(joint != 0 ? joint : outputs.front()->framebuffer.name());
    state.raster().unmask(outputs.size());
    if (draw.colour_mask != all_lanes) {
        state.raster().set_mask(0, draw.colour_mask);
    }
    state.raster().set_viewport(draw.area);

    draw.program->set_probing(gl, is_probe);
    if (count > 1) {
        gl.DrawBuffers(count, attachments.data());
    }
    for (int layer = draw.area.layer; layer < draw.area.layer + draw.area.size.layers; ++layer) {
        for (std::size_t i = outputs.front()->spec.size.layers > 1 ? 0 : 1; i < attached; ++i) {
            attach(gl, GL_DRAW_FRAMEBUFFER, attachments[i], *outputs[i], layer);
        }
        // Spares a tiling GPU loading texels that are all about to be replaced.
        if (!draw.keeps_rest && !is_probe && !context.quirks.harmful_invalidate) {
            gl.InvalidateFramebuffer(GL_DRAW_FRAMEBUFFER, count, attachments.data());
        }
        draw.program->set_layer(gl, layer);
        gl.DrawArrays(GL_TRIANGLES, 0, 3);
    }
    if (draw.colour_mask != all_lanes) {
        state.raster().set_mask(0, all_lanes);
    }
    // It must not keep its guests alive.
    for (std::size_t i = 1; i < attached; ++i) {
        gl.FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, attachments[i], GL_TEXTURE_2D, 0, 0);
    }
    if (attached > 1) {
        gl.DrawBuffers(1, attachments.data());
    }
}

/// Says whether there were any.
bool bind_buffers(const Context& context, const Draw& draw) {
    GLuint index = 0;
    for (const auto* list : {&draw.inputs, &draw.outputs}) {
        for (const auto* texture : *list) {
            if (texture->is_buffer()) {
                context.state.wait_for_apps_stores();
                context.state.bind_storage_buffer(index++, range_of(*texture));
            }
        }
    }
    return index > 0;
}

void compute(const Context& context, const Draw& draw) {
    const auto& gl = context.gl;
    const bool has_buffers = bind_buffers(context, draw);
    GLuint unit = 0;
    for (const auto* output : draw.outputs) {
        if (!output->is_buffer()) {
            context.state.bind_image(unit++, output->name, 0, has_layers(output->spec.medium),
                                     internal_format(output->spec.format));
        }
    }
    // Or a store could overtake an earlier read, draw or clear of the same texture.
    if (!context.state.is_behind_barrier()) {
        gl.MemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT |
                         (has_buffers ? GL_SHADER_STORAGE_BARRIER_BIT : 0));
    }
    const auto group = draw.program->texels_per_group();
    gl.DispatchCompute(static_cast<GLuint>(ceil_div(draw.area.size.width, group.x)),
                       static_cast<GLuint>(ceil_div(draw.area.size.height, group.y)),
                       static_cast<GLuint>(draw.area.size.layers));
    // The app may go on to use a buffer in any way at all.
    gl.MemoryBarrier(has_buffers ? GL_ALL_BARRIER_BITS : any_use_of_textures);
    context.state.note_barrier();
}

} // namespace

bool Draw::writes_beside(const Texture& input) const {
    return any_of(outputs, [&](const Texture* output) {
        return output->name == input.name && !output->is_buffer() && !input.is_buffer();
    });
}

void execute(const Context& context, const Draw& draw, bool is_probe) {
    const bool computes = draw.program->dispatch() == Dispatch::compute;
    // Destroyed in reverse, which restores a texture that is listed twice correctly.
    std::array<std::optional<PlainTexture>, max_outputs + max_inputs> plain;
    std::size_t count = 0;
    for (const auto* output : draw.outputs) {
        plain[count++].emplace(context, *output, computes ? TextureUse::store : TextureUse::draw);
    }
    for (const auto* input : draw.inputs) {
        plain[count++].emplace(context, *input,
                               draw.writes_beside(*input) ? TextureUse::read_one_level
                                                          : TextureUse::read);
    }
    GLuint unit = 0;
    for (const auto* input : draw.inputs) {
        if (input->is_buffer()) {
            continue;
        }
        input->bind(context, unit);
        const bool above_base = input->level > 0 && context.quirks.base_level_crash;
        const auto& sampler = draw.program->blends(unit) ? context.linear_sampler
                              : above_base               ? context.mip_sampler
                                                         : context.nearest_sampler;
        context.state.bind_sampler(unit++, sampler.name());
    }
    draw.program->use(context, draw.uniforms);
    computes ? compute(context, draw) : rasterise(context, draw, is_probe);
    if (draw.flushes) {
        context.gl.Flush();
    }
}

} // namespace fragpool::gl
