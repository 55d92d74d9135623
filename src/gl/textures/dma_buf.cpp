#include "gl/textures/dma_buf.hpp"

#include "core/arithmetic.hpp"
#include "gl/textures/framebuffer.hpp"
#include "gl/textures/parameters.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

namespace fragpool::gl {
namespace {

std::uint64_t in_blocks(std::uint64_t texels) {
    return (texels + 3) / 4 * 4;
}

std::uint64_t end_of(const PlaneImage& image, const TexelFormat& format) {
    return image.plane.offset + static_cast<std::uint64_t>(image.height - 1) * image.plane.stride +
           static_cast<std::uint64_t>(image.width) * format.bytes();
}

Result<void> check_multiples(const DmaBuf::Plane& plane, std::size_t unit, ErrorCode code,
                             std::string_view why) {
    for (const auto& [name, number] :
         {std::pair{"offset", plane.offset}, {"stride", plane.stride}}) {
        if (number % unit != 0) {
            return fail(code, "its {} of {} is not a multiple of {}, {}", name, number, unit, why);
        }
    }
    return {};
}

Result<void> check_drawing(const Quirks& quirks, const PlaneImage& image,
                           const TexelFormat& format) {
    const auto& plane = image.plane;
    const std::size_t unit = quirks.aligned_imports ? 64 : quirks.blocky_imports ? 16 : 1;
    TRY(check_multiples(plane, unit, ErrorCode::unsupported, "as this driver needs to draw"));
    if (!quirks.blocky_imports) {
        return {};
    }
    if (const auto row = in_blocks(static_cast<std::uint64_t>(image.width)) * format.bytes();
        plane.stride < row) {
        return fail(ErrorCode::unsupported, "its stride is {}, and this driver needs {} to draw",
                    plane.stride, row);
    }
    const auto size = TRY(size_of_dma_buf(plane.fd));
    if (const auto end =
            plane.offset +
            bytes_to_draw(quirks, static_cast<std::uint64_t>(image.height), plane.stride);
        size < end) {
        return fail(ErrorCode::unsupported,
                    "its buffer has {} bytes, and this driver needs {} to draw", size, end);
    }
    return {};
}

decltype(Import::identity) identity_of(int fd) {
    constexpr std::int64_t anonymous_inodes = 0x09041934; // All dma-bufs had one before Linux 5.3.
    struct stat file {};
    struct statfs system {};
    if (fstat(fd, &file) != 0 || fstatfs(fd, &system) != 0 ||
        std::cmp_equal(system.f_type, anonymous_inodes)) {
        return std::nullopt;
    }
    return std::pair(file.st_dev, file.st_ino);
}

/// The error flag is the app's, so success is read off the texture.
bool has_storage(const Context& context, Texture& texture) {
    if (context.gl.ES_VERSION_3_1 == 0) {
        return make_renderable(context, texture).has_value();
    }
    GLint width = 0;
    context.gl.GetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &width);
    return width == texture.spec.size.width;
}

} // namespace

Result<std::uint64_t> size_of_dma_buf(int fd) {
    // A dma-buf has no position, but a file that stands in for one gets its own back.
    const auto position = lseek(fd, 0, SEEK_CUR);
    const auto size = lseek(fd, 0, SEEK_END);
    lseek(fd, std::max<off_t>(position, 0), SEEK_SET);
    if (size < 0) {
        return invalid("its fd {} is not an open dma-buf", fd);
    }
    return static_cast<std::uint64_t>(size);
}

std::uint64_t bytes_to_draw(const Quirks& quirks, std::uint64_t rows, std::uint64_t stride) {
    return (quirks.blocky_imports ? in_blocks(rows) : rows) * stride;
}

Result<void> check_plane(const PlaneImage& image, const TexelFormat& format) {
    const auto& [fd, offset, stride] = image.plane;
    const auto size = TRY(size_of_dma_buf(fd));
    if (std::max(offset, stride) > count_limit) {
        return fail(ErrorCode::too_large,
                    "its offset of {} or its stride of {} is over the limit of {}", offset, stride,
                    count_limit);
    }
    if (const auto row = static_cast<std::uint64_t>(image.width) * format.bytes(); stride < row) {
        return invalid("its stride is {}, but a row has {} bytes", stride, row);
    }
    TRY(check_multiples(image.plane, format.bytes(), ErrorCode::invalid_argument,
                        "the size of a pixel"));
    if (const auto end = end_of(image, format); end > std::min<std::uint64_t>(size, count_limit)) {
        return invalid("its buffer has {} bytes, but its last row ends at {}{}", size, end,
                       end > size ? "" : ", past what drivers can address");
    }
    return {};
}

Result<TexturePtr> import_plane(const Context& context, const Sharing& sharing,
                                const PlaneImage& image, const TexelFormat& format) {
    if (context.quirks.mapped_imports && (fcntl(image.plane.fd, F_GETFL) & O_ACCMODE) != O_RDWR) {
        return fail(ErrorCode::unsupported,
                    "its fd {} is not open for reading and writing, as this driver needs",
                    image.plane.fd);
    }
    auto texture = std::make_shared<Texture>();
    texture->spec = {format, Medium::plain, {image.width, image.height}};
    texture->is_storable = false; // It is not immutable. Made so, it would lose llvmpipe's stores.
    auto& imported = texture->imported.emplace(Import{
        context.generate(ObjectKind::texture), identity_of(image.plane.fd), image.plane.offset,
        end_of(image, format), check_drawing(context.quirks, image, format)});
    if (!imported.texture) {
        return context.allocation_failure("a texture");
    }
    texture->name = imported.texture.name();
    texture->bind(context);
    TRY(sharing.import_image(context.gl, image));
    reset_parameters(context, *texture);
    context.label(imported.texture, "a dma-buf");
    if (!has_storage(context, *texture)) {
        return context.is_lost()
                   ? lost_context()
                   : fail(ErrorCode::unsupported, "the driver does not take it as a 2D texture");
    }
    // Now, so that binding the next buffer of a ring makes no GL object.
    if (imported.drawing) {
        imported.drawing = make_renderable(context, *texture);
    }
    return texture;
}

} // namespace fragpool::gl
