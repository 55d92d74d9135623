#pragma once

#include <fragpool/dtype.hpp>
#include <fragpool/export.hpp>
#include <fragpool/shape.hpp>

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <optional>
#include <string_view>
#include <utility>

// docs/operators.md has the exact rules. A list that goes with the spatial axes holds one number
// for all of them or one for each. Later releases add fields only at the end of a struct.

namespace fragpool {

enum class Reduction {
    avg, ///< Integers are averaged exactly and rounded half away from zero.
    max,
    min,
    sum,
    rms, ///< `sqrt(sum x^2 / count)`, TFLite's L2 pool.
    lp,  ///< `(sum |x|^p)^(1/p)`, ONNX's LpPool.
};

/// The enumerator's spelling; empty for a value outside the enum.
FRAGPOOL_API std::string_view name_of(Reduction reduction);

/// Written `1`, `{1, 2}`, `Padding::same()` or `Padding::uneven(0, 1)`. The default is none.
struct Padding {
    enum class Mode { given, same, same_lower };

    Padding() = default;
    Padding(std::int64_t each_side) : before(each_side), after(each_side) {}
    Padding(std::initializer_list<std::int64_t> each_side) : before(each_side), after(each_side) {}

    static Padding uneven(Sizes before, Sizes after) {
        Padding padding;
        padding.before = std::move(before);
        padding.after = std::move(after);
        return padding;
    }
    /// Output size `ceil(input / stride)`, with the odd cell after the input.
    static Padding same() { return Padding(Mode::same); }
    /// Like `same`, with the odd cell before the input.
    static Padding same_lower() { return Padding(Mode::same_lower); }

    Mode mode = Mode::given;
    Sizes before;
    Sizes after;

private:
    explicit Padding(Mode automatic) : mode(automatic) {}
};

/// How the output size is rounded when the stride does not divide evenly.
enum class Rounding { floor, ceil, round };

/// Which of several equal extremes an index names, in row-major order.
enum class Ties { first, last };

/// How an index counts.
enum class IndexKind {
    plane,  ///< `y*W + x` (PyTorch); over `axes`, row-major among the reduced axes.
    image,  ///< `plane*C + c` (TensorFlow).
    batch,  ///< `image + n*H*W*C` (TensorFlow with `include_batch_in_index`).
    nchw,   ///< `(n*C + c)*H*W + plane` (ONNX).
    window, ///< `dy*extent_w + dx` from the window's start, pads included.
};

/// Bounds on the result, applied last. For an integer result they are in stored codes.
struct Clamp {
    float lo = -std::numeric_limits<float>::infinity();
    float hi = std::numeric_limits<float>::infinity();
};

/// Give exactly one of `window`, `global`, `size` and `axes`.
struct PoolOptions {
    Sizes window{};
    Sizes stride{};   ///< Defaults to the window.
    Sizes dilation{}; ///< Defaults to 1.
    Padding pad{};
    Rounding round = Rounding::floor;
    bool count_pad = false; ///< `avg` also divides by the taps that fall in the padding.

    bool global = false; ///< The whole of every spatial axis.
    Sizes size{};        ///< Adaptive pooling to this output size.
    Sizes axes{};        ///< The whole of these axes of the shape, counted from 0.

    std::optional<float> p{}; ///< The exponent of `lp`; defaults to 2. It may be infinite.
    Clamp clamp{};
    std::optional<DType> out_dtype{};   ///< `f32` or `f16`; `i32` for an `i32` input.
    std::optional<IndexKind> indices{}; ///< `max` and `min` also write `i32` indices.
    Ties ties = Ties::first;
};

/// The window of the pool that is being undone, and the size of that pool's input.
struct UnpoolOptions {
    Sizes window{};
    Sizes stride{};
    Sizes dilation{};
    Padding pad{};
    Rounding round = Rounding::floor;
    Sizes size{};
    IndexKind indices = IndexKind::plane;
};

/// Which elements of a flat top are peaks.
enum class Plateau {
    all,
    first, ///< Only one that is the first maximum of its own window, in row-major order.
};

/// A peak is strictly above `threshold` and equals the maximum of the window centred on it.
struct PeakOptions {
    Sizes window{};
    int top = 1; ///< How many to keep for each image, 4,096 at most.
    float threshold = -std::numeric_limits<float>::infinity();
    bool per_channel = false; ///< Keeps `top` for each channel: results are `[N, C, top]`.
    Plateau plateau = Plateau::all;
    bool points = false; ///< Also gives each peak's position between pixels. The input is 2D.
};

} // namespace fragpool
