#include "gl/texture_parameters.hpp"

#include "gl/format.hpp"

namespace fragpool::gl {
namespace {

struct Parameter {
    GLenum name;
    GLint value;
};

constexpr std::array<Parameter, 5> plain_reading{{{GL_TEXTURE_SWIZZLE_R, GL_RED},
                                                  {GL_TEXTURE_SWIZZLE_G, GL_GREEN},
                                                  {GL_TEXTURE_SWIZZLE_B, GL_BLUE},
                                                  {GL_TEXTURE_SWIZZLE_A, GL_ALPHA},
                                                  {GL_TEXTURE_BASE_LEVEL, 0}}};

// Any other filter makes a float or integer texture incomplete. External ones insist on this wrap.
constexpr std::array<Parameter, 4> plain_sampling{{{GL_TEXTURE_MIN_FILTER, GL_NEAREST},
                                                   {GL_TEXTURE_MAG_FILTER, GL_NEAREST},
                                                   {GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE},
                                                   {GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE}}};

} // namespace

void reset_parameters(const Context& context, const Texture& texture) {
    const auto& gl = context.gl;
    const auto target = texture_target(texture.spec.sampler);
    for (const auto& [name, value] : plain_reading) {
        GLint now = -1;
        if (name == GL_TEXTURE_BASE_LEVEL && context.quirks.base_level_crash) {
            gl.GetTexParameteriv(target, name, &now);
        }
        if (now != value) {
            gl.TexParameteri(target, name, value);
        }
    }
    for (const auto& [name, value] : plain_sampling) {
        gl.TexParameteri(target, name, value);
    }
}

void set_plain_sampling(const Api& gl, GLuint sampler) {
    for (const auto& [name, value] : plain_sampling) {
        gl.SamplerParameteri(sampler, name, value);
    }
}

PlainTexture::PlainTexture(const Api& gl, const Texture& texture)
    : gl_(gl), texture_(texture), shared_(texture.shared) {
    if (!shared_) {
        return;
    }
    texture.bind(gl);
    for (std::size_t i = 0; i < plain_reading.size(); ++i) {
        gl.GetTexParameteriv(GL_TEXTURE_2D, plain_reading[i].name, &saved_[i]);
        if (saved_[i] != plain_reading[i].value) {
            gl.TexParameteri(GL_TEXTURE_2D, plain_reading[i].name, plain_reading[i].value);
        }
    }
}

PlainTexture::~PlainTexture() {
    for (std::size_t i = 0; shared_ && i < plain_reading.size(); ++i) {
        if (saved_[i] != plain_reading[i].value) {
            texture_.bind(gl_);
            gl_.TexParameteri(GL_TEXTURE_2D, plain_reading[i].name, saved_[i]);
        }
    }
}

} // namespace fragpool::gl
