#include "core/error.hpp"
#include "core/problem/stations.hpp"
#include "core/request/given.hpp"
#include "core/request/request.hpp"
#include "core/request/user_program.hpp"
#include "core/tensor/dtype.hpp"

// The rules that depend on an option's value. The others are in the option's row.

namespace fragpool {
namespace {

// In both, an option is spelled with its value, or empty if it is not given.

Result<void> excludes(const std::string& option, const std::string& other) {
    return option.empty() || other.empty() ? Result<void>()
                                           : invalid("{} conflicts with {}", other, option);
}

Result<void> needs(const std::string& option, bool is_met, std::string_view what) {
    return option.empty() || is_met ? Result<void>() : invalid("{} needs {}", option, what);
}

Result<void> check_padding(const Given& given, const Padding& pad) {
    if (pad.mode == Padding::Mode::given) {
        return {};
    }
    TRY(excludes(given["pad"], given["round"]));
    return needs(given["pad"], pad.before.empty() && pad.after.empty(), "no pads beside it");
}

Result<void> check_clamp(const Given& given, const Clamp& clamp) {
    return needs(given["clamp"], clamp.lo <= clamp.hi, "two numbers, the lower one first");
}

Result<void> check_fill(const Given& given, const PoolOptions& options) {
    const bool is_constant = options.border == Border::constant;
    TRY(needs(given["fill"], is_constant, spell("border", Border::constant)));
    TRY(excludes(is_constant ? "" : given["border"], given["round"]));
    for (const auto* missing : {"skip", "weighting"}) {
        TRY(excludes(is_constant ? given["border"] : "", given[missing]));
    }
    return {};
}

Result<void> check_weights(const Given& given, Reduction reduction,
                           const std::vector<Reals>& taps) {
    const auto weigh = [](const Reals& list) {
        return none_of(list, [](float weight) { return weight < 0; }) &&
               any_of(list, [](float weight) { return weight > 0; });
    };
    return needs(given["taps"], reduction != Reduction::avg || all_of(taps, weigh),
                 "weights that are not negative, nor all 0 on an axis, for avg");
}

Result<void> check_disk(const Given& given, const PoolOptions& options) {
    constexpr std::int64_t widest = 255;
    const auto& window = options.window;
    const auto fits = [&](std::int64_t side) {
        return side == window[0] && side % 2 == 1 && side <= widest;
    };
    TRY(needs(
        given["disk"], all_of(window, fits),
        fmt::format("an odd square {} of at most {}, not {}", spell("window"), widest, window)));
    const bool dilates = any_of(options.dilation, [](auto step) { return step > 1; });
    return excludes(given["disk"], dilates ? given["dilation"] : "");
}

Result<void> check_bins(const Given& given, const ReductionTraits& reduction,
                        const PoolOptions& options) {
    const auto sampling = given["sampling"];
    const bool interpolates = is_bilinear(options.sampling);
    TRY(needs(given["box_scale"], options.box_scale.size() <= 2, "one or two numbers"));
    TRY(needs(sampling, options.sampling != Sampling::rounded || options.boxes, spell("boxes")));
    TRY(needs(sampling, options.sampling != Sampling::area || reduction.is_linear(),
              fmt::format("avg or sum, not {}", reduction.name)));
    TRY(needs(sampling, !interpolates || reduction.averages(),
              fmt::format("avg, not {}", reduction.name)));
    TRY(excludes(given["skip"], interpolates ? sampling : ""));
    TRY(excludes(given["weighting"], interpolates ? sampling : ""));
    return needs(given["samples"], interpolates, "a bilinear " + spell("sampling"));
}

Result<Given> check_pool(const PoolRequest& request) {
    const auto& options = request.options;
    if (name_of(request.reduction).empty()) {
        return invalid("reduction {} is unknown", static_cast<int>(request.reduction));
    }
    const auto reduction = traits_of(request.reduction);
    auto given = Given::of(options);
    TRY(given.check(reduction.name));
    if (options.window.empty() && !options.global && options.size.empty() && options.axes.empty()) {
        return invalid("nothing to pool over: give {}, {}, {} or {}", spell("window"),
                       spell("global"), spell("size"), spell("axes"));
    }
    TRY(check_padding(given, options.pad));
    TRY(check_disk(given, options));
    TRY(check_bins(given, reduction, options));
    for (const auto* region : {"axes", "boxes"}) {
        TRY(needs(given[region], options.indices.value_or(IndexKind::plane) == IndexKind::plane,
                  spell("indices", IndexKind::plane)));
    }
    TRY(excludes(given["size"], options.indices == IndexKind::window ? given["indices"] : ""));
    TRY(needs(given["weighting"],
              options.weighting != Weighting::weights || (reduction.divides && !reduction.is_users),
              fmt::format("avg, rms, var or std, not {}", reduction.name)));
    TRY(needs(given["weighting"], options.weighting != Weighting::alpha || reduction.averages(),
              fmt::format("avg, not {}", reduction.name)));
    TRY(check_clamp(given, options.clamp));
    TRY(check_fill(given, options));
    TRY(check_weights(given, request.reduction, options.taps));
    TRY(check_custom_reduction(options));
    return given;
}

/// A summary's or a histogram's are a pool's.
Result<void> check_zones(const Given& given, const PoolOptions& pool, std::string_view name) {
    TRY(given.check(name));
    if (pool.window.empty() && !pool.global && pool.size.empty()) {
        return invalid("{} needs a region, such as {} or {}", name, spell("global"), spell("size"));
    }
    TRY(excludes(std::string(name), pool.sampling > Sampling::rounded ? given["sampling"] : ""));
    TRY(check_pool({Reduction::sum, pool}));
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
    Result<void> operator()(const PoolRequest& request) const {
        TRY(check_pool(request));
        return {};
    }

    Result<void> operator()(const GradientRequest& request) const {
        const auto given = TRY(check_pool(request));
        if (request.reduction != Reduction::avg && !traits_of(request.reduction).selects()) {
            return invalid("a gradient of {} is not defined: only avg, max and min have one",
                           request.reduction);
        }
        TRY(excludes("a gradient", given.beyond_shapes()));
        return excludes("a gradient", is_float(request.options.out_dtype.value_or(DType::f32))
                                          ? ""
                                          : given["out_dtype"]);
    }

    Result<void> operator()(const UnpoolOptions& options) const {
        const auto given = Given::of(options);
        TRY(given.check("unpool"));
        return check_padding(given, options.pad);
    }

    Result<void> operator()(const PeakOptions& options) const {
        return Given::of(options).check("peaks");
    }

    Result<void> operator()(const WarpRequest& request) const {
        const auto& options = request.options;
        const auto given = Given::of(options);
        TRY(given.check("warp"));
        TRY(excludes("a warp, whose only border is edge",
                     options.border == Border::edge ? "" : given["border"]));
        return check_clamp(given, options.clamp);
    }

    Result<void> operator()(const SummaryRequest& request) const {
        TRY(check_statistics(request.options.of));
        return check_zones(Given::of(request.options), request.pool, "summary");
    }

    Result<void> operator()(const HistogramRequest& request) const {
        const auto given = Given::of(request.options);
        const auto& range = request.options.range;
        TRY(check_zones(given, request.pool, "histogram"));
        return needs(given["range"], range.size() == 2 && range[0] < range[1],
                     "two numbers, the lower one first");
    }

    Result<void> operator()(const LocateOptions& options) const {
        const auto given = Given::of(options);
        TRY(given.check("locate"));
        return needs(given["weigh"], options.threshold.value_or(0) >= 0,
                     fmt::format("a {} that is not negative", spell("threshold")));
    }

    Result<void> operator()(const DetectOptions& options) const {
        return Given::of(options).check("detect");
    }

    Result<void> operator()(const ProgramOptions& options) const { return check_program(options); }

    Result<void> operator()(const MapRequest& request) const {
        TRY(Given::of(request.options).check("map"));
        return check_map(request);
    }
};

} // namespace

Result<void> check(const YuvOptions& options) {
    return Given::of(options).check("yuv");
}

Result<void> check(const Request& request) {
    return std::visit(Checker{}, request);
}

} // namespace fragpool
