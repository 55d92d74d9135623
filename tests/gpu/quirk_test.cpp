#include "app_textures.hpp"
#include "support/faults.hpp"
#include "support/forcing.hpp"
#include "support/host.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cmath>
#include <future>

using namespace fragpool;
using namespace test;

namespace {

/// Mesa on freedreno: once it has reported a reset, it ignores calls until the context is rebound.
struct Reset {
    static inline GLenum pending = GL_NO_ERROR;
    static inline bool* is_lost = nullptr;

    static GLenum report() {
        *is_lost = *is_lost || pending != GL_NO_ERROR;
        return std::exchange(pending, GL_NO_ERROR);
    }
};

Backend forcing_quirk(const std::string& name, bool in_force) {
    auto options = Spy::options();
    options.max_texture_size = 64;
    options.quirks[name] = in_force;
    return must(Backend::attach(options));
}

/// Pictures and folded tensors, with one output and with two, and an external texture.
void compare_some_pools(Backend& backend, bool rounds_halves) {
    auto random = seeded(8);
    const auto check = [&](Reduction reduction, const Shape& shape, DType dtype) {
        const auto x = random.values(shape, dtype);
        auto options = random.region(shape, 3);
        if (reduction == Reduction::max) {
            options.indices = IndexKind::plane;
        }
        auto op = must(backend.create_pool(reduction, options));
        run(op, {upload(backend, x)});
        check_pool(backend, op.output(), reduction, x, options);
    };
    check(Reduction::avg, {2, 45, 7, 3}, DType::u8);
    check(Reduction::max, {1, 9, 50, 6}, DType::f32);
    check(rounds_halves ? Reduction::avg : Reduction::min, {1, 6, 5, 4}, DType::f16);

    if (backend.info().external_textures) {
        const auto x = random.values({4, 6, 4}, DType::u8);
        const auto name = make_external(Host::texture(GL_RGBA8, x).name);
        const auto frame = must(backend.borrow_external({.name = name, .width = 6, .height = 4}));
        check_pool(backend, must(backend.avg_pool(frame, {.window = 2})), Reduction::avg, x,
                   {.window = 2});
    }
}

/// A faulty driver, and a backend on it that has the fault's quirk in force, or not.
struct Faulty {
    Host host{};
    Spy spy{};
    bool in_force = false;

    /// Most faults are those of drivers without compute dispatch.
    Backend backend_with(const std::string& quirk, BackendOptions options = Spy::options()) const {
        options.dispatch = Dispatch::fragment;
        options.max_texture_size = 64;
        options.quirks[quirk] = in_force;
        return must(Backend::attach(options));
    }

    static bool is_right(Backend& backend, const Tensor& input, const Values& x,
                         Reduction reduction = Reduction::max,
                         const PoolOptions& options = {.window = {2, 1}}) {
        const auto y = backend.pool(reduction, input, options);
        const auto expected = reference::pool(reduction, x, options).values.data;
        const auto got = y ? download(backend, *y).data : std::vector<double>();
        return std::equal(got.begin(), got.end(), expected.begin(), expected.end(),
                          [](double a, double b) {
                              return a == b || std::abs(a - b) <= 1e-5 * std::abs(b) ||
                                     (std::isnan(a) && std::isnan(b));
                          });
    }

    /// Other ones each time: a lost draw may show the memory of an earlier result.
    static Values new_values(const Shape& shape, DType dtype) {
        static Random random(1);
        return random.values(shape, dtype);
    }

    /// Checks that the pool is right with the workaround, and wrong without it.
    void check(const std::string& quirk, const Values& x = new_values({3, 100, 4}, DType::f16),
               Reduction reduction = Reduction::max,
               const PoolOptions& options = {.window = {2, 1}}) const {
        auto backend = backend_with(quirk);
        CHECK(is_right(backend, upload(backend, x), x, reduction, options) == in_force);
    }
};

} // namespace

extern "C" EGLBoolean eglMakeCurrent(EGLDisplay dpy, EGLSurface draw, EGLSurface read,
                                     EGLContext ctx) {
    if (Reset::is_lost != nullptr) {
        *Reset::is_lost = false;
    }
    return reinterpret_cast<decltype(&eglMakeCurrent)>(dlsym(RTLD_NEXT, "eglMakeCurrent"))(
        dpy, draw, read, ctx);
}

TEST_CASE("results are right with each quirk forced either way") {
    const Host host;
    const Spy spy;
    for (const auto& quirk : must(Backend::attach(default_options())).quirks()) {
        for (const bool in_force : {false, true}) {
            CAPTURE(quirk.name, in_force);
            auto backend = forcing_quirk(quirk.name, in_force);
            const auto listed = backend.quirks();
            CHECK(std::count_if(listed.begin(), listed.end(), [&](const Quirk& other) {
                      return other.name == quirk.name && other.in_force == in_force;
                  }) == 1);
            compare_some_pools(backend, in_force || quirk.name != "truncated-halves");
        }
    }
}

TEST_CASE_METHOD(Faulty, "each fault of a compiler shows without its quirk, and not with it") {
    in_force = GENERATE(false, true);
    SECTION("broken-half-packing") {
        spy.rewrite = [](const std::string& program) {
            return replaced(program, "packHalf2x16(x.", "packHalf2x16(0.5 * x.");
        };
        check("broken-half-packing");
    }
    SECTION("coarse-unorm") {
        spy.rewrite = [](const std::string& program) {
            return replaced(program, "* 255.0", "* 255.0 + 0.1");
        };
        check("coarse-unorm", Random(1).values({3, 3, 4}, DType::u8), Reduction::sum,
              {.window = 3});
    }
    SECTION("dirty-uniforms") {
        faults::dirty_uniforms(spy);
        check("dirty-uniforms");
    }
    SECTION("fast-math") {
        faults::use_fast_math(spy);
        check("fast-math", {{2, 2}, DType::f32, {NAN, 1, 1, NAN}});
    }
    SECTION("flipped-frag-coord") {
        faults::bend_frag_coord(spy, "vec2(at.x, 64.0 - at.y)");
        check("flipped-frag-coord");
    }
    SECTION("interpolated-mix") {
        faults::interpolate_mix(spy);
        check("interpolated-mix");
    }
    SECTION("unwritten-outputs") {
        spy.rewrite = [](const std::string& program) {
            return replaced(program, "{ return; }", "{ the compiler crashes; }");
        };
        auto backend = backend_with("unwritten-outputs");
        CHECK(backend.max_pool(must(backend.allocate({2, 100}, DType::u8)), {.window = {2, 1}})
                  .has_value() == in_force);
    }
}

TEST_CASE_METHOD(Faulty, "each fault of a target shows without its quirk, and not with it") {
    in_force = GENERATE(false, true);
    SECTION("harmful-invalidate") {
        faults::lose_draws_after_invalidate(spy);
        check("harmful-invalidate");
    }
    SECTION("narrow-targets") {
        faults::lose_draws_over_256_bits(spy);
        const auto reduction = GENERATE(Reduction::std, Reduction::median);
        check("narrow-targets", new_values({30, 30, 4}, DType::u16), reduction, {.global = true});
    }
    SECTION("stale-attachments") {
        faults::lose_target_at_status_check(spy);
        check("stale-attachments");
    }
    SECTION("no-infinite-halves") {
        SKIP_UNLESS(headless().info().f16_targets, "f16 targets");
        faults::bend_float_stores(spy, "mix(y * (1.0 + vec4(equal(abs(y), vec4(65536.0))) * 1e38), "
                                       "vec4(uintBitsToFloat(0x7fc00000u)), isinf(y))");
        auto backend = backend_with("no-infinite-halves");
        const auto y = must(
            backend.max_pool(upload(backend, {{2}, DType::f16, {1, HUGE_VAL}}), {.window = 2}));
        // Only whether it is NaN, since the driver under this one may have the same fault.
        const bool has_fault_itself =
            backend.info().renderer.find("SwiftShader") != std::string::npos;
        CHECK(std::isnan(download(backend, y).data[0]) == (!in_force || has_fault_itself));
    }
    SECTION("truncated-halves") {
        SKIP_UNLESS(headless().info().f16_targets, "f16 targets");
        faults::bend_float_stores(spy, "intBitsToFloat(floatBitsToInt(y) & ~0x1fff)");
        check("truncated-halves", {{2, 1}, DType::f32, {0, 2051}}, Reduction::max,
              {.window = {2, 1}, .out_dtype = DType::f16});
    }
}

TEST_CASE_METHOD(Faulty, "each fault of a texture shows without its quirk, and not with it") {
    in_force = GENERATE(false, true);
    const auto x = new_values({4, 6, 4}, DType::u8);
    SECTION("base-level-crash, for a new texture") {
        faults::break_at_base_level(spy, 0);
        check("base-level-crash");
    }
    SECTION("base-level-crash, for a mip level") {
        faults::break_at_base_level(spy, 1);
        auto backend = backend_with("base-level-crash");
        Texture texture{0, GL_RGBA8, 12, 8};
        glGenTextures(1, &texture.name);
        glBindTexture(GL_TEXTURE_2D, texture.name);
        glTexStorage2D(GL_TEXTURE_2D, 3, GL_RGBA8, texture.width, texture.height);
        const auto level = [&](int number) { return must(backend.borrow_level(texture, number)); };
        must(backend.refill(level(1), x.dtype, x.bytes()));
        must(backend.pool_with(Reduction::max, {level(1), level(2)}, {.window = 2}));
        CHECK(is_right(backend, level(2),
                       reference::pool(Reduction::max, x, {.window = 2}).values) == in_force);
        CHECK(
            backend.pool_with(Reduction::max, {level(2), level(1)}, {.size = {4, 6}}).has_value() !=
            in_force);
    }
    SECTION("ignored-row-length") {
        faults::ignore_row_length(spy);
        auto backend = backend_with("ignored-row-length");
        const auto left = cropped(x, {{0, 4}, {0, 5}});
        CHECK(is_right(backend, must(backend.upload(left.shape, x.dtype, x.bytes(), RowStride(24))),
                       left) == in_force);
    }
    SECTION("unlisted-external-essl3") {
        SKIP_UNLESS(has_extension("GL_OES_EGL_image_external_essl3"), "external textures");
        faults::hide_external_essl3(spy);
        auto backend = backend_with("unlisted-external-essl3");
        const auto frame =
            backend.borrow_external({make_external(Host::texture(GL_RGBA8, x).name), 6, 4});
        CHECK((frame && is_right(backend, *frame, x)) == in_force);
        spy.rewrite = [](const std::string& program) {
            return replaced(program, "samplerExternalOES", "unknown");
        };
        CHECK_FALSE(backend_with("unlisted-external-essl3").info().external_textures);
    }
    SECTION("r8-image-units") {
        SKIP_UNLESS(is_at_least(3, 1), "ES 3.1");
        static GLenum last_format = 0;
        spy.stand_ins["glGetIntegeri_v"] =
            reinterpret_cast<void*>(+[](GLenum name, GLuint index, GLint* value) {
                glGetIntegeri_v(name, index, value);
                *value = name == GL_IMAGE_BINDING_FORMAT ? GL_R8 : *value;
            });
        spy.stand_ins["glBindImageTexture"] =
            reinterpret_cast<void*>(+[](GLuint unit, GLuint texture, GLint level, GLboolean layered,
                                        GLint layer, GLenum access, GLenum format) {
                last_format = format;
                glBindImageTexture(unit, texture, level, layered, layer, access,
                                   format == GL_R8 ? GL_R32UI : format);
            });
        auto backend = must(Backend::attach({.dispatch = Dispatch::compute,
                                             .loader = Spy::options().loader,
                                             .quirks = {{"r8-image-units", in_force}}}));
        must(backend.max_pool(upload(backend, x), {.window = 2}));
        CHECK(last_format == (in_force ? GL_R32UI : GL_R8));
    }
}

TEST_CASE_METHOD(Faulty, "each fault of a context shows without its quirk, and not with it") {
    in_force = GENERATE(false, true);
    SECTION("bad-program-binaries") {
        SKIP_UNLESS(headless().info().program_binaries, "program binaries");
        faults::break_at_program_binary(spy);
        std::map<std::string, std::vector<std::byte>, std::less<>> stored;
        auto options = Spy::options();
        options.programs = {[&](std::string_view key) { return stored[std::string(key)]; },
                            [&](std::string_view key, std::span<const std::byte> blob) {
                                stored[std::string(key)] = {blob.begin(), blob.end()};
                            }};
        for (const unsigned launch : {1U, 2U}) {
            auto backend = backend_with("bad-program-binaries", options);
            const auto x = Random(launch).values({4, 4}, DType::u8);
            CHECK(is_right(backend, upload(backend, x), x) == (in_force || launch == 1));
        }
    }
    SECTION("polled-resets") {
        SKIP_UNLESS(is_at_least(3, 2) || has_extension("GL_EXT_robustness"), "a reset status");
        for (const auto* name : {"glGetGraphicsResetStatus", "glGetGraphicsResetStatusEXT"}) {
            spy.stand_ins[name] = reinterpret_cast<void*>(Reset::report);
        }
        Reset::is_lost = &spy.context_lost;
        auto backend = backend_with("polled-resets");
        Reset::pending = GL_INNOCENT_CONTEXT_RESET;
        CHECK((backend.finish() && backend.finish()));
        Reset::pending = GL_GUILTY_CONTEXT_RESET;
        CHECK((backend.finish() || backend.finish()) != in_force);
        Reset::pending = GL_NO_ERROR;
        Reset::is_lost = nullptr;
    }
    SECTION("racing-contexts") {
        // One backend waits inside GL, for long enough that the other would get in.
        static std::function<void()> inside;
        spy.stand_ins["glFinish"] =
            reinterpret_cast<void*>(+[] { std::exchange(inside, [] {})(); });
        auto options = Spy::options();
        options.quirks["racing-contexts"] = in_force;
        std::array backends{headless(options), headless(options)};
        std::future<bool> other;
        inside = [&] {
            other =
                std::async(std::launch::async, [&] { return backends[1].finish().has_value(); });
            CHECK((other.wait_for(std::chrono::milliseconds(in_force ? 200 : 60'000)) ==
                   std::future_status::timeout) == in_force);
        };
        must(backends[0].finish());
        CHECK(other.get());
    }
    SECTION("loop-budget") {
        auto backend = backend_with("loop-budget");
        SKIP_UNLESS(backend.info().renderer.starts_with("llvmpipe"), "llvmpipe");
        const auto y = must(
            backend.run_program({.outputs = {{"y"}},
                                 .body = "void kernel() { float n = 0.0; while (n < float(70000 * "
                                         "out_size.x)) { ++n; } y_write(vec4(n)); }"},
                                {1}, {}));
        const auto turns = backend.download<float>(y[0]);
        CHECK((!turns || turns->front() == 70000) == in_force);
    }
}

TEST_CASE_METHOD(Faulty, "every reduction is right where a boolean mix is an interpolation",
                 "[heavy]") {
    in_force = true;
    faults::interpolate_mix(spy);
    auto backend = backend_with("interpolated-mix");
    auto random = seeded(81);
    for (auto reduction = Reduction::avg; reduction < Reduction::percentile;
         reduction = static_cast<Reduction>(static_cast<int>(reduction) + 1)) {
        for (PoolOptions options :
             {PoolOptions{.window = 3, .pad = 1}, {.global = true, .skip = NAN}}) {
            options.p = reduction == Reduction::lp ? std::optional(3.0F) : std::nullopt;
            const auto x = random.awkward_values({6, 7, 3}, random.among({DType::f32, DType::f16}));
            check_pool(backend, must(backend.pool(reduction, upload(backend, x), options)),
                       reduction, x, options);
        }
    }
}

TEST_CASE("an unknown quirk is refused with the names that there are") {
    refused(Backend::headless({.quirks = {{"slow", true}}}), ErrorCode::invalid_argument,
            "'slow' is not one of aligned-imports");
}
