#pragma once

// Both ends of BlazeFace, the short-range model: its input, its faces in the frame's pixels, and an
// upright crop of each.

#include <fragpool/fragpool.hpp>

namespace faces {

using namespace fragpool;

constexpr int side = 128; // Of the model's input.
constexpr int anchor_count = 896;
inline const std::vector<std::string> model_outputs{"regressors", "classificators"};

inline Operator record_input(Backend& gpu, const Tensor& frame) {
    auto recorder = gpu.record().value();
    // With one sample for each pixel, as MediaPipe takes, the boxes jitter from frame to frame.
    const Tensor input = gpu.warp(frame, {.size = side,
                                          .fit = Fit::contain,
                                          .samples = 4,
                                          .scale = 1 / 127.5F,
                                          .offset = -1,
                                          .out_dtype = DType::f32});
    return recorder.finish({.inputs = {{"frame", frame}}, .outputs = {{"input", input}}}).value();
}

/// For each anchor the model gives a centred box and six keypoints, as distances from the anchor.
/// This is what to add to them, in the frame's pixels.
inline std::vector<float> anchors(const Affine& to_frame) {
    std::vector<float> all;
    for (const auto& [cells, in_cell] : {std::pair{16, 2}, std::pair{8, 6}}) {
        const auto centre = [size = 1 / static_cast<float>(cells)](int cell) {
            return (static_cast<float>(cell) + 0.5F) * size;
        };
        for (int i = 0; i < cells * cells * in_cell; ++i) {
            const auto [x, y] = to_frame(centre(i / in_cell % cells), centre(i / in_cell / cells));
            all.insert(all.end(), {x, y, 0, 0, x, y, x, y, x, y, x, y, x, y, x, y});
        }
    }
    return all;
}

/// "faces" has four rows of 18: the corners, the score, the class and the keypoints, of which the
/// first two are the eyes. A row with no face has the class -1, and a black crop.
inline Operator record_faces(Backend& gpu, const Tensor& frame, const Tensor& raw,
                             const Tensor& logits) {
    const Affine to_frame = warp_matrices(frame.shape(), side, Fit::contain)->matrix;
    const MapOptions zoom{.uniforms = {{"zoom", UniformType::float1, to_frame.numbers[0] / side}}};

    auto recorder = gpu.record().value();
    const Tensor anchor = gpu.upload(raw.shape(), anchors(to_frame));
    const Tensor placed = gpu.map({{"raw", raw}, {"anchor", anchor}}, "raw * zoom + anchor", zoom);
    const Tensor scores = gpu.map({{"logit", logits}}, "1.0 / (1.0 + exp(-logit))");
    const Indexed found = gpu.detect(placed.channel_range({0, 4}), scores,
                                     {.top = 4,
                                      .threshold = 0.5F,
                                      .iou = 0.3F,
                                      .centred = true,
                                      .agnostic = true,
                                      .extras = placed.channel_range({4, 16}),
                                      .blend = true});

    // Each crop is a square half as large again as the box, turned so that the eyes are level.
    const Tensor square =
        gpu.map({{"box", found.values.channel_range({0, 4})}},
                "vec4(0.5 * (box.xy + box.zw), vec2(1.5 * max(box.z - box.x, box.w - box.y)))");
    const Tensor angle = gpu.map({{"eyes", found.values.channel_range({6, 10})}},
                                 "atan(eyes.w - eyes.y, eyes.z - eyes.x)", {.channels = 1});
    const Tensor crops =
        gpu.warp(frame, {.size = 192, .rects = gpu.concat({square, angle}), .samples = 2});
    const std::vector<NamedTensor> outputs{{"faces", found.values}, {"crops", crops}};
    return recorder.finish({.inputs = {{"frame", frame}}, .outputs = outputs}).value();
}

/// Make one for frames of a size, and run it on each.
struct Finder {
    Finder(Backend& gpu, const Tensor& frame)
        : raw(gpu.allocate({Layout::nwc, {1, anchor_count, 16}}, DType::f32)),
          logits(gpu.allocate({Layout::nwc, {1, anchor_count, 1}}, DType::f32)),
          before(record_input(gpu, frame)), after(record_faces(gpu, frame, raw, logits)) {}

    void run(Backend& gpu, auto& model, const Tensor& frame) {
        before.run_on({{"frame", frame}}).value();
        const auto results = model.run(gpu, before.named("input"));
        gpu.refill(raw, results[0]).value();
        gpu.refill(logits, results[1]).value();
        after.run_on({{"frame", frame}}).value();
    }

    Tensor raw;
    Tensor logits;
    Operator before;
    Operator after;
};

} // namespace faces
