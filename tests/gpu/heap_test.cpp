#include "app_textures.hpp"
#include "support/gpu.hpp"
#include "support/host.hpp"

#include <cstdlib>
#include <new>

// Replaces the global allocator, so it is an executable of its own.

namespace {
thread_local int allocations = 0;
} // namespace

// The linker's bounds of this executable's code.
extern "C" const char __executable_start[], etext[]; // NOLINT

namespace {

/// A driver that is written in C++ comes here too.
void* allocate_for(const void* caller, std::size_t size) {
    allocations += caller >= __executable_start && caller < etext ? 1 : 0;
    return std::malloc(size);
}

} // namespace

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    return allocate_for(__builtin_return_address(0), size);
}

[[gnu::noinline]] void* operator new(std::size_t size) {
    void* memory = allocate_for(__builtin_return_address(0), size);
    return memory != nullptr ? memory : throw std::bad_alloc();
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
    std::free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
    operator delete(memory);
}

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
    const int at_creation = allocations;
    must(op.reshape(x.shape(), x.dtype()));
    must(op.setup({x}));
    REQUIRE(allocations > at_creation);

    const auto counters = backend.counters();
    const int before = allocations;
    const bool ran = op.run() && op.run();
    const int after = allocations;
    CHECK(ran);
    CHECK(after == before);
    CHECK(backend.counters().passes > counters.passes);
    CHECK(backend.counters().programs_compiled == counters.programs_compiled);
    CHECK(backend.counters().textures_allocated == counters.textures_allocated);
}

TEST_CASE("a uniform changes with no compile and no allocation") {
    auto backend = headless();
    auto op = must(backend.create_program({.outputs = {{"y"}},
                                           .uniforms = {{"a_rather_long_name_for_it", UniformType::float1, 1.0F}},
                                           .body = "void kernel() { y_write(vec4(a_rather_long_name_for_it)); }"}));
    must(op.reshape({1}, DType::f32));
    must(op.setup({}));
    must(op.run());
    const auto compiled = backend.counters().programs_compiled;
    const int before = allocations;
    const bool ran = op.set("a_rather_long_name_for_it", 7.0F) && op.run();
    const int after = allocations;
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

    const int start = allocations;
    must(op.setup({other}));
    const int for_setup = allocations - start;
    CHECK_FALSE(op.explain().empty()); // It does generate them all.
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
        const int start = allocations;
        const auto done = op.setup({frame});
        return done ? allocations - start : -1;
    };
    const int unchanged = cost_of_setup();
    camera.transform[12] = 0.125F;
    CHECK(unchanged > 0);
    CHECK(unchanged <= 27);
    CHECK(cost_of_setup() == unchanged);
}
