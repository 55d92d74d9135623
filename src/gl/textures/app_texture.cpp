#include "gl/textures/app_texture.hpp"

#include "core/error.hpp"
#include "core/tensor/dtype.hpp"
#include "gl/context/format.hpp"

namespace fragpool::gl {
namespace {

/// What ES 3.1 can tell of the bound texture.
struct Level {
    const Api& gl;
    GLenum target;
    GLint number;

    GLint operator[](GLenum parameter) const {
        GLint value = 0;
        gl.GetTexLevelParameteriv(target, number, parameter, &value);
        return value;
    }
};

GLint channel_type_of(const TexelFormat& format) {
    switch (format.scalar()) {
    case ScalarKind::unsigned_integer: return GL_UNSIGNED_INT;
    case ScalarKind::signed_integer: return GL_INT;
    case ScalarKind::real: break;
    }
    return is_float(format.dtype()) ? GL_FLOAT : GL_UNSIGNED_NORMALIZED;
}

/// How a texture in a format that is not one of ours compares with the one that the app stated.
enum class Match { misread, readable, exact };

/// Luminance shows in the first three lanes, and alpha in the last.
Match match_of(const TexelFormat& actual, const TexelFormat& stated) {
    const bool shows_all = actual.family == Family::luminance || stated.lanes == 4 ||
                           (actual.family == Family::luminance_alpha && stated.lanes != 2);
    const bool holds = actual.component == stated.component ||
                       (actual.component == Component::f16 && stated.component == Component::f32);
    return shows_all && holds ? Match::readable : Match::misread;
}

Match match_of(const Level& level, const TexelFormat& stated) {
    if (level[GL_TEXTURE_DEPTH_SIZE] > 0) {
        return stated.component == Component::f32 ? Match::readable : Match::misread;
    }
    const auto bits = static_cast<GLint>(8 * size_of(stated.dtype()));
    auto match = level[GL_TEXTURE_COMPRESSED] != 0 ? Match::readable : Match::exact;
    // The queries of the four lanes have consecutive numbers.
    for (GLenum lane = 0; lane < static_cast<GLenum>(stated.lanes); ++lane) {
        const auto size = level[GL_TEXTURE_RED_SIZE + lane];
        if (size > bits ||
            (size > 0 && level[GL_TEXTURE_RED_TYPE + lane] != channel_type_of(stated))) {
            return Match::misread;
        }
        match = size > 0 && size < bits ? Match::readable : match;
    }
    return match;
}

Result<void> check_level(const Level& level, Texture& texture) {
    const auto& spec = texture.spec;
    const auto internal = static_cast<GLenum>(level[GL_TEXTURE_INTERNAL_FORMAT]);
    const bool is_plain = spec.format.family == Family::colour;
    texture.has_depth = level[GL_TEXTURE_DEPTH_SIZE] > 0;
    if (is_plain && is_srgb(internal)) {
        return fail(ErrorCode::unsupported, "texture {} is sRGB, not {}", texture.name,
                    spec.format.name());
    }
    const auto format = texel_format(internal);
    const bool is_ours = format && (format->family == Family::colour || !is_plain);
    const TextureSpec actual{is_ours ? *format : spec.format,
                             spec.medium,
                             {level[GL_TEXTURE_WIDTH], level[GL_TEXTURE_HEIGHT],
                              has_layers(spec.medium) ? level[GL_TEXTURE_DEPTH] : 1}};
    if (actual != spec) {
        return invalid("texture {} is {}, not {}", texture.name, actual.describe(),
                       spec.describe());
    }
    if (is_ours) {
        return {};
    }
    const auto match = format && !texture.has_depth ? match_of(*format, spec.format)
                                                    : match_of(level, spec.format);
    if (match == Match::misread || !is_plain) {
        return invalid("texture {} has format 0x{:x}, which would be misread as {}", texture.name,
                       internal, spec.format.name());
    }
    texture.is_storable = false;
    texture.is_writable = match == Match::exact;
    return {};
}

} // namespace

Result<TexturePtr> wrap_texture(const Context& context, GLuint name, GLint level,
                                const TextureSpec& spec) {
    const auto& gl = context.gl;
    if (spec.format.family == Family::srgb && gl.EXT_texture_sRGB_decode == 0) {
        return fail(
            ErrorCode::unsupported,
            "texture {} is sRGB, which this driver would decode: copy it to a linear format first",
            name);
    }
    if (gl.IsTexture(name) == GL_FALSE) {
        return invalid("texture {} is not a texture in the backend's context", name);
    }
    auto texture = std::make_shared<Texture>();
    texture->spec = spec;
    texture->name = name;
    texture->level = level;
    texture->bind(context);
    const auto target = texture_target(spec.medium);
    const bool is_external = spec.medium == Medium::external;
    if (get_name(gl, texture_binding(spec.medium)) != name) {
        return invalid("texture {} is not a {}", name, target_name(spec.medium));
    }
    texture->shared = !is_external;
    texture->is_writable = !is_external && spec.format.family == Family::colour;
    texture->is_storable = !is_external && level == 0 && is_immutable(gl, target);
    texture->has_depth = spec.format.family == Family::depth;
    if (level > 0) {
        GLint levels = 0;
        gl.GetTexParameteriv(target, GL_TEXTURE_IMMUTABLE_LEVELS, &levels);
        if (level >= levels) {
            return invalid("level {} is not one of the {} that glTexStorage2D gave texture {}",
                           level, levels, name);
        }
    }
    if (!is_external && gl.ES_VERSION_3_1 != 0) {
        TRY(check_level({gl, target, level}, *texture));
    }
    return texture;
}

} // namespace fragpool::gl
