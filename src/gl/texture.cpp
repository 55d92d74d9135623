#include "gl/texture.hpp"

#include "core/error.hpp"
#include "gl/format.hpp"
#include "gl/texture_parameters.hpp"

namespace fragpool::gl {
namespace {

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
    if (is_srgb(internal)) {
        return fail(ErrorCode::unsupported, "texture ", name, " is sRGB, not ", spec.format.name());
    }
    const TextureSpec actual{texel_format(internal).value_or(spec.format),
                             SamplerKind::plain,
                             {query(GL_TEXTURE_WIDTH), query(GL_TEXTURE_HEIGHT)}};
    if (actual != spec) {
        return invalid("texture ", name, " is ", actual.describe(), ", not ", spec.describe());
    }
    return {};
}

} // namespace

void Texture::bind(const Api& gl) const {
    gl.BindTexture(texture_target(spec.sampler), name);
}

Result<std::unique_ptr<Texture>> create_texture(const Context& context, const TextureSpec& spec) {
    const auto& gl = context.gl;
    auto texture = std::make_unique<Texture>();
    texture->spec = spec;
    texture->owned = context.generate(ObjectKind::texture);
    texture->name = texture->owned.name();
    if (texture->owned) {
        texture->bind(gl);
        const auto target = texture_target(spec.sampler);
        const auto format = internal_format(spec.format);
        const auto [width, height, layers] = spec.size;
        if (spec.sampler == SamplerKind::array) {
            gl.TexStorage3D(target, 1, format, width, height, layers);
        } else {
            gl.TexStorage2D(target, 1, format, width, height);
        }
        // The error flag is the app's, so success is read off the texture.
        if (is_immutable(gl, target)) {
            reset_parameters(context, *texture);
            context.label(texture->owned, spec.describe());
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
        TRY(check_level_zero(gl, name, spec));
    }
    texture->shared = plain;
    texture->immutable = plain && is_immutable(gl, GL_TEXTURE_2D);
    return texture;
}

} // namespace fragpool::gl
