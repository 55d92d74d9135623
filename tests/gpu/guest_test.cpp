#include "support/gpu.hpp"
#include "support/host.hpp"
#include "support/random.hpp"
#include "support/spy.hpp"

#include <map>

using namespace fragpool;
using namespace test;

TEST_CASE("a thousand frames in an awkward host leave no trace") {
    const Host host;
    const Spy spy;
    Random random(1);
    const auto picture_values = random.values({8, 8, 4}, DType::u8);
    const auto picture = Host::texture(GL_RGBA8, picture_values);
    const auto picture_before = Host::read(picture);
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, picture.name,
                           0);
    Host::make_awkward();
    const auto state = Host::snapshot();
    {
        auto options = Spy::options();
        options.pool_budget = std::size_t{16} << 20U;
        auto backend = must(Backend::attach(options));
        const PoolOptions window{.window = 3, .stride = 4, .pad = Padding::same()};
        std::size_t fullest = 0;
        for (std::int64_t frame = 0; frame < 1000; ++frame) {
            CAPTURE(frame);
            const auto size = frame * 7 % 200;
            const auto values = random.values({20 + size / 10, 60 + size % 10, 3}, DType::f32);
            const auto x = upload(backend, values);
            const auto y = must(backend.pool_with_indices(Reduction::max, x, window));
            const auto expected = reference::pool(Reduction::max, values, window);
            check_equal(download(backend, y.values), expected.values);
            check_equal(download(backend, y.indices), expected.indices);
            must(backend.allocate({100 + size, 256, 4}, DType::u8)); // Pressure on the pool.

            fullest = std::max(fullest, backend.counters().bytes_pooled);
            REQUIRE(fullest <= options.pool_budget);
            REQUIRE((Host::snapshot() == state));
        }
        CHECK(fullest > options.pool_budget / 10 * 9);
        check_pool(backend, must(backend.avg_pool(must(backend.borrow(picture)), window)),
                   Reduction::avg, picture_values, window);
    }
    CHECK(spy.live_objects == 0);
    CHECK((Host::snapshot() == state));
    CHECK(Host::read(picture) == picture_before);
    CAPTURE(host.debug_errors());
    CHECK(host.debug_errors().empty());
    CHECK(glGetError() == GL_NO_ERROR);
}

TEST_CASE("a scope shares one save and restore") {
    const Host host;
    const Spy spy;
    Host::make_awkward();
    const auto state = Host::snapshot();
    auto backend = must(Backend::attach(Spy::options()));
    const auto values = Random(2).values({9, 9, 4}, DType::u8);
    auto op = must(backend.create_pool(Reduction::avg, {.window = 3}));
    {
        const auto scope = must(backend.scope());
        run(op, {upload(backend, values)});
        const auto queries = spy.queries;
        run(op, {upload(backend, values)});
        CHECK(spy.queries == queries);
    }
    CHECK((Host::snapshot() == state));
    check_pool(backend, op.output(), Reduction::avg, values, {.window = 3});
}

TEST_CASE("the host's pending error is neither taken nor cleared") {
    const Host host;
    const Spy spy;
    glEnable(0);
    auto backend = must(Backend::attach(Spy::options()));
    const auto values = Random(3).values({4, 4}, DType::f32);
    check_pool(backend, must(backend.max_pool(upload(backend, values), {.window = 2})),
               Reduction::max, values, {.window = 2});
    CHECK(spy.error_reads == 0);
    CHECK(glGetError() == GL_INVALID_ENUM);
}

TEST_CASE("state that no draw can run under is refused by name") {
    const Host host;
    auto backend = must(Backend::attach(default_options()));
    const auto x = must(backend.allocate({4, 4}, DType::u8));
    GLuint name = 0;
    SECTION("an occlusion query") {
        glGenQueries(1, &name);
        glBeginQuery(GL_ANY_SAMPLES_PASSED, name);
        refused(backend.max_pool(x, {.window = 2}), ErrorCode::host_state, "occlusion query");
        glEndQuery(GL_ANY_SAMPLES_PASSED);
    }
    SECTION("transform feedback") {
        glUseProgram(Host::program("#version 300 es\nvoid main() {}", "gl_Position"));
        glGenBuffers(1, &name);
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, name);
        glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, 64, nullptr, GL_STREAM_READ);
        glBeginTransformFeedback(GL_POINTS);
        refused(backend.max_pool(x, {.window = 2}), ErrorCode::host_state, "transform feedback");
        glPauseTransformFeedback();
        CHECK(backend.max_pool(x, {.window = 2}));
        glResumeTransformFeedback();
        glEndTransformFeedback();
    }
    CHECK(backend.max_pool(x, {.window = 2}));
    CHECK(glGetError() == GL_NO_ERROR);
}

TEST_CASE("a headless backend puts back the context, and leaves every display alive") {
    const Host host;
    auto* const current = eglGetCurrentContext();
    auto survivor = headless();
    const auto values = Random(4).values({3, 3}, DType::u8);
    const auto x = upload(survivor, values);
    must(headless().finish());
    CHECK(eglGetCurrentContext() == current);
    CHECK(eglQueryString(eglGetCurrentDisplay(), EGL_VERSION) != nullptr);
    check_equal(download(survivor, x), values);
}

TEST_CASE("polling a readback never waits, and it holds the tensor as it was") {
    Spy spy;
    auto backend = headless(Spy::options());
    spy.waits = 0; // The probe of blends has waited.
    const std::vector<std::int16_t> first{1, -2, 3};
    const auto x = must(backend.upload({1, 3}, first));
    const auto readback = must(backend.download_async(x));
    must(backend.refill(x, std::vector<std::int16_t>{7, 7, 7}));
    spy.fences_pending = true;
    CHECK_FALSE(readback.ready());
    CHECK(spy.waits == 0);
    spy.fences_pending = false;
    must(backend.finish());
    CHECK(readback.ready());
    CHECK(must(readback.read<std::int16_t>()) == first);
}

TEST_CASE("stored programs are loaded, and stale or damaged ones recompiled") {
    const Host host;
    std::map<std::string, std::vector<std::byte>> blobs;
    auto options = default_options();
    options.quirks = {{"coarse-blends", true}, {"inexact-blends", true}}; // No grade is stored.

    options.programs = {.load = [&](std::string_view key) { return blobs[std::string(key)]; },
                        .store =
                            [&](std::string_view key, std::span<const std::byte> blob) {
                                blobs[std::string(key)].assign(blob.begin(), blob.end());
                            }};
    const auto values = Random(5).values({6, 6, 4}, DType::u8);
    const auto launch = [&] {
        auto backend = must(Backend::attach(options));
        check_pool(backend, must(backend.avg_pool(upload(backend, values), {.window = 2})),
                   Reduction::avg, values, {.window = 2});
        return backend.counters();
    };
    CHECK(launch().programs_compiled == 2);
    if (!headless().info().program_binaries) {
        CHECK(blobs.empty());
        return;
    }
    CHECK(launch().programs_loaded == 2);
    auto& one = blobs.begin()->second;
    one[one.size() / 2] ^= std::byte{1};
    CHECK(launch().programs_compiled == 1);
    std::swap(one, blobs.rbegin()->second);
    CHECK(launch().programs_compiled == 2);
    one.resize(5);
    CHECK(launch().programs_compiled == 1);
    CHECK(glGetError() == GL_NO_ERROR);
}
