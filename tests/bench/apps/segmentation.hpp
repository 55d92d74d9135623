#pragma once

// From DeepLab's coarse logits to a class for each pixel of the frame. The enlarged logits would
// take 199 MB, but each is made where it is compared, and none is stored.

#include "scene.hpp"

namespace segmentation {

using namespace fragpool;

inline Operator record_classes(Backend& gpu, Buffer output) {
    auto recorder = gpu.record().value();
    const Tensor logits = gpu.upload({33, 33, 21}, DType::f32, output);
    const Tensor large = gpu.warp(logits, {.size = {1080, 1920}});
    const Indexed best = gpu.pool_with_indices(Reduction::max, large, {.axes = 2});
    const Tensor classes = gpu.convert(best.indices, {.out_dtype = DType::u8});
    const Tensor areas = gpu.histogram(classes, {.bins = 21, .range = {0, 21}, .global = true});
    return recorder.finish({.outputs = {{"classes", classes}, {"areas", areas}}}).value();
}

/// Class 15 fills the left third, and the rest is class 7 above class 20.
class Demo {
public:
    explicit Demo(Backend& gpu) : gpu_(gpu) {}

    void next_frame() { classes_.run().value(); }

    bool is_right() {
        next_frame();
        const auto classes = gpu_.download<std::uint8_t>(classes_.named("classes")).value();
        std::vector<std::int32_t> areas(21);
        bool is_right = true;
        for (int pixel = 0; const auto label : classes) {
            const int x = pixel % 1920;
            const int y = pixel++ / 1920;
            // Where all three meet, their borders are curves.
            is_right &= label == label_at(x / 640, y / 360) ||
                        (std::abs(x - 640) < 30 && std::abs(y - 360) < 17);
            ++areas.at(label);
        }
        return is_right && gpu_.download<std::int32_t>(classes_.named("areas")).value() == areas;
    }

private:
    static int label_at(int third_across, int third_down) {
        return third_across == 0 ? 15 : third_down == 0 ? 7 : 20;
    }

    static std::vector<float> logits() {
        std::vector<float> all;
        for (int pixel = 0; pixel < 33 * 33; ++pixel) {
            for (int label = 0; label < 21; ++label) {
                all.push_back(label == label_at(pixel % 33 / 11, pixel / 33 / 11) ? 4 : -1);
            }
        }
        return all;
    }

    Backend& gpu_;
    Model model_{1, logits()};
    Operator classes_ = record_classes(gpu_, {model_.output.name()});
};

} // namespace segmentation
