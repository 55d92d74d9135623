// Barriers around compute stores, ours and the app's, and what some drivers answer differently.

#include "support/call_counter.hpp"
#include "support/catch.hpp"
#include "support/gpu.hpp"
#include "support/host.hpp"
#include "support/random.hpp"
#include "support/spy.hpp"

#include <algorithm>
#include <numeric>

using namespace fragpool;
using namespace test;

namespace {

using Calls = std::vector<std::string>;

/// Only those of the calls, in their order, with repeats dropped.
Calls among(Calls calls, const std::set<std::string>& wanted) {
    std::erase_if(calls, [&](const std::string& call) { return !wanted.contains(call); });
    calls.erase(std::unique(calls.begin(), calls.end()), calls.end());
    return calls;
}

GLenum reset_status = GL_NO_ERROR;

GLenum report_reset_once() {
    return std::exchange(reset_status, GL_NO_ERROR);
}

/// As gfxstream does.
void refuse_divisors(GLuint index, GLenum name, GLint* value) {
    glGetVertexAttribiv(index, name == GL_VERTEX_ATTRIB_ARRAY_DIVISOR ? GL_NONE : name, value);
}

} // namespace

TEST_CASE("inside a scope, a barrier stands between a read or a clear and the next store") {
    const Host host;
    SKIP_UNLESS(is_at_least(3, 1), "ES 3.1");
    auto backend = must(Backend::attach({.dispatch = Dispatch::compute, .loader = load_recording}));
    auto op = must(backend.create_pool(Reduction::max, {.window = 2}));
    const auto scope = must(backend.scope());
    run(op, {must(backend.allocate({4, 4, 4}, DType::u16))});
    const auto calls = calls_of([&] {
        must(backend.download_async(op.output()));
        must(op.run());
        must(backend.allocate({2, 2, 4}, DType::u16));
        must(op.run());
    });
    const auto ordered =
        among(calls, {"glReadPixels", "glClearBufferuiv", "glMemoryBarrier", "glDispatchCompute"});
    for (const auto* use : {"glReadPixels", "glClearBufferuiv"}) {
        CHECK(std::find(ordered.begin(), ordered.end(), use)[1] == "glMemoryBarrier");
    }
}

TEST_CASE("a draw on a borrowed texture has a barrier on each side, and one on our own has none") {
    const Host host;
    SKIP_UNLESS(is_at_least(3, 1), "ES 3.1");
    auto backend =
        must(Backend::attach({.dispatch = Dispatch::fragment, .loader = load_recording}));
    const auto ordered_calls_on = [&](const Tensor& x) {
        auto op = must(backend.create_pool(Reduction::max, {.window = 2}));
        run(op, {x});
        return among(calls_of([&] { must(op.run()); }), {"glMemoryBarrier", "glDrawArrays"});
    };
    CHECK(ordered_calls_on(must(backend.borrow(Host::texture(GL_RGBA8, 4, 4)))) ==
          Calls{"glMemoryBarrier", "glDrawArrays", "glMemoryBarrier"});
    CHECK(ordered_calls_on(must(backend.allocate({4, 4, 4}, DType::u8))) == Calls{"glDrawArrays"});
}

TEST_CASE("a buffer that is mapped persistently is read and written") {
    const Host host;
    SKIP_UNLESS(has_extension("GL_EXT_buffer_storage"), "persistent mappings");
    constexpr GLbitfield access =
        GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT_EXT | GL_MAP_COHERENT_BIT_EXT;
    GLuint name = 0;
    glGenBuffers(1, &name);
    glBindBuffer(GL_ARRAY_BUFFER, name);
    reinterpret_cast<PFNGLBUFFERSTORAGEEXTPROC>(eglGetProcAddress("glBufferStorageEXT"))(
        GL_ARRAY_BUFFER, 32, nullptr, access);
    const std::span mapped(static_cast<float*>(glMapBufferRange(GL_ARRAY_BUFFER, 0, 32, access)),
                           8);
    std::iota(mapped.begin(), mapped.end(), 1.0F);

    auto backend = must(Backend::attach(default_options()));
    const auto x = must(backend.upload({8}, DType::f32, Buffer{name}));
    must(backend.download(must(backend.max_pool(x, {.window = 4})), Buffer{name}));
    must(backend.finish());
    CHECK(glGetError() == GL_NO_ERROR);
    // There the buffer gets the bytes, but the mapping shows them only after a later read of it.
    SKIP_UNLESS(!backend.info().renderer.starts_with("ANGLE"), "a driver other than ANGLE");
    CHECK(std::vector(mapped.begin(), mapped.end()) == std::vector<float>{4, 8, 3, 4, 5, 6, 7, 8});
    CHECK(host.debug_errors().empty());
}

TEST_CASE("a reset is seen where queries go on answering") {
    Spy spy;
    for (const auto* name : {"glGetGraphicsResetStatus", "glGetGraphicsResetStatusEXT"}) {
        spy.stand_ins[name] = reinterpret_cast<void*>(report_reset_once);
    }
    auto options = Spy::options();
    options.quirks["silent-resets"] = true;
    const Host host;
    SKIP_UNLESS(is_at_least(3, 2) || has_extension("GL_EXT_robustness"), "a reset status");
    auto backend = must(Backend::attach(options));
    const auto x = must(backend.allocate({2, 2}, DType::u8));
    reset_status = GL_UNKNOWN_CONTEXT_RESET;
    refused(backend.download<std::uint8_t>(x), ErrorCode::context_lost, "lost");
    refused(backend.finish(), ErrorCode::context_lost, "lost");
}

TEST_CASE("the backend knows its context on Android's emulator") {
    const Host host;
    Spy spy;
    spy.stand_ins["glGetVertexAttribiv"] = reinterpret_cast<void*>(refuse_divisors);
    auto backend = must(Backend::attach(Spy::options()));
    const auto x = Random(1).values({2, 2}, DType::u8);
    check_equal(download(backend, upload(backend, x)), x);
    CHECK(host.debug_errors().empty());
}
