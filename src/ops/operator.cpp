#include "core/conversion.hpp"
#include "core/error.hpp"
#include "ops/job.hpp"
#include "plan/planner.hpp"

namespace fragpool {

struct detail::OperatorState {
    std::weak_ptr<BackendState> backend;
    Request made;                     ///< Decides the plan.
    std::shared_ptr<Request> current; ///< The same, with what `set` has changed.
    Signature signature{};
    std::optional<ops::Job> job{};
};

namespace {

Result<Operator> create(const ops::BackendPtr& backend, const Request& request) {
    TRY(ops::check_alive(backend));
    TRY(check(request));
    return ops::Access::make<Operator>(std::make_unique<detail::OperatorState>(
        detail::OperatorState{backend, request, std::make_shared<Request>(request)}));
}

/// The values that were set must fit the output, as those that it was made with do.
Result<void> check_values(const Request& current, const ops::Job& job) {
    const auto* pool = std::get_if<PoolRequest>(&current);
    return pool != nullptr ? check_conversion(pool->options, job.output_slot()) : Result<void>();
}

Result<ops::Job> job_for(const ops::BackendState& backend, const detail::OperatorState& state,
                         const Signature& signature) {
    auto plan = TRY(plan::make_plan(state.made, state.current, signature, backend.cost_model));
    auto job = TRY(ops::Job::create(backend, std::move(plan), ops::Job::Life::repeated));
    TRY(check_values(*state.current, job));
    return job;
}

ops::BackendPtr backend_of(const std::unique_ptr<detail::OperatorState>& state) {
    return state ? state->backend.lock() : nullptr;
}

const ops::Job* job_of(const std::unique_ptr<detail::OperatorState>& state) {
    return state && state->job ? &*state->job : nullptr;
}

} // namespace

Result<Operator> Backend::create_pool(Reduction reduction, const PoolOptions& options) {
    return create(state_, PoolRequest{reduction, options});
}

Result<Operator> Backend::create_gradient(Reduction reduction, const PoolOptions& options) {
    return create(state_, GradientRequest{{reduction, options}});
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
    Signature signature{{shape, dtype}};
    auto job = TRY(job_for(*backend, *state_, signature));
    TRY(job.warm_up(backend, state_->job));
    state_->signature = std::move(signature);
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
    auto signature = ops::signature_of(state_->made, state_->signature.leading, named);
    auto job =
        TRY(signature == state_->signature ? *state_->job : job_for(*backend, *state_, signature));
    job.keep_outputs_of(*state_->job);
    TRY(ops::check_bindings(backend, job.plan(), named));
    TRY(job.bind(backend, named));
    state_->signature = std::move(signature);
    state_->job = std::move(job);
    return {};
}

Result<void> Operator::set(std::string_view name, const UniformValue& value) {
    TRY(ops::check_alive(backend_of(state_)));
    auto& [backend, made, current, signature, job] = *state_;
    if (const bool is_uniform = TRY(set_uniform(*current, name, value)); !is_uniform) {
        auto changed = TRY(with_option(*current, made, name, value));
        TRY(job ? check_values(changed, *job) : Result<void>());
        *current = std::move(changed);
    }
    if (job) {
        job->update_uniforms();
    }
    return {};
}

Result<void> Operator::run() {
    const auto backend = backend_of(state_);
    TRY(ops::check_alive(backend));
    if (!state_->job || !state_->job->is_bound()) {
        return fail(ErrorCode::invalid_state, "run was called before {}",
                    state_->job ? "setup" : "reshape and setup");
    }
    TRY(ops::check_uniforms(*state_->current));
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
    return named(port::indices);
}

Tensor Operator::points() const {
    return named(port::points);
}

Tensor Operator::named(std::string_view name) const {
    const auto* job = job_of(state_);
    return job != nullptr ? job->tensor(name) : Tensor{};
}

std::string Operator::explain() const {
    const auto* job = job_of(state_);
    return backend_of(state_) && job != nullptr ? job->explain() : "no plan\n";
}

} // namespace fragpool
