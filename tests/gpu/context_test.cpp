#include "support/call_counter.hpp"
#include "support/gpu.hpp"
#include "support/host.hpp"
#include "support/random.hpp"

#include <algorithm>
#include <thread>

using namespace fragpool;
using namespace test;

namespace {

const PoolOptions halve{.window = 2};

void check_a_pool(Backend& backend, std::uint64_t seed) {
    const auto values = Random(seed).values({60, 80, 3}, DType::u8);
    check_pool(backend, must(backend.avg_pool(upload(backend, values), halve)), Reduction::avg,
               values, halve);
}

BackendOptions recording() {
    auto options = default_options();
    options.loader = load_recording;
    return options;
}

} // namespace

TEST_CASE("a new context with the handle of the old one is not taken for it") {
    const bool has_own_backend = GENERATE(false, true);
    std::optional<Host> host(std::in_place);
    // Whether EGL reuses a handle is up to the heap. To a backend, it looks like this.
    auto options = default_options();
    options.is_current = [] { return true; };
    auto stale = std::optional(must(Backend::attach(options)));
    const auto x = must(stale->allocate({4, 4}, DType::u8));
    const auto readback = must(stale->download_async(x));

    host.emplace();
    auto fresh = has_own_backend ? std::optional(must(Backend::attach(options))) : std::nullopt;
    std::array<Texture, 8> textures{};
    std::generate(textures.begin(), textures.end(), [] { return Host::texture(GL_R8, 2, 2); });
    Host::make_awkward();
    const auto state = Host::snapshot();

    refused(stale->max_pool(x, halve), ErrorCode::wrong_context, "not current");
    CHECK(readback.ready());
    refused(readback.read<std::uint8_t>(), ErrorCode::wrong_context, "not current");
    stale.reset();
    CHECK((Host::snapshot() == state));
    for (const auto& texture : textures) {
        CHECK(glIsTexture(texture.name) == GL_TRUE);
    }
    if (fresh) {
        check_a_pool(*fresh, 1);
    }
    CHECK(glGetError() == GL_NO_ERROR);
}

TEST_CASE("the scopes of several backends may end in any order") {
    const Host host;
    auto* const context = eglGetCurrentContext();
    Host::make_awkward();
    const auto state = Host::snapshot();
    const bool attached = GENERATE(true, false);
    const auto make = [&] {
        return attached ? must(Backend::attach(default_options())) : headless();
    };
    std::array backends{make(), make(), make()};

    std::array<std::size_t, 3> order{0, 1, 2};
    do {
        std::array<std::optional<Scope>, 3> scopes;
        for (std::size_t i = 0; i < scopes.size(); ++i) {
            scopes.at(i) = must(backends.at(i).scope());
            check_a_pool(backends.at(i), i);
        }
        for (const auto ending : order) {
            check_a_pool(backends.at(ending), 3);
            scopes.at(ending).reset();
            check_a_pool(backends.at(order.back()), 4);
        }
        REQUIRE(eglGetCurrentContext() == context);
        REQUIRE((Host::snapshot() == state));
    } while (std::next_permutation(order.begin(), order.end()));
}

TEST_CASE("a scope that ends on another thread touches no GL, and the next backend works") {
    Host host;
    const bool attached = GENERATE(true, false);
    const auto make = [&] {
        return must(attached ? Backend::attach(recording()) : Backend::headless(recording()));
    };
    std::optional backend(make());
    std::optional scope(must(backend->scope()));
    check_a_pool(*backend, 1);
    const auto elsewhere = [](const auto& work) {
        return calls_of([&] { std::thread(work).join(); });
    };

    SECTION("after its backend") {
        backend.reset();
        CHECK(elsewhere([&] { scope.reset(); }).empty());
    }
    SECTION("with its backend") {
        CHECK(elsewhere([&] {
                  backend.reset();
                  scope.reset();
              }).empty());
        host.make_current();
    }
    SECTION("before its backend, which leaves the app's later state alone") {
        CHECK(elsewhere([&] { scope.reset(); }).empty());
        if (attached) {
            Host::make_awkward();
            const auto state = Host::snapshot();
            check_a_pool(*backend, 2);
            CHECK((Host::snapshot() == state));
        }
        check_a_pool(*backend, 3);
    }
    auto* const context = eglGetCurrentContext();
    auto next = make();
    check_a_pool(next, 4);
    CHECK(eglGetCurrentContext() == context);
}

TEST_CASE("a context's first draw may follow a clear of its target, with the app's scissor on") {
    const Host host;
    glEnable(GL_SCISSOR_TEST);
    auto backend = must(Backend::attach(default_options()));
    const auto scope = must(backend.scope());
    const auto x = Random(1).values({4, 4, 4}, DType::u8);
    const auto input = upload(backend, x);
    const auto output = must(backend.allocate({2, 2, 4}, DType::u8));
    must(backend.pool_with(Reduction::max, {input, output}, halve));
    check_pool(backend, output, Reduction::max, x, halve);
}

TEST_CASE("a backend that ends first puts back the state, and its scope asks for no context") {
    const Host host;
    Host::make_awkward();
    const auto state = Host::snapshot();
    int questions = 0;
    auto options = default_options();
    options.is_current = [&] { return ++questions > 0; };
    std::optional backend(must(Backend::attach(options)));
    std::optional scope(must(backend->scope()));
    check_a_pool(*backend, 1);
    backend.reset();
    CHECK((Host::snapshot() == state));
    questions = 0;
    scope.reset();
    CHECK(questions == 0);
}

TEST_CASE("a poll takes at most 6 GL calls, and a run of one pass at most 90") {
    const Host host;
    auto backend = must(Backend::attach(recording()));
    auto op = must(backend.create_pool(Reduction::max, halve));
    run(op, {must(backend.borrow(Host::texture(GL_RGBA8, 8, 8))),
             must(backend.borrow(Host::texture(GL_RGBA8, 4, 4)))});
    const auto readback = must(backend.download_async(op.output()));

    const auto of_run = calls_of([&] { must(op.run()); });
    CHECK(of_run.size() > 10);
    CHECK(of_run.size() <= 90);
    CHECK(calls_of([&] { readback.ready(); }).size() <= 6);
}

TEST_CASE("a run with several targets attaches none, and their framebuffer goes with any of them") {
    auto options = recording();
    options.dispatch = Dispatch::fragment;
    options.quirks["stale-attachments"] = false;
    auto backend = headless(options);
    const PoolOptions indexed{.window = 2, .indices = IndexKind::plane};
    const auto values = Random(1).values({8, 8}, DType::u8);
    const auto x = upload(backend, values);
    const auto y = must(backend.allocate({4, 4}, DType::u8));
    const auto count = [](const std::vector<std::string>& calls, const char* name) {
        return std::count(calls.begin(), calls.end(), name);
    };
    // The second indices may well have the GL name of the first.
    for (int turn = 0; turn < 2; ++turn) {
        auto op = must(backend.create_pool(Reduction::max, indexed));
        run(op, {x, y});
        CHECK(count(calls_of([&] { must(op.run()); }), "glFramebufferTexture2D") == 0);
        check_equal(download(backend, op.indices()),
                    reference::pool(Reduction::max, values, indexed).indices);
        must(backend.trim());

        const auto at_end = calls_of([&] {
            op = must(backend.create_pool(Reduction::max, indexed));
            must(backend.trim());
        });
        CHECK(count(at_end, "glDeleteTextures") == 1);
        CHECK(count(at_end, "glDeleteFramebuffers") == 2);
    }
}

TEST_CASE("without restore_state a run asks nothing, and is right in an awkward host") {
    const Host host;
    auto options = recording();
    options.restore_state = false;
    auto backend = must(Backend::attach(options));
    const auto values = Random(1).values({40, 40, 4}, DType::u8);
    const auto texture = Host::texture(GL_RGBA8, values);
    auto op = must(backend.create_pool(Reduction::max, halve));
    must(op.reshape(values.shape, values.dtype));
    must(op.setup({must(backend.borrow(texture))}));
    glBindTexture(GL_TEXTURE_2D, texture.name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_R, GL_ONE);
    Host::make_awkward();

    for (const auto& call : calls_of([&] { must(op.run()); })) {
        CAPTURE(call);
        CHECK_FALSE((call.starts_with("glGet") || call.starts_with("glIs")));
    }
    check_pool(backend, op.output(), Reduction::max, values, halve);
    CHECK(glGetError() == GL_NO_ERROR);
}

TEST_CASE("a dispatch comes after a barrier, and stores to a complete texture") {
    const Host host;
    SKIP_UNLESS(is_at_least(3, 1), "ES 3.1");
    auto backend = must(Backend::attach({.dispatch = Dispatch::compute, .loader = load_recording}));
    const auto values = Random(2).values({4, 4, 4}, DType::u16);
    const auto target = Host::texture(GL_RGBA16UI, 2, 2);
    const auto parameters = Host::parameters_of(target);
    auto op = must(backend.create_pool(Reduction::max, halve));
    run(op, {upload(backend, values), must(backend.borrow(target))});

    const auto calls = calls_of([&] { must(op.run()); });
    const auto dispatch = std::find(calls.begin(), calls.end(), "glDispatchCompute");
    REQUIRE(dispatch != calls.end());
    CHECK(std::count(calls.begin(), dispatch, "glMemoryBarrier") == 1);
    CHECK(std::count(calls.begin(), dispatch, "glTexParameteri") == 2); // The two filters.
    CHECK(Host::parameters_of(target) == parameters);
    check_pool(backend, op.output(), Reduction::max, values, halve);
}
