#include "gl/textures/transfer.hpp"

#include "core/error.hpp"
#include "gl/context/format.hpp"
#include "gl/textures/app_buffer.hpp"
#include "gl/textures/framebuffer.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace fragpool::gl {
namespace {

/// GL takes an offset into the bound buffer where it would take a pointer.
void* as_pointer(std::uintptr_t address) {
    return std::bit_cast<void*>(address);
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
    context.state.note_use_of_apps_object();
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

/// Texels that one call can take.
struct Block {
    GLint x;
    GLint y;
    GLint layer;
    GLsizei width;
    GLsizei height;
};

/// Of the texels from `first` to `end`: the whole rows that are left in a layer, or part of a row.
Block next_block(const TextureSize& size, std::int64_t first, std::int64_t end) {
    const auto row = first / size.width;
    const auto x = static_cast<GLint>(first % size.width);
    const auto y = static_cast<GLint>(row % size.height);
    const auto width = std::min<std::int64_t>(end - first, size.width - x);
    const auto height = x > 0 ? 1 : std::min<std::int64_t>((end - first) / width, size.height - y);
    return {x, y, static_cast<GLint>(row / size.height), static_cast<GLsizei>(width),
            static_cast<GLsizei>(height)};
}

constexpr std::size_t packed_texel_bytes = 16;

/// Into the pack buffer that is bound, where the texel `first` goes to `offset`.
void read_span(const Context& context, const Texture& texture, std::int64_t first, std::int64_t end,
               std::size_t offset) {
    const auto& gl = context.gl;
    context.state.bind_read_framebuffer(texture.framebuffer.name());
    while (first < end) {
        const auto [x, y, layer, width, height] = next_block(texture.spec.size, first, end);
        attach(gl, GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, layer);
        gl.ReadPixels(x, y, width, height, GL_RGBA_INTEGER, GL_INT, as_pointer(offset));
        const auto count = std::int64_t{width} * height;
        first += count;
        offset += static_cast<std::size_t>(count) * packed_texel_bytes;
    }
}

std::int64_t texels_for(std::size_t bytes) {
    return static_cast<std::int64_t>((bytes + packed_texel_bytes - 1) / packed_texel_bytes);
}

/// GL reads whole texels, and to a multiple of four. The rest goes through a buffer of ours.
std::size_t bytes_by_detour(const Buffer& buffer, std::size_t bytes) {
    return buffer.offset % 4 == 0 ? bytes % packed_texel_bytes : bytes;
}

Result<void> read_into_pixel_buffer(const Context& context, Texture& texture) {
    TRY(make_renderable(context, texture));
    TRY(bind_pixel_buffer(context, texture));
    read_span(context, texture, 0, texels_for(texture.spec.bytes()), 0);
    return {};
}

} // namespace

void write_texels(const Context& context, const Texture& texture, std::int64_t count,
                  const Pixels& pixels, GLint row_length) {
    const auto& gl = context.gl;
    const auto& spec = texture.spec;
    const auto format = transfer_format(spec.format);
    const auto type = transfer_type(spec.format);
    const auto source = bind_source(context, pixels);
    if (texture.shared) {
        context.state.wait_for_apps_stores();
    }
    texture.bind(context);
    if (row_length > 0) {
        gl.PixelStorei(GL_UNPACK_ROW_LENGTH, row_length);
    }

    for (std::int64_t done = 0; done < count;) {
        const auto [x, y, layer, width, height] = next_block(spec.size, done, count);
        const void* data =
            as_pointer(source + static_cast<std::size_t>(done) * spec.format.bytes());
        if (spec.medium == Medium::array) {
            gl.TexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, x, y, layer, width, height, 1, format, type,
                             data);
        } else {
            gl.TexSubImage2D(GL_TEXTURE_2D, texture.level, x, y, width, height, format, type, data);
        }
        done += std::int64_t{width} * height;
    }
    if (row_length > 0) {
        gl.PixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    }
}

Result<void> prepare_to_read(const Context& context, Texture& texture, const Buffer& buffer,
                             std::size_t bytes) {
    TRY(make_renderable(context, texture));
    return bytes_by_detour(buffer, bytes) > 0 ? bind_pixel_buffer(context, texture)
                                              : Result<void>();
}

Result<void> read_texels(const Context& context, Texture& texture, const Buffer& buffer,
                         std::size_t bytes) {
    const auto& gl = context.gl;
    const auto rest = bytes_by_detour(buffer, bytes);
    const auto direct = bytes - rest;
    TRY(prepare_to_read(context, texture, buffer, bytes));
    // A model's compute shader may still be using it.
    if (gl.ES_VERSION_3_1 != 0) {
        gl.MemoryBarrier(GL_PIXEL_BUFFER_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
    }
    if (rest > 0) {
        read_span(context, texture, texels_for(direct), texels_for(bytes), 0);
        context.state.bind_unpack_buffer(buffer.name);
        gl.CopyBufferSubData(GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER, 0,
                             static_cast<GLintptr>(buffer.offset + direct),
                             static_cast<GLsizeiptr>(rest));
    }
    context.state.bind_pack_buffer(buffer.name);
    read_span(context, texture, 0, texels_for(direct), buffer.offset);
    context.state.note_use_of_apps_object();
    if (gl.EXT_buffer_storage != 0) {
        gl.MemoryBarrier(GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT_EXT);
    }
    return {};
}

Result<Download> Download::start(const Context& context, const std::vector<TexturePtr>& textures) {
    const auto& gl = context.gl;
    for (const auto& texture : textures) {
        TRY(texture ? read_into_pixel_buffer(context, *texture) : Result<void>());
    }
    Object fence(context.registry, ObjectKind::fence,
                 std::bit_cast<std::uintptr_t>(gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)));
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
