#include "support/gpu.hpp"
#include "support/host.hpp"
#include "support/random.hpp"

#include <GLES2/gl2ext.h>

#include <cstring>

// The textures and the rows that engines and cameras really have.

using namespace fragpool;
using namespace test;

namespace {

/// Mutable, and with a new texture's parameters.
Texture texture_of(GLenum internal, GLenum format, GLenum type, const Values& texels) {
    Texture texture{0, internal, static_cast<int>(texels.shape[1]),
                    static_cast<int>(texels.shape[0])};
    glGenTextures(1, &texture.name);
    glBindTexture(GL_TEXTURE_2D, texture.name);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(internal), texture.width, texture.height, 0,
                 format, type, texels.bytes().data());
    return texture;
}

} // namespace

TEST_CASE("luminance, alpha, sRGB and 16-bit normalised textures are read as their codes") {
    struct Format {
        GLenum internal;
        GLenum transfer;
        std::int64_t channels;
        DType dtype = DType::u8;
        const char* extension = nullptr;
    };
    const Host host;
    auto backend = must(Backend::attach(default_options()));
    for (const auto& [internal, transfer, channels, dtype, extension] :
         {Format{GL_LUMINANCE, GL_LUMINANCE, 1},
          {GL_ALPHA, GL_ALPHA, 1},
          {GL_LUMINANCE_ALPHA, GL_LUMINANCE_ALPHA, 2},
          {GL_SRGB8_ALPHA8, GL_RGBA, 4, DType::u8, "GL_EXT_texture_sRGB_decode"},
          {GL_R16_EXT, GL_RED, 1, DType::u16, "GL_EXT_texture_norm16"},
          {GL_RGBA16_EXT, GL_RGBA, 4, DType::u16, "GL_EXT_texture_norm16"}}) {
        if (extension != nullptr && !has_extension(extension)) {
            continue;
        }
        CAPTURE(internal);
        const auto x = Random(internal).values({12, 22, channels}, dtype);
        const auto borrowed = must(backend.borrow(texture_of(
            internal, transfer, dtype == DType::u8 ? GL_UNSIGNED_BYTE : GL_UNSIGNED_SHORT, x)));
        check_equal(download(backend, borrowed), x);
        check_pool(backend, must(backend.avg_pool(borrowed, {.window = 2})), Reduction::avg, x,
                   {.window = 2});
        if (dtype == DType::u8) {
            refused(backend.refill(borrowed, dtype, x.bytes()), ErrorCode::unsupported,
                    "only be read");
            continue;
        }
        const auto other = Random(1).values(x.shape, dtype);
        const PoolOptions blur{.window = 3, .stride = 1, .pad = 1};
        must(backend.pool_with(Reduction::avg, {upload(backend, other), borrowed}, blur));
        check_pool(backend, borrowed, Reduction::avg, other, blur);
    }
}

TEST_CASE("depth is read as f32, whatever its compare mode") {
    const Host host;
    auto backend = must(Backend::attach(default_options()));
    const auto format = GENERATE(as<GLenum>{}, GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT24,
                                 GL_DEPTH_COMPONENT32F, GL_DEPTH24_STENCIL8, GL_DEPTH32F_STENCIL8);
    const auto texture = Host::texture(format, 3, 2);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    if (is_at_least(3, 1)) {
        glTexParameteri(GL_TEXTURE_2D, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_STENCIL_INDEX);
    }
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, texture.name, 0);
    glClearDepthf(0.375F);
    glClear(GL_DEPTH_BUFFER_BIT);

    const auto before = Host::parameters_of(texture);
    const auto sum =
        must(backend.pool(Reduction::sum, must(backend.borrow(texture)), {.global = true}));
    check_equal(download(backend, sum), {{1, 1, 1}, DType::f32, {6 * 0.375}},
                {.absolute = 6.0 / 65535});
    CHECK(Host::parameters_of(texture) == before);
    CHECK(host.debug_errors().empty());
}

TEST_CASE("each mip level is written from the one before it") {
    const Host host;
    auto backend = must(Backend::attach(default_options()));
    Texture texture{0, GL_RGBA8, 21, 11};
    glGenTextures(1, &texture.name);
    glBindTexture(GL_TEXTURE_2D, texture.name);
    glTexStorage2D(GL_TEXTURE_2D, 5, GL_RGBA8, texture.width, texture.height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 2);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 2);
    const auto before = Host::parameters_of(texture);

    std::vector levels{Random(1).values({11, 21, 4}, DType::u8)};
    const auto level = [&](int number) { return must(backend.borrow_level(texture, number)); };
    must(backend.refill(level(0), DType::u8, levels[0].bytes()));
    for (int number = 1; number < 5; ++number) {
        const PoolOptions options{.size = {level(number).shape()[0], level(number).shape()[1]}};
        must(backend.pool_with(Reduction::min, {level(number - 1), level(number)}, options));
        levels.push_back(reference::pool(Reduction::min, levels.back(), options).values);
    }
    const PoolOptions up{.size = {11, 21}};
    must(backend.pool_with(Reduction::max, {level(3), level(0)}, up));
    levels[0] = reference::pool(Reduction::max, levels[3], up).values;
    for (std::size_t number = 0; number < levels.size(); ++number) {
        check_equal(download(backend, level(static_cast<int>(number))), levels[number]);
    }
    CHECK(Host::parameters_of(texture) == before);
    CHECK(host.debug_errors().empty());
    refused(backend.borrow_level(texture, 5), ErrorCode::invalid_argument, "level 5");
    refused(backend.pool_with(Reduction::max, {level(1), level(1)}, {.window = 1}),
            ErrorCode::invalid_argument, "the same texture");
}

TEST_CASE("rows may be padded, in host memory or in a buffer") {
    const Host host;
    auto backend = must(Backend::attach(default_options()));
    const auto shape =
        GENERATE(Shape{5, 7}, Shape{2, 5, 7, 3}, Shape{5, 7, 4}, Shape(Layout::chw, {2, 5, 7}));
    const auto padding = GENERATE(as<std::size_t>{}, 0, 2, 24);
    const auto x = Random(1).values(shape, DType::u16);
    const auto dense = x.bytes();
    const auto row = static_cast<std::size_t>(
        shape.layout() == Layout::chw ? 14
                                      : 14 * shape.elements() / 35 / (shape.rank() == 4 ? 2 : 1));
    const RowStride stride(row + padding);
    std::vector<std::byte> padded(dense.size() / row * stride.bytes - padding, std::byte{0xee});
    for (std::size_t i = 0; i < dense.size() / row; ++i) {
        std::memcpy(&padded[i * stride.bytes], &dense[i * row], row);
    }
    check_equal(download(backend, must(backend.upload(shape, x.dtype, padded, stride))), x);

    Buffer buffer;
    glGenBuffers(1, &buffer.name);
    glBindBuffer(GL_ARRAY_BUFFER, buffer.name);
    glBufferData(GL_ARRAY_BUFFER, std::ssize(padded), padded.data(), GL_STATIC_DRAW);
    check_equal(download(backend, must(backend.upload(shape, x.dtype, buffer, stride))), x);
    check_equal(download(backend, upload(backend, x)), x);
    refused(backend.upload(shape, x.dtype, padded, RowStride(row - 2)), ErrorCode::invalid_argument,
            "row stride");
    refused(backend.upload(shape, x.dtype, padded, RowStride(row + 26)),
            ErrorCode::invalid_argument, "with row stride");
}

TEST_CASE("an app's shader can reach floats however they are stored") {
    const Host host;
    auto backend = must(Backend::attach(default_options()));
    const auto x = must(backend.upload({1, 1}, std::vector{0.2F}));
    const auto stored = must(x.stored_texture());
    const bool is_bits = !backend.info().f32_targets;
    REQUIRE(stored.format == (is_bits ? GL_R32UI : GL_R32F));

    const auto target = Host::texture(GL_RGBA8, 1, 1);
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target.name, 0);
    glViewport(0, 0, 1, 1);
    glBindTexture(GL_TEXTURE_2D, stored.name);
    const auto source = std::string("#version 300 es\nout highp vec4 y; uniform highp ") +
                        (is_bits ? "usampler2D x; void main() { y = uintBitsToFloat"
                                 : "sampler2D x; void main() { y = ") +
                        "(texelFetch(x, ivec2(0), 0)); }";
    glUseProgram(Host::program(source.c_str()));
    glDrawArrays(GL_TRIANGLES, 0, 3);
    CHECK(Host::read(target)[0] == 51);
}
