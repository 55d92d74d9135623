#include "calls.hpp"

#include "cases.hpp"
#include "reference/answers.hpp"
#include "reference/views.hpp"
#include "reference/warp.hpp"

namespace bench {
namespace {

using namespace fragpool;
using test::Random;
using Tensors = Calls::Tensors;
namespace reference = test::reference;

const Shape full_frame{1, 1080, 1920, 4};

/// Of millions of codes, a few lie within rounding of a half, and may go either way.
Calls letterbox(Random& random) {
    const std::vector planes{random.values({1080, 1920, 1}, DType::u8),
                             random.values({540, 960, 2}, DType::u8)};
    const WarpOptions options{.size = 640,
                              .fit = Fit::contain,
                              .fill = 114,
                              .scale = 1 / 255.0F,
                              .out_dtype = DType::f32};
    const auto rgb = reference::rounded(reference::rgb_of(YuvFormat::nv12, planes, {}));
    return {planes,
            [=](Backend& gpu, const Tensors& inputs) {
                return gpu.warp(Tensor::yuv(YuvFormat::nv12, inputs)->turn(90).value(), options)
                    .value();
            },
            reference::warp(reference::turned(rgb, 90), options), 1.01 / 255};
}

Calls rotated_rects(Random& random) {
    const auto x = random.values(full_frame, DType::u8);
    test::Values rects{{Layout::nc, {16, 5}}, DType::f32, {}};
    for (int i = 0; i < 16; ++i) {
        rects.data.insert(rects.data.end(),
                          {300.0 + 80 * i, 400.0 + 15 * i, 150.0 + 10 * i, 200, 0.375 * i});
    }
    return {{x, rects},
            [](Backend& gpu, const Tensors& inputs) {
                return gpu.warp(inputs[0], {.size = 192, .rects = inputs[1]}).value();
            },
            reference::warp(x, {.size = 192}, {rects}),
            1};
}

Calls enlarged_mask(Random& random) {
    const auto x = random.values({1, 256, 256, 1}, DType::u8);
    const WarpOptions options{.size = {1080, 1920}};
    return {
        {x},
        [=](Backend& gpu, const Tensors& inputs) { return gpu.warp(inputs[0], options).value(); },
        reference::warp(x, options),
        1};
}

MakeCalls viewed_pool(std::int64_t channels, const PoolOptions& options,
                      const std::function<Result<Tensor>(const Tensor&)>& view,
                      const std::function<test::Values(const test::Values&)>& copy) {
    return [=](Random& random) -> Calls {
        const auto x = random.values({1, 1080, 1920, channels}, DType::u8);
        return {{x},
                [=](Backend& gpu, const Tensors& inputs) {
                    return gpu.max_pool(view(inputs[0]).value(), options).value();
                },
                reference::pool(Reduction::max, copy(x), options).values};
    };
}

std::vector<Case> viewed_pools() {
    const auto turn = [](const Tensor& x) { return x.turn(90); };
    const auto turned = [](const test::Values& x) { return reference::turned(x, 90); };
    const auto swap = [](const Tensor& x) { return x.channels({2, 1, 0, 3}); };
    const auto swapped = [](const test::Values& x) {
        return reference::with_channels(x, {2, 1, 0, 3});
    };
    const PoolOptions pairs{.window = 2};
    const auto grow = PoolOptions::filter(3);
    return {recorded("frame max 2x2, turned", viewed_pool(4, pairs, turn, turned)),
            recorded("frame max 2x2, mirrored",
                     viewed_pool(4, pairs, &Tensor::mirror, reference::mirrored)),
            recorded("frame max 2x2, channels", viewed_pool(4, pairs, swap, swapped)),
            recorded("mask max 3, turned", viewed_pool(1, grow, turn, turned)),
            recorded("mask max 3, mirrored",
                     viewed_pool(1, grow, &Tensor::mirror, reference::mirrored))};
}

Calls zones(Random& random) {
    using enum Reduction;
    const auto x = random.values(full_frame, DType::u8);
    const SummaryOptions options{.of = {min, max, avg, std}, .size = {6, 8}};
    return {{x},
            [=](Backend& gpu, const Tensors& inputs) {
                return gpu.summary(inputs[0], options).value();
            },
            reference::summary(x, options.of, {.size = options.size})};
}

MakeCalls histogram(std::int64_t rows) {
    return [=](Random& random) -> Calls {
        const auto x = random.values({1, rows, 1920, 1}, DType::u8);
        return {{x},
                [](Backend& gpu, const Tensors& inputs) {
                    return gpu.histogram(inputs[0], {.global = true}).value();
                },
                reference::histogram(x, 256, 0, 256, {.global = true})};
    };
}

Calls located(Random& random) {
    const auto x = random.values({1, 1080, 1920, 1}, DType::u8);
    const LocateOptions options{.threshold = 127};
    return {
        {x},
        [=](Backend& gpu, const Tensors& inputs) { return gpu.locate(inputs[0], options).value(); },
        reference::locate(x, options)};
}

/// As tests/bench/pytorch.py makes them: sides of 20 to 200, anywhere in 640 pixels.
MakeCalls detections(std::int64_t anchors, bool has_extras = false) {
    return [=](Random& random) -> Calls {
        const auto x = reference::tabulated(
            {Layout::ncw, {1, 84, anchors}}, DType::f32, [&](const Extent& at) {
                return at[axis::c] < 2 ? static_cast<double>(random.between(0, 640))
                       : at[axis::c] < 4
                           ? static_cast<double>(random.between(20, 200))
                           : static_cast<double>(random.between(0, 1 << 24)) / (1 << 24);
            });
        const DetectOptions options{.centred = true};
        const auto extras = has_extras ? random.values({Layout::ncw, {1, 32, anchors}}, DType::f32)
                                       : test::Values{};
        return {has_extras ? std::vector{x, extras} : std::vector{x},
                [=](Backend& gpu, const Tensors& inputs) {
                    auto all = options;
                    all.extras = has_extras ? inputs[1] : Tensor();
                    return gpu
                        .detect(inputs[0].channel_range({0, 4}), inputs[0].channel_range({4, 84}),
                                all)
                        ->values;
                },
                reference::detect(x, options, extras).values};
    };
}

} // namespace

Case recorded(std::string name, MakeCalls calls, std::set<std::string> contenders) {
    Case spec{.name = std::move(name), .contenders = std::move(contenders)};
    spec.calls = std::move(calls);
    return spec;
}

std::vector<Case> recorded_cases() {
    auto cases = viewed_pools();
    const auto apps = app_cases();
    cases.insert(cases.end(), apps.begin(), apps.end());
    cases.insert(cases.end(),
                 {recorded("NV12 to a letterbox", letterbox, {"floor", "opencv", "into-buffer"}),
                  recorded("16 rotated rects", rotated_rects, {"floor"}),
                  recorded("mask from 256x256", enlarged_mask, {"floor"}),
                  recorded("frame 6x8 summary", zones), recorded("histogram x1", histogram(108)),
                  recorded("histogram x10", histogram(1080), {"pytorch"}),
                  recorded("mask locate", located),
                  recorded("detect x1", detections(8400), {"pytorch"}),
                  recorded("detect x10", detections(84'000)),
                  recorded("detect x1, extras", detections(8400, true))});
    for (const auto& more : {model_cases(), dma_buf_cases(), hand_written_cases()}) {
        cases.insert(cases.end(), more.begin(), more.end());
    }
    return cases;
}

} // namespace bench
