// Resolves each kind of request, hands it to its planner, and checks what all plans must keep to.

#include "plan/operators/planner.hpp"

#include "core/arithmetic.hpp"
#include "core/error.hpp"
#include "core/problem/answers.hpp"
#include "core/problem/region.hpp"
#include "core/ranges.hpp"
#include "core/request/user_program.hpp"
#include "plan/operators/operators.hpp"

namespace fragpool::plan {
namespace {

struct Planner {
    const Signature& signature;
    const CostModel& model;

    Result<Plan> operator()(const PoolRequest& request) const {
        const auto pool = TRY(resolve(request, signature));
        if (request.options.samples > 0) {
            return plan_warp(roi_align(pool), model);
        }
        return pool.has_bin_table() ? plan_pool_in_bins(pool, model) : plan_pool(pool, model);
    }

    Result<Plan> operator()(const GradientRequest& request) const {
        const auto pool = TRY(resolve(request, signature));
        const auto dtype = request.options.out_dtype.value_or(
            pool.input.dtype == DType::f16 ? DType::f16 : DType::f32);
        const auto given = signature.type_of(port::output_gradient, {{}, dtype}).dtype;
        return plan_gradient(pool, {pool.output.shape, given == DType::i32 ? dtype : given}, dtype,
                             model);
    }

    Result<Plan> operator()(const UnpoolOptions& options) const {
        const auto& [values, dtype] = signature.leading;
        const auto extent =
            TRY(per_spatial_axis("size", options.size, values.layout(), extent_of(values)));
        auto pool = TRY(resolve(region_of(options), {.reduction = overwrite}, dtype,
                                {{shape_of(extent, values.layout()), dtype}}));
        pool.reducer.numbering = TRY(resolve_numbering(pool, options.indices));
        if (pool.output.shape != values) {
            return invalid(
                "values of shape {} do not fit the options: {} with {} pools to shape {}", values,
                spell("size", options.size), spell("window", options.window), pool.output.shape);
        }
        return plan_unpool(pool, model);
    }

    Result<Plan> operator()(const PeakOptions& options) const {
        const auto& [shape, dtype] = signature.leading;
        if (dtype == DType::i32) {
            return invalid("input dtype i32 conflicts with peaks, whose values are f32");
        }
        TRY(options.points ? check_2d(shape, spell("points")) : Result<void>());
        auto maxima = PoolOptions::filter(options.window);
        maxima.indices = IndexKind::image;
        // A classifier's scores have no spatial axis.
        const auto spatial =
            shape.layout() == Layout::nc ? shape_of(extent_of(shape), Layout::nwc) : shape;
        auto pool = TRY(resolve({Reduction::max, maxima}, {{spatial, dtype}}));
        pool.reducer.indexed =
            options.plateau == Plateau::first &&
            any_of(pool.windows, [](const auto& window) { return window.has_value(); });
        return plan_peaks(pool, options, model);
    }

    Result<Plan> operator()(const WarpOptions& options) const {
        const auto warp = TRY(resolve(options, signature));
        return warp.antialias != Antialias::none ? plan_resample(warp, model)
                                                 : plan_warp(warp, model);
    }

    Result<Plan> operator()(const ConvertOptions& options) const {
        return plan_convert(options, signature);
    }

    Result<Plan> operator()(const GatherOptions& /*options*/) const {
        return plan_gather(signature);
    }

    Result<Plan> operator()(const ConcatOptions& options) const {
        return plan_concat(options, signature);
    }

    Result<Plan> operator()(const SummaryOptions& options) const {
        return plan_summary(TRY(resolve(options, signature)), model);
    }

    Result<Plan> operator()(const HistogramOptions& options) const {
        return plan_histogram(TRY(resolve(options, signature)), model);
    }

    Result<Plan> operator()(const LocateOptions& options) const {
        return plan_locate(TRY(resolve(options, signature)), model);
    }

    Result<Plan> operator()(const DetectOptions& options) const {
        return plan_detect(options, signature, model);
    }

    Result<Plan> operator()(const MapRequest& request) const {
        return plan_map(request, signature);
    }

    Result<Plan> operator()(const ProgramOptions& options) const {
        const auto& [shape, dtype] = signature.leading;
        Plan plan{"program"};
        UserProgram program{options.inputs, {}, user_code(options.body, options.uniforms)};
        Pass pass;
        for (const auto& name : options.inputs) {
            auto input = signature.type_of(name, signature.leading);
            if (input.shape.elements() == 0 && shape.elements() > 0) {
                return invalid("{} of shape {} has no element to read", name, input.shape);
            }
            pass.inputs.push_back(plan.add_input(name, std::move(input)));
        }
        for (const auto& output : options.outputs) {
            program.outputs.push_back(output.name);
            pass.outputs.push_back(plan.add_slot({shape, output.dtype.value_or(dtype)}));
            plan.outputs.push_back({output.name, pass.outputs.back()});
        }
        pass.kernel = std::move(program);
        plan.passes.push_back(std::move(pass));
        return plan;
    }
};

} // namespace

Result<Plan> make_plan(const Request& request, const Signature& signature, const CostModel& model,
                       std::shared_ptr<const Settings> settings) {
    const auto& [shape, dtype] = signature.leading;
    TRY(check_tensor(shape, dtype,
                     std::holds_alternative<ProgramOptions>(request) ? "output" : "input"));
    auto plan = TRY(std::visit(Planner{signature, model}, request));
    for (const auto& slot : plan.slots) {
        if (slot.is_stored && slot.shape.elements() / plan.batches > count_limit) {
            return fail(ErrorCode::too_large,
                        "input shape {} needs a tensor of shape {} on the way, over the limit of "
                        "{} elements",
                        shape, slot.shape, count_limit);
        }
    }
    if (plan.slots[plan.outputs.front().slot].shape.elements() == 0) {
        plan.kind = Kind::empty;
        plan.passes.clear();
    }
    settings = settings ? settings : std::make_shared<Settings>(settings_of(request));
    for (auto& pass : plan.passes) {
        pass.dispatch = model.dispatch;
        pass.settings = pass.settings ? pass.settings : settings;
        for (auto& map : pass.fusion.maps) {
            map.settings = settings;
        }
    }
    assert_sound(plan);
    plan.name += fmt::format(", {}", name_of(plan.kind));
    return plan;
}

Planning planning_of(const SettableRequest& request, const Signature& signature) {
    return [=](const CostModel& model) {
        return make_plan(request.made(), signature, model, request.settings());
    };
}

} // namespace fragpool::plan
