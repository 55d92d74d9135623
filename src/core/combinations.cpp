#include "core/combinations.hpp"

#include "core/error.hpp"

#include <algorithm>
#include <array>

namespace fragpool {
namespace {

/// An option as a message names it, if it is in use, and otherwise empty.
using Used = std::string;

Used used_if(bool condition, std::string_view name) {
    return Used(condition ? name : "");
}

struct Uses {
    explicit Uses(const PoolOptions& options);

    Used rounding, count_pad, dilation, indices, border, disk, boxes, sampling, scale, offset, skip,
        weighting, empty;
};

Uses::Uses(const PoolOptions& options) {
    constexpr std::array samplings{"", "rounded", "area", "bilinear", "bilinear_legacy"};
    constexpr std::array weightings{"", "mask", "weights", "alpha"};
    const auto dilates = [](std::int64_t step) { return step > 1; };
    rounding = used_if(options.round != Rounding::floor, options.round == Rounding::ceil
                                                             ? ".round Rounding::ceil"
                                                             : ".round Rounding::round");
    count_pad = used_if(options.count_pad, ".count_pad");
    dilation = used_if(std::any_of(options.dilation.begin(), options.dilation.end(), dilates),
                       ".dilation");
    indices = used_if(options.indices.has_value(), ".indices");
    border = used_if(options.border != Border::none, ".border");
    disk = used_if(options.disk, ".disk");
    boxes = used_if(options.boxes.has_value(), ".boxes");
    sampling =
        used_if(options.sampling != Sampling::cells,
                cat(".sampling Sampling::", samplings[static_cast<std::size_t>(options.sampling)]));
    scale = used_if(!options.scale.empty(), ".scale");
    offset = used_if(!options.offset.empty(), ".offset");
    skip = used_if(options.skip.has_value(), ".skip");
    weighting = used_if(
        options.weighting != Weighting::none,
        cat(".weighting Weighting::", weightings[static_cast<std::size_t>(options.weighting)]));
    empty = used_if(options.empty.has_value(), ".empty");
}

Result<void> excludes(const Used& option, std::initializer_list<Used> others) {
    for (const auto& other : others) {
        if (!option.empty() && !other.empty()) {
            return invalid(other, " conflicts with ", option);
        }
    }
    return {};
}

Result<void> needs(const Used& option, bool is_met, std::string_view what) {
    if (!option.empty() && !is_met) {
        return invalid(option, " needs ", what);
    }
    return {};
}

Result<void> check_disk(const Uses& uses, const ReductionTraits& reduction,
                        const PoolOptions& options) {
    constexpr std::int64_t widest = 255;
    const auto& window = options.window;
    const auto fits = [&](std::int64_t side) {
        return side == window[0] && side % 2 == 1 && side <= widest;
    };
    TRY(needs(uses.disk, reduction.selects(), cat("max or min, not ", reduction.name)));
    TRY(needs(uses.disk, std::all_of(window.begin(), window.end(), fits),
              cat("an odd square .window of at most ", widest, ", not ", window)));
    return excludes(uses.disk, {uses.dilation, uses.rounding, uses.indices, uses.border});
}

Result<void> check_bins(const Uses& uses, const ReductionTraits& reduction,
                        const PoolOptions& options) {
    const auto sampling = options.sampling;
    TRY(needs(uses.boxes, !options.size.empty(), "a .size to cut each box into"));
    TRY(needs(uses.boxes, options.indices.value_or(IndexKind::plane) == IndexKind::plane,
              ".indices IndexKind::plane"));
    TRY(needs(used_if(!options.box_scale.empty(), ".box_scale"),
              options.boxes && options.box_scale.size() <= 2, ".boxes and one or two numbers"));
    TRY(needs(uses.sampling, !options.size.empty(), "a .size"));
    TRY(needs(uses.sampling, sampling != Sampling::rounded || options.boxes, ".boxes"));
    TRY(needs(uses.sampling, sampling != Sampling::area || reduction.is_linear(),
              cat("avg or sum, not ", reduction.name)));
    TRY(needs(uses.sampling, !is_bilinear(sampling) || reduction.averages(),
              cat("avg, not ", reduction.name)));
    return needs(used_if(options.samples > 0, ".samples"), is_bilinear(sampling),
                 "a bilinear .sampling");
}

Result<void> check_holes(const Uses& uses, const ReductionTraits& reduction,
                         const PoolOptions& options) {
    const auto bilinear = used_if(is_bilinear(options.sampling), uses.sampling);
    TRY(excludes(uses.skip, {uses.count_pad, bilinear}));
    TRY(excludes(uses.weighting, {uses.count_pad, bilinear}));
    TRY(excludes(uses.empty, {uses.count_pad}));
    TRY(needs(uses.weighting,
              options.weighting != Weighting::weights || (reduction.divides && !reduction.is_users),
              cat("avg, rms, var or std, not ", reduction.name)));
    return needs(uses.weighting, options.weighting != Weighting::alpha || reduction.averages(),
                 cat("avg, not ", reduction.name));
}

} // namespace

Result<void> check_combination(const ReductionTraits& reduction, const PoolOptions& options) {
    const Uses uses(options);
    TRY(excludes(uses.border, {uses.rounding, uses.count_pad, uses.indices}));
    TRY(excludes(used_if(options.out_dtype == DType::i32, ".out_dtype i32"),
                 {uses.scale, uses.offset}));
    TRY(needs(used_if(reduction.is_users, "custom"), !options.glsl.empty(), "its .glsl"));
    TRY(needs(used_if(!options.glsl.empty(), ".glsl"), reduction.is_users,
              cat("custom, not ", reduction.name)));
    TRY(check_holes(uses, reduction, options));
    TRY(check_disk(uses, reduction, options));
    return check_bins(uses, reduction, options);
}

Result<void> check_combination_for_gradient(const PoolOptions& options) {
    const Uses uses(options);
    return excludes("a gradient", {uses.indices, uses.border, uses.disk, uses.boxes, uses.sampling,
                                   uses.scale, uses.offset, uses.skip, uses.weighting, uses.empty});
}

} // namespace fragpool
