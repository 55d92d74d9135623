#pragma once

// Release 0.3's background blur, whose model is made up. It stays as it is, so that its figures can
// be compared between releases. examples/models has the one to copy.

#include "scene.hpp"

#include <cmath>

namespace background_blur {

using namespace fragpool;

inline Operator record_model_input(Backend& gpu, const Tensor& frame, Buffer input) {
    auto recorder = gpu.record().value();
    const Tensor square =
        gpu.warp(frame, {.size = 256, .scale = 1 / 255.0F, .out_dtype = DType::f32});
    gpu.download(square, input).value();
    return recorder.finish({.inputs = {{"frame", frame}}}).value();
}

inline Operator record_blur(Backend& gpu, const Tensor& frame, Buffer output) {
    const Sizes full{1080, 1920};
    const Sizes quarter{270, 480};
    const Tensor last = gpu.allocate({256, 256, 1}, DType::u8);

    auto recorder = gpu.record().value();
    const Tensor logits = gpu.upload(last.shape(), DType::f32, output);
    const Tensor steady =
        gpu.map({{"was", last}, {"x", logits}}, "mix(was, 255.0 / (1.0 + exp(-x)), 0.6)",
                {.out_dtype = DType::u8});
    const Tensor grown = gpu.max_pool(steady, PoolOptions::filter(5));
    const Tensor person = gpu.avg_pool(grown, PoolOptions::filter(3, {.sigma = 1}));

    // A blur needs no detail. The person weighs nothing in it, and so leaves no halo.
    const Tensor small = gpu.warp(frame, {.size = quarter, .samples = 2});
    const Tensor behind = gpu.map({{"x", gpu.warp(person, {.size = quarter})}}, "255.0 - x");
    const Indexed soft =
        gpu.pool_with(Reduction::avg, {.input = small, .mask = behind},
                      PoolOptions::filter(13, {.weighting = Weighting::weights, .sigma = 3}));

    const Tensor picture = gpu.map({{"sharp", frame},
                                    {"soft", gpu.warp(soft.values, {.size = full})},
                                    {"person", gpu.warp(person, {.size = full})}},
                                   "mix(soft, sharp, person / 255.0)");
    return recorder.finish({{{"frame", frame}}, {{"picture", picture}}, {{steady, last}}}).value();
}

/// A white person, in front of dark stripes that are 8 pixels wide.
class Demo {
public:
    explicit Demo(Backend& gpu) : gpu_(gpu) {}

    void next_frame() {
        before_.run_on({{"frame", frame_}}).value();
        model_.run();
        after_.run_on({{"frame", frame_}}).value();
    }

    bool is_right() {
        for (int frame = 0; frame < 8; ++frame) {
            next_frame();
        }
        const auto row =
            gpu_.download<std::uint8_t>(after_.output().crop({{540, 541}, {0, 1920}})).value();
        bool is_right =
            std::abs(model_.input.floats()[std::size_t{3} * (128 * 256 + 128)] - 1) < 0.01F;
        for (int x = 32; x < 1920 - 32; ++x) {
            const int red = row[3 * static_cast<std::size_t>(x)];
            const int away = std::abs(x - 960) - 300;
            // The stripes are 0 and 100, so anything brighter beside the person is a halo.
            is_right &= away < 0    ? red == 255
                        : away < 50 ? red <= 100 || away == 0
                                    : std::abs(red - 50) <= 6;
        }
        return is_right;
    }

private:
    static bool is_person(double x, double y) { return std::hypot(x - 960, y - 540) < 300; }

    static std::vector<float> logits() {
        std::vector<float> all;
        for (int y = 0; y < 256; ++y) {
            for (int x = 0; x < 256; ++x) {
                all.push_back(is_person((x + 0.5) * 1920 / 256, (y + 0.5) * 1080 / 256) ? 9 : -9);
            }
        }
        return all;
    }

    Backend& gpu_;
    GreyFrame camera_{gpu_, 1920, 1080, [](int x, int y) {
                          return is_person(x, y) ? 235 : x % 16 < 8 ? 16 : 102;
                      }};
    Tensor frame_ = camera_.rgb();
    Model model_{std::size_t{256} * 256 * 3, logits()};
    Operator before_ = record_model_input(gpu_, frame_, {model_.input.name()});
    Operator after_ = record_blur(gpu_, frame_, {model_.output.name()});
};

} // namespace background_blur
