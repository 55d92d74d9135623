#include "gl/textures/framebuffer.hpp"

#include "core/error.hpp"
#include "gl/context/platform.hpp"
#include "gl/textures/parameters.hpp"

#include <algorithm>

namespace fragpool::gl {
namespace {

TargetNames names_of(std::span<Texture* const> targets) {
    TargetNames names{};
    std::transform(targets.begin(), targets.end(), names.begin(),
                   [](const Texture* target) { return target->name; });
    return names;
}

} // namespace

void attach(const Api& gl, GLenum target, GLenum attachment, const Texture& texture, int layer) {
    if (has_layers(texture.spec.medium)) {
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
    const PlainTexture plain(context, texture, TextureUse::draw);
    context.state.bind_draw_framebuffer(framebuffer.name());
    context.label(framebuffer, texture.spec.describe());
    attach(gl, GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
    if (gl.CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        return context.is_lost()
                   ? lost_context()
                   : fail(ErrorCode::unsupported, "this driver cannot render to a {} texture",
                          texture.spec.describe());
    }
    if (context.quirks.stale_attachments) {
        gl.FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
        attach(gl, GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
    }
    texture.framebuffer = std::move(framebuffer);
    return {};
}

void join_targets(const Context& context, std::span<Texture* const> targets) {
    const auto can_stay = [](const Texture* target) {
        return target->owned && target->spec.size.layers == 1;
    };
    if (targets.size() < 2 || context.quirks.stale_attachments || !all_of(targets, can_stay) ||
        joint_framebuffer_of(context, targets) != 0) {
        return;
    }
    if (auto framebuffer = context.generate(ObjectKind::framebuffer)) {
        context.state.bind_draw_framebuffer(framebuffer.name());
        context.label(framebuffer, "several targets");
        for (std::size_t i = 0; i < targets.size(); ++i) {
            attach(context.gl, GL_DRAW_FRAMEBUFFER, attachments[i], *targets[i], 0);
        }
        context.joint_framebuffers.emplace(names_of(targets), std::move(framebuffer));
    }
}

GLuint joint_framebuffer_of(const Context& context, std::span<Texture* const> targets) {
    const auto found = context.joint_framebuffers.find(names_of(targets));
    return found != context.joint_framebuffers.end() ? found->second.name() : 0;
}

Result<void> fill_with_zeros(const Context& context, Texture& texture) {
    TRY(make_renderable(context, texture));
    const auto& gl = context.gl;
    context.state.bind_draw_framebuffer(texture.framebuffer.name());
    context.state.raster().unmask(1);
    for (int layer = 0; layer < texture.spec.size.layers; ++layer) {
        if (texture.spec.size.layers > 1) {
            attach(gl, GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, layer);
        }
        switch (texture.spec.format.scalar()) {
        case ScalarKind::real:
            gl.ClearBufferfv(GL_COLOR, 0, std::array<GLfloat, 4>{}.data());
            break;
        case ScalarKind::signed_integer:
            gl.ClearBufferiv(GL_COLOR, 0, std::array<GLint, 4>{}.data());
            break;
        case ScalarKind::unsigned_integer:
            gl.ClearBufferuiv(GL_COLOR, 0, std::array<GLuint, 4>{}.data());
            break;
        }
    }
    // If a context's first draw follows a clear with the same binding, and another viewport has
    // its scissor on, Mesa 22 clips all of that draw.
    context.state.bind_draw_framebuffer(0);
    return {};
}

} // namespace fragpool::gl
