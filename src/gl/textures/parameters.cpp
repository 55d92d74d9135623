#include "gl/textures/parameters.hpp"

#include "gl/context/format.hpp"

#include <span>

namespace fragpool::gl {
namespace {

struct Parameter {
    GLenum name;
    GLint value;
};

constexpr std::array<Parameter, 4> plain_swizzle{{{GL_TEXTURE_SWIZZLE_R, GL_RED},
                                                  {GL_TEXTURE_SWIZZLE_G, GL_GREEN},
                                                  {GL_TEXTURE_SWIZZLE_B, GL_BLUE},
                                                  {GL_TEXTURE_SWIZZLE_A, GL_ALPHA}}};

// Any other filter makes a float or integer texture incomplete. External ones insist on this wrap.
constexpr std::array<Parameter, 4> plain_sampling{{{GL_TEXTURE_MIN_FILTER, GL_NEAREST},
                                                   {GL_TEXTURE_MAG_FILTER, GL_NEAREST},
                                                   {GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE},
                                                   {GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE}}};

} // namespace

void reset_parameters(const Context& context, const Texture& texture) {
    const auto& gl = context.gl;
    const auto target = texture_target(texture.spec.medium);
    GLint base_level = -1;
    if (context.quirks.base_level_crash) {
        gl.GetTexParameteriv(target, GL_TEXTURE_BASE_LEVEL, &base_level);
    }
    if (base_level != 0) {
        gl.TexParameteri(target, GL_TEXTURE_BASE_LEVEL, 0);
    }
    for (const auto& parameters : {plain_swizzle, plain_sampling}) {
        for (const auto& [name, value] : parameters) {
            gl.TexParameteri(target, name, value);
        }
    }
}

void set_plain_sampling(const Api& gl, GLuint sampler, GLint min_filter) {
    for (const auto& [name, value] : plain_sampling) {
        gl.SamplerParameteri(sampler, name, name == GL_TEXTURE_MIN_FILTER ? min_filter : value);
    }
    if (min_filter == GL_LINEAR) {
        gl.SamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    }
    if (gl.EXT_texture_sRGB_decode != 0) {
        gl.SamplerParameteri(sampler, GL_TEXTURE_SRGB_DECODE_EXT, GL_SKIP_DECODE_EXT);
    }
}

PlainTexture::PlainTexture(const Context& context, const Texture& texture, TextureUse use)
    : context_(context), texture_(texture) {
    if (!texture.shared) {
        return;
    }
    context.state.wait_for_apps_stores();
    texture.bind(context);
    const bool reads = use == TextureUse::read || use == TextureUse::read_one_level;
    set(GL_TEXTURE_BASE_LEVEL, reads && !context.quirks.base_level_crash ? texture.level : 0);
    if (reads) {
        for (const auto& [name, value] : plain_swizzle) {
            set(name, value);
        }
        if (use == TextureUse::read_one_level || texture.level > 0) {
            set(GL_TEXTURE_MAX_LEVEL, texture.level);
        }
        if (texture.has_depth && context.gl.ES_VERSION_3_1 != 0) {
            set(GL_DEPTH_STENCIL_TEXTURE_MODE, GL_DEPTH_COMPONENT);
        }
    } else if (use == TextureUse::store) {
        // An image unit has no sampler, and drops stores to an incomplete texture.
        set(GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        set(GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
}

void PlainTexture::set(GLenum name, GLint value) {
    const bool saves = context_.state.saves();
    GLint now = -1;
    if (saves || (name == GL_TEXTURE_BASE_LEVEL && context_.quirks.base_level_crash)) {
        context_.gl.GetTexParameteriv(texture_target(texture_.spec.medium), name, &now);
    }
    if (now == value) {
        return;
    }
    context_.gl.TexParameteri(texture_target(texture_.spec.medium), name, value);
    if (saves) {
        saved_[changed_++] = {name, now};
    }
}

PlainTexture::~PlainTexture() {
    if (changed_ > 0) {
        texture_.bind(context_);
    }
    for (const auto& [name, value] : std::span(saved_).first(changed_)) {
        context_.gl.TexParameteri(texture_target(texture_.spec.medium), name, value);
    }
}

} // namespace fragpool::gl
