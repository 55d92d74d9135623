#include "core/error.hpp"
#include "ops/jobs/operator_state.hpp"
#include "ops/jobs/tuning.hpp"

namespace fragpool {
namespace {

ops::BackendPtr backend_of(const std::unique_ptr<detail::OperatorState>& state) {
    return state ? state->owner.lock() : nullptr;
}

const ops::Job* job_of(const std::unique_ptr<detail::OperatorState>& state) {
    return state && state->job ? &*state->job : nullptr;
}

} // namespace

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
    return named(port::indices);
}

Tensor Operator::points() const {
    return named(port::points);
}

Tensor Operator::named(std::string_view name) const {
    return job_of(state_) != nullptr ? state_->named(name) : Tensor{};
}

std::string Operator::explain() const {
    const auto* job = job_of(state_);
    return backend_of(state_) && job != nullptr ? job->explain() : "no plan\n";
}

} // namespace fragpool
