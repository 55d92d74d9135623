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

// docs/operators.md has the exact rules. Later releases add fields only at the end of a struct.

namespace fragpool {

/// How a pool makes one number of several. docs/reductions.md has the exact rules.
enum class Reduction {
    avg,        ///< The mean. Integers are averaged exactly, and halves round away from zero.
    max,        ///< The greatest element, or NaN if there is one.
    min,        ///< The least element, or NaN if there is one.
    sum,        ///< The sum, which is `f32` for integers.
    rms,        ///< `sqrt(sum x^2 / count)`, TFLite's L2 pool.
    lp,         ///< `(sum |x|^p)^(1/p)`, ONNX's LpPool.
    count,      ///< How many elements take part.
    var,        ///< The variance of the population.
    std,        ///< The standard deviation of the population.
    median,     ///< The middle element, or the lower of two.
    percentile, ///< Element `floor(percent * (count - 1) / 100)` in rising order.
    custom,     ///< `PoolOptions::glsl` defines it.
};

/// Gives the enumerator's name, or nothing for a value outside the enum.
FRAGPOOL_API std::string_view name_of(Reduction reduction);

/// The places that are added around the input. Write `1`, `{1, 2}`, `Padding::same()` or
/// `Padding::uneven(0, 1)`. The default adds none.
struct Padding {
    enum class Mode { given, same, same_lower };

    Padding() = default;
    Padding(std::int64_t each_side) : before(each_side), after(each_side) {}
    Padding(std::floating_point auto fraction) = delete;
    Padding(std::initializer_list<std::int64_t> each_side) : before(each_side), after(each_side) {}

    /// Pads each axis by different amounts before and after the input.
    static Padding uneven(Sizes before, Sizes after) {
        Padding padding;
        padding.before = std::move(before);
        padding.after = std::move(after);
        return padding;
    }
    /// Pads so that the output's size is `ceil(input / stride)`. An odd place goes after the input.
    static Padding same() { return Padding(Mode::same); }
    /// Pads as `same` does, but an odd place goes before the input.
    static Padding same_lower() { return Padding(Mode::same_lower); }

    Mode mode = Mode::given;
    Sizes before;
    Sizes after;
    /// For the library's use: the option that `PoolOptions::filter` was given and refuses.
    std::string_view refused{};

private:
    explicit Padding(Mode automatic) : mode(automatic) {}
};

/// How the output size is rounded when the stride does not divide evenly.
enum class Rounding { floor, ceil, round };

/// Which of several equal extremes an index names, in row-major order.
enum class Ties { first, last };

/// What an index counts. The formulas are for 2D.
enum class IndexKind {
    plane,  ///< `y*W + x` (PyTorch); over `axes`, row-major among the reduced axes.
    image,  ///< `plane*C + c` (TensorFlow).
    batch,  ///< `image + n*H*W*C` (TensorFlow with `include_batch_in_index`).
    nchw,   ///< `(n*C + c)*H*W + plane` (ONNX).
    window, ///< `dy*extent_w + dx` from the window's start, pads included.
};

/// Bounds on the result, which apply after its scale and offset. For integers they are in codes.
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

/// The options of a pool. Give exactly one of `window`, `global`, `size` and `axes`. A list holds
/// either one number for all the spatial axes, or one for each.
struct PoolOptions {
    /// The size of a window that slides over the spatial axes.
    Sizes window{};
    /// How far the window moves at each step. The default is the window's size.
    Sizes stride{};
    /// How far apart the window's taps are. The default is 1.
    Sizes dilation{};
    /// The places that are added around the input. They hold no value, unless `border` gives one.
    Padding pad{};
    /// How the output's size is rounded if the stride does not divide the input evenly.
    Rounding round = Rounding::floor;
    /// Makes `avg` count the taps that fall in the padding too.
    bool count_pad = false;

    /// Pools the whole of every spatial axis.
    bool global = false;
    /// Pools adaptively, into so many bins on each spatial axis.
    Sizes size{};
    /// Pools the whole of these axes of the shape, which are counted from 0.
    Sizes axes{};

    /// The exponent of `lp`, which may be infinite. The default is 2.
    std::optional<float> p{};
    /// Bounds on the result, which apply after `scale` and `offset`.
    Clamp clamp{};
    /// The result's dtype. It may be `i32` only for an `i32` input.
    std::optional<DType> out_dtype{};
    /// Makes `max` and `min` also write `i32` indices, which count in this way.
    std::optional<IndexKind> indices{};
    /// Which of several equal elements an index names.
    Ties ties = Ties::first;

    /// What fills the padding. By default it holds no value, and so is left out.
    Border border = Border::none;
    /// Makes `max` and `min` take only the taps within the circle of an odd, square window.
    bool disk = false;

    /// How many boxes `Bindings::boxes` holds. Each is cut into `size` bins.
    OptionalWhole<std::int64_t> boxes{};
    /// Multiplies the boxes' coordinates. It is one number above 0, or one for y and one for x.
    Reals box_scale{};
    /// How a box, or else the whole input, is cut into `size` bins.
    Sampling sampling = Sampling::cells;
    /// How many samples a bilinear bin has on each axis, up to 16. 0 takes about one for each
    /// pixel.
    int samples = 0;

    /// Multiplies the result. It is one number, or one for each of up to four channels.
    Reals scale{};
    /// Is added after `scale`. It is one number, or one for each of up to four channels.
    Reals offset{};

    /// Elements that equal this are left out. NaN matches every NaN.
    std::optional<double> skip{};
    /// Whether a mask, weights or alpha decide how much each element counts.
    Weighting weighting = Weighting::none;
    /// The result where no element takes part. It is not scaled or clamped. The default is `skip`,
    /// or else 0.
    std::optional<double> empty{};

    /// The rank of `percentile`, from 0 to 100. It is taken to the nearest thousandth.
    std::optional<double> percent{};
    /// For `Reduction::custom`: the GLSL functions `neutral`, `load`, `combine` and `finish`, which
    /// docs/programs.md describes.
    std::string glsl{};
    /// The uniforms that `glsl` may read.
    std::vector<ProgramOptions::Uniform> uniforms{};

    /// What `Border::constant` fills the padding with, in the input's units. It is one number, or
    /// one for each of up to four channels. The default is 0.
    Reals fill{};

    /// The weights of the window's taps, for `avg` and `sum`. It is one list for all the spatial
    /// axes, or one for each, such as `{{1, 2, 1}, {-1, 0, 1}}`.
    std::vector<Reals> taps{};
    /// Weighs the taps by a Gaussian with this standard deviation, in place of `taps`.
    Reals sigma{};

    /// Gives the options of a window that slides by one, so that the result has the input's size.
    static PoolOptions filter(Sizes window) {
        return {.window = std::move(window), .stride = 1, .pad = Padding::same()};
    }
    /// Gives the options of a filter together with further ones, as in `filter(13, {.sigma = 3})`.
    /// If those set a window, a stride or a pad, the call that is given the result fails.
    FRAGPOOL_API static PoolOptions filter(Sizes window, PoolOptions further);
};

/// The options of `Backend::map`.
struct MapOptions {
    /// The uniforms that the expression may read.
    std::vector<ProgramOptions::Uniform> uniforms{};
    /// The result's dtype. The default is the first input's, which is refused if it would lose
    /// values of another input.
    std::optional<DType> out_dtype{};
    /// How many channels the result has, from 1 to 4. With 0 it has those of the inputs.
    int channels = 0;
};

/// The options of `Backend::unpool`. The first five are those of the pool that is being undone.
struct UnpoolOptions {
    Sizes window{};
    Sizes stride{};
    Sizes dilation{};
    Padding pad{};
    Rounding round = Rounding::floor;
    /// The spatial sizes of that pool's input, which the result has.
    Sizes size{};
    /// How that pool's indices count.
    IndexKind indices = IndexKind::plane;
};

/// Which elements of a flat top are peaks.
enum class Plateau {
    all,
    first, ///< Only one that is the first maximum of its own window, in row-major order.
};

/// The options of `Backend::peaks`. A peak is an element that is strictly above `threshold`, and
/// equals the maximum of the window around it.
struct PeakOptions {
    /// The size of that window. With 1, every element is a peak.
    Sizes window{};
    /// How many peaks to keep for each image, up to 4,096.
    int top = 1;
    /// A peak must be strictly above this.
    float threshold = -std::numeric_limits<float>::infinity();
    /// Keeps `top` peaks for each channel, so that the results are `[N, C, top]`.
    bool per_channel = false;
    /// Which elements of a flat top are peaks.
    Plateau plateau = Plateau::all;
    /// Also gives each peak's position between pixels. The input must be 2D.
    bool points = false;
};

} // namespace fragpool
