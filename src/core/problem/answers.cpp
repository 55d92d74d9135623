#include "core/problem/answers.hpp"

#include "core/error.hpp"

#include <cmath>

namespace fragpool {

Result<Problem> resolve(const SummaryRequest& request, const Signature& signature) {
    const auto& of = request.options.of;
    if (signature.leading.dtype == DType::i32) {
        return invalid("input dtype i32 conflicts with summary, whose numbers are f32");
    }
    auto problem = TRY(resolve(
        PoolRequest{of.size() == 1 ? of.front() : Reduction::sum, request.pool}, signature));
    if (of.size() > 1) {
        problem.reducer.reduction = summary;
        problem.reducer.statistics = of;
    }
    return problem;
}

Result<Problem> resolve(const HistogramRequest& request, const Signature& signature) {
    const auto dtype = signature.leading.dtype;
    const bool has_range = !request.options.range.empty();
    if (!has_range && (is_float(dtype) || dtype == DType::i32)) {
        return invalid("a histogram of {} needs a {}", dtype, spell("range"));
    }
    TRY(check_range(request.options, dtype));
    auto problem = TRY(resolve(PoolRequest{Reduction::max, request.pool}, signature));
    using Bins = Counting::Bins;
    problem.reducer.reduction = traits_of(Reduction::count);
    problem.reducer.counting = {has_range || size_of(dtype) > 1 ? Bins::range : Bins::bytes};
    problem.reducer.rows = request.options.bins;
    return problem;
}

Result<Problem> resolve(const LocateOptions& options, const Signature& signature) {
    const auto& [shape, dtype] = signature.leading;
    if (spatial_axes_of(shape.layout()).size() != 2) {
        return invalid("locate needs a 2D input, not one of shape {}", shape);
    }
    if (options.labels && (is_float(dtype) || extent_of(shape)[axis::c] != 1)) {
        return invalid("{} needs one channel of integers, not {} of shape {}", spell("labels"),
                       dtype, shape);
    }
    if (!options.labels && dtype == DType::i32) {
        return invalid("input dtype i32 needs {}: only those take it", spell("labels"));
    }
    auto problem = TRY(resolve(PoolRequest{Reduction::max, {.global = true}}, signature));
    problem.reducer.reduction = position;
    problem.reducer.locating = options.labels                  ? Locating::labels
                               : options.softmax               ? Locating::softmax
                               : options.weigh == Weigh::value ? Locating::value
                                                               : Locating::flat;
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

bool is_exact_range(double low, double high) {
    return low == std::floor(low) && high == std::floor(high) && std::max(-low, high) <= 0x1p31;
}

Result<void> check_range(const HistogramOptions& options, DType dtype) {
    const auto [low, high] = range_of(options, dtype);
    if (dtype == DType::i32 && std::max(-low, high) > 0x1p31) {
        return invalid("{} reaches beyond 2147483648, where a histogram of i32 would not be exact",
                       spell("range", options.range));
    }
    return {};
}

std::array<double, 2> range_of(const HistogramOptions& options, DType dtype) {
    if (options.range.empty()) {
        return {static_cast<double>(codes_of(dtype).lowest), codes_of(dtype).highest + 1.0};
    }
    return {options.range[0], options.range[1]};
}

} // namespace fragpool
