#include "core/error.hpp"
#include "ops/bindings.hpp"
#include "ops/pipeline.hpp"
#include "ops/tensor_state.hpp"

namespace fragpool {
namespace {

/// An operator's whole life. With the tensors at hand, it need not compile for any other storage.
Result<Indexed> run_once(const ops::BackendPtr& backend, const plan::Request& request,
                         const Bindings& bindings) {
    const auto& x = bindings.input;
    if (auto own = ops::own_tensor(backend, x, "input"); !own) {
        return own.error();
    }
    if (auto checked = plan::check(request); !checked) {
        return checked.error();
    }
    auto pipeline = ops::Pipeline::create(backend, request, x.shape(), x.dtype());
    if (!pipeline) {
        return pipeline.error();
    }
    if (auto checked = ops::check_bindings(backend, pipeline->plan(), bindings); !checked) {
        return checked.error();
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
