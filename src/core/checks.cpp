#include "core/checks.hpp"

#include "core/arithmetic.hpp"
#include "core/axes.hpp"
#include "core/combinations.hpp"
#include "core/dtype.hpp"
#include "core/error.hpp"
#include "core/reduction.hpp"
#include "core/user_glsl.hpp"

#include <algorithm>
#include <cmath>

namespace fragpool {
namespace {

Result<void> check_range(std::string_view name, const Sizes& values, std::int64_t least,
                         std::int64_t most = count_limit) {
    for (const auto value : values) {
        if (value < least || value > most) {
            return invalid(name, " ", value, " is out of range: it must be ", least, " to ", most);
        }
    }
    return {};
}

template <class Enum>
Result<void> check_enum(std::string_view name, Enum value, Enum last) {
    if (static_cast<unsigned>(value) > static_cast<unsigned>(last)) {
        return invalid(name, " ", static_cast<int>(value), " is unknown");
    }
    return {};
}

Result<void> check_one_region(const PoolOptions& options) {
    std::vector<std::string> given;
    if (!options.window.empty()) {
        given.push_back(cat(".window ", options.window));
    }
    if (options.global) {
        given.emplace_back(".global");
    }
    if (!options.size.empty()) {
        given.push_back(cat(".size ", options.size));
    }
    if (!options.axes.empty()) {
        given.push_back(cat(".axes ", options.axes));
    }
    if (given.empty()) {
        return invalid("nothing to pool over: give .window, .global, .size or .axes");
    }
    if (given.size() > 1) {
        return invalid(given[0], " conflicts with ", given[1], ": give one of them");
    }
    return {};
}

Result<void> check_window_options(const PoolOptions& options) {
    const bool automatic_pad = options.pad.mode != Padding::Mode::given;
    const bool given_pad = !options.pad.before.empty() || !options.pad.after.empty();
    const bool rounded = options.round != Rounding::floor;
    const auto* same =
        options.pad.mode == Padding::Mode::same ? "Padding::same()" : "Padding::same_lower()";
    if (automatic_pad && rounded) {
        return invalid(".round Rounding::", options.round == Rounding::ceil ? "ceil" : "round",
                       " conflicts with .pad ", same, ", which fixes the output size");
    }
    if (automatic_pad && given_pad) {
        return invalid(".pad ", same, " conflicts with the pads ", options.pad.before, ":",
                       options.pad.after);
    }
    for (const auto& [name, used] : {std::pair{".stride", !options.stride.empty()},
                                     {".dilation", !options.dilation.empty()},
                                     {".pad", automatic_pad || given_pad},
                                     {".round", rounded},
                                     {".count_pad", options.count_pad},
                                     {".border", options.border != Border::none},
                                     {".disk", options.disk}}) {
        if (used && options.window.empty()) {
            return invalid(name, " needs a .window: it conflicts with .global, .size and .axes");
        }
    }
    return {};
}

Result<void> check_indices(const ReductionTraits& reduction, const PoolOptions& options) {
    if (!reduction.selects() && (options.indices || options.ties != Ties::first)) {
        return invalid(options.indices ? ".indices" : ".ties", " conflicts with ", reduction.name,
                       ": only max and min pick an element");
    }
    if (!options.axes.empty() && options.indices.value_or(IndexKind::plane) != IndexKind::plane) {
        return invalid(".axes ", options.axes,
                       " conflicts with every index kind but .indices IndexKind::plane");
    }
    if (!options.size.empty() && options.indices == IndexKind::window) {
        return invalid(".indices IndexKind::window conflicts with .size ", options.size,
                       ": adaptive windows have no common extent");
    }
    return {};
}

Result<void> check_arithmetic(const ReductionTraits& reduction, const PoolOptions& options) {
    if (options.count_pad && !reduction.averages()) {
        return invalid(".count_pad conflicts with ", reduction.name, ": only avg takes it");
    }
    if (options.p && !reduction.takes_p) {
        return invalid(".p ", *options.p, " conflicts with ", reduction.name, ": only lp takes it");
    }
    if (options.p && !(*options.p > 0)) {
        return invalid(".p ", *options.p, " must be above 0");
    }
    if (!(options.clamp.lo <= options.clamp.hi)) {
        return invalid(".clamp ", options.clamp.lo, ",", options.clamp.hi,
                       " needs two numbers, the lower one first");
    }
    for (const auto& [name, values] : {std::pair{".scale ", &options.scale},
                                       {".offset ", &options.offset},
                                       {".box_scale ", &options.box_scale}}) {
        if (!std::all_of(values->begin(), values->end(),
                         [](float v) { return std::isfinite(v); })) {
            return invalid(name, *values, " must be finite");
        }
    }
    const auto& scale = options.box_scale;
    if (std::any_of(scale.begin(), scale.end(), [](float v) { return v <= 0; })) {
        return invalid(".box_scale ", scale, " must be above 0");
    }
    return {};
}

} // namespace

Result<void> check_tensor(const Shape& shape, DType dtype, std::string_view role) {
    if (size_of(dtype) == 0) {
        return invalid(role, " dtype ", static_cast<int>(dtype), " is unknown");
    }
    const auto axes = axes_of(shape.layout());
    if (shape.rank() < 1 || shape.rank() > axis::all.size()) {
        return invalid(role, " shape [", shape.sizes(), "] has rank ", shape.rank(),
                       "; the rank must be 1 to 5");
    }
    if (shape.rank() != axes.size()) {
        return invalid(role, " shape [", shape.sizes(), "] has ", shape.rank(),
                       " axes, but layout '", name_of(shape.layout()), "' has ", axes.size());
    }
    // The limit binds each image of an empty batch too, which keeps later products in range.
    std::int64_t elements = 1;
    for (std::size_t i = 0; i < axes.size(); ++i) {
        if (shape[i] < (axes[i] == axis::n ? 0 : 1)) {
            return invalid(role, " shape ", shape, " has ",
                           axes[i] == axis::c ? "a channel count of " : "a size of ", shape[i],
                           "; only the batch may be empty");
        }
        elements = saturating_mul(elements, std::max<std::int64_t>(shape[i], 1));
    }
    if (elements > count_limit) {
        return fail(ErrorCode::too_large, role, " shape ", shape, " is over the limit of ",
                    count_limit, " elements");
    }
    return {};
}

Result<void> check_pool(Reduction reduction, const PoolOptions& options) {
    const auto* traits = traits_of(reduction);
    if (traits == nullptr) {
        return invalid("reduction ", static_cast<int>(reduction), " is unknown");
    }
    TRY(check_enum(".pad mode", options.pad.mode, Padding::Mode::same_lower));
    TRY(check_enum(".round", options.round, Rounding::round));
    TRY(check_enum(".ties", options.ties, Ties::last));
    TRY(check_enum(".indices", options.indices.value_or(IndexKind::plane), IndexKind::window));
    TRY(check_enum(".out_dtype", options.out_dtype.value_or(DType::f32), DType::i32));
    TRY(check_enum(".border", options.border, Border::wrap));
    TRY(check_enum(".sampling", options.sampling, Sampling::bilinear_legacy));
    TRY(check_enum(".weighting", options.weighting, Weighting::alpha));
    TRY(check_one_region(options));
    TRY(check_range(".window", options.window, 1));
    TRY(check_range(".stride", options.stride, 1));
    TRY(check_range(".dilation", options.dilation, 1));
    TRY(check_range(".pad", options.pad.before, 0));
    TRY(check_range(".pad", options.pad.after, 0));
    TRY(check_range(".size", options.size, 1));
    TRY(check_range(".boxes", options.boxes.value_or(0), 0));
    TRY(check_range(".samples", options.samples, 0, 16));
    if (options.percent && !(*options.percent >= 0 && *options.percent <= 100)) {
        return invalid(".percent ", static_cast<float>(*options.percent),
                       " is out of range: it must be 0 to 100");
    }
    if (options.percent.has_value() != (reduction == Reduction::percentile)) {
        return options.percent
                   ? invalid(".percent conflicts with ", reduction, ": only percentile takes it")
                   : invalid("percentile needs a .percent");
    }
    TRY(check_window_options(options));
    TRY(check_combination(*traits, options));
    TRY(check_indices(*traits, options));
    TRY(check_glsl(options.glsl));
    return check_arithmetic(*traits, options);
}

Result<void> check_gradient(Reduction reduction, const PoolOptions& options) {
    TRY(check_pool(reduction, options));
    if (reduction != Reduction::avg && !traits_of(reduction)->selects()) {
        return invalid("a gradient of ", reduction,
                       " is not defined: only avg, max and min have one");
    }
    if (is_bounded(options.clamp)) {
        return invalid(".clamp ", options.clamp.lo, ",", options.clamp.hi,
                       " conflicts with a gradient");
    }
    if (!is_float(options.out_dtype.value_or(DType::f32))) {
        return invalid(".out_dtype ", *options.out_dtype, " conflicts with a gradient");
    }
    return check_combination_for_gradient(options);
}

Result<void> check_unpool(const UnpoolOptions& options) {
    if (options.window.empty() || options.size.empty()) {
        return invalid("unpool needs the .window and the input .size of the pool that it undoes");
    }
    TRY(check_range(".size", options.size, 1));
    return check_pool(Reduction::max, pool_behind(options));
}

Result<void> check_peaks(const PeakOptions& options) {
    if (options.window.empty()) {
        return invalid("peaks needs a .window");
    }
    TRY(check_range(".top", options.top, 1, max_peaks));
    TRY(check_enum(".plateau", options.plateau, Plateau::first));
    if (std::isnan(options.threshold)) {
        return invalid(".threshold nan is not a number");
    }
    return check_pool(Reduction::max, pool_behind(options));
}

PoolOptions pool_behind(const UnpoolOptions& options) {
    return {.window = options.window,
            .stride = options.stride,
            .dilation = options.dilation,
            .pad = options.pad,
            .round = options.round,
            .indices = options.indices};
}

PoolOptions pool_behind(const PeakOptions& options) {
    return {
        .window = options.window, .stride = 1, .pad = Padding::same(), .indices = IndexKind::image};
}

bool is_bounded(const Clamp& clamp) {
    return clamp.lo != Clamp{}.lo || clamp.hi != Clamp{}.hi;
}

} // namespace fragpool
