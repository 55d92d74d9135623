// `Operator`, and the state behind one that was created from a single request.

#include "core/error.hpp"
#include "ops/jobs/operator_state.hpp"
#include "ops/jobs/tuning.hpp"
#include "plan/operators/planner.hpp"

namespace fragpool {
namespace {

/// One request, which is planned again for each new signature.
class SingleOperator final : public detail::OperatorState {
public:
    explicit SingleOperator(const Request& request) : request_(request) {}

    Result<void> reshape(const ops::BackendPtr& backend, const TensorType& input) override {
        Signature signature{input};
        auto next = TRY(job_for(*backend, signature));
        TRY(next.warm_up(backend, job));
        signature_ = std::move(signature);
        job = std::move(next);
        return {};
    }

    Result<void> setup(const ops::BackendPtr& backend, const Bindings& bindings) override {
        if (!job) {
            return fail(ErrorCode::invalid_state, "setup was called before reshape");
        }
        const auto bound = ops::by_port(bindings);
        auto signature = ops::signature_of(request_.made(), signature_.leading, bound);
        auto next = TRY(signature == signature_ ? *job : job_for(*backend, signature));
        next.keep_outputs_of(*job);
        if (signature != signature_ && !job->is_bound() &&
            backend->device->textures().has_limit()) {
            job->release_scratch(); // It was reserved for a guess at the other inputs.
        }
        TRY(ops::check_bindings(backend, next.plan(), bound));
        TRY(next.bind(backend, bound));
        signature_ = std::move(signature);
        job = std::move(next);
        return {};
    }

    Result<bool> set_uniform(std::string_view name, const UniformValue& value) override {
        return request_.set_uniform(name, value);
    }

    Result<void> set_numbers(std::string_view name, const std::vector<double>& numbers) override {
        return request_.set_option(
            name, numbers,
            job ? std::optional(Ends{signature_.leading.dtype, job->output_slot()}) : std::nullopt);
    }

    Result<void> check_complete(std::string_view call) const override {
        if (!job || !job->is_bound()) {
            return fail(ErrorCode::invalid_state, "{} was called before {}", call,
                        job ? "setup" : "reshape and setup");
        }
        return request_.check_complete();
    }

    plan::Planning planning() const override { return plan::planning_of(request_, signature_); }

private:
    Result<ops::Job> job_for(ops::BackendState& backend, const Signature& signature) const {
        auto made = TRY(ops::best_known_job(backend, plan::planning_of(request_, signature)));
        TRY(check_fit(*request_.settings(), signature.leading.dtype, made.output_slot()));
        return made;
    }

    SettableRequest request_;
    Signature signature_{};
};

Result<Operator> create(const ops::BackendPtr& backend, const Request& request) {
    TRY(ops::check_alive(backend));
    TRY(check(request));
    auto state = std::make_unique<SingleOperator>(request);
    state->owner = backend;
    return ops::Access::make<Operator>(std::move(state));
}

ops::BackendPtr backend_of(const std::unique_ptr<detail::OperatorState>& state) {
    return state ? state->owner.lock() : nullptr;
}

const ops::Job* job_of(const std::unique_ptr<detail::OperatorState>& state) {
    return state && state->job ? &*state->job : nullptr;
}

std::string explained(const std::unique_ptr<detail::OperatorState>& state, ops::Listing listing) {
    const auto* job = job_of(state);
    return backend_of(state) && job != nullptr ? job->explain(listing) : "no plan\n";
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
    return state_->reshape(backend, {shape, dtype});
}

Result<void> Operator::setup(const Bindings& bindings) {
    TRY(ops::check_none_failed(bindings));
    const auto backend = backend_of(state_);
    TRY(ops::check_not_recording(backend, "an operator's setup"));
    return state_->setup(backend, bindings);
}

Result<void> Operator::set(std::string_view name, const UniformValue& value) {
    TRY(ops::check_alive(backend_of(state_)));
    const bool is_uniform = TRY(state_->set_uniform(name, value));
    TRY(is_uniform ? Result<void>() : state_->set_numbers(name, numbers_in(value)));
    state_->update_uniforms();
    return {};
}

Result<void> Operator::set_list(std::string_view name, std::span<const float> numbers) {
    TRY(ops::check_alive(backend_of(state_)));
    TRY(state_->set_numbers(name, {numbers.begin(), numbers.end()}));
    state_->update_uniforms();
    return {};
}

Result<void> Operator::run() {
    const auto backend = backend_of(state_);
    TRY(ops::check_not_recording(backend, "an operator's run"));
    TRY(state_->check_complete("run"));
    return state_->run(backend);
}

Result<void> Operator::run_on(const std::vector<NamedTensor>& tensors) {
    Bindings bindings;
    for (const auto& [name, tensor] : tensors) {
        TRY(check_not_failed(tensor));
        if (!bindings.named.emplace(name, tensor).second) {
            return invalid("{} is bound twice", name);
        }
    }
    const auto backend = backend_of(state_);
    TRY(ops::check_alive(backend));
    const auto guard = TRY(ops::enter(backend)); // So that the app's state is saved once.
    TRY(setup(bindings));
    return run();
}

Result<void> Operator::tune(std::chrono::milliseconds budget) {
    const auto backend = backend_of(state_);
    TRY(ops::check_not_recording(backend, "tuning"));
    if (budget.count() < 0) {
        return invalid("the budget of {} ms is negative", budget.count());
    }
    TRY(state_->check_complete("tune"));
    auto fastest = TRY(ops::tuned(backend, *state_->job, state_->planning(), budget));
    state_->job = std::move(fastest);
    return {};
}

Result<bool> Operator::ready() {
    const auto backend = backend_of(state_);
    TRY(ops::check_alive(backend));
    if (!state_->job) {
        return fail(ErrorCode::invalid_state, "ready was called before reshape");
    }
    return state_->job->ready(backend);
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
    return job != nullptr ? named(job->plan().outputs.front().name) : Tensor{};
}

Tensor Operator::indices() const {
    return job_of(state_) != nullptr ? state_->named(port::indices) : Tensor{};
}

Tensor Operator::points() const {
    return job_of(state_) != nullptr ? state_->named(port::points) : Tensor{};
}

Tensor Operator::named(std::string_view name) const {
    const auto* job = job_of(state_);
    if (job == nullptr || job->plan().slot_of(name)) {
        return job != nullptr ? state_->named(name) : Tensor{};
    }
    return Result<Tensor>(invalid("no tensor is named '{}': the names are {}", name,
                                  ops::names_of_ports(job->plan())));
}

std::string Operator::explain() const {
    return explained(state_, ops::Listing::none);
}

std::string Operator::explain_glsl() const {
    return explained(state_, ops::Listing::glsl);
}

} // namespace fragpool
