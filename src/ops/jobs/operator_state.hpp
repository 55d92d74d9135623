// What a single operator and a pipeline have in common.

#pragma once

#include "ops/jobs/job.hpp"

namespace fragpool::detail {

/// What is behind an `Operator`: one request, or a recording. The backend is alive in each call.
struct OperatorState {
    OperatorState() = default;
    OperatorState(const OperatorState&) = delete;
    OperatorState& operator=(const OperatorState&) = delete;
    virtual ~OperatorState() = default;

    virtual Result<void> reshape(const ops::BackendPtr& backend, const TensorType& input) = 0;
    virtual Result<void> setup(const ops::BackendPtr& backend, const Bindings& bindings) = 0;
    /// Says whether there is one of that name.
    virtual Result<bool> set_uniform(std::string_view name, const UniformValue& value) = 0;
    /// Of an option or an origin.
    virtual Result<void> set_numbers(std::string_view name, const std::vector<double>& numbers) = 0;
    /// Refuses `call` of one that lacks its tensors, or a uniform's value.
    virtual Result<void> check_complete(std::string_view call) const = 0;
    // Of one that is complete.
    virtual Result<void> run(const ops::BackendPtr& backend) { return job->run(backend); }
    virtual plan::Planning planning() const = 0;
    /// Of a job that is there.
    virtual Tensor named(std::string_view name) const { return job->tensor(name); }

    void update_uniforms() {
        if (job) {
            job->update_uniforms();
        }
    }

    std::weak_ptr<BackendState> owner;
    std::optional<ops::Job> job;
};

} // namespace fragpool::detail
