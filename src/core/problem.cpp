#include "core/problem.hpp"

#include "core/arithmetic.hpp"
#include "core/checks.hpp"
#include "core/dtype.hpp"
#include "core/error.hpp"
#include "core/region.hpp"

#include <algorithm>
#include <cmath>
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
    return shape_of(extent, name_of(input.layout()).ends_with("chw") ? Layout::nchw : Layout::nhwc);
}

Windows counting_pads(Windows windows) {
    for (auto& window : windows) {
        window = window ? window->counting_pads() : window;
    }
    return windows;
}

DType natural_dtype(const ReductionTraits& reduction, DType input) {
    const bool keeps =
        is_float(input) || reduction.selects() || reduction.ranks() || reduction.averages();
    return keeps && reduction.kind != ReductionTraits::Kind::counts ? input : DType::f32;
}

Admit::Skip resolve_skip(std::optional<double> skip, DType dtype) {
    if (!skip || (!is_float(dtype) && nearest_in(dtype, *skip) != *skip)) {
        return Admit::Skip::none;
    }
    return std::isnan(*skip) ? Admit::Skip::nan : Admit::Skip::value;
}

/// The row that does the work.
const ReductionTraits* traits_for(Reduction reduction, const PoolOptions& options) {
    if (options.p.value_or(2) > 2) {
        return &large_lp;
    }
    return traits_of(reduction == Reduction::median ? Reduction::percentile : reduction);
}

std::optional<Filling> resolve_filling(const Shape& input, const Windows& windows, Border border) {
    Filling filling{border, {}, extent_of(input)};
    for (const Axis a : axis::all) {
        if (const auto& window = windows[a]) {
            filling.before[a] = window->before;
            filling.extent[a] += window->before + window->after;
        }
    }
    const bool fills = border != Border::none && filling.extent != extent_of(input);
    return fills ? std::optional(filling) : std::nullopt;
}

Binning resolve_binning(const PoolOptions& options) {
    const auto& scale = options.box_scale;
    return {options.sampling, options.samples, options.boxes.has_value(),
            scale.empty() ? glm::vec2(1) : glm::vec2(scale[scale.size() - 1], scale[0])};
}

Numbering resolve_numbering(const Shape& input, const Windows& windows,
                            const PoolOptions& options) {
    using namespace axis;
    const auto extent = extent_of(input);
    if (!options.axes.empty()) {
        auto reduced = axes_of(input.layout());
        std::erase_if(reduced, [&](Axis a) { return !windows[a]; });
        return {row_major_steps(extent, reduced)};
    }
    switch (options.indices.value_or(IndexKind::plane)) {
    case IndexKind::image: return {row_major_steps(extent, {d, h, w, c})};
    case IndexKind::batch: return {row_major_steps(extent, {n, d, h, w, c})};
    case IndexKind::nchw: return {row_major_steps(extent, {n, c, d, h, w})};
    case IndexKind::window: return {row_major_steps(extent, {d, h, w}), windows};
    case IndexKind::plane: break;
    }
    return {row_major_steps(extent, {d, h, w})};
}

Result<void> check_limits(const Problem& problem, const PoolOptions& options) {
    if (product_over(problem.counted, &Window::reach) > count_limit) {
        return fail(ErrorCode::too_large, ".window ", options.window, " with ",
                    options.count_pad ? ".count_pad" : ".border", " counts more than ",
                    count_limit);
    }
    if (problem.numbering.within &&
        product_over(problem.windows, &Window::extent) - 1 > count_limit) {
        return fail(ErrorCode::too_large, ".window ", options.window,
                    " is too large for .indices IndexKind::window: an index would pass ",
                    count_limit);
    }
    constexpr std::int64_t most_ranked = 49;
    if (problem.reduction->ranks() && problem.sliding &&
        product_over(problem.windows, &Window::taps) > most_ranked) {
        return fail(ErrorCode::too_large, ".window ", options.window, " has over ", most_ranked,
                    " taps, the most for a sliding median or percentile");
    }
    auto checked = check_tensor(problem.output, problem.output_dtype, "output");
    if (!checked) {
        return fail(checked.error().code, checked.error().message, ": reduce ",
                    options.size.empty() ? ".pad" : ".size");
    }
    return {};
}

} // namespace

bool Problem::is_identity() const {
    const auto in_place = [](const auto& window) { return !window || window->is_in_place(); };
    return std::all_of(windows.begin(), windows.end(), in_place) &&
           product_over(counted, &Window::reach) == 1 && !conversion.clamp && !conversion.affine &&
           !indexed && !filling && !binning.is_listed() && output_dtype == input_dtype &&
           admit.admits_all() && reduction->keeps_one();
}

Result<Problem> resolve(Reduction reduction, const PoolOptions& options, const Shape& input,
                        DType dtype) {
    TRY(check_tensor(input, dtype, "input"));
    const auto* traits = traits_for(reduction, options);
    if (dtype == DType::i32 && !traits->selects()) {
        return invalid("input dtype i32 conflicts with ", reduction, ": only max and min take it");
    }
    if (options.out_dtype == DType::i32 && dtype != DType::i32) {
        return invalid(".out_dtype i32 needs an i32 input, not ", dtype);
    }
    if (const auto channels = extent_of(input)[axis::c];
        options.weighting == Weighting::alpha && channels != 2 && channels != 4) {
        return invalid(".weighting Weighting::alpha needs 2 or 4 channels, not an input of shape ",
                       input);
    }
    auto windows = TRY(resolve_windows(input, options));
    const auto filling = resolve_filling(input, windows, options.border);
    windows = filling ? counting_pads(windows) : windows;
    Problem problem{
        .reduction = traits,
        .input = input,
        .output = pooled_shape(input, windows, options.boxes),
        .input_dtype = dtype,
        .output_dtype = options.out_dtype.value_or(natural_dtype(*traits, dtype)),
        .windows = windows,
        .sliding = !options.window.empty(),
        .counted = options.count_pad ? counting_pads(windows) : windows,
        .p = options.p.value_or(2),
        .conversion = {},
        .numbering = resolve_numbering(input, windows, options),
        .indexed = options.indices.has_value(),
        .ties = options.ties,
        .filling = filling,
        .disk = options.disk && options.window[0] > 1,
        .binning = resolve_binning(options),
        .admit = {resolve_skip(options.skip, dtype), options.weighting},
        .skipped = nearest_in(dtype, options.skip.value_or(0)),
        .thousandths = static_cast<int>(std::lround(1000 * options.percent.value_or(50))),
        .glsl = options.glsl,
    };
    problem.conversion =
        TRY(resolve_conversion(options, problem.output_dtype, extent_of(problem.output)[axis::c]));
    if (problem.output_dtype == DType::i32 && problem.conversion.affine) {
        return invalid(options.scale.empty() ? ".offset" : ".scale",
                       " conflicts with an i32 result: give an .out_dtype");
    }
    TRY(check_limits(problem, options));
    return problem;
}

} // namespace fragpool
