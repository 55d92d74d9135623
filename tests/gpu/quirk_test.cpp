#include "app_textures.hpp"
#include "support/forcing.hpp"
#include "support/host.hpp"
#include "support/spy.hpp"

#include <algorithm>

using namespace fragpool;
using namespace test;

namespace {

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

} // namespace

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

TEST_CASE("each quirk does what it says") {
    const Host host;
    Spy spy;
    const bool in_force = GENERATE(false, true);
    const auto values = Random(1).values({3, 100, 4}, DType::f16);
    const auto is_right_with = [&](const char* quirk) {
        auto backend = forcing_quirk(quirk, in_force);
        const auto y = must(backend.max_pool(upload(backend, values), {.window = {2, 1}}));
        return download(backend, y).data ==
               reference::pool(Reduction::max, values, {.window = {2, 1}}).values.data;
    };
    const auto a_program_has = [&](const char* quirk, const char* words) {
        bool found = false;
        spy.rewrite = [&](const std::string& program) {
            found = found || program.find(words) != std::string::npos;
            return program;
        };
        REQUIRE(is_right_with(quirk));
        return found;
    };
    const bool fragment = default_options().dispatch == Dispatch::fragment;

    SECTION("base-level-crash") {
        REQUIRE(is_right_with("base-level-crash"));
        CHECK((spy.base_levels_set == 0) == in_force);
    }
    SECTION("harmful-invalidate") {
        REQUIRE(is_right_with("harmful-invalidate"));
        CHECK((spy.invalidations == 0) == (in_force || !fragment));
    }
    SECTION("dirty-uniforms") {
        spy.dirties_uniforms = true;
        CHECK(is_right_with("dirty-uniforms") == in_force);
    }
    SECTION("bad-program-binaries") {
        CHECK(forcing_quirk("bad-program-binaries", in_force).info().program_binaries ==
              (!in_force && headless().info().program_binaries));
    }
    SECTION("coarse-unorm") {
        auto backend = forcing_quirk("coarse-unorm", in_force);
        auto op = must(backend.create_pool(Reduction::avg, {.window = 2}));
        must(op.reshape({4, 4, 4}, DType::u8));
        CHECK((op.explain().find("skim_x") == std::string::npos) == in_force);
    }
    SECTION("polled-resets") {
        auto backend = forcing_quirk("polled-resets", in_force);
        spy.reset_pending = true;
        const bool can_poll = is_at_least(3, 2) || has_extension("GL_EXT_robustness");
        CHECK(backend.finish().has_value() != (in_force && can_poll));
        CHECK(backend.finish().has_value() != (in_force && can_poll));
    }
    SECTION("unwritten-outputs") {
        CHECK(a_program_has("unwritten-outputs", "_texels)) { return; }") != in_force);
    }
    SECTION("no-infinite-halves") {
        CHECK(a_program_has("no-infinite-halves", "finite_overflow") ==
              (in_force && headless().info().f16_targets));
    }
    SECTION("broken-half-packing") {
        CHECK(a_program_has("broken-half-packing", "packHalf2x16(x") != in_force);
    }
}

TEST_CASE("an unknown quirk is refused with the names that there are") {
    refused(Backend::headless({.quirks = {{"slow", true}}}), ErrorCode::invalid_argument,
            "'slow' is not one of bad-program-binaries");
}
