#include "core/tensor/storage.hpp"
#include "plan/operators/planner.hpp"
#include "reference/geometry.hpp"
#include "support/catch.hpp"
#include "support/random.hpp"

#include <cmath>

using namespace fragpool;
using namespace test;

namespace {

Result<plan::Plan> try_plan(const Request& request, const Shape& shape = {4, 4},
                            DType dtype = DType::f32) {
    return check(request).and_then([&] { return plan::make_plan(request, {{shape, dtype}}, {}); });
}

Result<plan::Plan> try_pool(Reduction reduction, const PoolOptions& options,
                            const Shape& shape = {4, 4}, DType dtype = DType::f32) {
    return try_plan(PoolRequest{reduction, options}, shape, dtype);
}

constexpr auto bad = ErrorCode::invalid_argument;
constexpr auto large = ErrorCode::too_large;
constexpr auto avg = Reduction::avg;
constexpr auto max = Reduction::max;

} // namespace

TEST_CASE("output sizes and hollow windows agree with the reference") {
    Random random(1);
    int refusals = 0;
    for (int trial = 0; trial < 5000; ++trial) {
        CAPTURE(trial);
        const Shape shape{Layout::nwc, {1, random.between(1, 9), 1}};
        auto options = random.window(1, 12);
        options.dilation = random.between(1, 12);
        const auto expected = reference::geometry(shape, options);
        const auto problem = resolve({max, options}, {{shape, DType::f32}});
        REQUIRE(problem.has_value() == expected.has_value());
        refusals += expected ? 0 : 1;
        REQUIRE((!expected || problem->output.shape == expected->output));
    }
    CHECK(refusals > 500);
    CHECK(refusals < 4500);
}

TEST_CASE("one hollow window among a billion is found") {
    constexpr std::int64_t n = 500'000'000;
    PoolOptions options{.window = 2, .stride = 1, .dilation = n, .pad = n};
    CHECK(try_pool(max, options, {Layout::nwc, {1, n, 1}}));
    options.dilation = n + 1;
    refused(try_pool(max, options, {Layout::nwc, {1, n, 1}}), bad, "nothing but padding");
}

TEST_CASE("bad options are refused with their name and value") {
    refused(try_pool(max, {}), bad, "give .window");
    refused(try_pool(max, {.window = 0}), bad, "window 0");
    refused(try_pool(max, {.window = 2, .stride = -3}), bad, "stride -3");
    refused(try_pool(max, {.window = 2, .dilation = 0}), bad, "dilation 0");
    refused(try_pool(max, {.window = 2, .pad = -1}), bad, ".pad -1");
    refused(try_pool(max, {.window = {2, 2, 2}}), bad, "window 2,2,2");
    refused(try_pool(max, {.window = 5}), bad, "window 5");
    refused(try_pool(max, {.window = 1, .pad = 1}), bad, ".pad 1:1");
    refused(try_pool(max, {.size = 0}), bad, "size 0");
    refused(try_pool(max, {.axes = {1, 1}}), bad, "axis 1 is repeated");
    refused(try_pool(max, {.axes = 2}), bad, "axis 2 is unknown");
    refused(try_pool(max, {.axes = 0}, {0, 2, 2, 1}), bad, "axis 0 is empty");
    refused(try_pool(max, {.window = 2, .clamp = {2, 1}}), bad, "clamp 2,1");
    refused(try_pool(max, {.window = 2, .clamp = {NAN, 1}}), bad, "clamp nan,1");
    refused(try_pool(max, {.window = 2, .clamp = {0.25F, 0.75F}}, {4, 4}, DType::u8), bad, "no u8");
    refused(try_pool(max, {.window = 2, .out_dtype = DType{7}}), bad, ".out_dtype 7");
    refused(try_pool(Reduction::lp, {.window = 2, .p = 0.0F}), bad, "p 0");
    refused(try_pool(static_cast<Reduction>(99), {.window = 2}), bad, "reduction 99");
    refused(try_plan(PeakOptions{.window = 3, .top = 4097}), bad, "top 4097");
    refused(try_plan(PeakOptions{.window = 3, .threshold = NAN}), bad, "threshold nan");
    refused(try_plan(UnpoolOptions{.window = 2, .size = 10}), bad, "pools to shape [5,5]");
}

TEST_CASE("options that conflict are refused") {
    refused(try_pool(max, {.window = 2, .global = true}), bad, ".window 2 conflicts with .global");
    refused(try_pool(max, {.stride = 2, .global = true}), bad, "stride");
    refused(try_pool(max, {.window = 2, .pad = Padding::same(), .round = Rounding::ceil}), bad,
            ".round Rounding::ceil");
    refused(try_pool(max, {.window = 2, .count_pad = true}), bad, ".count_pad");
    refused(try_pool(max, {.window = 2, .p = 3.0F}), bad, "p 3");
    refused(try_pool(avg, {.window = 2, .indices = IndexKind::plane}), bad, "indices");
    refused(try_pool(max, {.axes = 0, .indices = IndexKind::nchw}), bad,
            "needs .indices IndexKind::plane");
    refused(try_pool(max, {.size = 2, .indices = IndexKind::window}), bad, "IndexKind::window");
    refused(try_plan(GradientRequest{Reduction::rms, {.window = 2}}), bad, "rms");
    refused(try_plan(GradientRequest{max, {.window = 2, .clamp = {0, 1}}}), bad, "clamp");
}

TEST_CASE("bad shapes and sizes past the limit are refused") {
    refused(try_pool(max, {.window = 1}, {4, 0}), bad, "size of 0");
    refused(try_pool(max, {.window = 1}, {4, 4, 0}), bad, "channel count of 0");
    refused(try_pool(max, {.window = 1}, {}), bad, "rank 0");
    refused(try_pool(max, {.window = 1}, {Layout::nchw, {4, 4}}), bad, "nchw");
    refused(try_pool(avg, {.window = 1}, {4, 4}, DType::i32), bad, "i32");
    refused(try_pool(max, {.window = 1, .out_dtype = DType::i32}), bad, "needs an i32 input");
    refused(try_pool(max, {.window = 1}, {65536, 32768}), large, "input shape [65536,32768]");
    refused(try_pool(max, {.size = 50000}), large, "output shape [50000,50000]");
    refused(try_pool(max, {.window = 1 << 30, .dilation = 3}), large, "spans more");
    refused(try_pool(max, {.window = 2, .pad = 1 << 30}), large, "pads it");
    refused(try_plan(PeakOptions{.window = 3, .top = 2}, {1, 1, 1, 1 << 30}), large, "on the way");
    PoolOptions wide{.window = 50000, .pad = Padding::same(), .count_pad = true};
    refused(try_pool(avg, wide), large, ".count_pad");
    wide.count_pad = false;
    wide.indices = IndexKind::window;
    refused(try_pool(max, wide), large, "IndexKind::window");
}

TEST_CASE("a tensor is a picture until a side is too long") {
    const Capabilities driver{.vendor = "",
                              .renderer = "",
                              .version = "",
                              .max_texture_size = 100,
                              .max_layers = 256,
                              .f32_targets = true};
    const auto texture = [&](const Extent& extent, DType dtype) {
        return must(choose_storage(extent, dtype, driver)).texture().describe();
    };
    CHECK(texture({2, 1, 30, 20, 9}, DType::f32) == "60x60 rgba32f");
    CHECK(texture({1, 1, 100, 100, 1}, DType::u8) == "100x100 r8");
    CHECK(texture({1, 1, 3, 3, 2}, DType::f16) == "3x3 rg16ui");
    CHECK(texture({1, 1, 1, 101, 3}, DType::i16) == "16x7x1 rgba16i");
    CHECK(texture({1, 1, 1000, 1000, 1}, DType::u8) == "64x64x245 r8");
    refused(choose_storage({1, 1, 1025, 1024, 1}, DType::u8, driver), large, "256 texture layers");
}
