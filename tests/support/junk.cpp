#include "support/junk.hpp"

#include <GLES3/gl3.h>

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

namespace test {

namespace {

/// The `format` and `type` of a transfer, for each format that the library allocates.
std::pair<GLenum, GLenum> transfer_of(GLenum internal) {
    struct Family {
        std::array<GLenum, 3> by_lanes;
        GLenum type;
        bool is_integer = true;
    };
    constexpr std::array families{
        Family{{GL_R32F, GL_RG32F, GL_RGBA32F}, GL_FLOAT, false},
        Family{{GL_R16F, GL_RG16F, GL_RGBA16F}, GL_HALF_FLOAT, false},
        Family{{GL_R8, GL_RG8, GL_RGBA8}, GL_UNSIGNED_BYTE, false},
        Family{{GL_R8I, GL_RG8I, GL_RGBA8I}, GL_BYTE},
        Family{{GL_R16UI, GL_RG16UI, GL_RGBA16UI}, GL_UNSIGNED_SHORT},
        Family{{GL_R16I, GL_RG16I, GL_RGBA16I}, GL_SHORT},
        Family{{GL_R32UI, GL_RG32UI, GL_RGBA32UI}, GL_UNSIGNED_INT},
        Family{{GL_R32I, GL_RG32I, GL_RGBA32I}, GL_INT},
    };
    constexpr std::array<GLenum, 3> real{GL_RED, GL_RG, GL_RGBA};
    constexpr std::array<GLenum, 3> whole{GL_RED_INTEGER, GL_RG_INTEGER, GL_RGBA_INTEGER};
    std::map<GLenum, std::pair<GLenum, GLenum>> transfers;
    for (const auto& [by_lanes, type, is_integer] : families) {
        for (std::size_t i = 0; i < by_lanes.size(); ++i) {
            transfers[by_lanes[i]] = {is_integer ? whole[i] : real[i], type};
        }
    }
    return transfers.at(internal);
}

/// Lets rows come from host memory as they lie, whatever the app or the library has set.
class PlainUnpacking {
public:
    PlainUnpacking() {
        glGetIntegerv(GL_PIXEL_UNPACK_BUFFER_BINDING, &buffer_);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
        for (auto& [name, value] : saved_) {
            glGetIntegerv(name, &value);
            glPixelStorei(name, 0);
        }
    }
    PlainUnpacking(const PlainUnpacking&) = delete;
    PlainUnpacking& operator=(const PlainUnpacking&) = delete;
    ~PlainUnpacking() {
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, static_cast<GLuint>(buffer_));
        for (const auto& [name, value] : saved_) {
            glPixelStorei(name, value);
        }
    }

private:
    GLint buffer_ = 0;
    std::map<GLenum, GLint> saved_{{GL_UNPACK_ROW_LENGTH, 0},
                                   {GL_UNPACK_IMAGE_HEIGHT, 0},
                                   {GL_UNPACK_SKIP_PIXELS, 0},
                                   {GL_UNPACK_SKIP_ROWS, 0},
                                   {GL_UNPACK_SKIP_IMAGES, 0}};
};

void fill_with_junk(GLenum target, GLenum internal, int width, int height, int layers) {
    constexpr std::int64_t most_texels = 1 << 18; // Larger ones would only cost time.
    static const auto junk = [] {
        // As floats: huge, NaN, negative and ordinary. Rows may be aligned, so there is room to
        // spare.
        constexpr std::array<std::uint32_t, 5> words{0x7b7b7b7b, 0x7fff7fff, 0xc2c2c2c2, 0x45454545,
                                                     0x00030007};
        std::vector<std::uint32_t> all(6 * most_texels);
        for (std::size_t i = 0; i < all.size(); ++i) {
            all[i] = words[i % words.size()];
        }
        return all;
    }();
    if (std::int64_t{width} * height * layers > most_texels) {
        return;
    }
    const PlainUnpacking plain;
    const auto [format, type] = transfer_of(internal);
    if (target == GL_TEXTURE_2D) {
        glTexSubImage2D(target, 0, 0, 0, width, height, format, type, junk.data());
    } else {
        glTexSubImage3D(target, 0, 0, 0, 0, width, height, layers, format, type, junk.data());
    }
}

} // namespace

void allocate_junk_2d(unsigned target, int levels, unsigned format, int width, int height) {
    glTexStorage2D(target, levels, format, width, height);
    fill_with_junk(target, format, width, height, 1);
}

void allocate_junk_3d(unsigned target, int levels, unsigned format, int width, int height,
                      int layers) {
    glTexStorage3D(target, levels, format, width, height, layers);
    fill_with_junk(target, format, width, height, layers);
}

void invalidate_with_junk(unsigned target, int count, const unsigned* attachments) {
    constexpr std::array<GLfloat, 4> reals{0.3F, -7, 1e4F, 0.9F};
    constexpr std::array<GLint, 4> wholes{77, -3, 101, 9};
    constexpr std::array<GLuint, 4> naturals{77, 3, 101, 9};
    for (const auto attachment : std::span(attachments, static_cast<std::size_t>(count))) {
        GLint type = 0;
        glGetFramebufferAttachmentParameteriv(target, attachment,
                                              GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE, &type);
        const auto buffer = static_cast<GLint>(attachment - GL_COLOR_ATTACHMENT0);
        if (type == GL_INT) {
            glClearBufferiv(GL_COLOR, buffer, wholes.data());
        } else if (type == GL_UNSIGNED_INT) {
            glClearBufferuiv(GL_COLOR, buffer, naturals.data());
        } else {
            glClearBufferfv(GL_COLOR, buffer, reals.data());
        }
    }
    // As after the library's own clears.
    GLint bound = 0;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &bound);
    glBindFramebuffer(target, 0);
    glBindFramebuffer(target, static_cast<GLuint>(bound));
}

} // namespace test
