#pragma once

#include <fragpool/export.hpp>
#include <fragpool/options.hpp>
#include <fragpool/result.hpp>
#include <fragpool/tensor.hpp>

#include <array>
#include <optional>

// docs/warp.md has the exact rules. Later releases add fields only at the end of a struct.

namespace fragpool {

/// What becomes of a rect whose proportions are not the result's.
enum class Fit {
    stretch,
    contain,   ///< One side grows about the centre, which leaves bars.
    cover,     ///< One side shrinks about the centre.
    letterbox, ///< Like `contain`, but in whole pixels, as Ultralytics has it. For a whole image.
};

/// A filter that widens as the image shrinks, so that every pixel counts.
enum class Antialias {
    none,
    linear, ///< Pillow's `BILINEAR`.
    cubic,  ///< Pillow's `BICUBIC`.
};

struct WarpOptions {
    Sizes size{}; ///< The result's height and width.

    // At most one of these three, of `f32`. With none, the rect is the whole of each image.
    Tensor rects{};    ///< `[K,5]`, each as a `Rect`.
    Tensor boxes{};    ///< `[K,4]` as x1, y1, x2, y2.
    Tensor matrices{}; ///< `[K,2,3]`, each as an `Affine`, or `[K,3,3]` with a row that divides.

    Fit fit = Fit::stretch;
    bool nearest = false; ///< Takes the nearest pixel, and not a blend of four.
    int samples = 1;      ///< On each axis of a pixel, 8 at most. More keep a shrunk image smooth.
    Border border = Border::none; ///< Or `edge`, which repeats the edge in place of the fill.
    Reals fill{};       ///< What lies outside, in the input's units. One, or one for each channel.
    bool alpha = false; ///< The last of 2 or 4 channels weighs the others.

    // As for a pool, but the fill goes through them too.
    Reals scale{};
    Reals offset{};
    Clamp clamp{};
    std::optional<DType> out_dtype{};

    /// For a whole image, and not with `nearest` or `samples`.
    Antialias antialias = Antialias::none;
};

/// In pixels, with y pointing down. A negative side mirrors.
struct Rect {
    float centre_x{};
    float centre_y{};
    float width{};
    float height{};
    float angle{}; ///< In radians, clockwise.
};

/// Two rows of three, which multiply `(x, y, 1)`.
struct Affine {
    std::array<float, 6> numbers{};

    std::array<float, 2> operator()(float x, float y) const {
        return {numbers[0] * x + numbers[1] * y + numbers[2],
                numbers[3] * x + numbers[4] * y + numbers[5]};
    }
};

/// A *fraction* is a position in an image whose sides count as 1, as models give their results.
struct WarpMatrices {
    Affine matrix;  ///< From a fraction of the result to a position in the input.
    Affine inverse; ///< From a position in the input to a fraction of the result.
    /// The matrix of the warp that lays a result, such as a model's mask, back on the input.
    Affine back;
};

/// Those of a warp with that `size` and `fit`, of a rect or else of the whole input.
FRAGPOOL_API Result<WarpMatrices> warp_matrices(const Shape& input, const Sizes& size, Fit fit,
                                                std::optional<Rect> rect = {});

} // namespace fragpool
