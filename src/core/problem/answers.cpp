#include "core/problem/answers.hpp"

#include "core/error.hpp"

namespace fragpool {
namespace {

/// The signature tells whether the options had boxes or a mask.
Result<Problem> resolve_zones(const auto& options, Stations stations, DType result,
                              const Signature& signature) {
    const auto boxes = signature.others.find(port::boxes);
    const auto region = region_of(options, boxes != signature.others.end()
                                               ? std::optional(count_boxes(boxes->second.shape))
                                               : std::nullopt);
    stations.admit = {options.skip.has_value(),
                      signature.others.contains(port::mask) ? Weighting::mask : Weighting::none};
    auto problem = TRY(resolve(region, stations, result, signature));
    TRY(check_fit(settings_of(options), problem.input.dtype, problem.output));
    return problem;
}

} // namespace

Result<Problem> resolve(const SummaryOptions& options, const Signature& signature) {
    const auto dtype = signature.leading.dtype;
    if (dtype == DType::i32) {
        return invalid("input dtype i32 conflicts with summary, whose numbers are f32");
    }
    const auto lone = traits_of(options.of.front());
    const auto stations =
        options.of.size() > 1
            ? Stations{.reduction = summary, .element = dtype, .statistics = options.of}
            : Stations{.reduction = lone, .element = lone.counts() ? DType::u8 : dtype};
    return resolve_zones(options, stations, DType::f32, signature);
}

Result<Problem> resolve(const HistogramOptions& options, const Signature& signature) {
    const auto dtype = signature.leading.dtype;
    const bool has_range = !options.range.empty();
    if (!has_range && (is_float(dtype) || dtype == DType::i32)) {
        return invalid("a histogram of {} needs a {}", dtype, spell("range"));
    }

    const Stations stations{.reduction = traits_of(Reduction::count),
                            .element = dtype,
                            .binning =
                                has_range || size_of(dtype) > 1 ? Binning::range : Binning::bytes};
    auto problem = TRY(resolve_zones(options, stations, DType::i32, signature));
    problem.reducer.rows = problem.reducer.bins = options.bins;
    return problem;
}

Result<Problem> resolve(const LocateOptions& options, const Signature& signature) {
    const auto& [shape, dtype] = signature.leading;
    TRY(check_2d(shape, "locate"));
    if (options.labels && (is_float(dtype) || extent_of(shape)[axis::c] != 1)) {
        return invalid("{} needs one channel of integers, not {} of shape {}", spell("labels"),
                       dtype, shape);
    }
    if (!options.labels && dtype == DType::i32) {
        return invalid("input dtype i32 needs {}: only those take it", spell("labels"));
    }
    const auto locating = options.labels                  ? Locating::labels
                          : options.softmax               ? Locating::softmax
                          : options.weigh == Weigh::value ? Locating::value
                                                          : Locating::flat;
    auto problem = TRY(resolve({.global = true},
                               {.reduction = position, .element = dtype, .locating = locating},
                               DType::f32, signature));
    problem.reducer.rows = options.labels.value_or(1);
    return problem;
}

Result<TensorType> with_numbers(const Shape& pooled, std::int64_t count, DType dtype) {
    auto extent = extent_of(pooled);
    extent[axis::c] *= count;
    TensorType type{shape_of(extent, with_channels(pooled.layout())), dtype};
    TRY(check_tensor(type.shape, dtype, "output"));
    return type;
}

} // namespace fragpool
