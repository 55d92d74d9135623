#include "gl/textures/texture.hpp"

#include "core/text.hpp"
#include "gl/context/format.hpp"
#include "gl/textures/parameters.hpp"

namespace fragpool::gl {
bool is_immutable(const Api& gl, GLenum target) {
    GLint immutable = GL_FALSE;
    gl.GetTexParameteriv(target, GL_TEXTURE_IMMUTABLE_FORMAT, &immutable);
    return immutable != GL_FALSE;
}

void Texture::bind(const Context& context, GLuint unit) const {
    context.state.bind_texture(unit, spec.medium, name);
}

Result<std::unique_ptr<Texture>> create_texture(const Context& context, const TextureSpec& spec) {
    const auto& gl = context.gl;
    auto texture = std::make_unique<Texture>();
    texture->spec = spec;
    texture->owned = context.generate(ObjectKind::texture);
    texture->name = texture->owned.name();
    if (texture->owned) {
        texture->bind(context);
        const auto target = texture_target(spec.medium);
        const auto format = internal_format(spec.format);
        const auto [width, height, layers] = spec.size;
        if (has_layers(spec.medium)) {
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
    return context.allocation_failure(fmt::format("a {} texture", spec.describe()));
}

} // namespace fragpool::gl
