#include "support/gpu.hpp"
#include "support/random.hpp"
#include "support/spy.hpp"

using namespace fragpool;
using namespace test;

namespace {

Backend limited_to(std::size_t bytes) {
    auto options = default_options();
    options.memory_limit = bytes;
    return headless(options);
}

PoolOptions sliding(std::int64_t window) {
    return {.window = window, .stride = 1, .pad = Padding::same()};
}

/// What an operator holds for an input of that shape.
std::size_t bytes_of(Backend& backend, Result<Operator> op, const Shape& shape) {
    const auto before = backend.counters().bytes_in_use;
    must(op->reshape(shape, DType::f32));
    return backend.counters().bytes_in_use - before;
}

} // namespace

TEST_CASE("the pool keeps to its budget by dropping the least recently used") {
    auto options = default_options();
    options.pool_budget = 2500;
    auto backend = headless(options);
    const auto is_new = [&](std::int64_t width) {
        const auto before = backend.counters().textures_allocated;
        must(backend.allocate({10, width}, DType::u8));
        CHECK(backend.counters().bytes_pooled <= options.pool_budget);
        return backend.counters().textures_allocated > before;
    };
    CHECK(is_new(100));
    CHECK(is_new(101));
    CHECK_FALSE(is_new(100));
    CHECK(is_new(102));
    CHECK(is_new(1000)); // Larger than the budget: it must not push the others out.
    CHECK_FALSE(is_new(100));
    CHECK(is_new(101));
    CHECK(is_new(250)); // Just the budget.
    CHECK_FALSE(is_new(250));
    must(backend.trim());
    CHECK(backend.counters().bytes_pooled == 0);
}

TEST_CASE("the memory limit counts pooled textures, and gives them up first") {
    auto options = default_options();
    options.memory_limit = 3000;
    auto backend = headless(options);
    must(backend.allocate({10, 200}, DType::u8));
    const auto kept = must(backend.allocate({10, 250}, DType::u8));
    CHECK(backend.counters().bytes_pooled == 0);
    refused(backend.allocate({10, 51}, DType::u8), ErrorCode::out_of_memory,
            "memory_limit of 3000");
    CHECK(backend.allocate({10, 50}, DType::u8));
}

TEST_CASE("the pool keeps at most 256 textures, however small") {
    const Spy spy;
    auto backend = headless(Spy::options());
    const auto scope = must(backend.scope());
    for (std::int64_t size = 0; size < 2000; ++size) {
        must(backend.allocate({1 + size / 50, 1 + size % 50}, DType::u8));
    }
    const auto allocated = backend.counters().textures_allocated;
    must(backend.allocate({40, 1}, DType::u8));
    CHECK(backend.counters().textures_allocated == allocated);
    CHECK(spy.live_objects == 2 * 256 + 3); // With framebuffers, a vertex array and samplers.
}

TEST_CASE("idle programs are bounded, and trim drops them but no others") {
    const Spy spy;
    auto backend = headless(Spy::options());
    const auto values = Random(1).values({6, 6}, DType::u8);
    auto kept = must(backend.create_pool(Reduction::min, {.window = 2}));
    run(kept, {upload(backend, values)});
    must(backend.trim());
    const auto needed = spy.live_objects;

    for (std::int64_t i = 0; i < 150; ++i) {
        auto op = must(backend.create_pool(static_cast<Reduction>(i % 5),
                                           {.window = {1 + i / 25, 2 + i / 5 % 5}}));
        must(op.reshape({100, 100, 4}, DType::f32));
    }
    CHECK(backend.counters().programs_compiled > 140);
    CHECK(spy.live_objects - needed <= 129 + 2 * 30); // A texture and a framebuffer for each size.
    must(backend.trim());
    CHECK(spy.live_objects == needed);
    must(kept.run());
    check_pool(backend, kept.output(), Reduction::min, values, {.window = 2});
}

TEST_CASE("when the driver has no memory, the pool is emptied and it is asked again") {
    Spy spy;
    auto backend = headless(Spy::options());
    must(backend.allocate({50, 50}, DType::u8));
    spy.failing_allocation = spy.allocations + 1;
    CHECK(backend.allocate({60, 60}, DType::u8));
    CHECK(spy.allocations > spy.failing_allocation);
    CHECK(backend.counters().bytes_pooled == std::size_t{60} * 60);
}

TEST_CASE("reshape needs room for one plan, and keeps the old one if it fails") {
    const Shape landscape{72, 128, 4};
    const Shape portrait{128, 72, 4};
    const auto blur = sliding(31);
    auto unlimited = headless();
    const auto bytes =
        std::max(bytes_of(unlimited, unlimited.create_pool(Reduction::avg, blur), landscape),
                 bytes_of(unlimited, unlimited.create_pool(Reduction::avg, blur), portrait));
    auto backend = limited_to(bytes);
    auto op = must(backend.create_pool(Reduction::avg, blur));
    must(op.reshape(landscape, DType::f32));
    must(op.reshape(portrait, DType::f32));
    must(op.reshape(landscape, DType::f32));

    const auto values = Random(2).values({9, 9, 4}, DType::f32);
    must(op.reshape(values.shape, values.dtype));
    run(op, {upload(backend, values)});
    refused(op.reshape({256, 256, 4}, DType::f32), ErrorCode::out_of_memory, ".memory_limit");
    must(op.run());
    check_pool(backend, op.output(), Reduction::avg, values, blur);
}

TEST_CASE("four prepared blurs hold the scratch of one") {
    auto backend = headless();
    Random random(3);
    const Shape shape{40, 90, 4};
    std::vector<std::pair<Operator, Values>> blurs;
    std::size_t for_one = 0;
    for (std::size_t i = 0; i < 4; ++i) {
        auto& [op, x] = blurs.emplace_back(must(backend.create_pool(Reduction::avg, sliding(17))),
                                           random.values(shape, DType::u8));
        run(op, {upload(backend, x)});
        const auto scratch =
            backend.counters().bytes_in_use - 2 * blurs.size() * op.output().bytes();
        for_one = i == 0 ? scratch : for_one;
        CHECK((scratch > 0 && scratch == for_one));
    }
    for (const auto& [op, x] : blurs) {
        check_pool(backend, op.output(), Reduction::avg, x, sliding(17));
    }
}

TEST_CASE("the gradient of a long average runs in 200 MiB", "[heavy]") {
    constexpr std::int64_t size = 1'000'000;
    constexpr std::int64_t window = 480'001;
    auto backend = limited_to(std::size_t{200} << 20U);
    const auto x = must(backend.allocate({size}, DType::f32));
    const auto dy =
        must(backend.upload({size - window + 1}, std::vector<float>(size - window + 1, window)));
    const auto dx = download(
        backend, must(backend.gradient(Reduction::avg, x, dy, {.window = window, .stride = 1})));
    Values covering{{size}, DType::f32, {}};
    for (std::int64_t i = 0; i < size; ++i) {
        covering.data.push_back(static_cast<double>(std::min({i + 1, window, size - i})));
    }
    check_equal(dx, covering, {1e-5});
}

TEST_CASE("the scratch of unpooling and of a max's gradient does not grow with the window") {
    auto backend = headless();
    const Shape shape{100, 100};
    const auto unpool = [&](std::int64_t k) {
        return bytes_of(
            backend,
            backend.create_unpool({.window = k, .stride = 1, .pad = Padding::same(), .size = 100}),
            shape);
    };
    CHECK(unpool(91) <= unpool(31));
    const auto gradient = [&](std::int64_t k) {
        return bytes_of(backend, backend.create_gradient(Reduction::max, sliding(k)), {20'000});
    };
    CHECK(gradient(4001) <= gradient(1001) / 4 * 5);
}
