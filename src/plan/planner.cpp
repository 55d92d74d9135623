#include "plan/planner.hpp"

#include "core/arithmetic.hpp"
#include "core/check_options.hpp"
#include "core/check_tensor.hpp"
#include "core/error.hpp"
#include "core/resolve_windows.hpp"
#include "plan/backward.hpp"
#include "plan/peaks.hpp"
#include "plan/pool.hpp"

namespace fragpool::plan {
namespace {

struct Checker {
    auto operator()(const PoolRequest& pool) const {
        return check_pool(pool.reduction, pool.options);
    }
    auto operator()(const GradientRequest& gradient) const {
        return check_gradient(gradient.reduction, gradient.options);
    }
    auto operator()(const UnpoolOptions& options) const { return check_unpool(options); }
    auto operator()(const PeakOptions& options) const { return check_peaks(options); }
};

struct Planner {
    const Shape& input;
    DType dtype;
    const CostModel& model;

    Result<Plan> operator()(const PoolRequest& request) const {
        const auto pool = resolve(request.reduction, request.options, input, dtype);
        return pool ? Result(plan_pool(*pool, model)) : pool.error();
    }

    Result<Plan> operator()(const GradientRequest& request) const {
        const auto pool = resolve(request.reduction, request.options, input, dtype);
        const auto result =
            request.options.out_dtype.value_or(dtype == DType::f16 ? dtype : DType::f32);
        return pool ? Result(plan_gradient(*pool, result, model)) : pool.error();
    }

    Result<Plan> operator()(const UnpoolOptions& options) const {
        const auto extent =
            per_spatial_axis("size", options.size, input.layout(), extent_of(input));
        if (!extent) {
            return extent.error();
        }
        const auto pool =
            resolve(Reduction::max, pool_behind(options), shape_of(*extent, input.layout()), dtype);
        if (pool && pool->output != input) {
            return invalid("values of shape ", input, " do not fit the options: size ",
                           options.size, " with window ", options.window, " pools to shape ",
                           pool->output);
        }
        return pool ? Result(plan_unpool(*pool, model)) : pool.error();
    }

    Result<Plan> operator()(const PeakOptions& options) const {
        const auto pool = resolve(Reduction::max, pool_behind(options), input, dtype);
        return pool ? Result(plan_peaks(*pool, options, model)) : pool.error();
    }
};

} // namespace

Result<void> check(const Request& request) {
    return std::visit(Checker{}, request);
}

Result<Plan> make_plan(const Request& request, const Shape& input, DType dtype,
                       const CostModel& model) {
    if (auto checked = check_tensor(input, dtype, "input"); !checked) {
        return checked.error();
    }
    auto plan = std::visit(Planner{input, dtype, model}, request);
    if (!plan) {
        return plan;
    }
    for (const auto& slot : plan->slots) {
        if (!check_tensor(slot.shape, slot.dtype, "scratch")) {
            return fail(ErrorCode::too_large, "input shape ", input, " needs a tensor of shape ",
                        slot.shape, " on the way, over the limit of ", count_limit, " elements");
        }
    }
    if (input.elements() == 0) {
        plan->kind = Kind::empty;
    }
    return plan;
}

} // namespace fragpool::plan
