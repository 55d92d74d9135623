#pragma once

// What a camera's exposure, white balance, focus and motion alarm need, in one readback.

#include <fragpool/fragpool.hpp>

namespace statistics {

using namespace fragpool;

inline Operator record(Backend& gpu, const Tensor& y, const Tensor& uv, const Sizes& grid) {
    using enum Reduction;
    const Tensor last = gpu.allocate({45, 80, 1}, DType::f32);
    const PoolOptions sobel{.window = 3, .stride = 1, .taps = {{1, 2, 1}, {-1, 0, 1}}};
    auto recorder = gpu.record().value();
    const Tensor rgb = Tensor::yuv(YuvFormat::nv12, {y, uv});
    const Tensor small = gpu.avg_pool(y, {.size = {45, 80}, .out_dtype = DType::f32});
    const Tensor change = gpu.map({{"now", small}, {"was", last}}, "abs(now - was)");
    const std::vector<NamedTensor> results{
        {"zones", gpu.summary(rgb, {.of = {min, max, avg}, .size = grid})},
        {"histogram", gpu.histogram(y, {.global = true})},
        {"sharpness", gpu.pool(rms, gpu.pool(sum, y, sobel), {.global = true})},
        {"motion", gpu.avg_pool(change, {.global = true})}};
    return recorder.finish({{{"y", y}, {"uv", uv}}, results, {{small, last}}}).value();
}

inline Readback measure(Backend& gpu, Operator& op, const Tensor& y, const Tensor& uv) {
    op.run_on({{"y", y}, {"uv", uv}}).value();
    return gpu
        .download_async(
            {op.named("zones"), op.named("histogram"), op.named("sharpness"), op.named("motion")})
        .value();
}

struct Numbers {
    /// Waits. An app would first ask whether it is `ready`, a frame later.
    explicit Numbers(const Readback& readback)
        : zones(readback.read<float>(0).value()), histogram(readback.read<std::int32_t>(1).value()),
          sharpness(readback.read<float>(2).value()[0]),
          motion(readback.read<float>(3).value()[0]) {}

    std::vector<float>
        zones; ///< For each: the least, greatest and mean red, then green, then blue.
    std::vector<std::int32_t> histogram;
    float sharpness;
    float motion;
};

} // namespace statistics
