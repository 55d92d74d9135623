#include "gl/textures/app_buffer.hpp"

#include "core/arithmetic.hpp"
#include "core/error.hpp"

namespace fragpool::gl {
namespace {

bool is_mapped_persistently(const Api& gl, GLenum target) {
    GLint access = 0;
    gl.GetBufferParameteriv(target, GL_BUFFER_ACCESS_FLAGS, &access);
    return (access & GL_MAP_PERSISTENT_BIT_EXT) != 0;
}

/// The buffer is bound for unpacking.
bool can_be_storage(const Api& gl, const BufferRange& range) {
    if (gl.ES_VERSION_3_1 == 0) {
        return false;
    }
    GLint64 largest = 0;
    gl.GetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &largest);
    const auto alignment = get_integer(gl, GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT);
    return range.size <= std::min<GLint64>(largest, count_limit) &&
           range.offset % std::max(alignment, 1) == 0 &&
           static_cast<std::size_t>(range.offset + range.size) <=
               size_of_bound(gl, GL_PIXEL_UNPACK_BUFFER);
}

} // namespace

std::size_t size_of_bound(const Api& gl, GLenum target) {
    GLint64 size = 0;
    gl.GetBufferParameteri64v(target, GL_BUFFER_SIZE, &size);
    return static_cast<std::size_t>(size);
}

Result<void> check_buffer(const Context& context, const Buffer& buffer, std::size_t bytes) {
    const auto& gl = context.gl;
    if (gl.IsBuffer(buffer.name) == GL_FALSE) {
        return invalid("buffer {} is not a buffer in the backend's context", buffer.name);
    }
    context.state.bind_unpack_buffer(buffer.name);
    TRY(context.platform.check_unpack_buffer(buffer.name));
    GLint mapped = GL_FALSE;
    gl.GetBufferParameteriv(GL_PIXEL_UNPACK_BUFFER, GL_BUFFER_MAPPED, &mapped);
    if (mapped != GL_FALSE && !is_mapped_persistently(gl, GL_PIXEL_UNPACK_BUFFER)) {
        return invalid("buffer {} is mapped: unmap it first", buffer.name);
    }
    const auto size = size_of_bound(gl, GL_PIXEL_UNPACK_BUFFER);
    if (buffer.offset > size || bytes > size - buffer.offset) {
        return invalid("buffer {} has {} bytes, too few for {} at offset {}", buffer.name, size,
                       bytes, buffer.offset);
    }
    return {};
}

Result<TexturePtr> wrap_buffer(const Context& context, const Buffer& buffer,
                               const TextureSpec& spec) {
    TRY(check_buffer(context, buffer, spec.bytes()));
    auto texture = std::make_shared<Texture>();
    texture->spec = spec;
    texture->name = buffer.name;
    texture->offset = buffer.offset;
    texture->is_storable = can_be_storage(context.gl, range_of(*texture));
    return texture;
}

BufferRange range_of(const Texture& buffer) {
    const auto lead = buffer.offset % binding_alignment;
    return {buffer.name, static_cast<GLint64>(buffer.offset - lead),
            4 * ceil_div(static_cast<GLint64>(lead + buffer.spec.bytes()), 4)};
}

} // namespace fragpool::gl
