#include "app_textures.hpp"
#include "support/gpu.hpp"
#include "support/host.hpp"
#include "support/own_heap.hpp"

using namespace fragpool;
using namespace test;

TEST_CASE("running a prepared operator allocates nothing on the heap") {
    auto backend = headless();
    const auto x = must(backend.allocate({1, 80, 80, 4}, DType::f32));
    const PoolOptions options{.window = 41, .stride = 1, .indices = IndexKind::plane};

    // The driver compiles machine code at a program's first draw, so another operator goes first.
    auto op = must(backend.create_pool(Reduction::max, options));
    run(op, {x});
    op = must(backend.create_pool(Reduction::max, options));
    const auto at_creation = allocations;
    must(op.reshape(x.shape(), x.dtype()));
    must(op.setup({x}));
    REQUIRE(allocations > at_creation);

    const auto counters = backend.counters();
    const auto before = allocations;
    const bool ran = op.run() && op.run();
    const auto after = allocations;
    CHECK(ran);
    CHECK(after == before);
    CHECK(backend.counters().passes > counters.passes);
    CHECK(backend.counters().programs_compiled == counters.programs_compiled);
    CHECK(backend.counters().textures_allocated == counters.textures_allocated);
}

TEST_CASE("a run between buffers allocates nothing, whether it copies them or not") {
    const Host host;
    auto backend =
        must(Backend::attach({.dispatch = GENERATE(Dispatch::automatic, Dispatch::fragment)}));
    const AppBuffer buffer(4096);
    const auto x = must(backend.borrow(Buffer{buffer.name()}, {8, 8, 3}, DType::f32));
    const auto y = must(backend.borrow(Buffer{buffer.name(), 2048}, {4, 4, 3}, DType::f32, "shw"));
    auto op = must(backend.create_pool(Reduction::max, {.window = 2}));
    run(op, {.input = x, .output = y});
    const auto textures = backend.counters().textures_allocated;
    const auto before = allocations;
    const bool ran = op.run() && op.run();
    const auto after = allocations;
    CHECK(ran);
    CHECK(after == before);
    CHECK(backend.counters().textures_allocated == textures);
}

TEST_CASE("a uniform changes with no compile and no allocation") {
    auto backend = headless();
    auto op = must(backend.create_program(
        {.outputs = {{"y"}},
         .uniforms = {{"a_rather_long_name_for_it", UniformType::float1, 1.0F}},
         .body = "void kernel() { y_write(vec4(a_rather_long_name_for_it)); }"}));
    must(op.reshape({1}, DType::f32));
    must(op.setup({}));
    must(op.run());
    const auto compiled = backend.counters().programs_compiled;
    const auto before = allocations;
    const bool ran = op.set("a_rather_long_name_for_it", 7.0F) && op.run();
    const auto after = allocations;
    CHECK(ran);
    CHECK(after == before);
    CHECK(backend.counters().programs_compiled == compiled);
    CHECK(download(backend, op.output()).data == std::vector<double>{7});
}

TEST_CASE("binding another tensor of the same storage generates no GLSL") {
    auto backend = headless();
    const auto x = must(backend.allocate({80, 80, 4}, DType::u8));
    const auto other = must(backend.allocate(x.shape(), x.dtype()));
    auto op = must(backend.create_pool(Reduction::avg, {.window = 41, .stride = 1}));
    run(op, {x});

    const auto start = allocations;
    must(op.setup({other}));
    const auto for_setup = allocations - start;
    CHECK_FALSE(op.explain_glsl().empty()); // It does generate them all.
    CHECK(10 * for_setup < allocations - start);
}

TEST_CASE("a new camera matrix allocates no more than the same one") {
    const Host host;
    auto backend = must(Backend::attach(default_options()));
    ExternalTexture camera{make_external(Host::texture(GL_RGBA8, 8, 8).name), 8, 8};
    auto op = must(backend.create_pool(Reduction::avg, {.window = 2}));
    run(op, {must(backend.borrow_external(camera))});
    const auto cost_of_setup = [&] {
        const auto frame = must(backend.borrow_external(camera));
        const auto start = allocations;
        const auto done = op.setup({frame});
        return done ? allocations - start : -1;
    };
    const auto unchanged = cost_of_setup();
    camera.transform[12] = 0.125F;
    CHECK(unchanged > 0);
    CHECK(unchanged <= 27);
    CHECK(cost_of_setup() == unchanged);
}

TEST_CASE("a pipeline takes a uniform and runs with no allocation") {
    auto backend = headless();
    const auto last = must(backend.allocate({40, 40}, DType::f32));
    auto recorder = must(backend.record());
    const auto next =
        must(backend.map({{"x", must(backend.max_pool(last, PoolOptions::filter(9)))}}, "x + by",
                         {{{"by", UniformType::float1, 1.0F}}}));
    auto frame = must(recorder.finish({.carry = {{next, last}}}));
    must(frame.run());
    must(frame.run());
    const auto before = allocations;
    const bool ran = frame.set("by", 5.0F) && frame.run();
    const auto after = allocations;
    CHECK(ran);
    CHECK(after == before);
    CHECK(download(backend, last).data[0] == 7);
}
