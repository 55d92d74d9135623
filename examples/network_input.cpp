// From a camera's planes to a model's input in one pass, and from the model's box back to the
// frame.

#include "app_context.hpp"
#include "app_textures.hpp"

#include <fragpool/fragpool.hpp>

#include <cstdio>

int main() {
    using namespace fragpool;
    const AppContext context;
    const Nv12Camera camera(1280, 720); // It lies on its side, as in a phone.
    const AppBuffer model_input(sizeof(float) * 3 * 320 * 320);

    // An app would test each Result. Here value() ends the program on an error.
    auto gpu = Backend::attach().value();
    const auto next_frame = [&]() -> Tensor {
        const Tensor y = gpu.borrow({camera.y.name(), GL_R8, 1280, 720});
        const Tensor uv = gpu.borrow({camera.uv.name(), GL_RG8, 640, 360});
        const Tensor stored = Tensor::yuv(YuvFormat::nv12, {y, uv});
        return stored.turn(90);
    };
    const WarpOptions letterbox{.size = 320,
                                .fit = Fit::contain,
                                .fill = 114,
                                .scale = 1 / 255.0F,
                                .out_dtype = DType::f32};

    const auto frame = next_frame();
    auto recorder = gpu.record().value();
    const Tensor square = gpu.warp(frame, letterbox);
    // As TFLite takes it. An ONNX model would want `square.in_layout(Layout::chw)`.
    gpu.download(square, Buffer{model_input.name()}).value();
    auto prepare = recorder.finish({.inputs = {{"frame", frame}}}).value();

    // Every frame. The model then reads its buffer, with no wait in between.
    prepare.run_on({{"frame", next_frame()}}).value();

    const auto rgb = model_input.floats();
    std::printf("bar %.2f, centre %.2f\n", rgb[0], rgb[(160 * 320 + 160) * 3UL]);
    // A model gives its box in fractions of its input.
    const auto to_frame =
        warp_matrices(frame.shape(), letterbox.size, letterbox.fit).value().matrix;
    const auto [left, top] = to_frame(0.25F, 0.5F);
    const auto [right, bottom] = to_frame(0.5F, 0.75F);
    std::printf("box from %.0f,%.0f to %.0f,%.0f\n", left, top, right, bottom);
}
