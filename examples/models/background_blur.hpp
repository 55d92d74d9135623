#pragma once

// A video call's background blur, around MediaPipe's selfie segmentation model.

#include <fragpool/fragpool.hpp>

namespace background_blur {

using namespace fragpool;

constexpr int side = 256; // Of the model's input, and of its mask.
inline const std::vector<std::string> model_outputs{"activation_10"};

inline Operator record_input(Backend& gpu, const Tensor& frame) {
    auto recorder = gpu.record().value();
    const Tensor input =
        gpu.warp(frame, {.size = side, .samples = 2, .scale = 1 / 255.0F, .out_dtype = DType::f32});
    return recorder.finish({.inputs = {{"frame", frame}}, .outputs = {{"input", input}}}).value();
}

/// A guided filter. In each small window it fits a line from the picture's brightness to the mask.
/// The frame's own pixels then go through those lines, and so the mask follows their edges.
inline Tensor fitted(Backend& gpu, const Tensor& mask, const Tensor& input, const Tensor& frame) {
    const Tensor guide =
        gpu.map({{"x", input}}, "dot(x.rgb, vec3(0.299, 0.587, 0.114))", {.channels = 1});
    const Tensor products = gpu.map({{"g", guide}, {"p", mask}},
                                    "vec4(g.x, p.x, g.x * g.x, g.x * p.x)", {.channels = 4});
    const Tensor means = gpu.avg_pool(products, PoolOptions::filter(5));
    const Tensor lines = gpu.map(
        {{"m", means}},
        "vec4(0, m.y, 0, 0) + vec4(1, -m.x, 0, 0) * (m.w - m.x * m.y) / (m.z - m.x * m.x + 0.001)",
        {.channels = 2});
    const Tensor smooth = gpu.avg_pool(lines, PoolOptions::filter(5));
    const Tensor large = gpu.warp(smooth, {.size = {frame.shape()[0], frame.shape()[1]}});
    return gpu.map({{"x", frame}, {"line", large}},
                   "255.0 * smoothstep(0.3, 0.7, line.x * dot(x.rgb, vec3(0.299, 0.587, 0.114)) / "
                   "255.0 + line.y)",
                   {.out_dtype = DType::u8, .channels = 1});
}

/// `mask` holds the model's probabilities, which need no sigmoid. `input` is what it was given.
inline Operator record_blur(Backend& gpu, const Tensor& frame, const Tensor& input,
                            const Tensor& mask) {
    const Sizes full{frame.shape()[0], frame.shape()[1]};
    const Sizes quarter{(full[0] + 3) / 4, (full[1] + 3) / 4};
    const Tensor last = gpu.upload(mask.shape(), std::vector(std::size_t{side} * side, 0.5F));

    auto recorder = gpu.record().value();
    // Only where the model is unsure does the last frame count, so a moving hand leaves no trail.
    const Tensor steady = gpu.map({{"p", mask}, {"was", last}}, "mix(p, was, 3.0 * p * (1.0 - p))");
    const Tensor person = fitted(gpu, steady, input, frame);

    // A blur needs no detail. Whatever the person touches weighs nothing in it, so there is no
    // halo.
    const Tensor small = gpu.avg_pool(frame, {.size = quarter});
    const Tensor behind = gpu.map({{"x", gpu.max_pool(person, {.size = quarter})}}, "255.0 - x");
    const Indexed soft =
        gpu.pool_with(Reduction::avg, {.input = small, .mask = behind},
                      PoolOptions::filter(15, {.weighting = Weighting::weights, .sigma = 3}));

    const Tensor picture = gpu.map(
        {{"sharp", frame}, {"soft", gpu.warp(soft.values, {.size = full})}, {"person", person}},
        "mix(soft, sharp, person / 255.0)");
    return recorder
        .finish({.inputs = {{"frame", frame}},
                 .outputs = {{"picture", picture}},
                 .carry = {{steady, last}}})
        .value();
}

/// Make one for frames of a size, and run it on each.
struct Blur {
    Blur(Backend& gpu, const Tensor& frame)
        : mask(gpu.allocate({side, side, 1}, DType::f32)), before(record_input(gpu, frame)),
          after(record_blur(gpu, frame, before.named("input"), mask)) {}

    Tensor run(Backend& gpu, auto& model, const Tensor& frame) {
        before.run_on({{"frame", frame}}).value();
        gpu.refill(mask, model.run(gpu, before.named("input"))[0]).value();
        after.run_on({{"frame", frame}}).value();
        return after.named("picture");
    }

    Tensor mask;
    Operator before;
    Operator after;
};

} // namespace background_blur
