#include "core/problem/problem.hpp"

#include "core/arithmetic.hpp"
#include "core/error.hpp"
#include "core/problem/region.hpp"
#include "core/problem/taps.hpp"

#include <algorithm>
#include <functional>

namespace fragpool {
namespace {

template <class Measure>
std::int64_t product_over(const Windows& windows, Measure measure) {
    std::int64_t product = 1;
    for (const auto& window : windows) {
        product = saturating_mul(product, window ? std::invoke(measure, *window) : 1);
    }
    return product;
}

Shape pooled_shape(const Shape& input, const Windows& windows, std::optional<std::int64_t> boxes) {
    auto extent = extent_of(input);
    for (const Axis a : axis::all) {
        extent[a] = windows[a] ? windows[a]->outputs : extent[a];
    }
    if (!boxes) {
        return shape_of(extent, input.layout());
    }
    extent[axis::n] = *boxes;
    return shape_of(extent, layout_for_boxes(input.layout()));
}

Windows counting_pads(Windows windows) {
    for (auto& window : windows) {
        window = window ? window->counting_pads() : window;
    }
    return windows;
}

DType natural_dtype(const ReductionTraits& reduction, DType input) {
    const bool keeps = is_float(input) || reduction.picks() || reduction.averages();
    return keeps && !reduction.counts() ? input : DType::f32;
}

Weight weight_for(const Region& region, const Settings& settings) {
    if (settings.has_taps()) {
        return Weight::table;
    }
    if (region.is_bilinear()) {
        return region.samples > 0 ? Weight::none : Weight::summed_tent;
    }
    return region.sampling == Sampling::area ? Weight::area : Weight::none;
}

/// Moves the pads from the windows into a remap, where they are real elements.
void fill_pads(Problem& problem) {
    Padded padded{.border = problem.region.border, .inner = extent_of(problem.input.shape)};
    for (const Axis a : axis::all) {
        const auto window = problem.windows[a].value_or(Window{});
        padded.before[a] = window.before;
        padded.has_margin[a] = window.before + window.after > 0;
        const auto fillable = window.inputs - (padded.border == Border::reflect ? 1 : 0);
        padded.repeats |=
            !padded.takes_nearest() && std::max(window.before, window.after) > fillable;
    }
    if (padded.has_margin != PerAxis<bool>{}) {
        problem.remaps.emplace_back(padded);
        problem.windows = counting_pads(problem.windows);
    }
}

std::optional<Extent> sliding_lengths(const Windows& windows, const Region& region) {
    Extent lengths{};
    std::transform(windows.begin(), windows.end(), lengths.begin(),
                   [](const auto& window) { return window ? window->taps : 1; });
    return region.window.empty() ? std::nullopt : std::optional(lengths);
}

Result<void> check_limits(const Problem& problem) {
    const auto& region = problem.region;
    if (product_over(problem.counted, &Window::reach) > count_limit) {
        return fail(ErrorCode::too_large, "{} with {} counts more than {}",
                    spell("window", region.window),
                    spell(region.count_pad ? "count_pad" : "border"), count_limit);
    }
    constexpr std::int64_t most_ranked = 256;
    if (problem.reducer.reduction.ranks() && problem.reducer.lengths &&
        product_over(problem.windows, &Window::taps) > most_ranked) {
        return fail(ErrorCode::too_large, "{} has over {} taps, the most for a sliding {}",
                    spell("window", region.window), most_ranked, problem.reducer.reduction.name);
    }
    if (const auto checked = check_tensor(problem.output.shape, problem.output.dtype, "output");
        !checked) {
        return fail(checked.error().code, "{}: reduce {}", checked.error().message,
                    spell(region.size.empty() ? "pad" : "size"));
    }
    return {};
}

Result<TensorType> type_of_mask(const Signature& signature) {
    const auto& input = signature.leading.shape;
    auto mask = signature.type_of(port::mask, {input, DType::u8});
    auto one_channel = extent_of(input);
    one_channel[axis::c] = 1;
    if (extent_of(mask.shape) != extent_of(input) && extent_of(mask.shape) != one_channel) {
        return invalid(
            "mask has shape {}, but needs that of the input, {}, with its channels or one",
            mask.shape, input);
    }
    return mask;
}

Result<TensorType> type_of_boxes(const Signature& signature, std::int64_t count) {
    auto boxes = signature.type_of(port::boxes, {{Layout::nc, {count, 5}}, DType::f32});
    const auto& shape = boxes.shape;
    const auto columns = shape[shape.rank() - 1];
    if (boxes.dtype != DType::f32 || (columns != 4 && columns != 5) ||
        shape.elements() != count * columns || !is_channels_last(shape)) {
        return invalid(
            "boxes is {} of shape {}, but the operator needs f32 of shape [{},4] or [{},5]",
            boxes.dtype, shape, count, count);
    }
    if (columns == 4 && extent_of(signature.leading.shape)[axis::n] > 1) {
        return invalid(
            "boxes of shape {} needs each image's number first, since the input has shape {}",
            shape, signature.leading.shape);
    }
    return boxes;
}

} // namespace

Layout layout_for_boxes(Layout input) {
    return name_of(input).ends_with("chw") ? Layout::nchw : Layout::nhwc;
}

bool Problem::only_converts() const {
    const auto in_place = [](const auto& window) { return !window || window->is_in_place(); };
    return all_of(windows, in_place) && product_over(counted, &Window::reach) == 1 &&
           remaps.empty() && !has_bin_table() && reducer.reduction.keeps_one() &&
           reducer.admit.admits_all() && !reducer.weighs() && !reducer.indexed;
}

Result<Problem> resolve(const Region& region, const Stations& stations, DType result,
                        const Signature& signature) {
    const auto& shape = signature.leading.shape;
    TRY(check_tensor(shape, signature.leading.dtype, "input"));
    const auto windows = TRY(resolve_windows(shape, region, stations.weight == Weight::table));
    Problem problem{.region = region,
                    .reducer = {stations},
                    .input = signature.leading,
                    .output = {pooled_shape(shape, windows, region.boxes), result},
                    .windows = windows};
    problem.reducer.lengths = sliding_lengths(windows, region);
    problem.reducer.channels = extent_of(shape)[axis::c];
    if (region.border != Border::none) {
        fill_pads(problem);
    }
    problem.counted = region.count_pad ? counting_pads(windows) : problem.windows;
    TRY(check_limits(problem));
    if (stations.admit.has_mask()) {
        problem.mask = TRY(type_of_mask(signature));
    }
    if (region.boxes) {
        problem.boxes = TRY(type_of_boxes(signature, *region.boxes));
    }

    return problem;
}

Result<Problem> resolve(const PoolRequest& request, const Signature& signature) {
    const auto& options = request.options;
    const auto& [shape, dtype] = signature.leading;
    const auto region = region_of(options);
    const auto settings = settings_of(request);
    const auto reduction = options.p > 2 ? large_lp : traits_of(request.reduction);
    if (dtype == DType::i32 && !reduction.selects()) {
        return invalid("input dtype i32 conflicts with {}: only max and min take it",
                       request.reduction);
    }
    const Stations stations{.admit = {options.skip.has_value(), options.weighting},
                            .weight = weight_for(region, settings),
                            .reduction = reduction,
                            .element = reduction.counts() ? DType::u8 : dtype,
                            .indexed = options.indices.has_value(),
                            .ties = options.ties,
                            .code = user_code(options.glsl, options.uniforms)};
    auto problem = TRY(resolve(
        region, stations, options.out_dtype.value_or(natural_dtype(reduction, dtype)), signature));
    if (const auto channels = problem.reducer.channels;
        options.weighting == Weighting::alpha && channels != 2 && channels != 4) {
        return invalid("{} needs 2 or 4 channels, not an input of shape {}",
                       spell("weighting", Weighting::alpha), shape);
    }
    TRY(settings.has_taps() ? check_taps(settings, shape.layout(), problem.windows)
                            : Result<void>());
    problem.reducer.numbering =
        TRY(resolve_numbering(problem, options.indices.value_or(IndexKind::plane)));
    problem.reducer.conversion =
        TRY(resolve_conversion(settings, options.out_dtype, dtype, problem.output));
    problem.is_gaussian = !settings.sigma.empty();
    problem.is_identity = problem.only_converts() && problem.output.dtype == dtype &&
                          Given(options).beyond_shapes() == nullptr;

    return problem;
}

Result<Numbering> resolve_numbering(const Problem& problem, IndexKind kind) {
    using namespace axis;
    const auto extent = extent_of(problem.input.shape);
    if (!problem.region.axes.empty()) {
        auto reduced = axes_of(problem.input.shape.layout());
        std::erase_if(reduced, [&](Axis a) { return !problem.windows[a]; });
        return Numbering{row_major_steps(extent, reduced)};
    }
    switch (kind) {
    case IndexKind::plane: return Numbering{row_major_steps(extent, {d, h, w})};
    case IndexKind::image: return Numbering{row_major_steps(extent, {d, h, w, c})};
    case IndexKind::batch: return Numbering{row_major_steps(extent, {n, d, h, w, c})};
    case IndexKind::nchw: return Numbering{row_major_steps(extent, {n, c, d, h, w})};
    case IndexKind::window: break;
    }
    if (product_over(problem.windows, &Window::extent) - 1 > count_limit) {
        return fail(ErrorCode::too_large, "{} is too large for {}: an index would pass {}",
                    spell("window", problem.region.window), spell("indices", kind), count_limit);
    }
    return Numbering{row_major_steps(extent, {d, h, w}), problem.windows};
}

Result<Conversion> resolve_conversion(const Settings& settings, std::optional<DType> asked,
                                      DType input, const TensorType& output) {
    if (asked == DType::i32 && input != DType::i32) {
        return invalid("{} needs an i32 input, not {}", spell("out_dtype", DType::i32), input);
    }
    TRY(check_fit(settings, input, output));
    // Such a scale was surely meant for floats.
    const auto is_small = [](float factor) { return std::abs(factor) < 1.0F / 16; };
    if (!asked && !is_float(output.dtype) && !settings.scale.empty() &&
        all_of(settings.scale, is_small)) {
        return invalid("{} would leave few codes of a {} result: give {}, or {} if that is meant",
                       spell("scale", settings.scale), output.dtype, spell("out_dtype", DType::f32),
                       spell("out_dtype", output.dtype));
    }
    const bool scales =
        !(settings.scale.empty() && settings.offset.empty()) && output.dtype != DType::i32;
    return Conversion{scales, scales && settings.is_unscaled(), settings.clamp != Clamp{}};
}

} // namespace fragpool
