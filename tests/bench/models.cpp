// The steps at a model's two ends.

#include "models.inc" // The code of docs/models.md.
#include "cases.hpp"
#include "reference/moves.hpp"
#include "reference/views.hpp"
#include "reference/warp.hpp"

namespace bench {
namespace {

using test::Random;
using Tensors = Calls::Tensors;
namespace reference = test::reference;

const Shape camera_frame{1, 1080, 1920, 4};
const ConvertOptions to_halves{.scale = 1 / 256.0F, .out_dtype = DType::f16};

Calls converted(Random& random) {
    const auto x = random.values(camera_frame, DType::u8);
    return {{x},
            [](Backend& gpu, const Tensors& inputs) { return gpu.convert(inputs[0], to_halves); },
            reference::convert(x, to_halves)};
}

Calls pooled_and_converted(Random& random) {
    const auto x = random.values(camera_frame, DType::u8);
    return {
        {x},
        [](Backend& gpu, const Tensors& inputs) {
            return gpu.convert(gpu.max_pool(inputs[0], {.window = 2}), to_halves);
        },
        reference::convert(reference::pool(Reduction::max, x, {.window = 2}).values, to_halves)};
}

MakeCalls in_palette(Layout layout) {
    return [=](Random& random) -> Calls {
        const auto palette = random.values({layout, {21, 3}}, DType::u8);
        const auto classes =
            reference::tabulated({1, 1080, 1920, 1}, DType::u8, [&](const Extent&) {
                return static_cast<double>(random.between(0, 20));
            });
        return {
            {classes, palette},
            [](Backend& gpu, const Tensors& inputs) { return gpu.gather(inputs[1], inputs[0]); },
            reference::gather(palette, classes)};
    };
}

MakeCalls joined(const Shape& first, const Shape& second, DType dtype) {
    return [=](Random& random) -> Calls {
        const std::vector parts{random.values(first, dtype), random.values(second, dtype)};
        return {parts, [](Backend& gpu, const Tensors& inputs) { return gpu.concat(inputs); },
                reference::concat(parts)};
    };
}

MakeCalls resized(Antialias kind) {
    return [=](Random& random) -> Calls {
        const auto x = random.values(camera_frame, DType::u8);
        const WarpOptions options{.size = 224, .antialias = kind};
        return {{x},
                [=](Backend& gpu, const Tensors& inputs) { return gpu.warp(inputs[0], options); },
                reference::warp(x, options),
                1};
    };
}

Calls best_classes(Random& random) {
    const auto x = random.values({1, 1000}, DType::f32);
    return {{x},
            [](Backend& gpu, const Tensors& inputs) { return top_five(gpu, inputs[0])->values; },
            reference::peaks(x, {.window = 1, .top = 5}).values};
}

/// Six anchors of one cell see the same upright face, of 32 of the model's pixels.
Calls face_crops(Random& random) {
    const auto picture = random.values({1080, 1920, 3}, DType::u8);
    const auto raw =
        reference::tabulated({Layout::nwc, {1, 896, 16}}, DType::f32, [](const Extent& at) {
            return at[axis::c] / 2 == 1 ? 32 : at[axis::c] == 6 ? 8 : 0;
        });
    const auto logits =
        reference::tabulated({Layout::nwc, {1, 896, 1}}, DType::f32, [](const Extent& at) {
            return (at[axis::w] - 512) / 6 == 27 ? 2 : -4;
        });
    test::Values rects{{Layout::nc, {4, 5}}, DType::f32, {840, 420, 720, 720}};
    rects.data.resize(20);
    return {{picture, raw, logits},
            [](Backend& gpu, const Tensors& inputs) {
                const auto to_frame = warp_matrices(inputs[0].shape(), 128, Fit::contain)->matrix;
                const Indexed found =
                    faces(gpu, inputs[1], inputs[2], face_anchors(gpu, to_frame), to_frame);
                return upright_faces(gpu, inputs[0], found.values);
            },
            reference::warp(picture, {.size = 112}, {rects}),
            1};
}

} // namespace

std::vector<Case> model_cases() {
    return {recorded("frame convert", converted, {"floor"}),
            recorded("frame max 2x2, convert", pooled_and_converted),
            recorded("classes through a palette", in_palette(Layout::hw), {"floor"}),
            recorded("classes through a palette, nc", in_palette(Layout::nc), {"floor"}),
            recorded("concat of a rect",
                     joined({Layout::nc, {1, 4}}, {Layout::nc, {1, 1}}, DType::f32)),
            recorded("concat of a frame and a mask",
                     joined({1080, 1920, 3}, {1080, 1920}, DType::u8), {"floor"}),
            recorded("frame to 224x224, linear", resized(Antialias::linear)),
            recorded("frame to 224x224, cubic", resized(Antialias::cubic)),
            recorded("top 5 of 1,000", best_classes),
            recorded("BlazeFace to crops", face_crops)};
}

} // namespace bench
