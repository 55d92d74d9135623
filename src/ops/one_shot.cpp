#include "core/text.hpp"
#include "ops/pipeline.hpp"

namespace fragpool {
namespace {

/// An operator's whole life. With the tensors at hand, it need not compile for any other storage.
Result<Indexed> run_once(const ops::BackendPtr& backend, const plan::Request& request,
                         const Bindings& bindings) {
    const auto input = ops::own_tensor(backend, bindings.input, "input");
    const auto checked = input ? plan::check(request) : input.error();
    auto pipeline = checked ? ops::Pipeline::plan(backend, request, bindings.input.shape(),
                                                  bindings.input.dtype())
                            : checked.error();
    const auto fits = pipeline ? pipeline->check(backend, bindings) : pipeline.error();
    if (!fits) {
        return fits.error();
    }
    return ops::guarded(backend, [&]() -> Result<Indexed> {
        const auto bound = pipeline->bind(backend, bindings);
        if (auto ran = bound ? pipeline->run(backend) : bound; !ran) {
            return ran.error();
        }
        return Indexed{pipeline->tensor(plan::Slot::Role::output),
                       pipeline->tensor(plan::Slot::Role::indices)};
    });
}

Result<Tensor> values_of(const Result<Indexed>& result) {
    return result ? Result(result->values) : result.error();
}

} // namespace

Result<Tensor> Backend::pool(Reduction reduction, const Tensor& x, const PoolOptions& options) {
    if (options.indices) {
        return invalid("indices were asked for: call pool_with_indices, which returns them");
    }
    return values_of(run_once(state_, plan::PoolRequest{reduction, options}, {.input = x}));
}

Result<Indexed> Backend::pool_with_indices(Reduction reduction, const Tensor& x,
                                           const PoolOptions& options) {
    plan::PoolRequest request{reduction, options};
    request.options.indices = options.indices.value_or(IndexKind::plane);
    return run_once(state_, request, {.input = x});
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
    return run_once(state_, options, {.input = x});
}

} // namespace fragpool
