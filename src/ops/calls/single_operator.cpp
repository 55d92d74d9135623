#include "core/error.hpp"
#include "ops/jobs/operator_state.hpp"
#include "ops/jobs/tuning.hpp"
#include "plan/operators/planner.hpp"

namespace fragpool {
namespace {

/// One request, which is planned again for each new signature.
class SingleOperator final : public detail::OperatorState {
public:
    explicit SingleOperator(const Request& request) : settings_(request) {}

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
        auto signature = ops::signature_of(settings_.made(), signature_.leading, bound);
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
        return settings_.set_uniform(name, value);
    }

    Result<void> set_numbers(std::string_view name, const std::vector<double>& numbers) override {
        return settings_.set_option(
            name, numbers,
            job ? std::optional(Ends{signature_.leading.dtype, job->output_slot()}) : std::nullopt);
    }

    Result<void> check_complete(std::string_view call) const override {
        if (!job || !job->is_bound()) {
            return fail(ErrorCode::invalid_state, "{} was called before {}", call,
                        job ? "setup" : "reshape and setup");
        }
        return settings_.check_complete();
    }

    plan::Planning planning() const override { return plan::planning_of(settings_, signature_); }

private:
    Result<ops::Job> job_for(ops::BackendState& backend, const Signature& signature) const {
        auto made = TRY(ops::best_known_job(backend, plan::planning_of(settings_, signature)));
        TRY(settings_.check_fits(made.output_slot()));
        return made;
    }

    Settings settings_;
    Signature signature_{};
};

Result<Operator> create(const ops::BackendPtr& backend, const Request& request) {
    TRY(ops::check_alive(backend));
    TRY(check(request));
    auto state = std::make_unique<SingleOperator>(request);
    state->owner = backend;
    return ops::Access::make<Operator>(std::move(state));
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

} // namespace fragpool
