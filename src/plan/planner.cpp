#include "plan/planner.hpp"

#include "core/arithmetic.hpp"
#include "core/checks.hpp"
#include "core/error.hpp"
#include "core/region.hpp"
#include "core/user_program.hpp"
#include "plan/operators.hpp"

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
    auto operator()(const ProgramOptions& options) const { return check_program(options); }
};

struct Planner {
    const Shape& input;
    DType dtype;
    const CostModel& model;

    Result<Plan> operator()(const PoolRequest& request) const {
        const auto pool = TRY(resolve(request.reduction, request.options, input, dtype));
        return pool.binning.is_listed() ? plan_bins(pool, model) : plan_pool(pool, model);
    }

    Result<Plan> operator()(const GradientRequest& request) const {
        const auto pool = TRY(resolve(request.reduction, request.options, input, dtype));
        const auto natural = dtype == DType::f16 ? dtype : DType::f32;
        return plan_gradient(pool, request.options.out_dtype.value_or(natural), model);
    }

    Result<Plan> operator()(const UnpoolOptions& options) const {
        const auto layout = input.layout();
        const auto extent = TRY(per_spatial_axis(".size", options.size, layout, extent_of(input)));
        const auto pool =
            TRY(resolve(Reduction::max, pool_behind(options), shape_of(extent, layout), dtype));
        if (pool.output != input) {
            return invalid("values of shape ", input, " do not fit the options: .size ",
                           options.size, " with .window ", options.window, " pools to shape ",
                           pool.output);
        }
        return plan_unpool(pool, model);
    }

    Result<Plan> operator()(const PeakOptions& options) const {
        if (dtype == DType::i32) {
            return invalid("input dtype i32 conflicts with peaks, whose values are f32");
        }
        if (options.points && spatial_axes_of(input.layout()).size() != 2) {
            return invalid(".points needs a 2D input, not one of shape ", input);
        }
        auto pool = TRY(resolve(Reduction::max, pool_behind(options), input, dtype));
        pool.indexed = options.plateau == Plateau::first;
        return plan_peaks(pool, options, model);
    }

    Result<Plan> operator()(const ProgramOptions& options) const {
        Plan plan{"program"};
        Script script{.name = "program", .inputs = options.inputs, .body = options.body};
        Pass pass;
        for (const auto& name : options.inputs) {
            pass.inputs.push_back(plan.add_input(name, input, dtype, Port::Takes::anything));
        }
        for (const auto& output : options.outputs) {
            script.outputs.push_back(output.name);
            pass.outputs.push_back(plan.add_slot(input, output.dtype.value_or(dtype)));
            plan.outputs.push_back({output.name, pass.outputs.back()});
        }
        for (const auto& uniform : options.uniforms) {
            script.parameters.push_back({uniform.name, zero_of(uniform.type)});
        }
        pass.kernel = std::move(script);
        plan.passes.push_back(std::move(pass));
        return plan;
    }
};

} // namespace

Result<void> check(const Request& request) {
    return std::visit(Checker{}, request);
}

Result<Plan> make_plan(const Request& request, const Shape& input, DType dtype,
                       const CostModel& model) {
    TRY(check_tensor(input, dtype,
                     std::holds_alternative<ProgramOptions>(request) ? "output" : "input"));
    auto plan = TRY(std::visit(Planner{input, dtype, model}, request));
    for (const auto& slot : plan.slots) {
        if (!check_tensor(slot.shape, slot.dtype, "scratch")) {
            return fail(ErrorCode::too_large, "input shape ", input, " needs a tensor of shape ",
                        slot.shape, " on the way, over the limit of ", count_limit, " elements");
        }
    }
    if (plan.slots[plan.outputs.front().slot].shape.elements() == 0) {
        plan.kind = Kind::empty;
    }
    plan.name += cat(", ", name_of(plan.kind));
    return plan;
}

} // namespace fragpool::plan
