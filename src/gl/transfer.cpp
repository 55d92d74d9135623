#include "gl/transfer.hpp"

#include "core/error.hpp"
#include "gl/format.hpp"
#include "gl/framebuffer.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace fragpool::gl {
namespace {

/// GL takes an offset into the bound buffer where it would take a pointer.
void* as_pointer(std::uintptr_t address) {
    return std::bit_cast<void*>(address);
}

std::size_t size_of_bound(const Api& gl, GLenum target) {
    GLint64 size = 0;
    gl.GetBufferParameteri64v(target, GL_BUFFER_SIZE, &size);
    return static_cast<std::size_t>(size);
}

/// Returns the address of the first byte.
std::uintptr_t bind_source(const Context& context, const Pixels& pixels) {
    const auto& gl = context.gl;
    const auto* buffer = std::get_if<Buffer>(&pixels);
    context.state.bind_unpack_buffer(buffer != nullptr ? buffer->name : 0);
    if (buffer == nullptr) {
        return std::bit_cast<std::uintptr_t>(std::get_if<0>(&pixels)->data());
    }
    // A model's compute shader may have written it.
    if (gl.ES_VERSION_3_1 != 0) {
        gl.MemoryBarrier(GL_PIXEL_BUFFER_BARRIER_BIT);
    }
    return buffer->offset;
}

Result<void> bind_pixel_buffer(const Context& context, Texture& texture) {
    const auto& gl = context.gl;
    if (texture.pixel_buffer) {
        context.state.bind_pack_buffer(texture.pixel_buffer.name());
        return {};
    }
    const auto bytes = texture.spec.bytes();
    if (auto buffer = context.generate(ObjectKind::buffer)) {
        context.state.bind_pack_buffer(buffer.name());
        gl.BufferData(GL_PIXEL_PACK_BUFFER, static_cast<GLsizeiptr>(bytes), nullptr,
                      GL_STREAM_READ);
        if (size_of_bound(gl, GL_PIXEL_PACK_BUFFER) == bytes) {
            context.label(buffer, "download");
            texture.pixel_buffer = std::move(buffer);
            return {};
        }
    }
    return context.allocation_failure(fmt::format("a pixel buffer of {} bytes", bytes));
}

Result<void> read_into_pixel_buffer(const Context& context, Texture& texture) {
    const auto& gl = context.gl;
    TRY(make_renderable(context, texture));
    TRY(bind_pixel_buffer(context, texture));
    const auto& spec = texture.spec;
    const auto layer_bytes = spec.bytes() / static_cast<std::size_t>(spec.size.layers);
    context.state.bind_read_framebuffer(texture.framebuffer.name());
    for (int layer = 0; layer < spec.size.layers; ++layer) {
        attach(gl, GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, layer);
        gl.ReadPixels(0, 0, spec.size.width, spec.size.height, GL_RGBA_INTEGER, GL_INT,
                      as_pointer(static_cast<std::size_t>(layer) * layer_bytes));
    }
    return {};
}

} // namespace

Result<void> check_buffer(const Context& context, const Buffer& buffer, std::size_t bytes) {
    const auto& gl = context.gl;
    if (gl.IsBuffer(buffer.name) == GL_FALSE) {
        return invalid("buffer {} is not a buffer in the backend's context", buffer.name);
    }
    context.state.bind_unpack_buffer(buffer.name);
    GLint mapped = GL_FALSE;
    gl.GetBufferParameteriv(GL_PIXEL_UNPACK_BUFFER, GL_BUFFER_MAPPED, &mapped);
    if (mapped != GL_FALSE) {
        return invalid("buffer {} is mapped: unmap it first", buffer.name);
    }
    const auto size = size_of_bound(gl, GL_PIXEL_UNPACK_BUFFER);
    if (buffer.offset > size || bytes > size - buffer.offset) {
        return invalid("buffer {} has {} bytes, too few for {} at offset {}", buffer.name, size,
                       bytes, buffer.offset);
    }
    return {};
}

void write_texels(const Context& context, const Texture& texture, std::int64_t count,
                  const Pixels& pixels, GLint row_length) {
    const auto& gl = context.gl;
    const auto& spec = texture.spec;
    const auto format = transfer_format(spec.format);
    const auto type = transfer_type(spec.format);
    const auto source = bind_source(context, pixels);
    texture.bind(context);
    if (row_length > 0) {
        gl.PixelStorei(GL_UNPACK_ROW_LENGTH, row_length);
    }

    // Each call takes the whole rows that are left in a layer, or else the last, partial row.
    for (std::int64_t done = 0; done < count;) {
        const auto row = done / spec.size.width;
        const auto y = static_cast<GLint>(row % spec.size.height);
        const auto width =
            static_cast<GLsizei>(std::min<std::int64_t>(count - done, spec.size.width));
        const auto height = static_cast<GLsizei>(
            std::min<std::int64_t>((count - done) / width, spec.size.height - y));
        const void* data =
            as_pointer(source + static_cast<std::size_t>(done) * spec.format.bytes());
        if (spec.sampler == SamplerKind::array) {
            gl.TexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, y,
                             static_cast<GLint>(row / spec.size.height), width, height, 1, format,
                             type, data);
        } else {
            gl.TexSubImage2D(GL_TEXTURE_2D, texture.level, 0, y, width, height, format, type, data);
        }
        done += std::int64_t{width} * height;
    }
    if (row_length > 0) {
        gl.PixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    }
}

Result<Download> Download::start(const Context& context, const std::vector<TexturePtr>& textures) {
    const auto& gl = context.gl;
    for (const auto& texture : textures) {
        TRY(texture ? read_into_pixel_buffer(context, *texture) : Result<void>());
    }
    auto fence = context.create_fence();
    if (!fence) {
        return context.allocation_failure("a fence");
    }
    context.label(fence, "download");
    gl.Flush(); // Or a poll could wait for ever on work that was never submitted.
    return Download(textures, std::move(fence));
}

bool Download::has_arrived(const Api& gl) const {
    return gl.ClientWaitSync(fence_.fence(), 0, 0) != GL_TIMEOUT_EXPIRED;
}

Result<void> Download::copy_to(const Context& context, std::size_t index,
                               std::span<std::byte> out) const {
    const auto& gl = context.gl;
    constexpr GLuint64 second = 1'000'000'000;
    for (GLenum status = GL_TIMEOUT_EXPIRED; status == GL_TIMEOUT_EXPIRED;) {
        status = gl.ClientWaitSync(fence_.fence(), 0, second);
        if (status == GL_WAIT_FAILED || context.is_lost()) {
            return context.allocation_failure("waiting on a fence");
        }
    }
    context.state.bind_pack_buffer(textures_[index]->pixel_buffer.name());
    const void* mapped = gl.MapBufferRange(GL_PIXEL_PACK_BUFFER, 0,
                                           static_cast<GLsizeiptr>(out.size()), GL_MAP_READ_BIT);
    if (mapped == nullptr) {
        return context.allocation_failure("mapping a pixel buffer");
    }
    std::memcpy(out.data(), mapped, out.size());
    // Unmapping fails if the driver dropped the contents meanwhile.
    if (gl.UnmapBuffer(GL_PIXEL_PACK_BUFFER) == GL_FALSE) {
        return context.allocation_failure("keeping a pixel buffer");
    }
    return {};
}

} // namespace fragpool::gl
