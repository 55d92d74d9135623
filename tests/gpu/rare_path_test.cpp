// Paths of the planner and the generator that seeded cases seldom or never take.

#include "reference/answers.hpp"
#include "reference/views.hpp"
#include "support/embedded.hpp"
#include "support/forcing.hpp"
#include "support/trials.hpp"
#include "support/warps.hpp"

using namespace fragpool;
using namespace test;

namespace {

struct RarePaths {
    /// Gives what `explain` says of it.
    std::string checked_pool(Reduction reduction, const Values& x, const PoolOptions& options) {
        auto op = must(backend.create_pool(reduction, options));
        run(op, {upload(backend, x)});
        const auto expected = reference::pool(reduction, x, options);
        check_equal(download(backend, op.output()), expected.values,
                    tolerance_of({reduction, options}, x, op.output_dtype()));
        if (options.indices) {
            check_equal(download(backend, op.indices()), expected.indices);
        }
        return op.explain_glsl();
    }

    Backend backend = headless();
    Random random = seeded(230);
};

} // namespace

TEST_CASE_METHOD(RarePaths, "a gradient finds its windows where stride and dilation are coprime") {
    const auto x = random.values({Layout::nwc, {1, 90, 1}}, DType::f32);
    for (const auto& [stride, dilation] : {std::pair{3, 5}, {5, 7}, {4, 14}}) {
        const PoolOptions options{.window = 4, .stride = stride, .dilation = dilation};
        const auto dy = random.values(reference::geometry(x.shape, options)->output, DType::f32);
        const auto dx = must(
            backend.gradient(Reduction::avg, upload(backend, x), upload(backend, dy), options));
        check_equal(download(backend, dx), reference::gradient(Reduction::avg, x, dy, options),
                    {1e-6, 1e-6});
    }
}

TEST_CASE_METHOD(RarePaths, "teams share one, two or three axes, with words of any kind") {
    const auto& driver = backend.info();
    SKIP_UNLESS(driver.compute && driver.f32_targets && driver.max_texture_size >= 16384, "ES 3.1");
    set_cost_model(backend, plan::cost_model_for(DeviceClass::desktop, Dispatch::compute));
    for (const auto& shape :
         {Shape(Layout::nwc, {2, 700, 4}), Shape{2, 70, 90, 2}, Shape{1, 5, 9, 40, 4}}) {
        const auto x = random.values(shape, DType::u16);
        CHECK(checked_pool(Reduction::avg, x, {.global = true}).find("in teams") !=
              std::string::npos);
        checked_pool(Reduction::max, x, {.global = true, .indices = IndexKind::plane});
    }
}

TEST_CASE_METHOD(RarePaths, "a skipped value that is no integer leaves out no i32") {
    checked_pool(Reduction::max, {{1, 2}, DType::i32, {3, -7}}, {.global = true, .skip = 2.5});
}

TEST_CASE_METHOD(RarePaths, "a sum whose taps are all 0 on an axis is empty") {
    checked_pool(Reduction::sum, random.values({4, 4}, DType::f32),
                 {.window = 2, .empty = 9, .taps = {{1, 2}, {0, 0}}});
}

TEST_CASE_METHOD(RarePaths, "a clamp may have either of its bounds alone") {
    const auto x = random.values({4, 4}, DType::f32);
    checked_pool(Reduction::max, x, {.window = 1, .clamp = {.lo = 0}});
    checked_pool(Reduction::max, x, {.window = 1, .clamp = {.hi = 0}});
}

TEST_CASE_METHOD(RarePaths, "a reshape with the channels first keeps the host order") {
    auto x = random.values({Layout::nchw, {2, 4, 3, 2}}, DType::u8);
    const auto input = upload(backend, x);
    for (const auto& sizes : {Sizes{2, 4, 2, 3}, Sizes{1, 4, 6, 2}, Sizes{2, 2, 6, 2}}) {
        x.shape = {Layout::nchw, sizes};
        check_equal(download(backend, must(backend.reshape(input, x.shape))), x);
    }
    const auto none = must(backend.allocate({0, 2, 2, 1}, DType::u8));
    CHECK(must(backend.reshape(none, {0, 4, 1, 1})).shape() == Shape{0, 4, 1, 1});
}

TEST_CASE_METHOD(RarePaths, "frames and warps are right where each byte is rounded as it is read") {
    auto options = default_options();
    options.quirks["coarse-unorm"] = true;
    auto coarse = headless(options);
    auto x = random.values({1, 6, 8, 3}, DType::u8);
    const auto frame = upload_as_yuv(coarse, random, x);
    check_warp(download(coarse, must(coarse.warp(frame, {.size = 5}))), x, {.size = 5});
    check_equal(download(coarse, must(coarse.histogram(frame, {.global = true}))),
                reference::histogram(x, 256, 0, 256, {.global = true}));
}

TEST_CASE_METHOD(RarePaths, "a pool that is one choice away from gathering is right") {
    const auto x = random.awkward_values({12, 12}, DType::u8);
    // A sum would be one blend, on a driver whose blends are exact.
    const auto gathers = checked_pool(Reduction::max, x, {.window = 2}).find("textureGather");
    CHECK((gathers != std::string::npos) == backend.info().compute);
    for (const auto& options :
         std::vector<PoolOptions>{{.window = 2},
                                  {.window = {2, 3}},
                                  {.window = {3, 2}},
                                  {.window = 2, .dilation = 2},
                                  {.window = 2, .pad = 1},
                                  {.window = 2, .pad = 1, .border = Border::wrap},
                                  {.window = 2, .skip = x.data[0]},
                                  {.window = 2, .taps = {{1, 2}}}}) {
        checked_pool(Reduction::sum, x, options);
    }
    checked_pool(Reduction::max, x, {.window = 2, .indices = IndexKind::plane});
    checked_pool(Reduction::median, x, {.window = 2});
    checked_pool(Reduction::var, x, {.window = 2});
}

TEST_CASE_METHOD(RarePaths, "a summary writes one tensor for each statistic, and no other") {
    const auto x = must(backend.allocate({4, 4}, DType::f32));
    auto recorder = must(backend.record());
    const auto y = must(backend.summary(x, {.of = {Reduction::min, Reduction::max}, .window = 2}));
    const auto explained = must(recorder.finish({.outputs = {{"y", y}}})).explain();
    CHECK(explained.find("of scratch in 2 textures") != std::string::npos);
}
