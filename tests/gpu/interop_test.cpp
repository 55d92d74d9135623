#include "app_textures.hpp"
#include "support/gpu.hpp"
#include "support/host.hpp"
#include "support/random.hpp"
#include "support/spy.hpp"

#include <algorithm>
#include <array>
#include <cmath>

using namespace fragpool;
using namespace test;

namespace {

const PoolOptions three{.window = 3, .stride = 1, .pad = Padding::same()};

Backend attach() {
    return must(Backend::attach(default_options()));
}

std::vector<double> as_doubles(const std::vector<std::uint8_t>& bytes) {
    return {bytes.begin(), bytes.end()};
}

Values mask_with_hole_and_speck() {
    Values mask{{144, 256, 1}, DType::u8, std::vector<double>(std::size_t{144} * 256)};
    const auto at = [&](int x, int y) { return mask.data.begin() + std::ptrdiff_t{y} * 256 + x; };
    for (int y = 40; y <= 99; ++y) {
        std::fill(at(80, y), at(180, y), 255);
    }
    *at(130, 70) = 0;
    *at(10, 10) = 255;
    return mask;
}

} // namespace

TEST_CASE("every kind of texture can be borrowed, and is left as found") {
    const Host host;
    auto backend = attach();
    const std::vector<std::pair<DType, std::array<GLenum, 4>>> formats{
        {DType::u8, {GL_R8, GL_RG8, GL_RGB8, GL_RGBA8}},
        {DType::f16, {GL_R16F, GL_RG16F, GL_RGB16F, GL_RGBA16F}},
        {DType::f32, {GL_R32F, GL_RG32F, GL_RGB32F, GL_RGBA32F}},
        {DType::u8, {GL_R8UI, GL_RG8UI, GL_RGB8UI, GL_RGBA8UI}},
        {DType::i8, {GL_R8I, GL_RG8I, GL_RGB8I, GL_RGBA8I}},
        {DType::u16, {GL_R16UI, GL_RG16UI, GL_RGB16UI, GL_RGBA16UI}},
        {DType::i16, {GL_R16I, GL_RG16I, GL_RGB16I, GL_RGBA16I}},
    };
    const PoolOptions pairs{.window = {1, 2}};
    for (const auto& [dtype, by_lanes] : formats) {
        std::int64_t lanes = 0;
        for (const auto format : by_lanes) {
            CAPTURE(format);
            const auto values = Random(format).values({5, 7, ++lanes}, dtype);
            const auto texture = Host::texture(format, values);
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_R, GL_ONE);
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 1);
            const auto parameters = Host::parameters_of(texture);
            const auto y = must(backend.max_pool(must(backend.borrow(texture)), pairs));
            check_pool(backend, y, Reduction::max, values, pairs);
            CHECK(Host::parameters_of(texture) == parameters);
        }
    }
    CHECK(host.debug_errors().empty());
}

TEST_CASE("spare lanes of MediaPipe's layout take no part") {
    const Host host;
    auto backend = attach();
    const std::int64_t channels = GENERATE(1, 6);
    const auto values = Random(1).values({1, 4, 5, channels}, DType::f32);
    Values texels{{4, 5 * ((channels + 3) / 4), 4}, DType::f32, {}};
    for (auto pixel = values.data.begin(); pixel != values.data.end(); pixel += channels) {
        texels.data.insert(texels.data.end(), pixel, pixel + channels);
        texels.data.resize((texels.data.size() + 3) / 4 * 4, NAN);
    }
    const auto x = must(backend.borrow(Host::texture(GL_RGBA32F, texels), values.shape));
    for (const auto& options : {three, PoolOptions{.axes = 3}}) {
        check_pool(backend, must(backend.avg_pool(x, options)), Reduction::avg, values, options);
    }
}

TEST_CASE("with more than four channels, a result's spare lanes are zero") {
    const Host host;
    auto backend = attach();
    const auto texels = Random(7).values({3, 8, 4}, DType::u8);
    const auto x = must(backend.borrow(Host::texture(GL_RGBA8, texels), {3, 4, GENERATE(5, 6, 7)}));
    for (const auto& y :
         {must(backend.min_pool(x, three)), upload(backend, download(backend, x))}) {
        const auto codes = Host::read(must(y.texture()));
        for (std::size_t i = 0; i < codes.size(); ++i) {
            CHECK((static_cast<std::int64_t>(i % 8) < x.shape()[2] || codes[i] == 0));
        }
    }
}

TEST_CASE("a texture stated as another format is refused only if it would be misread") {
    const Host host;
    auto backend = attach();
    const std::array<std::uint8_t, 8> texels{10, 20, 30, 40, 50, 60, 70, 80};
    const auto borrowed = [&](GLenum real, GLenum stated) {
        GLuint texture = 0;
        glGenTextures(1, &texture);
        glBindTexture(GL_TEXTURE_2D, texture);
        const bool deep = real == GL_R16_EXT;
        glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(real), 2, 1, 0, deep ? GL_RED : real,
                     deep ? GL_UNSIGNED_SHORT : GL_UNSIGNED_BYTE, texels.data());
        return backend.borrow({texture, stated, 2, 1});
    };
    const auto grey = must(borrowed(GL_LUMINANCE, GL_R8));
    CHECK(download(backend, grey).data == std::vector{10.0, 20.0});
    CHECK(download(backend, must(borrowed(GL_LUMINANCE_ALPHA, GL_R8))).data ==
          std::vector{10.0, 30.0});
    CHECK(download(backend, must(borrowed(GL_RGB, GL_RGB8))).data.back() == 60);
    if (is_at_least(3, 1)) {
        refused(borrowed(GL_LUMINANCE_ALPHA, GL_RG8), ErrorCode::invalid_argument,
                "misread as rg8");
        refused(borrowed(GL_ALPHA, GL_R8), ErrorCode::invalid_argument, "misread as r8");
        refused(backend.borrow({Host::texture(GL_RGB10_A2, 1, 1).name, GL_RGBA8, 1, 1}),
                ErrorCode::invalid_argument, "misread");
        refused(backend.refill(grey, std::vector<std::uint8_t>{1, 2}), ErrorCode::unsupported,
                "only be read");
    }
    if (is_at_least(3, 1) && has_extension("GL_EXT_texture_norm16")) {
        refused(borrowed(GL_R16_EXT, GL_R8), ErrorCode::invalid_argument, "r16, not 2x1 r8");
    }
}

TEST_CASE("a camera frame's zone averages are the same from a 2D and an external texture") {
    const Host host;
    auto backend = attach();
    const auto texture =
        Host::texture(GL_RGBA8, {{1080, 1920, 4}, DType::u8, as_doubles(Camera::ramp(1920, 1080))});
    const auto external = make_external(texture.name);
    const auto zones = [&](const Tensor& frame) {
        return download(backend, must(backend.avg_pool(frame, {.window = {360, 480}}))).data;
    };
    const std::vector<double> expected{36, 68, 100, 132, 79, 111, 143, 175, 121, 153, 185, 217};
    ExternalTexture camera{.name = external, .width = 1920, .height = 1080, .channels = 1};
    for (const auto& frame :
         {must(backend.borrow(texture, {1080, 1920})), must(backend.borrow_external(camera))}) {
        CHECK(zones(frame) == expected);
        const auto mean = must(backend.avg_pool(frame, {.global = true, .out_dtype = DType::f32}));
        CHECK(std::abs(download(backend, mean).data[0] - 126.7507) < 5e-5);
    }

    // A quarter turn: the picture's x runs down the texture, and its y runs from right to left.
    camera = {external, 1080, 1920, 1, {0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    const auto turned =
        must(backend.avg_pool(must(backend.borrow_external(camera)), {.window = {480, 360}}));
    CHECK(download(backend, turned).data ==
          std::vector<double>{132, 175, 217, 100, 143, 185, 68, 111, 153, 36, 79, 121});
    CHECK(host.debug_errors().empty());
}

TEST_CASE("an external texture keeps its elements under a reshape that shares it") {
    const Host host;
    auto backend = attach();
    const auto values = Random(5).values({4, 6, 4}, DType::u8);
    const auto external = make_external(Host::texture(GL_RGBA8, values).name);
    const auto frame = must(backend.borrow_external({.name = external, .width = 6, .height = 4}));
    const auto shape = GENERATE(Shape{4, 3, 8}, Shape{2, 2, 6, 4}, Shape{1, 2, 2, 6, 4});
    const auto view = must(backend.reshape(frame, shape));
    CHECK(backend.counters().passes == 0);
    check_equal(download(backend, view), {shape, DType::u8, values.data});
}

TEST_CASE("an operator's output can come back as its input through a borrow") {
    const Host host;
    auto backend = attach();
    auto op = must(backend.create_pool(Reduction::avg, three));
    run(op, {upload(backend, Random(6).values({9, 9, 4}, DType::u8))});
    const auto first = op.output();
    const auto once = download(backend, first);
    must(op.setup({must(backend.borrow(must(first.texture())))}));
    must(op.run());
    check_pool(backend, op.output(), Reduction::avg, once, three);
    check_equal(download(backend, first), once);
}

TEST_CASE("each setup follows the storage and the transform of its input") {
    const Host host;
    auto backend = attach();
    const Values values{{1, 4, 4}, DType::u8, {1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4}};
    const auto external = make_external(Host::texture(GL_RGBA8, values).name);
    ExternalTexture camera{.name = external, .width = 4, .height = 1, .channels = 1};
    auto op = must(backend.create_pool(Reduction::max, {.window = {1, 2}}));
    must(op.reshape({1, 4, 1}, DType::u8));
    const auto pooled = [&](const Result<Tensor>& x) {
        must(op.setup({must(x)}));
        must(op.run());
        return download(backend, op.output()).data;
    };
    CHECK(pooled(backend.borrow_external(camera)) == std::vector{2.0, 4.0});
    camera.transform[0] = -1; // A mirror.
    camera.transform[12] = 1;
    CHECK(pooled(backend.borrow_external(camera)) == std::vector{4.0, 2.0});
    CHECK(pooled(backend.upload({1, 4}, std::vector<std::uint8_t>{5, 6, 7, 8})) ==
          std::vector{6.0, 8.0});
}

TEST_CASE("a mask is closed, opened and dilated from texture to texture") {
    const Host host;
    const Spy spy;
    auto backend = must(Backend::attach(Spy::options()));
    const auto pool_into = [&](Reduction reduction, const Tensor& x, const PoolOptions& options,
                               const Texture& target) {
        auto op = must(backend.create_pool(reduction, options));
        run(op, {x, must(backend.borrow(target))});
        return op.output();
    };
    auto mask = must(backend.borrow(Host::texture(GL_R8, mask_with_hole_and_speck())));
    mask = must(backend.min_pool(must(backend.max_pool(mask, three)), three));
    mask = must(backend.min_pool(mask, three));
    const auto cleaned = Host::texture(GL_R8, 256, 144);
    const auto grown = Host::texture(GL_R8, 256, 144);
    mask = pool_into(Reduction::max, mask, three, cleaned);
    pool_into(Reduction::max, mask, {.window = 41, .stride = 1, .pad = Padding::same()}, grown);
    CHECK(spy.reads == 1); // The probe's, when the backend was made.

    const auto lit = [](const Texture& texture) {
        const auto texels = Host::read(texture); // Each has an alpha of 255 too.
        return std::count(texels.begin(), texels.end(), 255) - std::ssize(texels) / 4;
    };
    CHECK(lit(cleaned) == 6000);
    CHECK(lit(grown) == 14000);
}

TEST_CASE("an identity into the app's texture copies") {
    const Host host;
    auto backend = attach();
    const auto values = Random(2).values({6, 5, 4}, DType::u8);
    const auto source = Host::texture(GL_RGBA8, values);
    Texture target{0, GL_RGBA8, 5, 6};
    glGenTextures(1, &target.name);
    glBindTexture(GL_TEXTURE_2D, target.name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 5, 6, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);

    auto op = must(backend.create_pool(Reduction::avg, {.window = 1}));
    run(op, {must(backend.borrow(source)), must(backend.borrow(target))});
    CHECK(as_doubles(Host::read(target)) == values.data);
    refused(op.setup({must(backend.borrow(source)), must(backend.borrow(source))}),
            ErrorCode::invalid_argument, "same texture, " + std::to_string(source.name));
}

TEST_CASE("an ordinary sampler shows a result, and its swizzle does not outlive it") {
    const Host host;
    auto backend = attach();
    const auto values = Random(3).values({4, 4, 3}, DType::u8);
    auto y = must(backend.max_pool(upload(backend, values), {.window = 4}));
    auto expected = download(backend, y).data;
    expected.push_back(255);

    const auto screen = Host::texture(GL_RGBA8, 1, 1);
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, screen.name, 0);
    glViewport(0, 0, 1, 1);
    glUseProgram(Host::program(R"(#version 300 es
        uniform highp sampler2D image; out highp vec4 c;
        void main() { c = texture(image, vec2(0.5)); })"));
    const auto shown = must(y.texture());
    glBindTexture(GL_TEXTURE_2D, shown.name);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    CHECK(as_doubles(Host::read(screen)) == expected);

    const auto plain = Host::parameters_of(shown);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_G, GL_RED);
    y = {};
    y = must(backend.allocate({1, 1, 3}, DType::u8));
    REQUIRE(must(y.texture()).name == shown.name);
    CHECK(Host::parameters_of(shown) == plain);
}

TEST_CASE("a dense tensor is imported from a buffer") {
    const Host host;
    auto backend = attach();
    const auto values = Random(4).values(
        GENERATE(Shape{1, 5, 7, 8}, Shape{1, 5, 7, 3}, Shape{Layout::chw, {5, 3, 3}}), DType::f16);
    auto bytes = values.bytes();
    bytes.insert(bytes.begin(), 6, std::byte{0xff});
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, std::ssize(bytes), bytes.data(), GL_STATIC_DRAW);

    const auto x = must(backend.upload(values.shape, DType::f16, Buffer{buffer, 6}));
    check_equal(download(backend, x), values);
    refused(backend.refill(x, Buffer{buffer, 8}), ErrorCode::invalid_argument, "too few");
    refused(backend.refill(x, Buffer{buffer, 5}), ErrorCode::invalid_argument, "offset 5");
    refused(backend.refill(x, Buffer{buffer + 99}), ErrorCode::invalid_argument, "not a buffer");
    CHECK(glGetError() == GL_NO_ERROR);
}

TEST_CASE("textures that cannot serve are refused by name") {
    const Host host;
    auto backend = attach();
    auto srgb = Host::texture(GL_SRGB8_ALPHA8, 4, 4);
    const auto grey = Host::texture(GL_R8, 4, 4);
    if (!has_extension("GL_EXT_texture_sRGB_decode")) {
        refused(backend.borrow(srgb), ErrorCode::unsupported, "sRGB");
    }
    refused(backend.borrow({grey.name, GL_RGB565, 4, 4}), ErrorCode::unsupported, "format");
    refused(backend.borrow({999, GL_R8, 4, 4}), ErrorCode::invalid_argument, "texture 999");
    refused(backend.borrow(grey, {4, 4, 2}), ErrorCode::invalid_argument, "[4,4,2]");
    if (is_at_least(3, 1)) {
        srgb.format = GL_RGBA8;
        refused(backend.borrow(srgb), ErrorCode::unsupported, "sRGB");
        refused(backend.borrow({grey.name, GL_R8, 8, 4}), ErrorCode::invalid_argument, "is 4x4 r8");
    }
    refused(must(backend.allocate({1, 100'000}, DType::u8)).texture(), ErrorCode::unsupported,
            "folded");

    const auto x = must(backend.allocate({4, 4}, DType::f32));
    auto op = must(backend.create_pool(Reduction::max, three));
    must(op.reshape(x.shape(), x.dtype()));
    const auto bound = op.setup({x, must(backend.borrow(Host::texture(GL_R32F, 4, 4)))});
    CHECK(bound.has_value() == backend.info().f32_targets);
    if (!backend.info().f32_targets) {
        refused(bound, ErrorCode::unsupported, "cannot render");
        refused(x.texture(), ErrorCode::unsupported, "cannot render");
    }
    CHECK(glGetError() == GL_NO_ERROR);
}

TEST_CASE("a SurfaceTexture's usual matrix gives the picture's top row first") {
    const Host host;
    auto backend = attach();
    const auto external =
        make_external(Host::texture(GL_R8, {{2, 1, 1}, DType::u8, {10, 20}}).name);
    const auto rows_under = [&](const std::array<float, 16>& transform) {
        return download(backend, must(backend.borrow_external({external, 1, 2, 1, transform})))
            .data;
    };
    CHECK(rows_under({1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1}) ==
          std::vector<double>{10, 20});
    CHECK(rows_under({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}) ==
          std::vector<double>{20, 10});
}

TEST_CASE(
    "what a driver samples from an external texture is made a byte before anything reads it") {
    const Host host;
    Spy spy;
    // As a driver's own conversion from YUV may give it.
    spy.rewrite = [](const std::string& program) {
        return replaced(replaced(program, "texture(x", "1.045 * texture(x"), "texture(z",
                        "1.045 * texture(z");
    };
    auto backend = must(Backend::attach(Spy::options()));
    const auto external =
        make_external(Host::texture(GL_RGBA8, {{1, 1, 4}, DType::u8, {255, 10, 10, 10}}).name);
    const auto frame = must(backend.borrow_external({.name = external, .width = 1, .height = 1}));
    const auto numbers_in = [&](const Result<Tensor>& result) {
        return download(backend, must(result)).data;
    };
    CHECK(numbers_in(frame) == std::vector<double>{255, 10, 10, 10});
    CHECK(numbers_in(backend.map({{"x", frame}}, "x", {.out_dtype = DType::f32})) ==
          numbers_in(frame));
    CHECK(numbers_in(backend.pool(Reduction::sum, frame, {.axes = 2})) == std::vector<double>{285});
    CHECK(numbers_in(backend.histogram(must(frame.channels(0)), {.bins = 2, .global = true})) ==
          std::vector<double>{0, 1});
}
