#pragma once

#include <fragpool/export.hpp>
#include <fragpool/options.hpp>
#include <fragpool/result.hpp>
#include <fragpool/tensor.hpp>

#include <array>
#include <optional>

// docs/warp.md has the exact rules. Later releases add fields only at the end of a struct.

namespace fragpool {

/// What a warp does with a rect whose proportions are not the result's.
enum class Fit {
    stretch,   ///< The rect is stretched to the result.
    contain,   ///< One side of the rect grows about its centre, which leaves bars.
    cover,     ///< One side of the rect shrinks about its centre.
    letterbox, ///< As `contain`, but in whole pixels, as Ultralytics has it. It takes no rects.
};

/// A filter that widens as the image shrinks, so that every pixel counts.
enum class Antialias {
    none,
    linear, ///< Pillow's `BILINEAR`.
    cubic,  ///< Pillow's `BICUBIC`.
};

/// The options of `Backend::warp`. Give at most one of `rects`, `boxes` and `matrices`. With none
/// of them, the whole of each image is sampled.
struct WarpOptions {
    Sizes size{}; ///< The result's height and width.

    /// Rotated rects to cut out, as `f32` `[K,5]`. Each row has the fields of a `Rect`.
    Tensor rects{};
    /// Upright boxes to cut out, as `f32` `[K,4]`. Each row is x1, y1, x2, y2.
    Tensor boxes{};
    /// Maps from a fraction of the result to a position in the input, as `f32`. They are `[K,2,3]`,
    /// each as an `Affine`, or `[K,3,3]` with a third row that divides the others.
    Tensor matrices{};

    /// What becomes of a rect whose proportions are not the result's.
    Fit fit = Fit::stretch;
    /// Takes the nearest pixel, in place of a blend of four.
    bool nearest = false;
    /// How many samples each pixel has on each axis, up to 8. More keep a shrunk image smooth.
    int samples = 1;
    /// With `Border::edge`, the image's edge is repeated in place of the fill.
    Border border = Border::none;
    /// What lies outside the image, in the input's units. It is one number, or one for each of up
    /// to four channels. It is scaled, offset and clamped as the pixels are.
    Reals fill{};
    /// Makes the last of 2 or 4 channels weigh the others.
    bool alpha = false;

    /// Multiplies the result. It is one number, or one for each of up to four channels.
    Reals scale{};
    /// Is added after `scale`. It is one number, or one for each of up to four channels.
    Reals offset{};
    /// Bounds on the result, which apply after `scale` and `offset`.
    Clamp clamp{};
    /// The result's dtype. The default is the input's.
    std::optional<DType> out_dtype{};

    /// Resizes as Pillow does. It takes a whole image, and neither `nearest` nor `samples`.
    Antialias antialias = Antialias::none;
};

/// A rotated rectangle, in pixels, with y pointing down. A negative side mirrors it.
struct Rect {
    float centre_x{};
    float centre_y{};
    float width{};
    float height{};
    float angle{}; ///< In radians, clockwise.
};

/// An affine map, as two rows of three numbers that multiply `(x, y, 1)`.
struct Affine {
    std::array<float, 6> numbers{};

    std::array<float, 2> operator()(float x, float y) const {
        return {numbers[0] * x + numbers[1] * y + numbers[2],
                numbers[3] * x + numbers[4] * y + numbers[5]};
    }
};

/// The maps between a warp's input and its result. A *fraction* is a position in an image whose
/// sides count as 1, which is how models give their results.
struct WarpMatrices {
    Affine matrix;  ///< From a fraction of the result to a position in the input.
    Affine inverse; ///< From a position in the input to a fraction of the result.
    /// The matrix of the warp that lays a result, such as a model's mask, back on the input.
    Affine back;
};

/// Works out, on the CPU, the matrices of a warp with that `size` and `fit`. The warp is of `rect`,
/// or else of the whole input.
FRAGPOOL_API Result<WarpMatrices> warp_matrices(const Shape& input, const Sizes& size, Fit fit,
                                                std::optional<Rect> rect = {});

} // namespace fragpool
