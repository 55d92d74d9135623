#pragma once

// Both sides of a YOLO model: a letterbox for it, its boxes in the frame's pixels, and crops of the
// best for a second model. The model is made up, since no package has a YOLO's weights. It has the
// layout and the range of YOLOv8 as TFLite exports it: [1,640,640,3] from 0 to 1 goes in, and
// [1,84,8400] comes out, as centred boxes in fractions of the input and 80 probabilities.

#include "scene.hpp"

#include <algorithm>
#include <cmath>

namespace detector {

using namespace fragpool;

inline Operator record_letterbox(Backend& gpu, const Tensor& frame, Buffer input) {
    auto recorder = gpu.record().value();
    const WarpOptions letterbox{.size = 640,
                                .fit = Fit::letterbox,
                                .fill = 114,
                                .scale = 1 / 255.F,
                                .out_dtype = DType::f32};
    gpu.download(gpu.warp(frame, letterbox), input).value();
    return recorder.finish({.inputs = {{"frame", frame}}}).value();
}

inline Operator record_boxes(Backend& gpu, const Tensor& frame, Buffer output) {
    const auto m = warp_matrices(frame.shape(), 640, Fit::letterbox)->matrix.numbers;
    const ConvertOptions to_frame{.scale = m[0], .offset = {m[2], m[5], m[2], m[5]}};
    auto recorder = gpu.record().value();
    const Tensor raw = gpu.upload({Layout::ncw, {1, 84, 8400}}, DType::f32, output);
    const Indexed found = gpu.detect(raw.channel_range({0, 4}), raw.channel_range({4, 84}),
                                     {.threshold = 0.25F, .centred = true});
    const Tensor boxes = gpu.convert(found.values.channel_range({0, 4}), to_frame);
    const Tensor crops = gpu.warp(frame, {.size = 96, .boxes = boxes.crop({{0, 4}})});
    const std::vector<NamedTensor> all{{"boxes", boxes}, {"found", found.values}, {"crops", crops}};
    return recorder.finish({.inputs = {{"frame", frame}}, .outputs = all}).value();
}

/// Two bright things in a dark frame, which lies on its side as in a phone.
class Demo {
public:
    explicit Demo(Backend& gpu) : gpu_(gpu) {}

    Readback next_frame() {
        before_.run_on({{"frame", frame_}}).value();
        model_.run();
        after_.run_on({{"frame", frame_}}).value();
        return gpu_.download_async({after_.named("boxes"), after_.named("found")}).value();
    }

    bool is_right() {
        const auto readback = next_frame();
        const auto boxes = readback.read<float>(0).value();
        const auto found = readback.read<float>(1).value();
        const auto crops = gpu_.download<std::uint8_t>(after_.named("crops")).value();
        const auto letterbox = model_.input.floats();
        constexpr std::size_t crop = std::size_t{96} * 96 * 3;

        bool is_right = std::abs(letterbox[0] - 114 / 255.0F) < 1e-5F && found[2 * 6 + 5] == -1 &&
                        crops[2 * crop] == 0 &&
                        sizeof(float) * (boxes.size() + found.size()) < 4096;
        for (std::size_t i = 0; i < things.size(); ++i) {
            const auto& [corners, label] = things[i];
            for (std::size_t corner = 0; corner < 4; ++corner) {
                is_right &= std::abs(boxes[4 * i + corner] - corners[corner]) < 0.01F;
            }
            const auto own = std::span(crops).subspan(i * crop, crop);
            is_right &= found[6 * i + 5] == static_cast<float>(label) &&
                        *std::min_element(own.begin(), own.end()) == 255;
        }
        return is_right;
    }

private:
    struct Thing {
        std::array<float, 4> corners; ///< In the upright frame, which is 1080 wide.
        std::size_t label;
    };
    static constexpr std::array<Thing, 2> things{
        {{{120, 300, 420, 900}, 0}, {{600, 1200, 900, 1500}, 16}}};

    static int luma(int stored_x, int stored_y) {
        const auto covers = [x = static_cast<float>(1079 - stored_y),
                             y = static_cast<float>(stored_x)](const Thing& thing) {
            const auto [left, top, right, bottom] = thing.corners;
            return x >= left && x < right && y >= top && y < bottom;
        };
        return std::any_of(things.begin(), things.end(), covers) ? 235 : 16;
    }

    /// Ten anchors see each thing, each a little further off and less sure than the one before.
    static std::vector<float> predictions() {
        std::vector<float> all(std::size_t{84} * 8400);
        for (std::size_t seen = 0; seen < 10 * things.size(); ++seen) {
            const auto& [corners, label] = things[seen / 10];
            const auto [left, top, right, bottom] = corners;
            const auto off = static_cast<float>(seen % 10);
            // The letterbox is a third of the size, with bars of 140 at its sides.
            const std::array box{140 + (left + right) / 6 + off, (top + bottom) / 6,
                                 (right - left) / 3, (bottom - top) / 3};
            const auto anchor = 400 * seen;
            for (std::size_t i = 0; i < 4; ++i) {
                all[i * 8400 + anchor] = box[i] / 640;
            }
            all[(4 + label) * 8400 + anchor] = 0.9F - 0.01F * static_cast<float>(seen);
        }
        return all;
    }

    Backend& gpu_;
    GreyFrame camera_{gpu_, 1920, 1080, luma};
    Tensor frame_ = camera_.rgb().turn(90).value();
    Model model_{std::size_t{3} * 640 * 640, predictions()};
    Operator before_ = record_letterbox(gpu_, frame_, {model_.input.name()});
    Operator after_ = record_boxes(gpu_, frame_, {model_.output.name()});
};

} // namespace detector
