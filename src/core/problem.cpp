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

Shape pooled_shape(const Shape& input, const Windows& windows) {
    auto extent = extent_of(input);
    for (const Axis a : axis::all) {
        extent[a] = windows[a] ? windows[a]->outputs : extent[a];
    }
    return shape_of(extent, input.layout());
}

Windows counting_pads(Windows windows) {
    for (auto& window : windows) {
        window = window ? window->counting_pads() : window;
    }
    return windows;
}

DType natural_dtype(const ReductionTraits& reduction, DType input) {
    return is_float(input) || reduction.selects() || reduction.averages() ? input : DType::f32;
}

Result<Clamp> resolve_clamp(const Clamp& clamp, DType dtype) {
    if (is_float(dtype)) {
        return clamp;
    }
    const auto saturate = [codes = codes_of(dtype)](float bound) {
        return std::clamp(bound, static_cast<float>(codes.lowest),
                          static_cast<float>(codes.highest));
    };
    const Clamp inward{saturate(std::ceil(clamp.lo)), saturate(std::floor(clamp.hi))};
    if (inward.lo > inward.hi) {
        return invalid(".clamp ", clamp.lo, ",", clamp.hi, " holds no ", dtype, " value");
    }
    return inward;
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
        return fail(ErrorCode::too_large, ".window ", options.window,
                    " with .count_pad divides by more than ", count_limit);
    }
    if (problem.numbering.within &&
        product_over(problem.windows, &Window::extent) - 1 > count_limit) {
        return fail(ErrorCode::too_large, ".window ", options.window,
                    " is too large for .indices IndexKind::window: an index would pass ",
                    count_limit);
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
           product_over(counted, &Window::reach) == 1 && !clamp && !indexed &&
           output_dtype == input_dtype && reduction->kind != ReductionTraits::Kind::transforms;
}

Result<Problem> resolve(Reduction reduction, const PoolOptions& options, const Shape& input,
                        DType dtype) {
    TRY(check_tensor(input, dtype, "input"));
    const auto* traits = options.p.value_or(2) > 2 ? &large_lp : traits_of(reduction);
    if (dtype == DType::i32 && !traits->selects()) {
        return invalid("input dtype i32 conflicts with ", reduction, ": only max and min take it");
    }
    if (options.out_dtype == DType::i32 && dtype != DType::i32) {
        return invalid(".out_dtype i32 needs an i32 input, not ", dtype);
    }
    const auto windows = TRY(resolve_windows(input, options));
    Problem problem{
        .reduction = traits,
        .input = input,
        .output = pooled_shape(input, windows),
        .input_dtype = dtype,
        .output_dtype = options.out_dtype.value_or(natural_dtype(*traits, dtype)),
        .windows = windows,
        .sliding = !options.window.empty(),
        .counted = options.count_pad ? counting_pads(windows) : windows,
        .p = options.p.value_or(2),
        .clamp = {},
        .numbering = resolve_numbering(input, windows, options),
        .indexed = options.indices.has_value(),
        .ties = options.ties,
    };
    if (is_bounded(options.clamp)) {
        problem.clamp = TRY(resolve_clamp(options.clamp, problem.output_dtype));
    }
    TRY(check_limits(problem, options));
    return problem;
}

} // namespace fragpool
