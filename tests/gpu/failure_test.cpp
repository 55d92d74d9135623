// A frame reads straight down: an error travels in its tensor.

#include "support/forcing.hpp"
#include "support/gpu.hpp"
#include "support/random.hpp"

#include <sstream>

using namespace fragpool;
using namespace test;

TEST_CASE("every call that is given a failed tensor gives its error") {
    auto gpu = headless();
    const Tensor x = gpu.allocate({4, 6, 4}, DType::f32);
    const Tensor failed = gpu.allocate({1 << 20, 1 << 20}, DType::u8);
    REQUIRE(x);
    REQUIRE_FALSE(failed);
    const auto passes_it_on = [](const auto& result) {
        refused(result, ErrorCode::too_large, "is over the limit");
    };

    passes_it_on(Result<Tensor>(failed));
    passes_it_on(gpu.max_pool(failed, {.window = 2}));
    passes_it_on(gpu.pool_with(Reduction::avg, {.input = x, .output = failed}, {.window = 2}));
    passes_it_on(gpu.pool_with(Reduction::avg, {.input = x, .mask = failed}, {.window = 2}));
    passes_it_on(gpu.pool_with(Reduction::avg, {.input = x, .boxes = failed}, {.size = 2}));
    passes_it_on(gpu.gradient(Reduction::avg, x, failed, {.window = 2}));
    passes_it_on(gpu.unpool(x, failed, {.window = 2, .size = 8}));
    passes_it_on(gpu.warp(x, {.size = 3, .rects = failed}));
    passes_it_on(
        gpu.summary(x, {.of = {Reduction::max}, .size = 1, .boxes = failed, .box_scale = 2}));
    passes_it_on(gpu.histogram(x, {.global = true, .mask = failed}));
    passes_it_on(gpu.detect(x, x, {.extras = failed}));
    passes_it_on(gpu.convert(failed));
    passes_it_on(gpu.gather(x, failed));
    passes_it_on(gpu.concat({x, failed}));
    passes_it_on(gpu.map({{"x", x}, {"y", failed}}, "x + y"));
    passes_it_on(gpu.run_program({{"x"}, {{"y"}}, {}, "void kernel() {}"}, {2, 2},
                                 {.named = {{"x", failed}}}));
    passes_it_on(gpu.reshape(failed, {4}));
    passes_it_on(gpu.refill(failed, std::vector<float>{1}));
    passes_it_on(gpu.download<float>(failed));
    passes_it_on(gpu.download_async({x, failed}));
    passes_it_on(failed.crop({{0, 1}}));
    passes_it_on(failed.turn(90));
    passes_it_on(failed.channel_range({0, 1}));
    passes_it_on(failed.in_layout(Layout::chw));
    passes_it_on(failed.texture());
    passes_it_on(Tensor::yuv(YuvFormat::nv12, {gpu.allocate({4, 4}, DType::u8), failed}));

    auto op = must(gpu.create_pool(Reduction::max, {.window = 2}));
    must(op.reshape(x.shape(), x.dtype()));
    passes_it_on(op.setup({.input = x, .output = failed}));
    passes_it_on(op.run_on({{"input", failed}}));

    const Indexed indexed = gpu.peaks(failed, {.window = 3});
    const Keypoints keypoints = gpu.peaks_with_points(failed, {.window = 3});
    passes_it_on(gpu.convert(indexed.indices));
    passes_it_on(gpu.convert(keypoints.points));
    passes_it_on(Result<Indexed>(indexed));
    passes_it_on(Result<Keypoints>(keypoints));
}

TEST_CASE("a recording is checked once, by finish, and runs on each frame in one call") {
    auto gpu = headless();
    auto random = seeded(400);
    const Tensor frame = gpu.allocate({20, 30, 3}, DType::u8);
    const auto soft_input = [&](const Tensor& x, std::int64_t size) -> Tensor {
        const Tensor small = gpu.warp(x, {.size = size});
        const Tensor soft = gpu.avg_pool(small, PoolOptions::filter(5, {.sigma = 2}));
        return gpu.convert(soft, {.scale = 1 / 255.0F, .out_dtype = DType::f32});
    };
    const auto record = [&](std::int64_t size) {
        auto recorder = must(gpu.record());
        return recorder.finish(
            {.inputs = {{"frame", frame}}, .outputs = {{"input", soft_input(frame, size)}}});
    };
    refused(record(0), ErrorCode::invalid_argument, ".size 0 is out of range");

    auto op = must(record(12));
    for (int turn = 0; turn < 2; ++turn) {
        const auto next = upload(gpu, random.values(frame.shape(), frame.dtype()));
        must(op.run_on({{"frame", next}}));
        check_equal(download(gpu, op.named("input")), download(gpu, soft_input(next, 12)));
    }
    refused(op.run_on({{"frame", frame}, {"frame", frame}}), ErrorCode::invalid_argument,
            "frame is bound twice");
    refused(op.run_on({{"frames", frame}}), ErrorCode::invalid_argument, "no such input");

    CHECK_FALSE(op.named("output"));
    refused(gpu.download<float>(op.named("output")), ErrorCode::invalid_argument,
            "no tensor is named 'output': the names are 'frame', 'input'");
    // A result that an operator does not have is only empty, and so may be passed on as a binding.
    CHECK(Result<Tensor>(op.indices()).has_value());
}

TEST_CASE("a filter keeps its further options, and refuses those that it sets itself") {
    auto gpu = headless();
    const auto x = seeded(401).values({9, 9, 2}, DType::f32);
    const auto input = upload(gpu, x);
    check_pool(
        gpu, gpu.avg_pool(input, PoolOptions::filter(3, {.dilation = 2, .border = Border::wrap})),
        Reduction::avg, x,
        {.window = 3, .stride = 1, .dilation = 2, .pad = Padding::same(), .border = Border::wrap});
    for (const auto& [further, name] : {std::pair{PoolOptions{.window = 3}, ".window"},
                                        {{.stride = 1}, ".stride"},
                                        {{.pad = 0}, ".pad"},
                                        {{.pad = Padding::same()}, ".pad"}}) {
        refused(gpu.avg_pool(input, PoolOptions::filter(3, further)), ErrorCode::invalid_argument,
                std::string(name) + " conflicts with a filter");
    }
}

TEST_CASE("explain begins with a line for each pass, and has the GLSL only on request") {
    auto gpu = headless();
    const Tensor frame = gpu.allocate({1080, 1920, 3}, DType::u8);
    auto recorder = must(gpu.record());
    const Tensor small = gpu.warp(frame, {.size = 224, .antialias = Antialias::linear});
    const auto op = must(recorder.finish({.outputs = {{"y", gpu.max_pool(small, {.window = 2})}}}));

    std::istringstream text(op.explain());
    std::vector<std::string> table;
    for (std::string line; std::getline(text, line) && !line.empty();) {
        CHECK(table.emplace_back(line).size() <= 80);
    }
    REQUIRE(table.size() == 5);
    CHECK(table[2].find("u8 [1,1,1080,224,3]") != std::string::npos);
    CHECK(table[4].find("max of 4 taps") != std::string::npos);
    CHECK(op.explain().find("void main") == std::string::npos);
    CHECK(op.explain_glsl().starts_with(op.explain()));
    CHECK(op.explain_glsl().find("void main") != std::string::npos);
}
