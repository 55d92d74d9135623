#include "core/error.hpp"
#include "ops/bindings.hpp"
#include "ops/explain.hpp"
#include "ops/pipeline.hpp"

namespace fragpool {

struct detail::OperatorState {
    std::weak_ptr<BackendState> backend;
    plan::Request request;
    std::optional<ops::Pipeline> pipeline;
};

namespace {

using Role = plan::Slot::Role;

Result<Operator> create(const ops::BackendPtr& backend, plan::Request request) {
    if (auto checked = backend ? plan::check(request) : ops::backend_gone(); !checked) {
        return checked.error();
    }
    return ops::Access::make<Operator>(std::make_unique<detail::OperatorState>(
        detail::OperatorState{backend, std::move(request), {}}));
}

ops::BackendPtr backend_of(const std::unique_ptr<detail::OperatorState>& state) {
    return state ? state->backend.lock() : nullptr;
}

const ops::Pipeline* pipeline_of(const std::unique_ptr<detail::OperatorState>& state) {
    return state && state->pipeline ? &*state->pipeline : nullptr;
}

} // namespace

Result<Operator> Backend::create_pool(Reduction reduction, const PoolOptions& options) {
    return create(state_, plan::PoolRequest{reduction, options});
}

Result<Operator> Backend::create_gradient(Reduction reduction, const PoolOptions& options) {
    return create(state_, plan::GradientRequest{reduction, options});
}

Result<Operator> Backend::create_unpool(const UnpoolOptions& options) {
    return create(state_, options);
}

Result<Operator> Backend::create_peaks(const PeakOptions& options) {
    return create(state_, options);
}

Operator::Operator() = default;
Operator::Operator(Operator&&) noexcept = default;
Operator& Operator::operator=(Operator&&) noexcept = default;
Operator::~Operator() = default;

Result<void> Operator::reshape(const Shape& shape, DType dtype) {
    const auto backend = backend_of(state_);
    if (!backend) {
        return ops::backend_gone();
    }
    auto pipeline = ops::Pipeline::create(backend, state_->request, shape, dtype);
    auto warmed = pipeline ? pipeline->warm_up(backend) : pipeline.error();
    if (warmed) {
        state_->pipeline = std::move(*pipeline);
    }
    return warmed;
}

Result<void> Operator::setup(const Bindings& bindings) {
    const auto backend = backend_of(state_);
    if (!backend) {
        return ops::backend_gone();
    }
    if (!state_->pipeline) {
        return fail(ErrorCode::invalid_state, "setup was called before reshape");
    }
    if (auto checked = ops::check_bindings(backend, state_->pipeline->plan(), bindings); !checked) {
        return checked;
    }
    auto pipeline = *state_->pipeline;
    auto bound = pipeline.bind(backend, bindings);
    if (bound) {
        state_->pipeline = std::move(pipeline);
    }
    return bound;
}

Result<void> Operator::run() {
    const auto backend = backend_of(state_);
    if (!backend) {
        return ops::backend_gone();
    }
    if (!state_->pipeline || !state_->pipeline->is_bound()) {
        return fail(ErrorCode::invalid_state, "run was called before ",
                    state_->pipeline ? "setup" : "reshape and setup");
    }
    return state_->pipeline->run(backend);
}

const Shape& Operator::output_shape() const {
    static const Shape none;
    const auto* pipeline = pipeline_of(state_);
    return pipeline != nullptr ? pipeline->output_slot().shape : none;
}

DType Operator::output_dtype() const {
    const auto* pipeline = pipeline_of(state_);
    return pipeline != nullptr ? pipeline->output_slot().dtype : DType{};
}

Tensor Operator::output() const {
    const auto* pipeline = pipeline_of(state_);
    return pipeline != nullptr ? pipeline->tensor(Role::output) : Tensor{};
}

Tensor Operator::indices() const {
    const auto* pipeline = pipeline_of(state_);
    return pipeline != nullptr ? pipeline->tensor(Role::indices) : Tensor{};
}

std::string Operator::explain() const {
    const auto backend = backend_of(state_);
    const auto* pipeline = pipeline_of(state_);
    return backend && pipeline != nullptr ? ops::explain(*pipeline, backend->device->dispatch())
                                          : "no plan\n";
}

} // namespace fragpool
