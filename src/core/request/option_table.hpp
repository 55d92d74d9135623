// Each option of each operator, described once. Its checks, its twin in C, its TypeScript type and
// layout, its flag and its spelling in errors all follow from its row. Its type and its default are
// those of its field.

#pragma once

#include "core/arithmetic.hpp"
#include "core/enumerations.hpp"
#include "core/text.hpp"

#include <fragpool/fragpool.h>
#include <fragpool/moves.hpp>

#include <cmath>

namespace fragpool {

/// What each number of an option may be.
struct Bounds {
    double least = -HUGE_VAL;
    double most = HUGE_VAL;
    std::string_view in_words{}; ///< Where the two ends would not say it well.
    bool takes_nan = false;

    bool holds(double number) const {
        return std::isnan(number) ? takes_nan : number >= least && number <= most;
    }
};

namespace bounds {
inline constexpr Bounds anything{.takes_nan = true};
inline constexpr Bounds number{.in_words = "a number"};
inline constexpr Bounds from_0{0, count_limit};
inline constexpr Bounds from_1{1, count_limit};
inline constexpr Bounds finite{std::numeric_limits<float>::lowest(),
                               std::numeric_limits<float>::max(), "finite"};
inline constexpr Bounds positive{std::numeric_limits<double>::min(), HUGE_VAL, "above 0"};
inline constexpr Bounds finite_positive{positive.least, finite.most, "finite and above 0"};
} // namespace bounds

struct Option {
    std::string_view name;
    std::string_view help;
    Bounds bounds = bounds::anything;
    /// The reductions that take it, as "max min". Empty for all.
    std::string_view reductions{};
    bool is_required = false;    ///< By those.
    std::string_view needs{};    ///< Another option.
    std::string_view excludes{}; ///< Other options, as "round count_pad".
    /// It says only which elements go where, or in what dtype, so a gradient takes it, and a pool
    /// with it may be an identity. Any other option is refused by the one and rules out the other.
    bool only_shapes = false;
    bool has_own_flag = false; ///< The executable makes it from files or from several flags.

    constexpr bool is_for(std::string_view reduction) const {
        return reductions.empty() || has_word(reductions, reduction);
    }
};

/// A field in C that counts only if its flag is set. Any other counts unless it is zero.
template <class Struct, class Field>
struct Flagged {
    std::int32_t Struct::*flag;
    Field Struct::*field;
};

/// A pointer in C, and the length of what it points to.
template <class Struct, class Element>
struct Counted {
    const Element* Struct::*first;
    std::size_t Struct::*count;
};

template <class Options, class C>
void describe_window(auto&& row, bool is_required) {
    row(&Options::window, &C::window,
        Option{.name = "window",
               .help = "Its taps: one number for all spatial axes, or one for each",
               .bounds = bounds::from_1,
               .is_required = is_required,
               .only_shapes = true});
    row(&Options::stride, &C::stride,
        Option{.name = "stride",
               .help = "Defaults to the window",
               .bounds = bounds::from_1,
               .needs = "window",
               .only_shapes = true});
    row(&Options::dilation, &C::dilation,
        Option{.name = "dilation",
               .help = "Defaults to 1",
               .bounds = bounds::from_1,
               .needs = "window",
               .only_shapes = true});
    row(&Options::pad, &C::pad,
        Option{.name = "pad",
               .help = "Before and after each spatial axis",
               .bounds = bounds::from_0,
               .needs = "window",
               .only_shapes = true});
    row(&Options::round, &C::round,
        Option{
            .name = "round", .help = "Of the output size", .needs = "window", .only_shapes = true});
}

template <class O, class C>
void describe_conversion(auto&& row) {
    row(&O::scale, &C::scale,
        Option{.name = "scale",
               .help = "Multiplies the result: one number, or one for each channel",
               .bounds = bounds::finite});
    row(&O::offset, &C::offset,
        Option{.name = "offset",
               .help = "Is then added: one number, or one for each channel",
               .bounds = bounds::finite});
    row(&O::clamp, Flagged<C, decltype(C::clamp)>{&C::has_clamp, &C::clamp},
        Option{.name = "clamp", .help = "Bounds on the result", .bounds = bounds::number});
    row(&O::out_dtype, &C::out_dtype,
        Option{.name = "out_dtype", .help = "Of the result", .only_shapes = true});
}

inline void describe_region(auto&& row) {
    using O = PoolOptions;
    using C = fragpool_pool_options;
    describe_window<O, C>(row, false);
    row(&O::count_pad, &C::count_pad,
        Option{.name = "count_pad",
               .help = "Also divide by the taps in the padding",
               .reductions = "avg",
               .needs = "window",
               .only_shapes = true});
    row(&O::global, &C::global,
        Option{.name = "global",
               .help = "Instead of a window: all of every spatial axis",
               .excludes = "window",
               .only_shapes = true});
    row(&O::size, &C::size,
        Option{.name = "size",
               .help = "Instead of a window: adaptive, to this size",
               .bounds = bounds::from_1,
               .excludes = "window global",
               .only_shapes = true});
    row(&O::axes, &C::axes,
        Option{.name = "axes",
               .help = "Instead of a window: all of these axes, counted from 0",
               .excludes = "window global size",
               .only_shapes = true});
    row(&O::border, &C::border,
        Option{.name = "border",
               .help = "Fill the pads, as numpy.pad does",
               .needs = "window",
               .excludes = "count_pad indices"});
    row(&O::fill, &C::fill,
        Option{.name = "fill",
               .help = "Of a constant border: one number, or one for each channel",
               .needs = "border"});
    row(&O::disk, &C::disk,
        Option{.name = "disk",
               .help = "Take only the circle of an odd square window",
               .reductions = "max min",
               .needs = "window",
               .excludes = "round indices border"});
    row(&O::boxes, Flagged<C, std::int64_t>{&C::has_boxes, &C::boxes},
        Option{.name = "boxes",
               .help = "How many boxes are bound; each is cut into bins",
               .bounds = bounds::from_0,
               .needs = "size",
               .has_own_flag = true});
    row(&O::box_scale, &C::box_scale,
        Option{.name = "box_scale",
               .help = "Multiplies the boxes: one number, or y and x",
               .bounds = bounds::finite_positive,
               .needs = "boxes"});
    row(&O::sampling, &C::sampling,
        Option{.name = "sampling",
               .help = "How a box or the input is cut into bins",
               .needs = "size"});
    row(&O::samples, &C::samples,
        Option{.name = "samples",
               .help = "Of a bilinear bin on each axis; 0 is about one to a pixel",
               .bounds = {0, 16}});
}

inline void describe_values(auto&& row) {
    using O = PoolOptions;
    using C = fragpool_pool_options;
    row(&O::skip, Flagged<C, double>{&C::has_skip, &C::skip},
        Option{
            .name = "skip", .help = "Leave out elements equal to this", .excludes = "count_pad"});
    row(&O::weighting, &C::weighting,
        Option{.name = "weighting",
               .help = "What decides how much each element counts",
               .excludes = "count_pad",
               .has_own_flag = true});
    row(&O::empty, Flagged<C, double>{&C::has_empty, &C::empty},
        Option{.name = "empty",
               .help = "The result where nothing takes part; defaults to skip, else 0",
               .excludes = "count_pad"});
    row(&O::taps, Counted<C, fragpool_weights>{&C::taps, &C::taps_count},
        Option{.name = "taps",
               .help = "The window's weights: one list for all spatial axes, or one for each",
               .bounds = bounds::finite,
               .reductions = "avg sum",
               .needs = "window",
               .excludes = "count_pad"});
    row(&O::sigma, &C::sigma,
        Option{.name = "sigma",
               .help = "Instead of taps: of a Gaussian",
               .bounds = bounds::finite_positive,
               .reductions = "avg sum",
               .needs = "window",
               .excludes = "count_pad taps"});
    row(&O::p, &C::p,
        Option{.name = "p",
               .help = "The exponent; defaults to 2",
               .bounds = bounds::positive,
               .reductions = "lp"});
    row(&O::percent, Flagged<C, double>{&C::has_percent, &C::percent},
        Option{.name = "percent",
               .help = "The rank, from 0 to 100",
               .bounds = {0, 100},
               .reductions = "percentile",
               .is_required = true});
    row(&O::glsl, &C::glsl,
        Option{.name = "glsl",
               .help = "The functions neutral, load, combine and finish",
               .reductions = "custom",
               .is_required = true,
               .has_own_flag = true});
    row(&O::uniforms, Counted<C, fragpool_program_uniform>{&C::uniforms, &C::uniform_count},
        Option{.name = "uniforms",
               .help = "Which those functions may read",
               .reductions = "custom",
               .has_own_flag = true});
    row(&O::indices, &C::indices,
        Option{.name = "indices",
               .help = "Also give indices, counted this way",
               .reductions = "max min",
               .has_own_flag = true});
    row(&O::ties, &C::ties,
        Option{.name = "ties",
               .help = "Which of equal elements is picked",
               .reductions = "max min",
               .only_shapes = true});
    describe_conversion<O, C>(row);
}

inline void describe_warp(auto&& row) {
    using O = WarpOptions;
    using C = fragpool_warp_options;
    row(&O::size, &C::size,
        Option{.name = "size",
               .help = "The result's height and width",
               .bounds = bounds::from_1,
               .is_required = true});
    row(&O::rects, &C::rects,
        Option{.name = "rects",
               .help = "[K,5] as centre x, centre y, width, height and angle",
               .has_own_flag = true});
    row(&O::boxes, &C::boxes,
        Option{.name = "boxes",
               .help = "Instead: [K,4] as x1, y1, x2, y2",
               .excludes = "rects",
               .has_own_flag = true});
    row(&O::matrices, &C::matrices,
        Option{.name = "matrices",
               .help = "Instead: [K,2,3] or [K,3,3], from fractions of the result to pixels",
               .excludes = "rects boxes fit",
               .has_own_flag = true});
    row(&O::fit, &C::fit,
        Option{.name = "fit", .help = "For a rect whose proportions are not the result's"});
    row(&O::nearest, &C::nearest,
        Option{.name = "nearest",
               .help = "Take the nearest pixel, and not a blend of four",
               .excludes = "samples alpha"});
    row(&O::samples, &C::samples,
        Option{
            .name = "samples", .help = "On each axis of a pixel; defaults to 1", .bounds = {1, 8}});
    row(&O::border, &C::border,
        Option{.name = "border", .help = "edge repeats the edge in place of the fill"});
    row(&O::fill, &C::fill,
        Option{.name = "fill",
               .help = "What lies outside: one number, or one for each channel",
               .excludes = "border"});
    row(&O::alpha, &C::alpha,
        Option{.name = "alpha", .help = "The last channel weighs the others"});
    describe_conversion<O, C>(row);
    row(&O::antialias, &C::antialias,
        Option{.name = "antialias",
               .help = "Resize as Pillow does, so that every pixel counts",
               .excludes = "rects boxes matrices nearest samples"});
}

/// The regions and the missing data that a summary and a histogram share.
template <class O, class C>
void describe_zones(auto&& row) {
    constexpr bool has_window = std::is_same_v<O, SummaryOptions>;
    row(&O::global, &C::global,
        Option{.name = "global",
               .help = "Over all of every spatial axis",
               .excludes = has_window ? "window" : ""});
    row(&O::size, &C::size,
        Option{.name = "size",
               .help = "Instead: in so many zones, of the input or of each box",
               .bounds = bounds::from_1,
               .excludes = has_window ? "window global" : "global"});
    row(&O::boxes, &C::boxes,
        Option{.name = "boxes",
               .help = "[K,4] as x1, y1, x2, y2, or [K,5] with the image first",
               .needs = "size",
               .has_own_flag = true});
    row(&O::box_scale, &C::box_scale,
        Option{.name = "box_scale",
               .help = "Multiplies the boxes: one number, or y and x",
               .bounds = bounds::finite_positive,
               .needs = "boxes"});
    row(&O::sampling, &C::sampling,
        Option{.name = "sampling", .help = "cells, or for boxes rounded", .needs = "size"});
    row(&O::skip, Flagged<C, double>{&C::has_skip, &C::skip},
        Option{.name = "skip", .help = "Leave out elements equal to this"});
    row(&O::mask, &C::mask,
        Option{.name = "mask", .help = "Leave out elements where this is 0", .has_own_flag = true});
}

inline void describe_summary(auto&& row) {
    using O = SummaryOptions;
    using C = fragpool_summary_options;
    row(&O::of, Counted<C, fragpool_reduction>{&C::of, &C::of_count},
        Option{.name = "of",
               .help = "Some of count, min, max, sum, avg, rms, var and std",
               .is_required = true});
    describe_window<O, C>(row, false);
    row(&O::border, &C::border,
        Option{.name = "border", .help = "Fill the pads, as numpy.pad does", .needs = "window"});
    row(&O::fill, &C::fill,
        Option{.name = "fill", .help = "Of a constant border", .needs = "border"});
    describe_zones<O, C>(row);
    row(&O::empty, Flagged<C, double>{&C::has_empty, &C::empty},
        Option{.name = "empty",
               .help = "All but the count where nothing takes part; defaults to skip, else 0"});
}

inline void describe_histogram(auto&& row) {
    using O = HistogramOptions;
    using C = fragpool_histogram_options;
    row(&O::bins, &C::bins, Option{.name = "bins", .help = "Defaults to 256", .bounds = {1, 1024}});
    row(&O::range, &C::range,
        Option{.name = "range",
               .help = "Its two ends; defaults to all the codes of a small integer",
               .bounds = bounds::finite});
    describe_zones<O, C>(row);
}

inline void describe_locate(auto&& row) {
    using O = LocateOptions;
    using C = fragpool_locate_options;
    row(&O::threshold, Flagged<C, float>{&C::has_threshold, &C::threshold},
        Option{.name = "threshold",
               .help =
                   "Elements strictly above it take part; defaults to 0, or for a softmax to -inf",
               .bounds = bounds::number});
    row(&O::weigh, &C::weigh,
        Option{.name = "weigh", .help = "What an element weighs in the mean position"});
    row(&O::softmax, &C::softmax,
        Option{.name = "softmax",
               .help = "Instead: an element x weighs exp(x times this)",
               .bounds = bounds::finite_positive,
               .excludes = "weigh"});
    row(&O::labels, &C::labels,
        Option{.name = "labels",
               .help = "Instead: a row for each integer from 0 up to this",
               .bounds = {1, 256},
               .excludes = "threshold weigh softmax"});
}

/// That `detect` compares.
inline constexpr int most_candidates = 4096;

inline void describe_detect(auto&& row) {
    using O = DetectOptions;
    using C = fragpool_detect_options;
    row(&O::top, &C::top,
        Option{.name = "top", .help = "How many to keep for each image", .bounds = {1, 1024}});
    row(&O::threshold, Flagged<C, float>{&C::has_threshold, &C::threshold},
        Option{.name = "threshold",
               .help = "A score is strictly above this",
               .bounds = bounds::number});
    row(&O::iou, Flagged<C, float>{&C::has_iou, &C::iou},
        Option{.name = "iou",
               .help = "A box that overlaps a better one by more is dropped; defaults to 0.5",
               .bounds = {0, 1}});
    row(&O::candidates, &C::candidates,
        Option{.name = "candidates",
               .help = "Compare only so many of the best; by default none is cut",
               .bounds = {1, most_candidates}});
    row(&O::centred, &C::centred,
        Option{.name = "centred", .help = "Boxes are centre x, centre y, width and height"});
    row(&O::agnostic, &C::agnostic,
        Option{.name = "agnostic", .help = "Boxes of different classes drop each other too"});
    row(&O::extras, &C::extras,
        Option{.name = "extras",
               .help = "[N,A,E]: further numbers of each anchor, which follow its class",
               .has_own_flag = true});
    row(&O::blend, &C::blend,
        Option{.name = "blend",
               .help = "A kept box is the mean, by score, of itself and those that it drops"});
    row(&O::every_class, &C::every_class,
        Option{.name = "every_class",
               .help = "Each class of an anchor is a candidate, and not only its best",
               .excludes = "agnostic blend"});
}

inline void describe_peaks(auto&& row) {
    using O = PeakOptions;
    using C = fragpool_peak_options;
    row(&O::window, &C::window,
        Option{.name = "window",
               .help = "A peak is the maximum of this",
               .bounds = bounds::from_1,
               .is_required = true});
    row(&O::top, &C::top,
        Option{.name = "top", .help = "How many to keep for each image", .bounds = {1, 4096}});
    row(&O::threshold, Flagged<C, float>{&C::has_threshold, &C::threshold},
        Option{.name = "threshold",
               .help = "A peak is strictly above this",
               .bounds = bounds::number});
    row(&O::per_channel, &C::per_channel,
        Option{.name = "per_channel", .help = "Keep that many for each channel"});
    row(&O::plateau, &C::plateau,
        Option{.name = "plateau", .help = "Which elements of a flat top are peaks"});
    row(&O::points, &C::points,
        Option{.name = "points",
               .help = "Also give x and y between pixels, for a 2D input",
               .has_own_flag = true});
}

/// Calls `row` with each option's field in C++, its field in C, and its `Option`.
template <class Options>
void for_each_option(auto&& row) {
    using O = Options;
    if constexpr (std::is_same_v<O, PoolOptions>) {
        describe_region(row);
        describe_values(row);
    } else if constexpr (std::is_same_v<O, UnpoolOptions>) {
        using C = fragpool_unpool_options;
        describe_window<O, C>(row, true);
        row(&O::size, &C::size,
            Option{.name = "size",
                   .help = "Of the input of the pool that is undone",
                   .bounds = bounds::from_1,
                   .is_required = true});
        row(&O::indices, &C::indices,
            Option{.name = "indices", .help = "How they count", .has_own_flag = true});
    } else if constexpr (std::is_same_v<O, WarpOptions>) {
        describe_warp(row);
    } else if constexpr (std::is_same_v<O, ConvertOptions>) {
        describe_conversion<O, fragpool_convert_options>(row);
    } else if constexpr (std::is_same_v<O, GatherOptions>) {
        row(&O::fill, &fragpool_gather_options::fill,
            Option{.name = "fill", .help = "What an index outside the table gives; defaults to 0"});
    } else if constexpr (std::is_same_v<O, ConcatOptions>) {
        using C = fragpool_concat_options;
        row(&O::axis, Flagged<C, std::int32_t>{&C::has_axis, &C::axis},
            Option{.name = "axis",
                   .help = "Counted from 0; defaults to the channels",
                   .bounds = {0, 4}});
    } else if constexpr (std::is_same_v<O, SummaryOptions>) {
        describe_summary(row);
    } else if constexpr (std::is_same_v<O, HistogramOptions>) {
        describe_histogram(row);
    } else if constexpr (std::is_same_v<O, LocateOptions>) {
        describe_locate(row);
    } else if constexpr (std::is_same_v<O, DetectOptions>) {
        describe_detect(row);
    } else if constexpr (std::is_same_v<O, YuvOptions>) {
        using C = fragpool_yuv_options;
        row(&O::matrix, &C::matrix, Option{.name = "matrix", .help = "Defaults to bt601"});
        row(&O::range, &C::range,
            Option{.name = "range",
                   .help = "Defaults to full for an image in host memory, else to limited"});
    } else if constexpr (std::is_same_v<O, MapOptions>) {
        using C = fragpool_map_options;
        row(&O::uniforms, Counted<C, fragpool_program_uniform>{&C::uniforms, &C::uniform_count},
            Option{
                .name = "uniforms", .help = "Which the expression may read", .has_own_flag = true});
        row(&O::out_dtype, &C::out_dtype,
            Option{.name = "out_dtype", .help = "Of the result; defaults to the first input's"});
        row(&O::channels, &C::channels,
            Option{.name = "channels",
                   .help = "Of the result; defaults to the inputs'",
                   .bounds = {1, 4}});
    } else {
        describe_peaks(row);
    }
}

} // namespace fragpool
