#include "core/error.hpp"
#include "ops/job.hpp"
#include "plan/planner.hpp"

namespace fragpool {
namespace {

Result<ops::Job> run_request(const ops::BackendPtr& backend, const Request& request,
                             const Bindings& bindings, TensorType leading) {
    TRY(ops::check_alive(backend));
    TRY(check(request));
    TRY(ops::check_uniforms(request));
    const auto signature = ops::signature_of(request, std::move(leading), ops::by_port(bindings));
    auto plan = TRY(plan::make_plan(request, signature, backend->cost_model));
    return ops::run_once(backend, std::move(plan), bindings);
}

Result<ops::Job> run_request(const ops::BackendPtr& backend, const Request& request,
                             const Bindings& bindings) {
    const auto* input = TRY(ops::own_tensor(backend, bindings.input, "input"));
    return run_request(backend, request, bindings, input->type());
}

Result<Tensor> values_of(Result<ops::Job> done) {
    return TRY(std::move(done)).tensor(port::output);
}

Result<Indexed> indexed(Result<ops::Job> done) {
    const auto job = TRY(std::move(done));
    return Indexed{job.tensor(port::output), job.tensor(port::indices)};
}

} // namespace

Result<Tensor> Backend::pool(Reduction reduction, const Tensor& x, const PoolOptions& options) {
    if (options.indices) {
        return invalid("{} is set: call {}, which returns them", spell("indices"),
                       spell_word("pool_with"));
    }
    return values_of(run_request(state_, PoolRequest{reduction, options}, {.input = x}));
}

Result<Indexed> Backend::pool_with_indices(Reduction reduction, const Tensor& x,
                                           const PoolOptions& options) {
    PoolRequest request{reduction, options};
    request.options.indices = options.indices.value_or(IndexKind::plane);
    return indexed(run_request(state_, request, {.input = x}));
}

Result<Indexed> Backend::pool_with(Reduction reduction, const Bindings& bindings,
                                   const PoolOptions& options) {
    PoolRequest request{reduction, options};
    if (bindings.boxes && !options.boxes) {
        const auto& shape = bindings.boxes.shape();
        request.options.boxes =
            shape.elements() / std::max<std::int64_t>(shape[shape.rank() - 1], 1);
    }
    if (bindings.mask && options.weighting == Weighting::none) {
        request.options.weighting = Weighting::mask;
    }
    return indexed(run_request(state_, request, bindings));
}

Result<Tensor> Backend::gradient(Reduction reduction, const Tensor& x, const Tensor& dy,
                                 const PoolOptions& options) {
    return values_of(run_request(state_, GradientRequest{{reduction, options}},
                                 {.input = x, .output_gradient = dy}));
}

Result<Tensor> Backend::unpool(const Tensor& values, const Tensor& indices,
                               const UnpoolOptions& options) {
    return values_of(run_request(state_, options, {.input = values, .indices = indices}));
}

Result<Indexed> Backend::peaks(const Tensor& x, const PeakOptions& options) {
    if (options.points) {
        return invalid("{} is set: call peaks_with_points, which returns them", spell("points"));
    }
    return indexed(run_request(state_, options, {.input = x}));
}

Result<Keypoints> Backend::peaks_with_points(const Tensor& x, const PeakOptions& options) {
    auto with_points = options;
    with_points.points = true;
    const auto job = TRY(run_request(state_, with_points, {.input = x}));
    return Keypoints{job.tensor(port::output), job.tensor(port::indices), job.tensor(port::points)};
}

Result<std::vector<Tensor>> Backend::run_program(const ProgramOptions& options, const Shape& shape,
                                                 const Bindings& bindings) {
    const auto first =
        options.inputs.empty() ? bindings.named.end() : bindings.named.find(options.inputs.front());
    const auto job = TRY(
        run_request(state_, options, bindings,
                    {shape, first != bindings.named.end() ? first->second.dtype() : DType::f32}));
    std::vector<Tensor> outputs;
    for (const auto& output : job.plan().outputs) {
        outputs.push_back(job.tensor(output.name));
    }
    return outputs;
}

} // namespace fragpool
