#include "core/error.hpp"
#include "core/user_program.hpp"
#include "ops/job.hpp"

namespace fragpool {

struct detail::OperatorState {
    std::weak_ptr<BackendState> backend;
    plan::Request request;
    std::optional<ops::Job> job;
};

namespace {

Result<Operator> create(const ops::BackendPtr& backend, plan::Request request) {
    TRY(ops::check_alive(backend));
    TRY(plan::check(request));
    return ops::Access::make<Operator>(std::make_unique<detail::OperatorState>(
        detail::OperatorState{backend, std::move(request), {}}));
}

ops::BackendPtr backend_of(const std::unique_ptr<detail::OperatorState>& state) {
    return state ? state->backend.lock() : nullptr;
}

const ops::Job* job_of(const std::unique_ptr<detail::OperatorState>& state) {
    return state && state->job ? &*state->job : nullptr;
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

Result<Operator> Backend::create_program(const ProgramOptions& options) {
    return create(state_, options);
}

Operator::Operator() = default;
Operator::Operator(Operator&&) noexcept = default;
Operator& Operator::operator=(Operator&&) noexcept = default;
Operator::~Operator() = default;

Result<void> Operator::reshape(const Shape& shape, DType dtype) {
    const auto backend = backend_of(state_);
    TRY(ops::check_alive(backend));
    auto job = TRY(ops::Job::create(*backend, state_->request, shape, dtype));
    TRY(job.warm_up(backend, state_->job));
    state_->job = std::move(job);
    return {};
}

Result<void> Operator::setup(const Bindings& bindings) {
    const auto backend = backend_of(state_);
    TRY(ops::check_alive(backend));
    if (!state_->job) {
        return fail(ErrorCode::invalid_state, "setup was called before reshape");
    }
    const auto named = ops::by_port(bindings);
    TRY(ops::check_bindings(backend, state_->job->plan(), named));
    auto job = *state_->job;
    TRY(job.bind(backend, named));
    TRY(job.expose_outputs(backend));
    state_->job = std::move(job);
    return {};
}

Result<void> Operator::set(std::string_view uniform, const UniformValue& value) {
    TRY(ops::check_alive(backend_of(state_)));
    if (auto* program = std::get_if<ProgramOptions>(&state_->request)) {
        for (auto& declared : program->uniforms) {
            if (declared.name == uniform) {
                TRY(check_value(declared, value));
                declared.value = value;
                return {};
            }
        }
    }
    return invalid("uniform '", uniform, "' is not one of this operator's");
}

Result<void> Operator::run() {
    const auto backend = backend_of(state_);
    TRY(ops::check_alive(backend));
    if (!state_->job || !state_->job->is_bound()) {
        return fail(ErrorCode::invalid_state, "run was called before ",
                    state_->job ? "setup" : "reshape and setup");
    }
    TRY(state_->job->set_uniforms(state_->request));
    return state_->job->run(backend);
}

const Shape& Operator::output_shape() const {
    static const Shape none;
    const auto* job = job_of(state_);
    return job != nullptr ? job->output_slot().shape : none;
}

DType Operator::output_dtype() const {
    const auto* job = job_of(state_);
    return job != nullptr ? job->output_slot().dtype : DType{};
}

Tensor Operator::output() const {
    const auto* job = job_of(state_);
    return job != nullptr ? job->output() : Tensor{};
}

Tensor Operator::indices() const {
    return named(plan::port::indices);
}

Tensor Operator::points() const {
    return named(plan::port::points);
}

Tensor Operator::named(std::string_view name) const {
    const auto* job = job_of(state_);
    return job != nullptr ? job->tensor(name) : Tensor{};
}

std::string Operator::explain() const {
    const auto backend = backend_of(state_);
    const auto* job = job_of(state_);
    return backend && job != nullptr ? job->explain(backend->device->dispatch()) : "no plan\n";
}

} // namespace fragpool
