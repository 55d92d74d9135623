#pragma once

#include <fragpool/dtype.hpp>
#include <fragpool/export.hpp>
#include <fragpool/program.hpp>
#include <fragpool/shape.hpp>
#include <fragpool/whole.hpp>

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// docs/operators.md has the exact rules. A list that goes with the spatial axes holds one number
// for all of them or one for each. Later releases add fields only at the end of a struct.

namespace fragpool {

enum class Reduction {
    avg, ///< Integers are averaged exactly and rounded half away from zero.
    max,
    min,
    sum,
    rms,   ///< `sqrt(sum x^2 / count)`, TFLite's L2 pool.
    lp,    ///< `(sum |x|^p)^(1/p)`, ONNX's LpPool.
    count, ///< How many elements take part.
    var,   ///< Of the population.
    std,
    median,     ///< The lower of two middle elements.
    percentile, ///< Element `floor(percent * (count - 1) / 100)` in rising order.
    custom,     ///< `PoolOptions::glsl` defines it.
};

/// The enumerator's spelling; empty for a value outside the enum.
FRAGPOOL_API std::string_view name_of(Reduction reduction);

/// Written `1`, `{1, 2}`, `Padding::same()` or `Padding::uneven(0, 1)`. The default is none.
struct Padding {
    enum class Mode { given, same, same_lower };

    Padding() = default;
    Padding(std::int64_t each_side) : before(each_side), after(each_side) {}
    Padding(std::floating_point auto fraction) = delete;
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
    /// Set by `PoolOptions::filter`, to the name of a further option that it refuses.
    std::string_view refused{};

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

    bool operator==(const Clamp&) const = default;
};

/// What fills the pads, as in `numpy.pad`. Filled pads count as real elements.
enum class Border { none, edge, reflect, symmetric, wrap, constant };

/// How a box, or else the whole input, is cut into `size` bins.
enum class Sampling {
    cells,           ///< Whole pixels, as adaptive pooling takes them.
    rounded,         ///< RoIPool. It needs boxes.
    area,            ///< Each pixel weighs its overlap: OpenCV's `INTER_AREA`. For `avg` and `sum`.
    bilinear,        ///< RoIAlign with `aligned=True`. For `avg`.
    bilinear_legacy, ///< RoIAlign with `aligned=False`.
};

/// What decides how much each element counts.
enum class Weighting {
    none,
    mask,    ///< Elements where `Bindings::mask` is 0 are left out.
    weights, ///< `Bindings::mask` holds their weights. For `avg`, `rms`, `var` and `std`.
    alpha,   ///< The last of 2 or 4 channels holds the weights of the others. For `avg`.
};

/// A short list of numbers, written `0.5F` or `{0.5F, 2}`. `[]` is unchecked.
class Reals {
public:
    Reals() = default;
    Reals(float value) : values_{value} {}
    Reals(std::initializer_list<float> values) : values_(values) {}
    Reals(std::vector<float> values) : values_(std::move(values)) {}

    bool empty() const { return values_.empty(); }
    std::size_t size() const { return values_.size(); }
    float operator[](std::size_t index) const { return values_[index]; }
    auto begin() const { return values_.begin(); }
    auto end() const { return values_.end(); }

private:
    std::vector<float> values_;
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
    std::optional<DType> out_dtype{};   ///< Any, but `i32` only for an `i32` input.
    std::optional<IndexKind> indices{}; ///< `max` and `min` also write `i32` indices.
    Ties ties = Ties::first;

    Border border = Border::none;
    bool disk = false; ///< `max` and `min` take only the taps within an odd square window's circle.

    /// How many boxes `Bindings::boxes` holds. Each is cut into `size` bins.
    OptionalWhole<std::int64_t> boxes{};
    Reals box_scale{}; ///< Multiplies their coordinates: one number above 0, or y and x.
    Sampling sampling = Sampling::cells;
    int samples = 0; ///< Of a bilinear bin on each axis, 16 at most. 0 gives about one to a pixel.

    /// The result is multiplied by `scale`, and `offset` is added, before the clamp. Each is one
    /// number, or one for each of up to four output channels.
    Reals scale{};
    Reals offset{};

    std::optional<double> skip{}; ///< Elements equal to this are left out. NaN matches every NaN.
    Weighting weighting = Weighting::none;
    /// The result where nothing takes part: not scaled or clamped. Defaults to `skip`, else to 0.
    std::optional<double> empty{};

    std::optional<double>
        percent{}; ///< 0 to 100, to the nearest thousandth; `percentile` needs it.
    /// For `custom`: the functions `neutral`, `load`, `combine` and `finish` of docs/programs.md.
    std::string glsl{};
    std::vector<ProgramOptions::Uniform> uniforms{}; ///< Which that GLSL may read.

    /// For `Border::constant`, in the input's units: one number, or one for each of up to four
    /// channels. Defaults to 0.
    Reals fill{};

    /// For `avg` and `sum`: the weights of the window's taps, as one list for all spatial axes or
    /// one for each, such as `{{1, 2, 1}, {-1, 0, 1}}`.
    std::vector<Reals> taps{};
    Reals sigma{}; ///< Instead: of a Gaussian.

    /// A window that slides by one, so that the result has the input's size.
    static PoolOptions filter(Sizes window) {
        return {.window = std::move(window), .stride = 1, .pad = Padding::same()};
    }
    /// The same with further options, as in `filter(13, {.sigma = 3})`. If those set a window, a
    /// stride or a pad, the call that is given the result fails.
    FRAGPOOL_API static PoolOptions filter(Sizes window, PoolOptions further);
};

struct MapOptions {
    std::vector<ProgramOptions::Uniform> uniforms{}; ///< Which the expression may read.
    /// Defaults to the first input's, unless that would lose values of another.
    std::optional<DType> out_dtype{};
    int channels = 0; ///< 1 to 4, or 0 for the inputs' own.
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
