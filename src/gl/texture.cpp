#include "gl/texture.hpp"

#include "core/text.hpp"
#include "gl/format.hpp"

namespace fragpool::gl {
namespace {

struct Parameter {
    GLenum name;
    GLint value;
};

constexpr std::array<Parameter, 5> plain_view{{{GL_TEXTURE_SWIZZLE_R, GL_RED},
                                               {GL_TEXTURE_SWIZZLE_G, GL_GREEN},
                                               {GL_TEXTURE_SWIZZLE_B, GL_BLUE},
                                               {GL_TEXTURE_SWIZZLE_A, GL_ALPHA},
                                               {GL_TEXTURE_BASE_LEVEL, 0}}};

// With any other filter a float or integer texture is incomplete in the app's own shaders.
constexpr std::array<Parameter, 4> plain_sampling{{{GL_TEXTURE_MIN_FILTER, GL_NEAREST},
                                                   {GL_TEXTURE_MAG_FILTER, GL_NEAREST},
                                                   {GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE},
                                                   {GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE}}};

bool is_immutable(const Api& gl, GLenum target) {
    GLint immutable = GL_FALSE;
    gl.GetTexParameteriv(target, GL_TEXTURE_IMMUTABLE_FORMAT, &immutable);
    return immutable != GL_FALSE;
}

/// Only ES 3.1 can ask. An unsized format tells nothing, so it passes.
Result<void> check_level_zero(const Api& gl, GLuint name, const TextureSpec& spec) {
    const auto query = [&](GLenum parameter) {
        GLint value = 0;
        gl.GetTexLevelParameteriv(GL_TEXTURE_2D, 0, parameter, &value);
        return value;
    };
    const auto internal = static_cast<GLenum>(query(GL_TEXTURE_INTERNAL_FORMAT));
    if (internal == GL_SRGB8 || internal == GL_SRGB8_ALPHA8) {
        return fail(ErrorCode::unsupported, "texture ", name, " is sRGB, not ", spec.format.name());
    }
    const TextureSpec actual{texel_format(internal).value_or(spec.format), SamplerKind::plain,
                             query(GL_TEXTURE_WIDTH), query(GL_TEXTURE_HEIGHT)};
    if (actual != spec) {
        return invalid("texture ", name, " is ", actual.describe(), ", not ", spec.describe());
    }
    return {};
}

} // namespace

void Texture::bind(const Api& gl) const {
    gl.BindTexture(texture_target(spec.sampler), name);
}

Result<std::unique_ptr<Texture>> create_texture(const Driver& driver, const TextureSpec& spec) {
    const auto& gl = driver.gl;
    auto texture = std::make_unique<Texture>();
    texture->spec = spec;
    texture->owned = driver.generate(ObjectKind::texture);
    texture->name = texture->owned.name();
    if (texture->owned) {
        texture->bind(gl);
        const auto target = texture_target(spec.sampler);
        const auto format = internal_format(spec.format);
        if (spec.sampler == SamplerKind::array) {
            gl.TexStorage3D(target, 1, format, spec.width, spec.height, spec.layers);
        } else {
            gl.TexStorage2D(target, 1, format, spec.width, spec.height);
        }
        // The error flag is the app's, so success is read off the texture.
        if (is_immutable(gl, target)) {
            reset_parameters(gl, *texture);
            return texture;
        }
    }
    return allocation_failure(gl, cat("a ", spec.describe(), " texture"));
}

Result<TexturePtr> wrap_texture(const Api& gl, GLuint name, const TextureSpec& spec) {
    if (gl.IsTexture(name) == GL_FALSE) {
        return invalid("texture ", name, " is not a texture in the backend's context");
    }
    auto texture = std::make_shared<Texture>();
    texture->spec = spec;
    texture->name = name;
    texture->bind(gl);
    const bool plain = spec.sampler == SamplerKind::plain;
    if (get_name(gl, texture_binding(spec.sampler)) != name) {
        return invalid("texture ", name, " is not a ",
                       plain ? "GL_TEXTURE_2D" : "GL_TEXTURE_EXTERNAL_OES");
    }
    if (plain && gl.ES_VERSION_3_1 != 0) {
        if (auto checked = check_level_zero(gl, name, spec); !checked) {
            return checked.error();
        }
    }
    texture->shared = plain;
    texture->immutable = plain && is_immutable(gl, GL_TEXTURE_2D);
    return texture;
}

void reset_parameters(const Api& gl, const Texture& texture) {
    const auto target = texture_target(texture.spec.sampler);
    for (const auto& [name, value] : plain_view) {
        gl.TexParameteri(target, name, value);
    }
    for (const auto& [name, value] : plain_sampling) {
        gl.TexParameteri(target, name, value);
    }
}

void attach(const Api& gl, GLenum attachment, const Texture& texture, int layer) {
    if (texture.spec.sampler == SamplerKind::array) {
        gl.FramebufferTextureLayer(GL_FRAMEBUFFER, attachment, texture.name, 0, layer);
    } else {
        gl.FramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture.name, 0);
    }
}

Result<void> make_renderable(const Driver& driver, Texture& texture) {
    if (texture.framebuffer) {
        return {};
    }
    const auto& gl = driver.gl;
    auto framebuffer = driver.generate(ObjectKind::framebuffer);
    if (!framebuffer) {
        return allocation_failure(gl, "a framebuffer");
    }
    const PlainView view(gl, texture);
    gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer.name());
    attach(gl, GL_COLOR_ATTACHMENT0, texture, 0);
    if (gl.CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        return is_lost(gl) ? lost_context()
                           : fail(ErrorCode::unsupported, "this driver cannot render to a ",
                                  texture.spec.describe(), " texture");
    }
    texture.framebuffer = std::move(framebuffer);
    return {};
}

PlainView::PlainView(const Api& gl, const Texture& texture) : gl_(gl), texture_(texture) {
    if (!texture.shared) {
        return;
    }
    texture.bind(gl);
    for (std::size_t i = 0; i < plain_view.size(); ++i) {
        gl.GetTexParameteriv(GL_TEXTURE_2D, plain_view[i].name, &saved_[i]);
        if (saved_[i] != plain_view[i].value) {
            gl.TexParameteri(GL_TEXTURE_2D, plain_view[i].name, plain_view[i].value);
            changed_ = true;
        }
    }
}

PlainView::~PlainView() {
    if (changed_) {
        texture_.bind(gl_);
        for (std::size_t i = 0; i < plain_view.size(); ++i) {
            gl_.TexParameteri(GL_TEXTURE_2D, plain_view[i].name, saved_[i]);
        }
    }
}

} // namespace fragpool::gl
