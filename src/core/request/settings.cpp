#include "core/request/settings.hpp"

#include "core/error.hpp"
#include "core/tensor/dtype.hpp"

#include <cmath>

namespace fragpool {
namespace {

struct Gatherer {
    Settings operator()(const PoolRequest& request) const {
        const auto& o = request.options;
        return {.box_scale = o.box_scale,
                .fill = o.fill,
                .skip = o.skip,
                .taps = o.taps,
                .sigma = o.sigma,
                .p = o.p,
                .percent = o.percent,
                .empty = o.empty,
                .scale = o.scale,
                .offset = o.offset,
                .clamp = o.clamp,
                .uniforms = o.uniforms};
    }
    Settings operator()(const WarpOptions& o) const {
        return {.fill = o.fill, .scale = o.scale, .offset = o.offset, .clamp = o.clamp};
    }
    Settings operator()(const SummaryOptions& o) const {
        return {.box_scale = o.box_scale, .fill = o.fill, .skip = o.skip, .empty = o.empty};
    }
    Settings operator()(const HistogramOptions& o) const {
        return {.box_scale = o.box_scale, .skip = o.skip, .range = o.range};
    }
    Settings operator()(const LocateOptions& o) const {
        return {.threshold = o.threshold, .softmax = o.softmax};
    }
    Settings operator()(const DetectOptions& o) const {
        return {.threshold = o.threshold, .iou = o.iou};
    }
    Settings operator()(const PeakOptions& o) const { return {.threshold = o.threshold}; }
    Settings operator()(const ProgramOptions& o) const { return {.uniforms = o.uniforms}; }
    Settings operator()(const MapRequest& map) const { return {.uniforms = map.options.uniforms}; }
    Settings operator()(const ConvertOptions& o) const {
        return {.scale = o.scale, .offset = o.offset, .clamp = o.clamp};
    }
    Settings operator()(const GatherOptions& o) const { return {.exact_fill = o.fill}; }
    Settings operator()(const one_of<UnpoolOptions, ConcatOptions> auto& /*options*/) const {
        return {};
    }
};

bool can_average(const Reals& weights) {
    return none_of(weights, [](float weight) { return weight < 0; }) &&
           any_of(weights, [](float weight) { return weight > 0; });
}

} // namespace

bool Settings::is_unscaled() const {
    return by_lane(scale, 1) == glm::vec4(1) && by_lane(offset, 0) == glm::vec4(0);
}

glm::dvec4 Settings::fill_for(DType dtype) const {
    auto lanes = exact_fill ? glm::dvec4(*exact_fill) : glm::dvec4(by_lane(fill, 0));
    for (int lane = 0; lane < 4; ++lane) {
        lanes[lane] = nearest_in(dtype, lanes[lane]);
    }
    return lanes;
}

Clamp Settings::clamp_for(DType dtype) const {
    return is_float(dtype) ? clamp
                           : Clamp{static_cast<float>(nearest_in(dtype, std::ceil(clamp.lo))),
                                   static_cast<float>(nearest_in(dtype, std::floor(clamp.hi)))};
}

std::array<double, 2> Settings::range_for(DType dtype) const {
    if (range.empty()) {
        return {static_cast<double>(codes_of(dtype).lowest), codes_of(dtype).highest + 1.0};
    }
    return {range[0], range[1]};
}

glm::vec2 Settings::box_scale_as_xy() const {
    return box_scale.empty() ? glm::vec2(1)
                             : glm::vec2(box_scale[box_scale.size() - 1], box_scale[0]);
}

Settings settings_of(const Request& request) {
    return std::visit(Gatherer{}, request);
}

Result<void> check_settings(const Settings& settings, const Request& request) {
    const auto& range = settings.range;
    const bool has_bad_range = !range.empty() && (range.size() != 2 || range[0] >= range[1]);
    if (has_bad_range || settings.clamp.lo > settings.clamp.hi) {
        return invalid("{} needs two numbers, the lower one first",
                       has_bad_range ? spell("range", range) : spell("clamp", settings.clamp));
    }
    if (settings.box_scale.size() > 2) {
        return invalid("{} needs one or two numbers", spell("box_scale", settings.box_scale));
    }
    if (const auto* pool = std::get_if<PoolRequest>(&request);
        pool != nullptr && pool->reduction == Reduction::avg &&
        !all_of(settings.taps, can_average)) {
        return invalid("{} needs weights that are not negative, nor all 0 on an axis, for avg",
                       spell("taps"));
    }
    if (const auto* locate = std::get_if<LocateOptions>(&request);
        locate != nullptr && locate->weigh == Weigh::value && settings.threshold.value_or(0) < 0) {
        return invalid("{} needs a {} that is not negative", spell("weigh", Weigh::value),
                       spell("threshold"));
    }
    if (const auto* detect = std::get_if<DetectOptions>(&request);
        detect != nullptr && detect->blend && settings.threshold < 0) {
        return invalid("{} needs a {} of 0 or more, since scores are its weights", spell("blend"),
                       spell("threshold"));
    }
    return {};
}

Result<void> check_fit(const Settings& settings, DType input, const TensorType& output) {
    if (const auto [low, high] = settings.range_for(input);
        input == DType::i32 && std::max(-low, high) > 0x1p31) {
        return invalid("{} reaches beyond 2147483648, where a histogram of i32 would not be exact",
                       spell("range", settings.range));
    }
    const auto channels = extent_of(output.shape)[axis::c];
    for (const auto& [name, values] : {std::pair{"scale", &settings.scale},
                                       {"offset", &settings.offset},
                                       {"fill", &settings.fill}}) {
        if (values->size() > 1 && (std::ssize(*values) != channels || channels > 4)) {
            return invalid(
                "{} needs one number, or one for each of up to 4 channels; the output has {}",
                spell(name, *values), channels);
        }
    }
    if (output.dtype == DType::i32 && !settings.is_unscaled()) {
        return invalid("{} conflicts with an i32 result: give another {}",
                       spell(settings.scale.empty() ? "offset" : "scale"), spell("out_dtype"));
    }
    if (const auto codes = settings.clamp_for(output.dtype); codes.lo > codes.hi) {
        return invalid("{} holds no {} value", spell("clamp", settings.clamp), output.dtype);
    }
    return {};
}

glm::vec4 by_lane(const Reals& values, float otherwise) {
    glm::vec4 lanes(values.empty() ? otherwise : values[0]);
    for (std::size_t lane = 1; lane < std::min<std::size_t>(values.size(), 4); ++lane) {
        lanes[static_cast<int>(lane)] = values[lane];
    }
    return lanes;
}

} // namespace fragpool
