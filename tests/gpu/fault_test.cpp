#include "support/gpu.hpp"
#include "support/host.hpp"
#include "support/random.hpp"
#include "support/spy.hpp"

#include <future>

using namespace fragpool;
using namespace test;

namespace {

const Shape argmax_shape{1, 9, 70, 3};
const PoolOptions argmax_window{.window = {5, 7}, .stride = 1};

/// Upload, two passes with two outputs each, and a download. Catch is for the main thread only.
Result<std::vector<std::int32_t>> argmax(Backend& backend, const Values& values) {
    const auto x = backend.upload(values.shape, values.dtype, values.bytes());
    const auto y = x ? backend.pool_with_indices(Reduction::max, *x, argmax_window) : x.error();
    return y ? backend.download<std::int32_t>(y->indices) : y.error();
}

std::vector<std::int32_t> expected_argmax(const Values& values) {
    const auto indices = reference::pool(Reduction::max, values, argmax_window).indices.data;
    return {indices.begin(), indices.end()};
}

} // namespace

TEST_CASE("each allocation fails in turn: an error, no leak, and the next call works") {
    const Host host;
    const auto values = Random(1).values(argmax_shape, DType::u8);
    const auto expected = expected_argmax(values);
    int failing = 0;
    int failures = 0;
    for (bool reached = true; reached; ++failing) {
        CAPTURE(failing);
        Spy spy;
        spy.failing_allocation = failing;
        {
            auto backend = Backend::attach(Spy::options());
            const auto first = backend ? argmax(*backend, values) : backend.error();
            reached = spy.allocations > failing;
            if (first) { // Emptying the pool may have made room for a second try.
                CHECK(*first == expected);
            } else {
                ++failures;
                REQUIRE(reached);
                refused(first, ErrorCode::out_of_memory, "no memory");
                auto usable = must(backend ? std::move(backend) : Backend::attach(Spy::options()));
                CHECK(usable.counters().bytes_in_use == 0);
                CHECK(must(argmax(usable, values)) == expected);
            }
        }
        REQUIRE(spy.live_objects == 0);
    }
    CHECK(failing > 25);
    CHECK(failures > failing / 2);
    CHECK(glGetError() == GL_NO_ERROR);
}

TEST_CASE("bad input is refused before any GL call") {
    const Spy spy;
    auto backend = headless(Spy::options());
    const auto x = must(backend.allocate({4, 4}, DType::f32));
    const auto queries = spy.queries;
    CHECK_FALSE(backend.max_pool(x, {.window = 5}));
    CHECK_FALSE(backend.unpool(x, x, {.window = 2, .size = 8}));
    CHECK_FALSE(backend.upload({4, 4}, std::vector<float>(3)));
    CHECK_FALSE(backend.reshape(x, {3, 5}));
    CHECK(spy.queries == queries);
}

TEST_CASE("a lost context is reported as that") {
    Spy spy;
    auto backend = headless(Spy::options());
    const auto x = must(backend.allocate({4, 4}, DType::f32));
    const auto readback = must(backend.download_async(x));
    SECTION("between calls") {
        spy.context_lost = true;
        refused(backend.max_pool(x, {.window = 2}), ErrorCode::context_lost, "lost");
    }
    SECTION("inside a scope") {
        const auto scope = must(backend.scope());
        spy.context_lost = true;
        spy.failing_allocation = spy.allocations;
        refused(backend.allocate({5, 5}, DType::u8), ErrorCode::context_lost, "lost");
        refused(readback.read<float>(), ErrorCode::context_lost, "lost");
        refused(backend.finish(), ErrorCode::context_lost, "lost");
    }
}

TEST_CASE("the wrong context and the wrong backend have their own errors") {
    Host host;
    auto backend = must(Backend::attach(default_options()));
    const auto x = must(backend.allocate({4, 4}, DType::f32));
    refused(headless().max_pool(x, {.window = 2}), ErrorCode::wrong_backend, "another backend");
    host.release();
    refused(Backend::attach(), ErrorCode::wrong_context, "no EGL context");
    refused(backend.max_pool(x, {.window = 2}), ErrorCode::wrong_context, "not current");

    // It is the context that counts, not the thread.
    must(std::async(std::launch::async, [&] {
             host.make_current();
             auto y = backend.max_pool(x, {.window = 2});
             host.release();
             return y;
         }).get());
    host.make_current();
}

TEST_CASE("a context that is not EGL's is known through the app's callbacks") {
    const Host host;
    bool current = true;
    auto options = default_options();
    options.is_current = [&] { return current; };
    auto backend = must(Backend::attach(options));
    const auto values = Random(2).values(argmax_shape, DType::u8);
    current = false;
    refused(argmax(backend, values), ErrorCode::wrong_context, "not current");
    refused(Backend::attach(options), ErrorCode::wrong_context, "not current");
    current = true;
    CHECK(must(argmax(backend, values)) == expected_argmax(values));
    refused(Backend::headless(options), ErrorCode::invalid_argument, ".is_current");
    options.loader = {};
    refused(Backend::attach(options), ErrorCode::invalid_argument, ".loader");
}

TEST_CASE("nothing is deleted under a foreign context") {
    Host host;
    const Spy spy;
    auto options = Spy::options();
    options.pool_budget = 0;
    auto backend = std::optional(must(Backend::attach(options)));
    auto x = must(backend->allocate({4, 4}, DType::u8));
    auto op = must(backend->create_pool(Reduction::max, {.window = 2}));
    const auto deletions = spy.deletions;

    SECTION("a tensor destroyed on another thread goes at the next call") {
        std::async(std::launch::async, [&] { x = {}; }).get();
        CHECK(spy.deletions == deletions);
        must(backend->finish());
        CHECK(spy.deletions == deletions + 2); // With its framebuffer.
    }
    SECTION("a long scope does not put deletion off") {
        const auto scope = must(backend->scope());
        x = {};
        must(backend->finish());
        CHECK(spy.deletions == deletions + 2); // With its framebuffer.
    }
    SECTION("a backend destroyed under another context touches nothing") {
        const Host other;
        backend.reset();
        x = {};
        CHECK(spy.deletions == deletions);
    }
    SECTION("handles outlive their backend, which takes its objects along") {
        const auto readback = must(backend->download_async(x));
        backend.reset();
        CHECK(spy.live_objects == 0);
        CHECK(x.shape() == Shape{4, 4});
        refused(x.texture(), ErrorCode::invalid_state, "destroyed");
        refused(op.reshape({4, 4}, DType::u8), ErrorCode::invalid_state, "destroyed");
        CHECK(readback.ready());
        refused(readback.read<std::uint8_t>(), ErrorCode::invalid_state, "destroyed");
    }
}

TEST_CASE("backends on several threads do not interfere") {
    // Enough for the race in Mesa 22's llvmpipe to strike. softpipe has none, and is far slower.
    const int frames = headless().info().renderer.starts_with("softpipe") ? 10 : 500;
    const auto work = [frames](std::uint64_t seed) {
        auto backend = Backend::headless(default_options());
        const auto values = Random(seed).values(argmax_shape, DType::f32);
        const auto expected = expected_argmax(values);
        int right = 0;
        for (int frame = 0; backend && frame < frames; ++frame) {
            right += argmax(*backend, values).value_or({}) == expected ? 1 : 0;
        }
        return right;
    };
    // An open scope must not hold the others up.
    auto idle = headless();
    const auto scope = must(idle.scope());
    std::vector<std::future<int>> threads;
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
        threads.push_back(std::async(std::launch::async, work, seed));
    }
    for (auto& thread : threads) {
        CHECK(thread.get() == frames);
    }
}
