#pragma once

#include <fragpool/options.hpp>
#include <fragpool/tensor.hpp>

#include <limits>
#include <optional>
#include <vector>

// The operators that turn a tensor into a few numbers. docs/answers.md has the exact rules, and the
// fields that have no comment here are a pool's. Later releases add fields only at the end.

namespace fragpool {

/// Give exactly one of `window`, `global` and `size`.
struct SummaryOptions {
    /// Different ones of `count`, `min`, `max`, `sum`, `avg`, `rms`, `var` and `std`.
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
    Tensor boxes{}; ///< As `Bindings::boxes`.
    Reals box_scale{};
    Sampling sampling = Sampling::cells; ///< Or `rounded`.
    std::optional<double> skip{};
    Tensor mask{}; ///< Elements where it is 0 are left out.
    std::optional<double> empty{};
};

/// Give exactly one of `global` and `size`.
struct HistogramOptions {
    int bins = 256; ///< 1,024 at most.
    Reals range{};  ///< Its two ends. Defaults to all the codes of an integer of 8 or 16 bits.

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

struct LocateOptions {
    /// Finite elements strictly above it take part. Defaults to 0, or with `softmax` to -inf.
    std::optional<float> threshold{};
    Weigh weigh = Weigh::flat;
    std::optional<float> softmax{}; ///< Instead: an element `x` weighs `exp(softmax * x)`.
    /// Instead: row `r` of so many, 256 at most, is the elements of one channel that equal `r`.
    OptionalWhole<int> labels{};
};

struct DetectOptions {
    int top = 100; ///< How many to keep for each image, 1,024 at most.
    float threshold = -std::numeric_limits<float>::infinity(); ///< A score is strictly above it.
    float iou = 0.5F; ///< A box that overlaps a better one by more is dropped.
    /// Compares only so many of the best, 4,096 at most. Without it none is cut, but where
    /// more pass the threshold and the best 4,096 do not fill `top`, the other rows are unknown:
    /// their score is NaN, and their class and anchor are -2.
    OptionalWhole<int> candidates{};
    bool centred = false;  ///< Boxes are given as centre x, centre y, width and height.
    bool agnostic = false; ///< Boxes of different classes drop each other too.
    /// `[N,A,E]`: up to 256 further numbers of each anchor, such as its keypoints, which follow its
    /// class in the result.
    Tensor extras{};
    /// MediaPipe's weighted suppression: a kept box and its extras become the mean, by score, of
    /// itself and of those that it drops. It needs a `threshold` of 0 or more.
    bool blend = false;
    bool every_class = false; ///< Each class of an anchor is a candidate, and not only its best.
};

} // namespace fragpool
