// The rules that depend on an option's value. The others are in the option's row, and those on
// real numbers, which may be set again, are `check_settings`.

#include "core/error.hpp"
#include "core/request/settings.hpp"
#include "core/request/stations.hpp"

namespace fragpool {
namespace {

// In both, an option is spelled with its value.

Error excludes(std::string_view option, std::string_view other) {
    return invalid("{} conflicts with {}", other, option);
}

Error needs(std::string_view option, std::string_view what) {
    return invalid("{} needs {}", option, what);
}

Result<void> check_disk(const Region& region) {
    constexpr std::int64_t widest = 255;
    const auto fits = [&](std::int64_t side) {
        return side == region.window[0] && side % 2 == 1 && side <= widest;
    };
    if (!all_of(region.window, fits)) {
        return invalid("{} needs an odd square {} of at most {}, not {}", spell("disk"),
                       spell("window"), widest, region.window);
    }
    if (any_of(region.dilation, [](auto step) { return step > 1; })) {
        return excludes(spell("disk"), spell("dilation", region.dilation));
    }
    return {};
}

Result<void> check_region(const Region& region) {
    if (!region.pad.refused.empty()) {
        return excludes("a filter, which sets that itself", spell(region.pad.refused));
    }
    const bool pads_itself = region.pad.mode != Padding::Mode::given;
    const bool rounds = region.round != Rounding::floor;
    if (pads_itself && rounds) {
        return excludes(spell("pad", region.pad), spell("round", region.round));
    }
    if (pads_itself && !(region.pad.before.empty() && region.pad.after.empty())) {
        return needs(spell("pad", region.pad), "no pads beside it");
    }
    if (rounds && region.border != Border::none && region.border != Border::constant) {
        return excludes(spell("border", region.border), spell("round", region.round));
    }
    if (region.sampling == Sampling::rounded && !region.boxes) {
        return needs(spell("sampling", region.sampling), spell("boxes"));
    }
    if (region.samples > 0 && !region.is_bilinear()) {
        return needs(spell("samples", region.samples), "a bilinear " + spell("sampling"));
    }
    return region.disk ? check_disk(region) : Result<void>();
}

/// A fill, and a blend of four pixels, stand for elements that can be neither skipped nor masked.
Result<void> check_holes(const Region& region, const Settings& settings, Weighting weighting) {
    const bool is_constant = region.border == Border::constant;
    if (!settings.fill.empty() && !is_constant) {
        return needs(spell("fill", settings.fill), spell("border", Border::constant));
    }
    if ((!settings.skip && weighting == Weighting::none) ||
        (!is_constant && !region.is_bilinear())) {
        return {};
    }
    const auto holes =
        settings.skip ? spell("skip", *settings.skip) : spell("weighting", weighting);
    return is_constant ? excludes(spell("border", region.border), holes)
                       : excludes(holes, spell("sampling", region.sampling));
}

/// What only some reductions can do.
Result<void> check_reduction(const ReductionTraits& reduction, const Region& region,
                             Weighting weighting) {
    const auto needs_other = [&](std::string_view option, std::string_view reductions) {
        return invalid("{} needs {}, not {}", option, reductions, reduction.name);
    };
    if (region.sampling == Sampling::area && !reduction.is_linear()) {
        return needs_other(spell("sampling", region.sampling), "avg or sum");
    }
    if (region.is_bilinear() && !reduction.averages()) {
        return needs_other(spell("sampling", region.sampling), "avg");
    }
    if (weighting == Weighting::weights && (!reduction.divides || reduction.is_users)) {
        return needs_other(spell("weighting", weighting), "avg, rms, var or std");
    }
    if (weighting == Weighting::alpha && !reduction.averages()) {
        return needs_other(spell("weighting", weighting), "avg");
    }
    return {};
}

Result<void> check_indices(IndexKind indices, const Region& region) {
    if (indices != IndexKind::plane && (!region.axes.empty() || region.boxes)) {
        return needs(region.boxes ? spell("boxes", *region.boxes) : spell("axes", region.axes),
                     spell("indices", IndexKind::plane));
    }
    if (indices == IndexKind::window && !region.size.empty()) {
        return excludes(spell("size", region.size), spell("indices", indices));
    }
    return {};
}

Result<void> check_statistics(const std::vector<Reduction>& statistics) {
    for (const auto statistic : statistics) {
        if (!has_word("count min max sum avg rms var std", name_of(statistic))) {
            return invalid("{} takes count, min, max, sum, avg, rms, var and std, not '{}'",
                           spell("of"), statistic);
        }
        if (std::count(statistics.begin(), statistics.end(), statistic) > 1) {
            return invalid("{} has {} twice", spell("of"), statistic);
        }
    }
    return {};
}

struct Checker {
    const Settings& settings;

    Result<void> operator()(const PoolRequest& request) const {
        const auto& options = request.options;
        if (name_of(request.reduction).empty()) {
            return invalid("reduction {} is unknown", static_cast<int>(request.reduction));
        }
        TRY(Given(options).check(name_of(request.reduction)));
        const auto region = region_of(options);
        if (region.window.empty() && !region.global && region.size.empty() && region.axes.empty()) {
            return invalid("nothing to pool over: give {}, {}, {} or {}", spell("window"),
                           spell("global"), spell("size"), spell("axes"));
        }
        TRY(check_region(region));
        TRY(check_reduction(traits_of(request.reduction), region, options.weighting));
        TRY(check_holes(region, settings, options.weighting));
        TRY(check_indices(options.indices.value_or(IndexKind::plane), region));
        return check_custom_reduction(options);
    }

    Result<void> operator()(const GradientRequest& request) const {
        TRY((*this)(static_cast<const PoolRequest&>(request)));
        if (request.reduction != Reduction::avg && !traits_of(request.reduction).selects()) {
            return invalid("a gradient of {} is not defined: only avg, max and min have one",
                           request.reduction);
        }
        if (const Given given(request.options); given.beyond_shapes() != nullptr) {
            return excludes("a gradient", given.beyond_shapes()->spelled());
        }
        const auto dtype = request.options.out_dtype.value_or(DType::f32);
        return is_float(dtype) ? Result<void>() : excludes("a gradient", spell("out_dtype", dtype));
    }

    Result<void> operator()(const UnpoolOptions& options) const {
        TRY(Given(options).check("unpool"));
        return check_region(region_of(options));
    }

    Result<void> operator()(const WarpOptions& options) const {
        TRY(Given(options).check("warp"));
        if (options.fit == Fit::letterbox && (options.rects || options.boxes)) {
            return excludes(spell("fit", options.fit), spell(options.rects ? "rects" : "boxes"));
        }
        return options.border == Border::none || options.border == Border::edge
                   ? Result<void>()
                   : excludes("a warp, whose only border is edge", spell("border", options.border));
    }

    template <one_of<SummaryOptions, HistogramOptions> Options>
    Result<void> check_zones(const Options& options, std::string_view name) const {
        TRY(Given(options).check(name));
        const auto region = region_of(options, options.boxes ? std::optional(0) : std::nullopt);
        if (region.window.empty() && !region.global && region.size.empty()) {
            return invalid("{} needs a region, such as {} or {}", name, spell("global"),
                           spell("size"));
        }
        if (region.sampling > Sampling::rounded) {
            return excludes(name, spell("sampling", region.sampling));
        }
        TRY(check_region(region));
        return check_holes(region, settings, options.mask ? Weighting::mask : Weighting::none);
    }

    Result<void> operator()(const SummaryOptions& options) const {
        TRY(check_statistics(options.of));
        return check_zones(options, "summary");
    }

    Result<void> operator()(const MapRequest& request) const {
        TRY(Given(request.options).check("map"));
        return check_map(request);
    }

    Result<void> operator()(const HistogramOptions& options) const {
        return check_zones(options, "histogram");
    }
    /// Those whose rows say it all. As none is required, no message names the operator.
    template <
        one_of<LocateOptions, DetectOptions, ConvertOptions, GatherOptions, ConcatOptions> Options>
    Result<void> operator()(const Options& options) const {
        return Given(options).check("");
    }

    Result<void> operator()(const PeakOptions& options) const {
        return Given(options).check("peaks");
    }
    Result<void> operator()(const ProgramOptions& options) const { return check_program(options); }
};

} // namespace

Result<void> check(const Request& request) {
    const auto settings = settings_of(request);
    TRY(std::visit(Checker{settings}, request));
    return check_settings(settings, request);
}

} // namespace fragpool
