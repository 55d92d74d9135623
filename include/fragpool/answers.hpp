#pragma once

#include <fragpool/options.hpp>
#include <fragpool/tensor.hpp>

#include <limits>
#include <optional>
#include <vector>

// The operators that turn a tensor into a few numbers. docs/answers.md has the exact rules. Later
// releases add fields only at the end of a struct.

namespace fragpool {

/// The options of `Backend::summary`. Give exactly one of `window`, `global` and `size`. A field
/// with no comment means what it does in `PoolOptions`.
struct SummaryOptions {
    /// The statistics, each at most once: `count`, `min`, `max`, `sum`, `avg`, `rms`, `var`, `std`.
    std::vector<Reduction> of{};

    Sizes window{};
    Sizes stride{};
    Sizes dilation{};
    Padding pad{};
    Rounding round = Rounding::floor;
    Border border = Border::none;
    Reals fill{};

    bool global = false;
    Sizes size{};
    /// Boxes to cut into `size` bins, as `Bindings::boxes` describes them.
    Tensor boxes{};
    Reals box_scale{};
    /// How a box is cut into bins: `cells` or `rounded`.
    Sampling sampling = Sampling::cells;
    std::optional<double> skip{};
    /// Elements where this is 0 are left out.
    Tensor mask{};
    std::optional<double> empty{};
};

/// The options of `Backend::histogram`. Give exactly one of `global` and `size`. A field with no
/// comment means what it does in `SummaryOptions`.
struct HistogramOptions {
    /// How many bins there are, up to 1,024.
    int bins = 256;
    /// The two ends of the values that are counted. For integers of 8 or 16 bits, the default
    /// covers every code.
    Reals range{};

    bool global = false;
    Sizes size{};
    Tensor boxes{};
    Reals box_scale{};
    Sampling sampling = Sampling::cells;
    std::optional<double> skip{};
    Tensor mask{};
};

/// What an element weighs in a mean position.
enum class Weigh { flat, value };

/// The options of `Backend::locate`.
struct LocateOptions {
    /// Finite elements that are strictly above this take part. The default is 0, or with `softmax`
    /// it is -inf.
    std::optional<float> threshold{};
    /// Whether each element weighs 1 in the mean position, or its own value.
    Weigh weigh = Weigh::flat;
    /// Makes an element `x` weigh `exp(softmax * x)`, in place of `weigh`.
    std::optional<float> softmax{};
    /// Reads the input's one channel as so many labels, up to 256. Row `r` of the result then
    /// describes the elements that equal `r`.
    OptionalWhole<int> labels{};
};

/// The options of `Backend::detect`.
struct DetectOptions {
    /// How many boxes to keep for each image, up to 1,024.
    int top = 100;
    /// A box's score must be strictly above this.
    float threshold = -std::numeric_limits<float>::infinity();
    /// A box is dropped if its intersection over union with a better one is above this.
    float iou = 0.5F;
    /// Compares only so many of the best boxes, up to 4,096.
    ///
    /// By default none is cut. If more than 4,096 then pass the threshold, and the best 4,096 do
    /// not fill `top`, the other rows are unknown. Their score is NaN, and their class and anchor
    /// are -2.
    OptionalWhole<int> candidates{};
    /// The boxes are given as centre x, centre y, width and height, and not as corners.
    bool centred = false;
    /// Lets boxes of different classes drop each other too.
    bool agnostic = false;
    /// Up to 256 further numbers for each anchor, such as its keypoints, as `[N,A,E]`. They follow
    /// the class in the result.
    Tensor extras{};
    /// Turns on MediaPipe's weighted suppression. A kept box and its extras become the mean,
    /// weighted by score, of itself and of the boxes that it drops. `threshold` must be 0 or more.
    bool blend = false;
    /// Makes each class of an anchor a candidate, and not only its best one.
    bool every_class = false;
};

} // namespace fragpool
