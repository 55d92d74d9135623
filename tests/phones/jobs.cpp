#include "jobs.hpp"

#include "../bench/apps/background_blur.hpp"
#include "../bench/apps/segmentation.hpp"
#include "../bench/by_hand.hpp"
#include "../bench/runtime_pool.hpp"
#include "detector.hpp"
#include "models.inc"
#include "statistics_demo.hpp"

#include <cstdio>
#include <regex>

namespace phones {
namespace {

using namespace fragpool;
using enum DType;
using enum Reduction;

const Shape frame{1080, 1920, 4};
const Shape mask{1080, 1920, 1};
const Shape stem{112, 112, 64};

PoolOptions same(std::int64_t window, std::int64_t stride = 1) {
    return {.window = window, .stride = stride, .pad = Padding::same()};
}

Job::Create pool(Reduction reduction, const PoolOptions& options) {
    return [=](Backend& backend) { return backend.create_pool(reduction, options); };
}

Job::Create gradient(Reduction reduction, const PoolOptions& options) {
    return [=](Backend& backend) { return backend.create_gradient(reduction, options); };
}

Job::Create unpool(const UnpoolOptions& options) {
    return [=](Backend& backend) { return backend.create_unpool(options); };
}

Job::Create peaks(const PeakOptions& options) {
    return [=](Backend& backend) { return backend.create_peaks(options); };
}

Job::Bind with(Tensor Bindings::*port, const Shape& shape, DType dtype) {
    return [=](Backend& backend, Bindings& bindings) {
        bindings.*port = backend.allocate(shape, dtype).value();
    };
}

std::vector<Job> camera_jobs() {
    return {
        {"copy", frame, u8, pool(max, {.window = 1}), {}, with(&Bindings::output, frame, u8)},
        {"mask max 3", mask, u8, pool(max, same(3))},
        {"mask max 11", mask, u8, pool(max, same(11))},
        {"mask max 41", mask, u8, pool(max, same(41))},
        {"mask max 101", mask, u8, pool(max, same(101))},
        {"mask max 2x2", mask, u8, pool(max, {.window = 2})},
        {"mask avg 11", mask, u8, pool(avg, same(11))},
        {"mask avg 101", mask, u8, pool(avg, same(101))},
        {"frame avg 2x2", frame, u8, pool(avg, {.window = 2})},
        {"frame avg 31", frame, u8, pool(avg, same(31))},
        {"frame global avg", frame, u8, pool(avg, {.global = true})},
        {"frame subsample", frame, u8, pool(max, {.window = 1, .stride = 4})},
        {"frame to 12x16", frame, u8, pool(avg, {.size = {12, 16}})},
        {"frame to 224x224", frame, u8, pool(avg, {.size = 224})},
        {"camera avg 4x4", frame, u8, pool(avg, {.window = 4}), Setting::camera},
        {"depth u16 min 5", {480, 640, 1}, u16, pool(min, same(5))},
        {"signal i16 rms", {Layout::nw, {1, 1'000'000}}, i16, pool(rms, {.window = 480})},
    };
}

std::vector<Job> network_jobs() {
    auto indexed = same(3, 2);
    indexed.indices = IndexKind::plane;
    const Shape pooled{56, 56, 64};
    const auto dy = with(&Bindings::output_gradient, pooled, f32);
    return {
        {"112x112x64 max 3x3 s2", stem, f32, pool(max, same(3, 2))},
        {"112x112x64 max 3x3 s2, indices", stem, f32, pool(max, indexed)},
        {"112x112x64 max 3x3 s2, compute", stem, f32, pool(max, same(3, 2)), Setting::compute},
        {"112x112x64 f32 as bits", stem, f32, pool(avg, same(3, 2)), Setting::float_bits},
        {"112x112x64 f16 as bits", stem, f16, pool(avg, same(3, 2)), Setting::float_bits},
        {"112x112x64 f16 lp 3", stem, f16, pool(lp, {.window = 2, .p = 3.0F})},
        {"112x112x64 i8 avg 2x2", stem, i8, pool(avg, {.window = 2})},
        {"112x112x64 max gradient", stem, f32, gradient(max, same(3, 2)), {}, dy},
        {"112x112x64 avg gradient", stem, f32, gradient(avg, same(3, 2)), {}, dy},
        {"56x56x64 unpool",
         pooled,
         f32,
         unpool({.window = 2, .size = 112}),
         {},
         with(&Bindings::indices, pooled, i32)},
        {"7x7x1280 global avg", {7, 7, 1280}, f32, pool(avg, {.global = true})},
        {"257x257x21 class map",
         {257, 257, 21},
         f32,
         pool(max, {.axes = 2, .indices = IndexKind::plane})},
        {"128x128x80 peaks 3, top 100", {128, 128, 80}, f32, peaks({.window = 3, .top = 100})},
        {"64x48x17 joints",
         {64, 48, 17},
         f32,
         peaks({.window = 3, .per_channel = true, .plateau = Plateau::first, .points = true})},
    };
}

std::vector<Job> region_jobs() {
    const Shape depth{480, 640, 1};
    const Shape features{50, 68, 256};
    const auto boxes = with(&Bindings::boxes, {100, 4}, f32);
    const auto pad = Padding::same();
    const auto cropped = [](Backend& /*backend*/, Bindings& bindings) {
        bindings.input = bindings.input.crop({{0, 1080}, {0, 1920}}).value();
    };
    return {
        {"crop to 224x224, area, f16",
         frame,
         u8,
         pool(avg, {.size = 224, .out_dtype = f16, .sampling = Sampling::area, .scale = 0.01F}),
         {},
         cropped},
        {"frame avg 5, reflect", frame, u8,
         pool(avg, {.window = 5, .stride = 1, .pad = pad, .border = Border::reflect})},
        {"mask disk 31", mask, u8,
         pool(max, {.window = 31, .stride = 1, .pad = pad, .disk = true})},
        {"frame, 100 boxes", frame, u8, pool(avg, {.size = 1, .boxes = 100}), {}, boxes},
        {"50x68x256 RoIAlign",
         features,
         f32,
         pool(avg, {.size = 7, .boxes = 100, .sampling = Sampling::bilinear}),
         {},
         boxes},
        {"50x68x256 RoIAlign, samples 2",
         features,
         f32,
         pool(avg, {.size = 7, .boxes = 100, .sampling = Sampling::bilinear, .samples = 2}),
         {},
         boxes},
        {"depth min 5, skip", depth, u16,
         pool(min, {.window = 5, .stride = 1, .pad = pad, .skip = 0})},
        {"depth median in boxes, skip",
         depth,
         u16,
         pool(median, {.size = 1, .boxes = 100, .skip = 0}),
         {},
         boxes},
        {"frame avg 4x4, alpha", frame, u8,
         pool(avg, {.window = 4, .weighting = Weighting::alpha})},
        {"frame global avg, mask",
         frame,
         u8,
         pool(avg, {.global = true, .weighting = Weighting::mask}),
         {},
         with(&Bindings::mask, mask, u8)},
        {"frame global std", frame, u8, pool(Reduction::std, {.global = true})},
        {"112x112x64 var 3, weights",
         stem,
         f32,
         pool(var, {.window = 3, .weighting = Weighting::weights}),
         {},
         with(&Bindings::mask, stem, f32)},
        {"112x112x64 global percentile", stem, f32,
         pool(percentile, {.global = true, .percent = 95})},
        {"mask median 3", mask, u8, pool(median, same(3))},
        {"frame median 5", frame, u8, pool(median, same(5))},
        {"frame median 7", frame, u8, pool(median, same(7))},
    };
}

std::vector<Job> filter_jobs() {
    const auto pad = Padding::same();
    std::vector<Job> jobs{
        {"frame avg 31, weights",
         frame,
         u8,
         pool(avg, {.window = 31, .stride = 1, .pad = pad, .weighting = Weighting::weights}),
         {},
         with(&Bindings::mask, mask, u8)},
        {"frame var 5", frame, u8, pool(var, same(5))},
        {"frame var 17", frame, u8, pool(var, same(17))},
        {"frame Gaussian 31", frame, u8,
         pool(avg, {.window = 31, .stride = 1, .pad = pad, .sigma = 5})},
        {"mask Sobel", mask, u8,
         pool(sum, {.window = 3, .stride = 1, .pad = pad, .taps = {{1, 2, 1}, {-1, 0, 1}}})},
        {"photo median 7", {3000, 4000, 3}, u8, pool(median, same(7))},
    };
    for (const auto window : {5, 7, 9, 15}) {
        jobs.push_back(
            {"mask median " + std::to_string(window), mask, u8, pool(median, same(window))});
    }
    return jobs;
}

Job calling(std::string name, const Shape& shape, DType dtype, decltype(Job::calls) calls) {
    return {std::move(name), shape, dtype, {}, {}, {}, std::move(calls)};
}

std::vector<Job> warp_jobs() {
    return {
        calling("NV12 to a letterbox", mask, u8,
                [](Backend& gpu, const Tensor& y) {
                    const auto uv = gpu.allocate({540, 960, 2}, u8).value();
                    return gpu.warp(Tensor::yuv(YuvFormat::nv12, {y, uv})->turn(90).value(),
                                    {.size = 640,
                                     .fit = Fit::contain,
                                     .fill = 114,
                                     .scale = 1 / 255.0F,
                                     .out_dtype = f32});
                }),
        calling("16 rotated rects", frame, u8,
                [](Backend& gpu, const Tensor& x) {
                    return gpu.warp(x, {.size = 192,
                                        .rects = gpu.allocate({Layout::nc, {16, 5}}, f32).value()});
                }),
        calling("mask from 256x256", {256, 256, 1}, u8,
                [](Backend& gpu, const Tensor& x) {
                    return gpu.warp(x, {.size = {1080, 1920}});
                }),
    };
}

std::vector<Job> answer_jobs() {
    const auto detecting = [](std::optional<int> candidates) {
        return [=](Backend& gpu, const Tensor& x) {
            return gpu
                .detect(x.channel_range({0, 4}).value(), x.channel_range({4, 84}).value(),
                        {.candidates = candidates, .centred = true})
                .transform(&Indexed::values);
        };
    };
    const Shape predictions(Layout::ncw, {1, 84, 8400});
    return {
        calling("frame 6x8 summary", frame, u8,
                [](Backend& gpu, const Tensor& x) {
                    return gpu.summary(x, {.of = {min, max, avg, Reduction::std}, .size = {6, 8}});
                }),
        calling("mask histogram", mask, u8,
                [](Backend& gpu, const Tensor& x) { return gpu.histogram(x, {.global = true}); }),
        calling("mask locate", mask, u8,
                [](Backend& gpu, const Tensor& x) { return gpu.locate(x); }),
        calling("detect", predictions, f32, detecting(std::nullopt)),
        calling("detect among 1,024", predictions, f32, detecting(1024)),
        {"mask global percentile", mask, u8, pool(percentile, {.global = true, .percent = 95})},
        {"f32 depth median in boxes",
         {480, 640, 1},
         f32,
         pool(median, {.size = 1, .boxes = 1000}),
         {},
         with(&Bindings::boxes, {1000, 4}, f32)},
    };
}

std::vector<Job> model_jobs() {
    const auto resizing = [](Antialias kind, const Sizes& size) {
        return [=](Backend& gpu, const Tensor& x) {
            return gpu.warp(x, {.size = size, .fit = Fit::letterbox, .antialias = kind});
        };
    };
    const auto list = [](Backend& gpu, std::int64_t anchors, std::int64_t channels) {
        return gpu.allocate({Layout::nwc, {1, anchors, channels}}, f32);
    };
    return {
        calling("frame convert", frame, u8,
                [](Backend& gpu, const Tensor& x) {
                    return gpu.convert(x, {.scale = 1 / 255.0F, .out_dtype = f32});
                }),
        calling("classes through a palette", mask, u8,
                [](Backend& gpu, const Tensor& x) {
                    return gpu.gather(gpu.allocate({21, 3}, u8), x);
                }),
        calling("concat of eight", {Layout::nwc, {1, 100, 5}}, f32,
                [](Backend& gpu, const Tensor& x) { return gpu.concat(std::vector(8, x)); }),
        calling("frame to 224x224, linear", frame, u8, resizing(Antialias::linear, 224)),
        calling("frame to 8x8, cubic", frame, u8, resizing(Antialias::cubic, 8)),
        calling("top 5 of 1,000", {1, 1000}, f32,
                [](Backend& gpu, const Tensor& x) {
                    return gpu.peaks(x, {.window = 1, .top = 5})->values;
                }),
        calling("detect, every class", {Layout::nwc, {1, 100, 4}}, f32,
                [=](Backend& gpu, const Tensor& x) {
                    return gpu
                        .detect(x, list(gpu, 100, 80),
                                {.extras = list(gpu, 100, 32), .every_class = true})
                        ->values;
                }),
        calling("BlazeFace to crops", frame, u8,
                [=](Backend& gpu, const Tensor& x) {
                    const Indexed found =
                        faces(gpu, list(gpu, 896, 16), list(gpu, 896, 1), list(gpu, 896, 16), {});
                    return upright_faces(gpu, x, found.values);
                }),
    };
}

template <class Demo>
Job app(std::string name) {
    Job job{std::move(name), {1}, u8, {}};
    job.app = [](Backend& gpu) { Demo(gpu).next_frame(); };
    return job;
}

std::vector<Job> app_jobs() {
    return {app<background_blur::Demo>("background blur"), app<detector::Demo>("detector"),
            app<segmentation::Demo>("segmentation"), app<statistics::Demo>("camera statistics")};
}

/// Of its loops, if it has any: one over a window's rows, around one that takes some taps at a
/// time.
int turns_in(const Operator& op, const runtime::Layer& layer) {
    const auto text = op.explain_glsl();
    const std::regex tap(R"(\| +tap_x\()");
    const auto taps =
        static_cast<int>(std::distance(std::sregex_iterator(text.begin(), text.end(), tap), {}));
    return layer.window * ((layer.window + taps - 1) / taps);
}

std::vector<Job> runtime_jobs() {
    std::vector<Job> jobs;
    for (const auto& [where, memory_name] : runtime::memories) {
        for (const auto& layer : runtime::layers) {
            const auto add = [&, memory = where, name = memory_name](const char* whose, auto run) {
                Job job{
                    std::string(layer.name) + ", " + name + whose, {1}, u8, {}, Setting::automatic};
                job.only_on = *whose != 0 ? "G57" : "";
                job.app = [=](Backend& gpu) {
                    run(gpu, memory, runtime::Activations(gpu, memory, layer.input()),
                        runtime::Activations(gpu, memory, layer.output()));
                };
                jobs.push_back(std::move(job));
            };
            add("", [layer](Backend& gpu, runtime::Memory, const auto& x, const auto& y) {
                auto op = gpu.create_pool(layer.reduction, layer.options()).value();
                op.reshape(layer.input(), x.tensor.dtype()).value();
                op.setup({.input = x.tensor, .output = y.tensor}).value();
                op.run().value();
                std::fprintf(stderr, "@turns %d\n", turns_in(op, layer));
            });
            add(", theirs",
                [layer](Backend&, runtime::Memory memory, const auto& x, const auto& y) {
                    runtime::Pool(layer, memory,
                                  {.is_unrolled = true, .link = link_program, .dispatch = dispatch})
                        .run(x.name, y.name);
                });
        }
    }
    return jobs;
}

std::vector<Job> hand_written_jobs() {
    std::vector<Job> jobs;
    for (const auto& step : by_hand::jobs()) {
        const auto add = [&](const std::string& variant, Setting setting) {
            Job job{"camera, " + step.name + variant, {1}, u8, {}, setting};
            job.app = [&step, is_theirs = variant == ", by hand"](Backend& gpu) {
                std::vector<Tensor> inputs;
                for (const auto& shape : step.inputs) {
                    inputs.push_back(gpu.allocate(shape, u8));
                }
                auto recorder = gpu.record().value();
                auto ours = recorder.finish({.outputs = {{"y", step.ours(gpu, inputs)}}}).value();
                if (is_theirs) {
                    by_hand::Shaders(gpu, step, inputs, ours.output(), {link_program, draw_over})
                        .run();
                } else {
                    ours.run().value();
                }
            };
            jobs.push_back(std::move(job));
        };
        add("", Setting::plain);
        add(", close blends", Setting::close_blends);
        add(", no blends", Setting::no_blends);
        add(", by hand", Setting::plain);
    }
    return jobs;
}

std::vector<Job> dma_buf_jobs() {
    const auto writing = [](std::string name, auto make_output) {
        Job job{std::move(name), {1}, u8, {}};
        job.app = [=](Backend& gpu) {
            const Tensor output = make_output(gpu);
            const Tensor x = gpu.allocate({1080, 1920, 3}, u8);
            auto recorder = gpu.record().value();
            const Tensor y = gpu.warp(x, {.size = {output.shape()[0], output.shape()[1]}});
            recorder.finish({.outputs = {{"y", y}}})->run_on({{"y", output}}).value();
        };
        return job;
    };
    return {writing("a warp to NV12",
                    [](Backend& gpu) {
                        return Tensor::yuv(YuvFormat::nv12, {gpu.allocate({720, 1280}, u8),
                                                             gpu.allocate({360, 640, 2}, u8)});
                    }),
            writing("a warp to packed bytes", [](Backend& gpu) {
                return unpacked(gpu.allocate({300, 1024, 4}, u8), {640, 640, 3});
            })};
}

} // namespace

std::vector<Job> all_jobs() {
    std::vector<Job> jobs;
    for (const auto& group :
         {camera_jobs(), network_jobs(), region_jobs(), filter_jobs(), warp_jobs(), answer_jobs(),
          model_jobs(), app_jobs(), runtime_jobs(), hand_written_jobs(), dma_buf_jobs()}) {
        jobs.insert(jobs.end(), group.begin(), group.end());
    }
    return jobs;
}

} // namespace phones
