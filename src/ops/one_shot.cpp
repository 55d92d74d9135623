#include "core/error.hpp"
#include "ops/job.hpp"
#include "ops/tensor_state.hpp"

namespace fragpool {
namespace {

/// An operator's whole life. With the tensors at hand, it need not compile for any other storage.
Result<ops::Job> run_once(const ops::BackendPtr& backend, const plan::Request& request,
                          const Bindings& bindings, const Shape& shape, DType dtype) {
    TRY(ops::check_alive(backend));
    TRY(plan::check(request));
    auto job = TRY(ops::Job::create(*backend, request, shape, dtype));
    const auto named = ops::by_port(bindings);
    TRY(ops::check_bindings(backend, job.plan(), named));
    const auto guard = TRY(ops::enter(backend));
    if (job.plan().kind == plan::Kind::identity && !bindings.output &&
        ops::can_share_texture(*ops::Access::state(bindings.input))) {
        job.share_input(backend, bindings.input);
        return job;
    }
    TRY(job.bind(backend, named));
    TRY(job.set_uniforms(request));
    TRY(job.run(backend));
    return job;
}

Result<ops::Job> run_once(const ops::BackendPtr& backend, const plan::Request& request,
                          const Bindings& bindings) {
    TRY(ops::own_tensor(backend, bindings.input, "input"));
    return run_once(backend, request, bindings, bindings.input.shape(), bindings.input.dtype());
}

Result<Tensor> values_of(Result<ops::Job> done) {
    return TRY(std::move(done)).tensor(plan::port::output);
}

Result<Indexed> indexed(Result<ops::Job> done) {
    const auto job = TRY(std::move(done));
    return Indexed{job.tensor(plan::port::output), job.tensor(plan::port::indices)};
}

} // namespace

Result<Tensor> Backend::pool(Reduction reduction, const Tensor& x, const PoolOptions& options) {
    if (options.indices) {
        return invalid(".indices is set: call pool_with_indices, which returns them");
    }
    return values_of(run_once(state_, plan::PoolRequest{reduction, options}, {.input = x}));
}

Result<Indexed> Backend::pool_with_indices(Reduction reduction, const Tensor& x,
                                           const PoolOptions& options) {
    plan::PoolRequest request{reduction, options};
    request.options.indices = options.indices.value_or(IndexKind::plane);
    return indexed(run_once(state_, request, {.input = x}));
}

Result<Indexed> Backend::pool_with(Reduction reduction, const Bindings& bindings,
                                   const PoolOptions& options) {
    plan::PoolRequest request{reduction, options};
    if (bindings.boxes && !options.boxes) {
        const auto& shape = bindings.boxes.shape();
        request.options.boxes =
            shape.elements() / std::max<std::int64_t>(shape[shape.rank() - 1], 1);
    }
    if (bindings.mask && options.weighting == Weighting::none) {
        request.options.weighting = Weighting::mask;
    }
    return indexed(run_once(state_, request, bindings));
}

Result<Tensor> Backend::gradient(Reduction reduction, const Tensor& x, const Tensor& dy,
                                 const PoolOptions& options) {
    return values_of(run_once(state_, plan::GradientRequest{reduction, options},
                              {.input = x, .output_gradient = dy}));
}

Result<Tensor> Backend::unpool(const Tensor& values, const Tensor& indices,
                               const UnpoolOptions& options) {
    return values_of(run_once(state_, options, {.input = values, .indices = indices}));
}

Result<Indexed> Backend::peaks(const Tensor& x, const PeakOptions& options) {
    if (options.points) {
        return invalid(".points is set: call peaks_with_points, which returns them");
    }
    return indexed(run_once(state_, options, {.input = x}));
}

Result<Keypoints> Backend::peaks_with_points(const Tensor& x, const PeakOptions& options) {
    auto with_points = options;
    with_points.points = true;
    const auto job = TRY(run_once(state_, with_points, {.input = x}));
    return Keypoints{job.tensor(plan::port::output), job.tensor(plan::port::indices),
                     job.tensor(plan::port::points)};
}

Result<std::vector<Tensor>> Backend::run_program(const ProgramOptions& options, const Shape& shape,
                                                 const Bindings& bindings) {
    const auto first =
        options.inputs.empty() ? bindings.named.end() : bindings.named.find(options.inputs.front());
    const auto job =
        TRY(run_once(state_, options, bindings, shape,
                     first != bindings.named.end() ? first->second.dtype() : DType::f32));
    std::vector<Tensor> outputs;
    for (const auto& output : job.plan().outputs) {
        outputs.push_back(job.tensor(output.name));
    }
    return outputs;
}

} // namespace fragpool
