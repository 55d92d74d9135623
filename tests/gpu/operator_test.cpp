#include "support/gpu.hpp"
#include "support/random.hpp"

using namespace fragpool;
using namespace test;

namespace {

const PoolOptions blur{.window = 9, .stride = 1, .pad = Padding::same()};

bool is_unchanged(const Counters& before, const Counters& after) {
    return after.programs_compiled == before.programs_compiled &&
           after.textures_allocated == before.textures_allocated;
}

} // namespace

TEST_CASE("an identity and a reshape that keeps the packing draw and allocate nothing") {
    auto backend = headless();
    const auto values = Random(1).values({2, 1, 6, 8}, DType::u8);
    const auto x = upload(backend, values);
    const auto before = backend.counters();
    const auto same = must(backend.avg_pool(x, {.window = 1}));
    const auto flat = must(backend.reshape(x, {Layout::nc, {2, 48}}));
    CHECK(is_unchanged(before, backend.counters()));
    CHECK(backend.counters().passes == before.passes);
    check_equal(download(backend, same), values);
    check_equal(download(backend, flat), {flat.shape(), DType::u8, values.data});
}

TEST_CASE("a repeated call compiles and allocates nothing") {
    auto backend = headless();
    const auto values = Random(2).values({1, 30, 40, 3}, DType::f32);
    const auto frame = [&] {
        check_pool(backend, must(backend.avg_pool(upload(backend, values), blur)), Reduction::avg,
                   values, blur);
        return backend.counters();
    };
    const auto first = frame();
    const auto second = frame();
    CHECK(is_unchanged(first, second));
    CHECK(second.passes == 2 * first.passes);
    CHECK(second.bytes_in_use == 0);
}

TEST_CASE("a hundred input sizes compile at most eight programs") {
    const auto options = GENERATE(PoolOptions{.window = 3, .stride = 2, .pad = Padding::same()},
                                  blur, PoolOptions{.global = true});
    auto backend = headless();
    for (std::int64_t size = 1; size <= 100; ++size) {
        must(backend.avg_pool(must(backend.allocate({1, size, 1 + size * 37 % 120, 8}, DType::f32)),
                              options));
    }
    CHECK(backend.counters().programs_compiled <= 8);
}

TEST_CASE("an operator goes from reshape to setup to run") {
    auto backend = headless();
    Random random(3);
    auto values = random.values({1, 12, 14, 5}, DType::f16);
    const auto x = upload(backend, values);
    auto op = must(backend.create_pool(Reduction::max, blur));
    refused(op.run(), ErrorCode::invalid_state, "reshape");
    refused(op.setup({x}), ErrorCode::invalid_state, "reshape");
    must(op.reshape(x.shape(), x.dtype()));
    refused(op.run(), ErrorCode::invalid_state, "setup");

    const auto prepared = backend.counters();
    must(op.setup({x}));
    must(op.run());
    CHECK(is_unchanged(prepared, backend.counters()));

    SECTION("running again overwrites the output") {
        const auto y = op.output();
        values = random.values(x.shape(), x.dtype());
        must(backend.refill(x, values.dtype, values.bytes()));
        must(op.run());
        check_pool(backend, y, Reduction::max, values, blur);
    }
    SECTION("a failed call leaves it as it was") {
        refused(op.reshape({0, 0}, DType::f32), ErrorCode::invalid_argument, "size of 0");
        refused(op.setup({must(backend.allocate({3, 3}, DType::f16))}), ErrorCode::invalid_argument,
                "[3,3]");
        refused(op.setup({x, x}), ErrorCode::invalid_argument, "same texture");
        refused(op.setup({.input = x, .indices = x}), ErrorCode::invalid_argument, "indices");
        refused(op.setup({}), ErrorCode::invalid_argument, "input");
        must(op.run());
        check_pool(backend, op.output(), Reduction::max, values, blur);
    }
    SECTION("its output can be its next input") {
        const auto once = download(backend, op.output());
        must(op.setup({op.output()}));
        must(op.run());
        check_pool(backend, op.output(), Reduction::max, once, blur);
    }
    SECTION("a new shape needs a new setup") {
        values = random.values({2, 20, 3, 1}, DType::i8);
        must(op.reshape(values.shape, values.dtype));
        refused(op.run(), ErrorCode::invalid_state, "setup");
        run(op, {upload(backend, values)});
        check_pool(backend, op.output(), Reduction::max, values, blur);
    }
}

TEST_CASE("batch 0 is an empty result and no draw") {
    auto backend = headless();
    const auto x = must(backend.upload({0, 4, 4, 3}, std::vector<float>{}));
    const auto y = must(backend.pool_with_indices(Reduction::max, x, {.window = 2}));
    CHECK(y.indices.shape() == Shape{0, 2, 2, 3});
    CHECK(must(backend.download<float>(y.values)).empty());
    CHECK(must(backend.peaks(x, {.window = 3, .top = 5})).values.shape() ==
          Shape{Layout::nw, {0, 5}});
    CHECK(backend.counters().passes == 0);
    CHECK(backend.counters().textures_allocated == 0);
}

TEST_CASE("transfers refuse data that does not fit") {
    auto backend = headless();
    const auto x = must(backend.allocate({2, 2}, DType::f32));
    std::array<std::byte, 15> bytes{};
    refused(backend.upload({2, 2}, std::vector<float>(3)), ErrorCode::invalid_argument, "12 bytes");
    refused(backend.refill(x, std::vector<std::int32_t>(4)), ErrorCode::invalid_argument, "i32");
    refused(backend.download(x, bytes), ErrorCode::invalid_argument, "15 bytes");
    refused(backend.download<Half>(x), ErrorCode::invalid_argument, "f16");
    refused(Backend::headless({.max_texture_size = 63}), ErrorCode::invalid_argument, "63");
}

TEST_CASE("an error that is not tested for keeps its message") {
    auto backend = headless();
    const auto made = backend.create_pool(Reduction::max, {.window = 0});
    CHECK_THROWS_WITH(made.value(), made.error().message);
    const auto filled = backend.refill({}, Buffer{});
    CHECK_THROWS_WITH(filled.value(), filled.error().message);
}

TEST_CASE("an identity operator goes back and forth between sharing and copying") {
    auto backend = headless();
    const auto values = Random(4).values({3, 5, 4}, DType::u8);
    const auto x = upload(backend, values);
    auto op = must(backend.create_pool(Reduction::max, {.window = 1}));
    must(op.reshape(x.shape(), x.dtype()));
    for (const bool copies : {true, false, true}) {
        must(op.setup({x, copies ? must(backend.allocate(x.shape(), x.dtype())) : Tensor{}}));
        const auto passes = backend.counters().passes;
        must(op.run());
        CHECK(backend.counters().passes - passes == (copies ? 1 : 0));
        check_equal(download(backend, op.output()), values);
    }
}

TEST_CASE("compute dispatch is refused on ES 3.0, and says which passes it leaves") {
    auto backend = Backend::headless({.dispatch = Dispatch::compute});
    if (!headless().info().compute) {
        refused(backend, ErrorCode::unsupported, "ES 3.1");
        return;
    }
    auto op = must(backend->create_pool(Reduction::max, {.window = 2}));
    must(op.reshape({8, 8, 4}, DType::u8));
    CHECK(op.explain().find("pass 1, compute") != std::string::npos);
    const auto wider = must(backend->allocate({4, 4, 4}, DType::u8));
    must(op.reshape({8, 8, 3}, DType::u8));
    must(op.setup({.input = must(backend->allocate({8, 8, 3}, DType::u8)),
                   .output = must(wider.channel_range({1, 4}))}));
    CHECK(op.explain().find("fragment (compute cannot store") != std::string::npos);
}
