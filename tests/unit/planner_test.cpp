#include "plan/operators/planner.hpp"
#include "plan/rewrite/place.hpp"
#include "shader/key.hpp"
#include "support/catch.hpp"
#include "support/random.hpp"

#include <algorithm>

using namespace fragpool;
using namespace test;
using plan::Kind;

namespace {

const auto same = Padding::same();

plan::CostModel model_of(DeviceClass device) {
    return plan::cost_model_for(device, Dispatch::fragment);
}

plan::Plan plan_pool(Reduction reduction, const PoolOptions& options, const Shape& shape,
                     DType dtype = DType::f32, DeviceClass device = DeviceClass::desktop) {
    return must(
        plan::make_plan(PoolRequest{reduction, options}, {{shape, dtype}}, model_of(device)));
}

std::vector<Storage> storages_of(const plan::Plan& plan) {
    Capabilities driver;
    driver.max_texture_size = 16384;
    driver.max_layers = 256;
    return must(plan::choose_storages(plan, driver));
}

std::int64_t taps_of(const plan::Pass& pass) {
    const auto* reduce = std::get_if<plan::Reduce>(&pass.kernel);
    return reduce != nullptr ? reduce->taps() : 1;
}

std::int64_t fetches_of(const plan::Plan& plan) {
    std::int64_t fetches = 0;
    for (const auto& pass : plan.passes) {
        fetches += taps_of(pass) * plan.slots[pass.outputs[0]].shape.elements();
    }
    return fetches;
}

} // namespace

TEST_CASE("each kind of window gets its kind of plan") {
    const auto device = GENERATE(DeviceClass::software, DeviceClass::desktop, DeviceClass::mobile);
    const auto kind = [&](const PoolOptions& options, const Shape& shape = {1, 500, 500, 4}) {
        return plan_pool(Reduction::max, options, shape, DType::f32, device).kind;
    };
    CHECK(kind({.window = 2}, {0, 8, 8, 1}) == Kind::empty);
    CHECK(kind({.window = 1, .stride = 2}) == Kind::subsample);
    CHECK(kind({.window = 3, .stride = 2}) == Kind::direct);
    CHECK(kind({.window = 7, .stride = 1}) == Kind::separable);
    CHECK(kind({.window = 101, .stride = 1}) == Kind::factored);
    CHECK(kind({.global = true}) == Kind::tree);
}

TEST_CASE("only an identity is an identity") {
    const auto is_identity = [](Reduction reduction, const PoolOptions& options,
                                const Shape& shape = {3, 3}, DType dtype = DType::f32) {
        return plan_pool(reduction, options, shape, dtype).kind == Kind::identity;
    };
    CHECK(is_identity(Reduction::avg, {.window = 1}));
    CHECK(is_identity(Reduction::sum, {.size = 3}));
    CHECK(is_identity(Reduction::max, {.global = true}, {2, 1, 1, 5}));
    CHECK(is_identity(Reduction::avg, {.window = 3, .pad = 1}, {1, 1}));
    CHECK_FALSE(is_identity(Reduction::avg, {.window = 3, .pad = 1, .count_pad = true}, {1, 1}));
    CHECK_FALSE(is_identity(Reduction::avg, {.window = 3, .stride = 1, .pad = 1}));
    CHECK_FALSE(is_identity(Reduction::rms, {.window = 1}));
    CHECK_FALSE(is_identity(Reduction::sum, {.window = 1}, {3, 3}, DType::u8));
    CHECK_FALSE(is_identity(Reduction::max, {.window = 1, .clamp = {0, 6}}));
    CHECK_FALSE(is_identity(Reduction::max, {.window = 1, .out_dtype = DType::f16}));
    CHECK_FALSE(is_identity(Reduction::max, {.window = 1, .indices = IndexKind::plane}));
}

TEST_CASE("no fragment reads more taps than the bound") {
    Random random(2);
    const auto model = model_of(DeviceClass::software);
    int planned = 0;
    for (int trial = 0; trial < 1000; ++trial) {
        const auto spatial = static_cast<std::size_t>(random.between(1, 2));
        const auto shape = random.shape(spatial, spatial == 1 ? 1'000'000 : 2000);
        const auto options = random.window(spatial, random.among({9, 300, 200'000}));
        const auto request = random.one_in(4) ? Request(GradientRequest{Reduction::avg, options})
                                              : PoolRequest{Reduction::avg, options};
        if (const auto plan = plan::make_plan(request, {{shape, DType::u16}}, model)) {
            ++planned;
            for (const auto& pass : plan->passes) {
                REQUIRE(taps_of(pass) <= model.max_taps);
            }
        }
    }
    CHECK(planned > 500);
}

TEST_CASE("a window far larger than the input costs no more than one that covers it") {
    const auto side = GENERATE(2, 30, 500);
    const auto fetches = [&](std::int64_t window) {
        return fetches_of(
            plan_pool(Reduction::avg, {.window = window, .stride = 1, .pad = same}, {side, side}));
    };
    CHECK(fetches(1'000'000'001) <= fetches(2 * side - 1));
}

TEST_CASE("scratch textures take at most three times the input") {
    const auto device = GENERATE(DeviceClass::software, DeviceClass::desktop);
    const auto window = GENERATE(11, 31, 101, 301);
    const auto reduction = GENERATE(Reduction::avg, Reduction::max);
    const auto plan = plan_pool(reduction, {.window = window, .stride = 1, .pad = same},
                                {1080, 1920, 4}, DType::f32, device);
    const auto storages = storages_of(plan);
    std::size_t bytes = 0;
    for (const auto& texture : plan::share_scratch(plan, storages)) {
        bytes += texture.spec.bytes();
    }
    CAPTURE(window);
    CHECK(bytes <= 3 * storages[0].texture().bytes());
}

TEST_CASE("a hundred input sizes need at most eight programs") {
    const auto device = GENERATE(DeviceClass::software, DeviceClass::desktop, DeviceClass::mobile);
    const auto dtype = GENERATE(DType::f32, DType::u8);
    const auto reduction = GENERATE(Reduction::avg, Reduction::max);
    const std::vector<PoolOptions> cases{
        {.window = 2, .pad = same},
        {.window = 3, .stride = 2, .pad = same},
        {.window = 3, .stride = 1, .pad = same},
        {.window = 7, .stride = 1, .pad = same},
        {.window = 13, .stride = 1, .pad = same},
        {.window = 31, .stride = 1, .pad = same},
        {.window = 101, .stride = 1, .pad = same},
        {.window = 201, .stride = 1, .pad = same},
        {.window = 1001, .stride = 1, .pad = same},
        {.global = true},
        {.size = 7},
    };
    for (std::size_t i = 0; i < cases.size(); ++i) {
        std::vector<shader::Key> programs;
        for (std::int64_t size = 1; size <= 100; ++size) {
            const auto plan = plan_pool(reduction, cases[i], {1, 3 * size, 1 + size * 37 % 250, 8},
                                        dtype, device);
            const auto storages = storages_of(plan);
            for (const auto& pass : plan.passes) {
                const auto key = shader::key_of({pass, storages}, Dispatch::fragment, {}, true);
                if (std::find(programs.begin(), programs.end(), key) == programs.end()) {
                    programs.push_back(key);
                }
            }
        }
        CAPTURE(i, device, dtype, reduction);
        CHECK(programs.size() <= 8);
    }
}

TEST_CASE("the gradient of a max costs an element time that is linear in the window") {
    const auto fetches = [](std::int64_t window) {
        const GradientRequest request{Reduction::max, {.window = window, .stride = 1, .pad = same}};
        return fetches_of(must(
            plan::make_plan(request, {{{1000, 1000}, DType::f32}}, model_of(DeviceClass::mobile))));
    };
    CHECK(fetches(100) <= 10 * fetches(10));
    CHECK(fetches(500) <= 5 * fetches(100));
}
